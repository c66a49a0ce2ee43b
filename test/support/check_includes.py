"""Checks that the includes of the named source files go one way. Run it at the top level."""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# The parts that each part may include, besides itself and the public headers.
ALLOWED = {
    "src/support": set(),
    "src/functions": set(),
    "src/core": {"src/support"},
    "src/api": {"src/core", "src/support"},
    "src/measurement": {"src/support"},
    "src/format": {"src/support"},
    "src/recorder": {"src/format", "src/support"},
    "src/loader": {"src/functions", "src/recorder", "src/support"},
    "src/adapter": {"src/api", "src/functions", "src/loader", "src/measurement", "src/support"},
    "mpit": {"src/format", "src/recorder", "src/support"},
}
MPI_USERS = ("src/adapter/", "src/api/mpi_t/")


def get_part(path):
    return "mpit" if path.parts[0] == "mpit" else "/".join(path.parts[:2])


def find_header(name, source):
    """The project's file of that name; None for a generated one."""
    candidates = [source.parent / name, Path(get_part(source)) / name, Path("src") / name]
    return next((path for path in candidates if path.is_file()), None)


def find_errors(sources):
    directories = defaultdict(set)
    for source in sources:
        text = source.read_text()
        if re.search(r"#include <(mpit/)?mpi\.h>", text) and not str(source).startswith(MPI_USERS):
            yield f"{source}: includes mpi.h"
        for name in re.findall(r'#include "(.+)"', text):
            header = find_header(name, source)
            if not header or header.parent == source.parent:
                continue
            if get_part(header) not in ALLOWED[get_part(source)] | {get_part(source)}:
                yield f"{source}: {get_part(source)} may not include {header}"
            directories[source.parent].add(header.parent)
    try:
        TopologicalSorter(directories).prepare()
    except CycleError as error:
        yield "these directories include each other: " + " <- ".join(map(str, error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join(find_errors(map(Path, sys.argv[1:]))) or 0)
