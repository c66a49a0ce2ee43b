"""libmpit.so's exported ABI against that of the last release."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

pytestmark = [pytest.mark.single_build, pytest.mark.no_sanitizer]

ABI_DIRECTORY = Path(__file__).parent / "abi"


@pytest.fixture
def find_incompatibilities(run, prefix, libdir):
    """find_incompatibilities(description): a report of what breaks that ABI, or ""."""

    def compare_abi(description):
        suppressions = ABI_DIRECTORY / "allowed.suppr"
        options = ["--no-added-syms", "--no-architecture", "--suppr", suppressions]
        difference = run(["abidiff", *options, description, libdir / "libmpit.so"])
        if difference.returncode != 0:
            return difference.stdout + difference.stderr
        compiler = ["cc", "-fsyntax-only", f"-I{prefix}/include", "-x", "c", "-"]
        return run(compiler, input=make_offset_assertions(description)).stderr

    return compare_abi


def make_offset_assertions(description):
    """abidiff ignores all changes to a struct that has grown, so the compiler checks those."""
    lines = ["#include <mpit/events.h>"]
    for struct in ElementTree.parse(description).iter("class-decl"):
        if struct.find("data-member/var-decl[@name='struct_size']") is None:
            continue
        for member in struct.iter("data-member"):
            offset = f"offsetof({struct.get('name')}, {member[0].get('name')})"
            bits = member.get("layout-offset-in-bits")
            lines.append(f'static_assert(8 * {offset} == {bits}, "{offset} has changed");')
    return "\n".join(lines)


def test_the_released_abi_is_preserved(find_incompatibilities):
    assert find_incompatibilities(ABI_DIRECTORY / "libmpit.abi") == ""


@pytest.mark.parametrize(
    "pattern, replacement",
    [
        (r"\bPMPIT_Init\b", "PMPIT_Removed"),
        (r"(layout-offset-in-bits=')64('>\s*<var-decl name='high')", r"\g<1>72\2"),
        (r"(layout-offset-in-bits=')192('>\s*<var-decl name='varclass')", r"\g<1>200\2"),
    ],
)
def test_an_incompatible_change_is_detected(find_incompatibilities, tmp_path, pattern, replacement):
    text, count = re.subn(pattern, replacement, (ABI_DIRECTORY / "libmpit.abi").read_text())
    assert count > 0
    (tmp_path / "changed.abi").write_text(text)
    report = find_incompatibilities(tmp_path / "changed.abi")
    assert re.search("PMPIT_Removed|high|varclass", report)


def test_the_library_needs_only_libc_and_little_static_tls(run, libdir):
    headers = run(["readelf", "-Wdl", libdir / "libmpit.so"], check=True).stdout
    needed = re.findall(r"\(NEEDED\).*\[(.+)\]", headers)
    assert [name for name in needed if not name.startswith("ld-linux")] == ["libc.so.6"]
    tls_segment = next(line.split() for line in headers.splitlines() if line.startswith("  TLS"))
    assert int(tls_segment[5], 16) < 128
