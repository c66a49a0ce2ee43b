"""Writes records by hand, for sizes and situations that a test machine cannot run.

As a program: records.py FOLDER RANKS writes the record of a made-up stencil code.
"""

import itertools
import json
import math
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

HEADER = {"format": "mpit-record", "version": 1}
MODULE = "/made/up/stencil"
WORLD = 1


class Rank:
    """One rank's file. Its methods keep the totals consistent with the parts."""

    def __init__(self, rank, size, seconds=10.0, host="n0", state="finished", **header):
        self.header = {"type": "rank", **HEADER, "rank": rank, "size": size, "host": host,
                       "program": MODULE, "started": 1.8e9, "seconds": seconds, "state": state,
                       **header}
        self.values = Counter()
        self.arrays = defaultdict(Counter)
        self.comms, self.sites, self.extra = {}, {}, []
        self.comm(WORLD, "MPI_COMM_WORLD")

    def comm(self, identity, name, **members):
        self.comms[identity] = {"type": "comm", "identity": identity, "name": name, "site": -1,
                                "size": self.header["size"], "count": 1, "values": Counter(),
                                **members}
        return self.comms[identity]["values"]

    def place(self, cpus, cores=1, host_cores=64, package=0):
        for name, value in dict(cpus=cpus, cores=cores, host_cores=host_cores,
                                package=package, numa_node=package).items():
            self.values[f"mpit.place.{name}"] = value

    def call(self, function, line, calls, seconds, size=0, **members):
        """`calls` calls at source line `line`, which also serves as the site's id."""
        site = self.sites.setdefault(line, {"type": "site", "id": line, "function": function,
                                            "offset": line})
        site.update(members)
        for what, amount in dict(calls=calls, seconds=seconds, bytes=calls * size).items():
            site[what] = site.get(what, 0) + amount
            self.values[f"mpit.{function}.{what}"] += amount
        self.values.update({"mpit.mpi.calls": calls, "mpit.mpi.seconds": seconds})

    def wait(self, kind, line, comm, peer, calls, seconds, size):
        if seconds / calls >= 20e-6:
            self.extra.append({"type": "wait", "kind": kind, "site": line, "comm": comm,
                               "peer": peer, "size_class": size.bit_length(), "calls": calls,
                               "duration_class": int(math.log2(seconds / calls * 1e6)),
                               "bytes": calls * size, "seconds": seconds})

    def message(self, kind, peer, calls, seconds, size, line, comm=WORLD, function=None):
        way, blocked = ("sent", "send") if kind == "send" else ("received", "recv")
        self.call(function or f"MPI_{blocked.title()}", line, calls, seconds, size)
        self.wait(kind, line, comm, peer, calls, seconds, size)
        self.arrays[f"mpit.peer.{blocked}_wait_seconds"][peer] += seconds
        self.comms[comm]["values"]["seconds"] += seconds
        for what, amount in ((f"{way}_messages", calls), (f"{way}_bytes", calls * size)):
            self.arrays[f"mpit.peer.{what}"][peer] += amount
            self.values[f"mpit.p2p.{what}"] += amount
            self.comms[comm]["values"][what] += amount
        if kind == "send":
            self.arrays["mpit.p2p.sent_sizes"][size.bit_length()] += calls

    def collective(self, function, line, calls, seconds, size=8, comm=WORLD, barrier=0):
        self.call(function, line, calls, seconds, size, imbalance_seconds=barrier)
        self.wait("collective", line, comm, -1, calls, seconds, size)
        self.wait("sync", line, comm, -1, calls, barrier, 0)
        self.values["mpit.mpi.seconds"] += barrier
        self.arrays["mpit.collective.sizes"][size.bit_length()] += calls
        self.comms[comm]["values"].update(seconds=seconds, imbalance_seconds=barrier)
        for what, amount in dict(calls=calls, seconds=seconds, bytes=calls * size).items():
            self.values[f"mpit.collective.{what}"] += amount
            self.comms[comm]["values"][f"collective_{what}"] += amount

    def best(self, size, seconds):
        self.arrays["mpit.wait.best_seconds"][size.bit_length()] = seconds

    def lines(self):
        arrays = [{"type": "array", "name": name, "index": list(elements),
                   "count": self.header["size"] if ".peer." in name else 64,
                   "values": list(elements.values())} for name, elements in self.arrays.items()]
        return [self.header, {"type": "values", "values": self.values},
                *(line for line in self.extra if line["type"] == "recent"), *arrays,
                *self.comms.values(), {"type": "module", "path": MODULE}, *self.sites.values(),
                *(line for line in self.extra if line["type"] != "recent")]


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    encode = json.JSONEncoder(separators=(",", ":")).encode
    path.write_text("".join(encode(line) + "\n" for line in [*lines, {"type": "end"}]))


