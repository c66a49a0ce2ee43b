#!/usr/bin/env python3
"""Prints a header that lists the predefined handles of an mpi.h.

usage: list_handles.py COMPILER_COMMAND...
"""

import re
import subprocess
import sys

CLASSES = {
    "Comm": "Communicator",
    "Datatype": "Datatype",
    "Errhandler": "ErrorHandler",
    "Group": "Group",
    "Info": "Info",
    "Message": "Message",
    "Op": "Operator",
}


def print_macro(name: str, items: list[str]) -> None:
    print(" \\\n  ".join([f"#define {name}", *sorted(set(items))]))


def main(compiler: list[str]) -> None:
    macros = subprocess.run([*compiler, "-E", "-dM", "-x", "c", "-"], input="#include <mpi.h>",
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    casts = re.findall(r"^#define (MPI_[A-Z0-9_]+) \w*\(+ ?MPI_(\w+)[),]", macros, re.MULTILINE)
    variables = re.findall(r"OMPI_PREDEFINED_GLOBAL\( ?MPI_\w+, ?(\w+)", macros)
    print_macro("MPIT_PREDEFINED_HANDLES", [f"MPIT_PREDEFINED({CLASSES[handle_type]}, {name})"
                                            for name, handle_type in casts
                                            if handle_type in CLASSES])
    print_macro("MPIT_HANDLE_VARIABLES", [f"MPIT_VARIABLE({name})" for name in variables])


if __name__ == "__main__":
    main(sys.argv[1:])
