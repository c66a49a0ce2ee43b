"""Sums the JUnit files that are named, as "N passed, N failed, N skipped"."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case):
    marks = {child.tag for child in case}
    if marks & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in marks else "passed"


def cases(path):
    # Meson copies a test's colour codes into the file, where XML forbids them.
    return ElementTree.fromstring(Path(path).read_bytes().replace(b"\x1b", b"")).iter("testcase")


counts = Counter(outcome(case) for path in sys.argv[1:] for case in cases(path))
skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
