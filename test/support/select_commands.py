"""Reduces a compilation database, in place, to the commands that clang-tidy must see."""

import json
import shutil
import sys
from pathlib import Path

# It includes each ABI's own headers. Any other file reads the same in every command.
CHECKED_FOR_EACH_ABI = "adapter/world/lifecycle.cpp"

database = Path(sys.argv[1])
selected = {}
for command in json.loads(database.read_text()):
    is_generated = not command["file"].startswith("../")
    key = command["output"] if command["file"].endswith(CHECKED_FOR_EACH_ABI) else command["file"]
    # clang finds the C++ library beside the compiler, and so needs its path.
    compiler, arguments = command["command"].removeprefix("ccache ").split(" ", 1)
    command["command"] = f"{shutil.which(compiler)} {arguments}"
    if not is_generated:
        selected.setdefault(key, command)
database.write_text(json.dumps(list(selected.values())))
