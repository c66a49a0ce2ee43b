#!/usr/bin/env python3
"""Turns table.txt into the lists that the loader, the measurement code and the adapters include.

usage: generate.py OUTPUT_DIRECTORY TABLE TOOL_HEADER...

The headers are mpit's own, and declare the MPI_T_* and MPIT_MPI_Resource_* functions.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SECTIONS_WITHOUT_HANDLERS = ("variadic", "library", "ignored")
# Each type in the plain form, and in the "_c" form.
POLYMORPHIC_TYPES = {
    "count": ("int", "MPI_Count"),
    "offset": ("int", "MPI_Aint"),
    "extent": ("MPI_Aint", "MPI_Count"),
    "count_callback": ("Callback", "Callback"),
}
OBJECT_CLASSES = {"MPI_Comm": "Communicator", "MPI_Win": "Window"}
DATA_CLASSES = {"MPI_Datatype": "Datatype", "MPI_Op": "Operator"}


@dataclass(frozen=True)
class Function:
    """One C function: the plain form or the "_c" form of an entry of the table."""

    symbol: str
    counted_as: str
    parameters: list[str]
    is_frequent: bool
    section: str
    handler: str
    category: str
    moves_data: bool


def expand_type(text: str, is_large: bool) -> str:
    def expand_word(match: re.Match[str]) -> str:
        word = match[0]
        if word in POLYMORPHIC_TYPES:
            return POLYMORPHIC_TYPES[word][is_large]
        return "Callback" if word == "callback" else "MPI_" + word if word[0].isupper() else word

    return re.sub(r"\w+", expand_word, text.strip())


def read_table(text: str) -> Iterator[Function]:
    section, handler = "", ["", ""]
    items = r"^\[(\w+)\]|^(\S.*)|^ +([^()]+)\(([^()]*)\)"
    for match in re.finditer(items, re.sub(r"#.*", "", text), re.MULTILINE):
        if match[1] or match[2]:
            section, handler = match[1] or section, match[2].split() if match[2] else ["", ""]
            continue
        has_large_form = not POLYMORPHIC_TYPES.keys().isdisjoint(re.findall(r"\w+", match[4]))
        for entry in match[3].split():
            name, _, alias = entry.rstrip("*").partition("=")
            for is_large in (False, True) if has_large_form else (False,):
                yield Function(
                    symbol=(name if alias else "MPI_" + name) + ("_c" if is_large else ""),
                    counted_as=alias or name.removesuffix("_c"),
                    parameters=[expand_type(p, is_large) for p in match[4].split(",") if p],
                    is_frequent=entry.endswith("*"),
                    section=section,
                    handler=handler[0],
                    category=handler[1],
                    moves_data="bytes" in handler[2:],
                )


def format_wrapper(function: Function) -> str:
    known_classes = OBJECT_CLASSES | (DATA_CLASSES if function.moves_data else {})
    classes = ", ".join(known_classes.get(type_name, "void") for type_name in function.parameters)
    parameters = ", ".join(f"{type_name} a{i}" for i, type_name in enumerate(function.parameters))
    arguments = "".join(f", a{i}" for i in range(len(function.parameters)))
    return (f"MPIT_WRAPPER({function.symbol}, {function.counted_as}, "
            f"{str(function.is_frequent).lower()}, ({function.handler}), ({classes}), "
            f"({parameters}){arguments})")


def main(output_directory: Path, table: Path, *tool_headers: Path) -> None:
    functions = [f for f in read_table(table.read_text()) if f.section != "ignored"]
    wrapped = [f for f in functions if f.section not in SECTIONS_WITHOUT_HANDLERS]
    headers = "".join(header.read_text() for header in tool_headers)
    prototypes = re.findall(r"^MPIT_T_DECLARE\((\w+),([^;]*)\);", headers, re.MULTILINE)
    resources = re.findall(r"^MPIT_RESOURCE_FUNCTION\((\w+),", headers, re.MULTILINE)
    tools = [f"MPI_T_{name}" for name, _ in prototypes]
    tools += [f"MPIT_MPI_Resource_{name}" for name in resources]

    lists: defaultdict[str, list[str]] = defaultdict(list)
    for function in wrapped:
        lists[function.section].append(format_wrapper(function))
    lists["counted"] = list(dict.fromkeys(
        f"MPIT_COUNTED_FUNCTION({f.counted_as}, {f.category}, {str(f.moves_data).lower()})"
        for f in wrapped))
    symbols = sorted([f.symbol for f in functions if f.section != "library"] + tools)
    lists["symbols"] = [f"MPIT_SYMBOL({symbol})" for symbol in symbols]
    lists["library"] = [
        f"MPIT_LIBRARY_FUNCTION({f.symbol.removeprefix('MPI_')}, ({', '.join(f.parameters)}))"
        for f in functions if f.symbol.startswith("MPI_")]
    lists["tools"] = [f"MPIT_TOOL_FUNCTION({symbol})" for symbol in tools]
    lists["tool_prototypes"] = [f"int {prefix}MPI_T_{name}({parameters});"
                                for name, parameters in prototypes for prefix in ("", "P")]
    for name, lines in lists.items():
        (output_directory / f"{name}.inc").write_text("".join(line + "\n" for line in lines))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
