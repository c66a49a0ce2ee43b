"""The function table agrees with the library's mpi.h, and the reference with the registry."""

import importlib.util
import re
import sys

import pytest


@pytest.fixture(scope="module")
def table(source_root):
    path = source_root / "src/functions/generate.py"
    spec = importlib.util.spec_from_file_location("generate", path)
    module = sys.modules["generate"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    functions = module.read_table(path.with_name("table.txt").read_text())
    return {function.symbol: function for function in functions}


@pytest.fixture(scope="module")
def declared(mpi, run, tmp_path_factory):
    """The parameter types of each function of mpi.h, as gcc reads them."""
    listing = tmp_path_factory.mktemp("mpi_h") / "prototypes"
    command = [mpi.mpicc, "-fsyntax-only", "-aux-info", listing, "-x", "c", "-"]
    run(command, {"MPICH_CC": "gcc", "OMPI_CC": "gcc"}, input="#include <mpi.h>", check=True)
    prototypes = re.findall(r"extern \w+ (MPIX?_(?!T_)\w+) \((.*)\);", listing.read_text())
    return {name: [] if types == "void" else types.split(", ") for name, types in prototypes}


def normalize_type(name):
    if "function" in name:
        return "Callback"
    return re.sub(r"const| |\[3\]|[()]", "", name)


def test_every_function_is_wrapped_or_listed_as_ignored(declared, table):
    standard = {name for name in declared if name.startswith("MPI_")}
    assert len(standard) > 350
    assert {name for name in standard if name.removesuffix("_c") not in table} == set()


def test_the_table_has_the_librarys_parameter_types(declared, table):
    compared = [name for name in declared if name in table]
    compared = [name for name in compared if table[name].section not in ("ignored", "variadic")]
    assert len(compared) > 250
    expected = {name: list(map(normalize_type, declared[name])) for name in compared}
    actual = {name: list(map(normalize_type, table[name].parameters)) for name in compared}
    assert actual == expected


def test_exactly_the_wrapped_functions_are_exported(declared, table, libdir, run):
    symbols = run(["nm", "-D", "--defined-only", libdir / "libmpit-mpi.so"], check=True).stdout
    exported = {line.split()[-1].partition("@")[0] for line in symbols.splitlines()}
    expected = {
        name
        for name in declared
        if name.removesuffix("_c") in table
        and table[name.removesuffix("_c")].section not in ("library", "ignored")
    }
    assert exported & declared.keys() == expected
    assert {"P" + name for name in expected} <= exported


def test_the_reference_page_is_current(mpit, run, source_root):
    page = run([sys.executable, source_root / "doc/variables.py", mpit], check=True).stdout
    assert page == (source_root / "doc/variables.md").read_text(), (
        "run: python3 doc/variables.py build/prefix/bin/mpit > doc/variables.md"
    )
