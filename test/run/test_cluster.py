"""Jobs on several hosts give one complete record, with no extra launcher options."""

import shlex
import shutil
from pathlib import Path

import pytest
from cluster import start_cluster
from processes import wait_until

pytestmark = pytest.mark.no_sanitizer

NETWORK = {"UCX_TLS": "self,tcp", "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_rtc": "^hwloc"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture(scope="module")
def program(compile_program):
    return compile_program(Path(__file__).parent / "programs" / "local_barriers.c")


@pytest.fixture(scope="module")
def slurm_env(cluster, mpi):
    return {**cluster.start_slurm(), "SLURM_MPI_TYPE": "pmi2" if mpi.name == "mpich" else "pmix"}


@pytest.fixture
def run_on_cluster(cluster, run):
    def run_command(command, env=None):
        return run(cluster.wrap(command), env={**NETWORK, **(env or {})}, check=True)

    return run_command


@pytest.fixture
def mpiexec(cluster, mpi):
    """The launcher, with the options for one rank on each of the first two nodes."""
    if mpi.name == "mpich":
        return [*mpi.mpiexec, "-launcher", "ssh", "-launcher-exec", cluster.remote_shell,
                "-hosts", "node1,node2", "-n", "2"]
    return [*mpi.mpiexec, "--mca", "plm_rsh_agent", cluster.remote_shell, "--bind-to", "none",
            "--host", "node1,node2", "-n", "2"]


@pytest.fixture
def assert_complete(report_of):
    def check(record, hosts=("node1", "node2")):
        report = report_of(record)
        assert report["complete"] and report["jobs"] == 1, report["notes"]
        assert [process["host"] for process in report["processes"]] == list(hosts)
        assert report["variables"]["mpit.MPI_Barrier.calls"]["per_rank"] == [3] * len(hosts)
        return report

    return check


def test_remote_ranks_get_the_settings(
    mpit, mpiexec, program, run_on_cluster, assert_complete, allreduce_choice, tmp_path
):
    record = tmp_path / "it's a \"record\" $HOME, 100%"
    name, value, _ = allreduce_choice
    options = ["--set", f"{name}={value}", "--set", "mpit.file.cb_nodes=2"]
    run_on_cluster([mpit, "run", "-o", record, *options, "--", *mpiexec, program])
    (setting,) = [row for row in assert_complete(record)["settings"] if row["name"] == name]
    assert (setting["value"], setting["ranks"]) == (value, "0-1")


@pytest.mark.library("openmpi")
@pytest.mark.parametrize("setup, options", [
    ("", "-x GREETING"),
    ("", "--mca mca_base_env_list GREETING"),
    ("export OMPI_MCA_mca_base_env_list=GREETING;", ""),
])
def test_a_script_keeps_its_own_exports(
    mpit, mpiexec, program, record, run_on_cluster, assert_complete, setup, options
):
    rank_script = shlex.quote(f"printenv GREETING && exec {program}")
    script = f"{setup} {shlex.join(map(str, mpiexec))} {options} sh -c {rank_script}"
    job = run_on_cluster([mpit, "run", "-o", record, "--", "sh", "-c", script], {"GREETING": "hi"})
    assert job.stdout.split().count("hi") == 2
    assert_complete(record)


@pytest.mark.library("openmpi")
def test_a_daemon_started_by_another_daemon(
    mpit, mpiexec, program, record, run_on_cluster, assert_complete
):
    command = [*mpiexec[:-3], "node2,node3", "-n", "2", program]
    chain = {"OMPI_MCA_routed_radix": 1, "PRTE_MCA_prte_rml_radix": 1}
    run_on_cluster([mpit, "run", "-o", record, "--", *command], chain)
    assert_complete(record, ["node2", "node3"])


def test_a_node_local_directory_is_named_as_the_cause(
    mpit, mpiexec, program, record, cluster, run, run_on_cluster, assert_complete
):
    local_record = cluster.local_directory / "record"
    job = run_on_cluster([mpit, "run", "-o", local_record, "--", *mpiexec, program])
    assert "rank 1 is missing" in job.stderr and "file system is local to node1" in job.stderr
    for node in "node1", "node2":
        run(cluster.wrap(["cp", "-rT", local_record, record], node), check=True)
    assert_complete(record)


def test_mpit_run_as_a_rank(mpit, mpiexec, program, record, run_on_cluster, assert_complete):
    for expected in record, record / "run-2":
        job = run_on_cluster([*mpiexec, mpit, "run", "-o", record, program])
        assert job.stderr.count("barriers on 2 ranks") == 1 and "artial" not in job.stderr
        assert_complete(expected)


def test_a_sites_preload(libdir, mpiexec, program, record, run_on_cluster, assert_complete):
    """The module file of doc/running.md."""
    env = {"LD_PRELOAD": libdir / "libmpit-mpi.so.0", "MPIT_RECORD": record}
    assignments = " ".join(f"{name}={value}" for name, value in env.items())
    env["OMPI_MCA_orte_launch_agent"] = f"env {assignments} orted"
    env["PRTE_MCA_prte_launch_agent"] = f"env {assignments} prted"
    run_on_cluster([*mpiexec, program], env)
    assert_complete(record)


@pytest.mark.root
@pytest.mark.parametrize("export", ["ALL", "NONE"])
def test_srun(mpit, program, record, slurm_env, run_on_cluster, assert_complete, export):
    network = [f"{name}={value}" for name, value in {**NETWORK, "HOME": record.parent}.items()]
    command = ["srun", "-N2", shutil.which("env"), *network, program]
    run_on_cluster([mpit, "run", "-o", record, "--", *command],
                   {**slurm_env, "SLURM_EXPORT_ENV": export})
    assert_complete(record)


@pytest.mark.root
def test_mpit_run_under_srun(mpit, program, cluster, slurm_env, run_on_cluster, assert_complete):
    job = run_on_cluster(["srun", "-N2", mpit, "run", program], slurm_env)
    assert job.stderr.count("barriers on 2 ranks") == 1 and "artial" not in job.stderr
    (record,) = cluster.directory.glob("mpit-*")
    assert_complete(record)


@pytest.mark.root
@pytest.mark.parametrize("in_script", [False, True])
def test_sbatch(
    mpit, program, record, cluster, slurm_env, run_on_cluster, assert_complete, in_script
):
    command = ["sbatch", "--hold", "--parsable", "-N2", "--wrap", f"srun {program}"]
    if in_script:
        command = ["sh", "-c", shlex.join(command)]
    submission = run_on_cluster([mpit, "run", "-o", record, "--", *command], slurm_env)
    assert in_script or f"mpit report {record}" in submission.stderr
    run_on_cluster(["scontrol", "release", submission.stdout.strip()], slurm_env)
    wait_until(lambda: not run_on_cluster(["squeue", "-h"], slurm_env).stdout, cluster.process)
    assert assert_complete(record)["notes"] == []
