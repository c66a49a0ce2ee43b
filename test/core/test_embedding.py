"""Private copies of libmpit inside a C library: as a Meson subproject, and from the bundle."""

import sys

import pytest

pytestmark = [pytest.mark.single_build, pytest.mark.no_sanitizer]

PROJECT = """project('embedder', 'c')
options = ['symbol_prefix=acme_', 'default_library=static']
mpit = subproject('mpit', default_options: options).get_variable('mpit_dep')
executable('caller', 'c_caller.c', dependencies: mpit)
"""


@pytest.fixture
def list_symbols(run):
    """list_symbols(path, *options): the global symbols that a file defines."""

    def run_nm(path, *options):
        listing = run(["nm", "--defined-only", "--extern-only", "-j", *options, path], check=True)
        return {symbol for symbol in listing.stdout.split() if not symbol.endswith(":")}

    return run_nm


def test_a_prefixed_static_copy_has_only_prefixed_symbols(source_root, run, list_symbols, tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/mpit").symlink_to(source_root)
    (tmp_path / "c_caller.c").symlink_to(source_root / "test/core/c_caller.c")
    (tmp_path / "meson.build").write_text(PROJECT)
    run(["meson", "setup", "build", "--buildtype=plain"], cwd=tmp_path, check=True)
    run(["ninja", "-C", "build", "caller"], cwd=tmp_path, check=True, timeout=900)
    run([tmp_path / "build/caller"], {"NET_RETRIES": 4}, check=True)

    symbols = list_symbols(tmp_path / "build/subprojects/mpit/src/api/libmpit.a")
    assert {"acme_MPIT_Init", "acme_PMPIT_Init", "acme_mpit_raise"} <= symbols
    assert {symbol for symbol in symbols if not symbol.startswith("acme_")} == set()
    dynamic_section = run(["readelf", "-d", tmp_path / "build/caller"], check=True).stdout
    assert "BIND_NOW" in dynamic_section
    assert "libmpit" not in dynamic_section and "libstdc++" not in dynamic_section


def test_a_c_library_embeds_the_bundle(source_root, run, list_symbols, tmp_path):
    def run_in_bundle(*command):
        return run(command, cwd=tmp_path, check=True, timeout=600)

    run_in_bundle(sys.executable, source_root / "src/api/bundle.py", ".")
    run_in_bundle("c++", "-std=c++23", "-fPIC", "-Iinclude", "-c", "mpit.cpp")
    run_in_bundle("./prelink.sh", "libmpit.a", "c++", "mpit.o", "-l:libstdc++.a", "-lgcc_eh")
    tinympi = source_root / "doc/examples/tinympi"
    flags = ["-Iinclude", f"-I{tinympi}"]
    sources = [*sorted(tinympi.glob("*.c")), "mpit_mpi_t.c", "libmpit.a"]
    run_in_bundle("cc", "-shared", "-fPIC", *flags, *sources, "-o", "libtinympi.so")
    user = source_root / "test/standard/tinympi_user.c"
    run_in_bundle("cc", *flags, user, tmp_path / "libtinympi.so", "-o", "user")
    assert run_in_bundle("./user").stdout == "1024\n"

    exported = list_symbols(tmp_path / "libtinympi.so", "--dynamic")
    assert {"MPI_T_cvar_read", "MPIT_Event_listen", "MPIT_MPI_Resource_communicator"} <= exported
    assert {name for name in exported if name.startswith(("_Z", "__cxa", "_Unwind"))} == set()
    assert "libstdc++" not in run_in_bundle("ldd", "user").stdout

    run_in_bundle("cc", "-DMPIT_T_HIDDEN_FUNCTIONS", *flags, "-c", "mpit_mpi_t.c")
    defined = list_symbols(tmp_path / "mpit_mpi_t.o")
    assert "mpit_MPI_T_cvar_read" in defined
    assert {name for name in defined if name.startswith(("MPI_T_", "PMPI_T_"))} == set()
