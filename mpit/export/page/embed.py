"""Usage: embed.py OUTPUT.cpp NAME FILE [NAME FILE ...]. Defines the strings of files.hpp."""

import sys
from pathlib import Path


def definition(name: str, file: str) -> str:
    text = Path(file).read_text(encoding="utf-8")
    return f'const std::string_view mpit::page::{name} = R"embedded({text})embedded"sv;\n'


def main() -> None:
    output, *pairs = sys.argv[1:]
    head = '#include "export/page/files.hpp"\nusing namespace std::literals;\n'
    body = "".join(map(definition, pairs[::2], pairs[1::2]))
    Path(output).write_text(head + body, encoding="utf-8")


if __name__ == "__main__":
    main()
