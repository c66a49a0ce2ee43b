"""A cluster of Linux namespaces. Each node has its own host name, address and `local_directory`.

All nodes share one PID namespace, so no process outlives the cluster.
"""

import os
import shlex
import subprocess
from contextlib import ExitStack, contextmanager

from processes import wait_until

NODES = ["node1", "node2", "node3"]
PATH = "/usr/local/bin:/usr/bin:/usr/sbin:/bin:/sbin"

# Like ssh, it joins its arguments, and runs them in a shell with a fresh environment.
REMOTE_SHELL = """#!/bin/sh
while [ "${{1#-}}" != "$1" ]; do shift; done
node=$1; shift
exec nsenter --target "$(cat {directory}/$node.pid)" --net --uts --mount --wd=/ \\
    env -i PATH={path} HOME={directory} TMPDIR={directory}/local sh -c "$*"
"""

SETUP = """set -e
ip link add switch type bridge
ip link set switch up
mount --bind hosts /etc/hosts
number=0
for node in {nodes}; do
    number=$((number + 1))
    mkfifo $node.ready
    unshare --net --uts --mount sh -c "echo > $node.ready; exec sleep infinity" &
    echo $! > $node.pid
    read _ < $node.ready
    ip link add $node type veth peer name eth0 netns $!
    ip link set $node master switch up
    ./remote-shell $node "hostname $node && ip link set lo up && ip link set eth0 up &&
        ip address add 10.0.0.$number/24 dev eth0 && mount -t tmpfs none $PWD/local &&
        mount -t sysfs none /sys"
done
echo ready
read _
"""

SLURM_CONFIG = """ClusterName=test
SlurmctldHost=node1
SlurmUser=root
AuthInfo=socket={directory}/munge.socket
StateSaveLocation={directory}/state
SlurmdSpoolDir={directory}/local
SlurmctldPidFile={directory}/local/slurmctld.pid
SlurmdPidFile={directory}/local/slurmd.pid
TmpFS={directory}/local
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=node[1-2] CPUs=1
PartitionName=all Nodes=ALL Default=YES
"""


class Cluster:
    def __init__(self, directory, stack):
        self.directory = directory
        self.stack = stack
        self.remote_shell = directory / "remote-shell"
        self.local_directory = directory / "local"
        self.local_directory.mkdir()
        self.remote_shell.write_text(REMOTE_SHELL.format(directory=directory, path=PATH))
        self.remote_shell.chmod(0o755)
        addresses = [f"10.0.0.{number} {node}\n" for number, node in enumerate(NODES, 1)]
        (directory / "hosts").write_text("".join(["127.0.0.1 localhost\n", *addresses]))
        self.user_option = ["--user"] if os.geteuid() else []
        self.process = stack.enter_context(subprocess.Popen(
            ["unshare", *(["--map-root-user"] if self.user_option else []), "--net", "--pid",
             "--kill-child", "--mount-proc", "sh", "-c", SETUP.format(nodes=" ".join(NODES))],
            cwd=directory, env={"PATH": PATH}, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert self.process.stdout.readline() == b"ready\n"

    def wrap(self, command, node=NODES[0]):
        """The command line that runs `command` on `node`, with the caller's environment."""
        namespaces = f"/proc/{self.process.pid}/ns"
        pid = (self.directory / f"{node}.pid").read_text().strip()
        return ["nsenter", *(f"{option}={namespaces}/user" for option in self.user_option),
                "--preserve-credentials", f"--pid={namespaces}/pid_for_children",
                f"--mount={namespaces}/mnt", "nsenter", "--target", pid, "--net", "--uts",
                "--mount", "env", f"--chdir={self.directory}", *map(str, command)]

    def start_slurm(self):
        """Starts Slurm on the first two nodes, and returns its clients' environment."""
        config = self.directory / "slurm.conf"
        config.write_text(SLURM_CONFIG.format(directory=self.directory))
        # The nodes have no cgroups, and this plugin does not look for them at start-up.
        (self.directory / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (self.directory / "munge.key").write_bytes(os.urandom(32))
        env = {"SLURM_CONF": str(config)}

        def run_on(node, command):
            return subprocess.run(self.wrap(shlex.split(command), node), env={**env, "PATH": PATH},
                                  stdout=subprocess.PIPE, check=True, timeout=60).stdout

        files = [f"--{kind}-file={self.directory}/munge.{kind}"
                 for kind in ("key", "log", "pid", "seed")]
        run_on("node1", f"munged --force --socket={self.directory}/munge.socket {' '.join(files)}")
        run_on("node1", "slurmctld")
        for node in NODES[:2]:
            run_on(node, "slurmd")
        wait_until(lambda: run_on("node1", "sinfo --noheader --format=%t") == b"idle\n",
                   self.process)
        return env


@contextmanager
def start_cluster(directory):
    with ExitStack() as stack:
        yield Cluster(directory, stack)
