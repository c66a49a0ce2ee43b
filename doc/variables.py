#!/usr/bin/env python3
"""Prints doc/variables.md from the registry.        usage: variables.py MPIT_COMMAND"""

import json
import os
import re
import subprocess
import sys
from operator import itemgetter
from typing import Any

Entry = dict[str, Any]

INTRODUCTION = """\
# Variables and events

<!-- Generated from the registry by variables.py. -->

What mpit adds to an MPI library. [counting.md](counting.md) has the rules behind the values, and
`mpit list` shows the library's variables too. Each name is its path in the category tree.

Counts and bytes are `unsigned long long`, and times are `double` seconds. Counters, aggregates,
timers and watermarks begin stopped, and can be started, stopped, written and reset. The other
classes are continuous and read-only. `peer.*` and `comm.members` appear when MPI is initialised,
and `site.*`, `wait.*` and `comm.figures` when `mpit.show_tables` is switched on.

A writable control variable of the process is also set from the environment:
`mpit.sync_collectives` by `MPIT_SYNC_COLLECTIVES`.

## For each MPI function

Every function that communicates, waits, does I/O, packs data, or creates or frees an object has
these; `bytes` only if it moves data. A `_c` form counts under its plain name."""


def datatype(entry: Entry) -> str:
    name: str = entry["datatype"]
    if entry["name"].startswith("mpit.peer.") or entry["name"] == "mpit.comm.members":
        return f"{name}[world size]"
    return name if entry["count"] == 1 or name == "string" else f"{name}[{entry['count']}]"


def description(entry: Entry) -> str:
    choices = entry.get("choices", [])
    return str(entry["description"]) + (f": {', '.join(choices)}" if 2 < len(choices) < 10 else "")


def print_table(title: str, entries: list[Entry], columns: list[str]) -> None:
    print(f"\n## {title}\n" if title else "")
    print(f"| name | {''.join(column + ' | ' for column in columns)}meaning |")
    print("| --- " * (len(columns) + 2) + "|")
    for entry in entries:
        cells = [datatype(entry) if column == "type" else entry[column] for column in columns]
        print(f"| `{entry['name']}` | {' | '.join([*cells, description(entry)])} |")


def main(mpit: str) -> None:
    listing = subprocess.run([mpit, "list", "--json", "mpit.*"], check=True, stdout=subprocess.PIPE,
                             env={**os.environ, "MPIT_SHOW_TABLES": "1"})
    entries = sorted(json.loads(listing.stdout)["variables"], key=itemgetter("name"))

    def select(kind: str, pattern: str = r"mpit\.(?!MPI_)") -> list[Entry]:
        return [e for e in entries if e["kind"] == kind and re.match(pattern, e["name"])]

    figures = select("performance")
    print(INTRODUCTION)
    print_table("", select("performance", r"mpit\.MPI_Send\."), ["class", "type"])
    print_table("For the process", [e for e in figures if e["bind"] == "process"],
                ["class", "type"])
    print_table("Bound to an object", [e for e in figures if e["bind"] != "process"],
                ["bind", "class", "type"])
    print_table("Control variables", select("control"), ["bind", "scope", "type"])
    print_table("Events", select("event"), [])


if __name__ == "__main__":
    main(sys.argv[1])