def write(folder, ranks, job="job-1", functions=None):
    """Writes a record, or another job into one. Line N is in `functions[N]`, or else in main."""
    folder, lines = Path(folder), set()
    for rank in ranks:
        write_lines(folder / job / f"rank-{rank.header['rank']}.jsonl", rank.lines())
        lines.update(rank.sites)
    write_lines(folder / "run.jsonl", [
        {"type": "run", **HEADER, "command": ["mpiexec", "./stencil"], "started": 1.8e9},
        {"type": "exit"},
        *({"type": "location", "module": MODULE, "offset": line, "line": line,
           "function": (functions or {}).get(line, "main"), "file": "/made/up/stencil.c"}
          for line in sorted(lines))])
    return folder


def stencil_rank(rank, size):
    """A rank with 26 neighbours in a periodic grid. A few ranks have more work than the rest."""
    halo, steps, seconds, side = 2, 2000, 120.0, math.ceil(size ** (1 / 3) - 1e-9)
    slow = range(size // 3, size // 3 + max(1, size // 512))
    noise = random.Random(rank).uniform
    own = Rank(rank, size, seconds, host=f"n{rank // 64:03}")
    own.place(str(rank % 64), package=rank % 64 // 32)
    if rank == 0:  # It also names the variables that are zero everywhere.
        own.values.update({f"mpit.MPI_Unused{n}.calls": 0 for n in range(1000)})
    own.call("MPI_Cart_create", 31, 1, 0.02, object="communicator", live=1)
    own.comm(halo, "halo", site=31, live=1)["inexact_receives"] = steps
    for step in itertools.product((-1, 0, 1), repeat=3):
        if any(step):
            peer = (rank + step[0] + step[1] * side + step[2] * side * side) % size
            face = 8 * 96 ** step.count(0)
            late = 11 if peer in slow and rank not in slow and step.count(0) == 2 else 0
            own.message("send", peer, steps, noise(0.02, 0.03), face, 74, halo, "MPI_Isend")
            own.message("receive", peer, steps, noise(0.04, 0.05) + face * 2e-5 + late, face, 81,
                        halo, "MPI_Waitall")
    waited = own.values["mpit.MPI_Waitall.seconds"]
    load = 4 * math.sin(rank / size * 7) + noise(0, 2)
    own.collective("MPI_Allreduce", 112, steps, 0.3 if rank in slow else max(42 - waited + load, 1))
    own.collective("MPI_Bcast", 40, 12, noise(1.5, 1.6), 16 << 20)
    own.collective("MPI_Gatherv", 150, 4, noise(3, 3.2), 96 << 20)
    own.call("MPI_Irecv", 70, 26 * steps, noise(0.3, 0.4))

    shape = [1.9 if i % 30 > 27 else 0.4 if i < 4 else 0.7 + i / 200 for i in range(120)]
    share = own.values["mpit.mpi.seconds"] / sum(shape)
    own.extra.append({
        "type": "timeline", "time": list(range(1, 121)),
        "mpi_seconds": [round(min(1, share * part * noise(0.95, 1.05)), 6) for part in shape],
        "calls": [900 + i for i in range(120)],
        **{name: [int(own.values[f"mpit.p2p.{name}"] / 112) * (part < 1.9) for part in shape]
           for name in ("sent_messages", "sent_bytes", "received_bytes")},
        "collective_bytes": [(48 << 20) * (part == 1.9) + 130 for part in shape]})
    return own


def stencil(folder, size):
    functions = {31: "make_grid", 40: "read_input", 70: "exchange", 74: "exchange",
                 81: "exchange", 112: "residual", 150: "checkpoint"}
    return write(folder, (stencil_rank(rank, size) for rank in range(size)), functions=functions)


if __name__ == "__main__":
    stencil(sys.argv[1], int(sys.argv[2]))
