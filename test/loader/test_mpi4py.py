"""mpi4py loads MPI with dlopen, and calls the large-count and matched-probe functions."""

import pickle

import pytest

pytestmark = [pytest.mark.single_build, pytest.mark.no_sanitizer]

SCRIPT = """
from mpi4py import MPI

world = MPI.COMM_WORLD
data = bytearray(1000)
for _ in range(10):
    if world.rank == 0:
        world.Send(data, 1)
    else:
        world.Recv(bytearray(4000), 0)
if world.rank == 0:
    world.send({"step": 1}, 1)
else:
    assert world.recv() == {"step": 1}
world.Bcast(data)
world.Dup().Free()
"""


@pytest.mark.on("openmpi", "conda-mpich5", "conda-openmpi5")
def test_a_script_is_counted_exactly(library, record, read_report):
    record(library.launch(2, library.python, "-c", SCRIPT))
    variables = read_report()["variables"]

    sent = 10 * 1000 + len(pickle.dumps({"step": 1}, protocol=5))
    expected = {
        "MPI_Send.calls": [11, 0],
        "MPI_Recv.calls": [0, 10],
        "MPI_Mprobe.calls": [0, 1],
        "MPI_Mrecv.calls": [0, 1],
        "MPI_Bcast.bytes": [1000, 1000],
        "MPI_Comm_dup.calls": [1, 1],
        "MPI_Comm_free.calls": [1, 1],
        "p2p.sent_messages": [11, 0],
        "p2p.received_messages": [0, 11],
        "p2p.sent_bytes": [sent, 0],
        "p2p.received_bytes": [0, sent],
    }
    assert {name: variables[f"mpit.{name}"]["per_rank"] for name in expected} == expected
