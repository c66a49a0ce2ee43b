"""mpit as others get it, used from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest

BARRIERS = Path(__file__).parent.parent / "loader/programs/barriers.c"
BUILD_TIMEOUT = 1800


@pytest.fixture(scope="module")
def clone(source_root, run, tmp_path_factory):
    """The last commit, without anything that is uncommitted in the checkout."""
    directory = tmp_path_factory.mktemp("clone") / "mpit"
    run(["git", "clone", f"file://{source_root}", directory], check=True)
    return directory


def install_build(request, directory):
    return shutil.copytree(request.getfixturevalue("prefix"), directory / "moved", symlinks=True)


def install_clone(request, directory):
    run, clone = request.getfixturevalue("run"), request.getfixturevalue("clone")
    setup = ["meson", "setup", "build", f"--prefix={directory / 'first'}", "-Dtests=disabled"]
    run(setup, cwd=clone, check=True)
    run(["meson", "install", "-C", "build"], cwd=clone, check=True, timeout=BUILD_TIMEOUT)
    shutil.rmtree(clone / "build")
    return (directory / "first").rename(directory / "moved")


def install_package(request, directory):
    run, clone = request.getfixturevalue("run"), request.getfixturevalue("clone")
    # With the compiler flags of ./dev, ccache already has every object.
    settings = {
        "MESON_OPTIONS": "--buildtype=debugoptimized",
        **{f"DEB_{kind}FLAGS_SET": "" for kind in ("C", "CXX", "CPP")},
        # debhelper gives the build another home.
        "CCACHE_DIR": run(["ccache", "--get-config", "cache_dir"], check=True).stdout.strip(),
    }
    build = ["dpkg-buildpackage", "--build=binary", "--no-sign"]
    run(build, settings, cwd=clone, check=True, timeout=BUILD_TIMEOUT)
    (package,) = clone.parent.glob("mpit_*.deb")
    shutil.rmtree(clone / "build-debian")
    run(["dpkg-deb", "--extract", package, directory], check=True)
    return directory / "usr"


@pytest.fixture(
    scope="module",
    params=[
        install_build,
        pytest.param(install_clone, marks=pytest.mark.package),
        pytest.param(install_package, marks=pytest.mark.package),
    ],
)
def installed(request, tmp_path_factory):
    """A prefix, which is not where it was built to be."""
    return request.param(request, tmp_path_factory.mktemp("installed"))


@pytest.fixture
def installed_libdir(installed):
    return next(installed.rglob("libmpit.so")).parent


@pytest.fixture
def tool(tmp_path):
    return shutil.copytree(Path(__file__).with_name("tool"), tmp_path / "tool")


@pytest.fixture
def compiler_flags(mpi):
    return [] if mpi.sanitize == "none" else [f"-fsanitize={mpi.sanitize}"]


def test_the_command_profiles_a_program(installed, mpi, profile, compile_program):
    _, variables = profile(installed / "bin/mpit", mpi.launch(2, compile_program(BARRIERS)))
    assert variables["mpit.MPI_Barrier.calls"]["per_rank"] == [5, 5]


@pytest.mark.parametrize(
    "source, query, output",
    [
        ("provider.c", ["mpit"], "7 packets\n"),
        ("provider.c", ["mpit", "--static"], "7 packets\n"),
        ("sends.c", ["mpit-mpi"], "3 sends\n"),
    ],
)
def test_a_tool_builds_with_pkg_config(
    installed, installed_libdir, tool, compiler_flags, mpi, run, source, query, output
):
    path = installed_libdir / "pkgconfig"
    # The package's files say /usr, where it is not installed here.
    moved = [f"--define-variable=prefix={installed}"] if installed.name == "usr" else []
    flags = run(
        ["pkg-config", "--cflags", "--libs", *moved, *query], {"PKG_CONFIG_PATH": path}, check=True
    ).stdout.split()
    if "--static" in query:
        flags[flags.index("-lmpit")] = "-l:libmpit.a"
    else:
        flags.append(f"-Wl,-rpath,{installed_libdir}")
    strict = ["-std=c99", "-Wall", "-Wextra", "-Werror"]
    run([mpi.mpicc, *strict, *compiler_flags, source, *flags], cwd=tool, check=True)
    assert run(mpi.launch(1, tool / "a.out"), check=True).stdout == output


def test_a_tool_builds_with_cmake(installed, tool, compiler_flags, mpi, run):
    settings = [f"-DCMAKE_PREFIX_PATH={installed}", f"-DCMAKE_C_FLAGS={' '.join(compiler_flags)}"]
    run(["cmake", "-G", "Ninja", "-B", "build", *settings], cwd=tool, check=True)
    run(["cmake", "--build", "build"], cwd=tool, check=True)
    assert run([tool / "build/provider"], check=True).stdout == "7 packets\n"
    assert run([tool / "build/provider-static"], check=True).stdout == "7 packets\n"
    assert run(mpi.launch(1, tool / "build/sends"), check=True).stdout == "3 sends\n"


@pytest.mark.parametrize("library", ["libmpit.so", "libmpit-mpi.so"])
def test_libraries_export_only_versioned_c_symbols(installed_libdir, run, library):
    path = installed_libdir / library
    assert f"[{library}.0]" in run(["readelf", "--dynamic", path], check=True).stdout
    names = run(["nm", "--dynamic", "--defined-only", "-j", path], check=True).stdout.split()
    assert len(names) > 100
    versioned = re.compile(r"((P?MPI[TX]?|mpit)_\w+@@)?MPIT_[\d.]+|dlsym|__asan_default_options")
    assert [name for name in names if not versioned.fullmatch(name)] == []


@pytest.mark.no_sanitizer
def test_what_a_job_loads_has_no_mpi_library_and_no_cxx_runtime(installed_libdir, run):
    def get_needed(path):
        dynamic = run(["readelf", "--dynamic", path], check=True).stdout
        return set(re.findall(r"\(NEEDED\).*\[lib(.*)\.so", dynamic))

    assert get_needed(installed_libdir / "libmpit-mpi.so") <= {"c", "m", "mpit"}
    components = list(installed_libdir.glob("mpit/libmpit-*.so"))
    assert len(components) >= 2
    for path in components:
        assert get_needed(path) <= {"c", "m", "mpit", "hwloc"}, path
        names = run(["nm", "--dynamic", "--defined-only", "-j", path], check=True).stdout.split()
        assert names in (["mpit_adapter"], ["mpit_start_tool"])


@pytest.mark.package
def test_a_subproject_needs_nothing_but_a_compiler(clone, tool, run):
    run(["git", "clone", clone, tool / "subprojects/mpit"], check=True)
    no_packages = {"PKG_CONFIG_LIBDIR": tool, "PKG_CONFIG_PATH": ""}
    run(["meson", "setup", "build", "--buildtype=plain"], no_packages, cwd=tool, check=True)
    run(["ninja", "-C", "build"], cwd=tool, check=True, timeout=BUILD_TIMEOUT)
    assert run([tool / "build/provider"], check=True).stdout == "7 packets\n"
