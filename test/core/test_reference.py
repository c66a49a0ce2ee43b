"""doc/api.md against the public headers."""

import re

import pytest

pytestmark = pytest.mark.single_build

DECLARATION = re.compile(r"(?:typedef )?\b(?:int|void) (?:MPIT_\w+|mpit_start_tool)\([^()]*\);")
# The types that <mpit/mpi.h> needs, so that all of its declarations are active.
MPI_HEADER = "#define MPI_VERSION 5\n" + "".join(
    f"#define MPI_{name}_NULL 0\n"
    for name in "ERRHANDLER FILE GROUP OP REQUEST WIN MESSAGE SESSION".split()
)


def find_declarations(text):
    return set(DECLARATION.findall(" ".join(text.split())))


def test_the_reference_has_exactly_the_signatures_of_the_headers(run, source_root, tmp_path):
    (tmp_path / "mpi.h").write_text(MPI_HEADER)
    command = ["cc", "-E", "-P", f"-I{tmp_path}", source_root / "include/mpit/mpi.h"]
    declared = find_declarations(run(command, check=True).stdout)
    assert "int MPIT_Init(void);" in declared
    assert find_declarations((source_root / "doc/api.md").read_text()) == declared
