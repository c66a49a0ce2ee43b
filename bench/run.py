"""Measures what mpit costs, and prints Markdown tables. Run it on an otherwise idle machine."""

import argparse
import shlex
import shutil
import tempfile
from pathlib import Path

import application_costs
import command_costs
import interface_costs
from harness import Bench, Mode, machine

GROUPS = {
    group.__name__: group
    for group in (
        application_costs.application,
        application_costs.threads,
        application_costs.wide,
        application_costs.crowds,
        application_costs.memory,
        application_costs.programs,
        interface_costs.tool,
        interface_costs.watching,
        interface_costs.provider,
        interface_costs.registration,
        command_costs.command,
    )
}

EXAMPLES = """
examples:
  ./dev bench application --profiler 'mpiP -k 0' "/opt/libmpiP.so 'MPIP=-k 0'"
  ./dev bench tool --mpi 'Open MPI' 'mpicc.openmpi OMPI_MCA_pml_monitoring_enable=1'
  ./dev bench programs --program LU /opt/xdlu --input LU.dat
"""


def parse_arguments() -> argparse.Namespace:
    groups = "".join(f"  {name:14}{group.__doc__}\n" for name, group in GROUPS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"groups:\n{groups}{EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="by default, all")
    parser.add_argument("--build", type=Path, default="build", help="the build to measure")
    parser.add_argument("--repeats", type=int, default=9, help="of each run (default: 9)")
    for option, value, text in (
        ("--profiler", "'LIBRARY [VARIABLE=VALUE...]'", "another profiler, to preload"),
        ("--mpi", "'MPICC [VARIABLE=VALUE...]'", "another MPI library, for the group 'tool'"),
        ("--program", "'COMMAND'", "a rank's command, for the group 'programs'"),
    ):
        parser.add_argument(
            option, nargs=2, action="append", default=[], metavar=("NAME", value), help=text
        )
    parser.add_argument(
        "--input", type=Path, action="append", default=[], help="a file that a --program reads"
    )
    arguments = parser.parse_args()
    for name in arguments.groups:
        if name not in GROUPS:
            parser.error(f"no group {name}; there are {', '.join(GROUPS)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def profiler(name: str, library: str, *settings: str) -> Mode:
    # The loader only warns of a missing library, which would then seem to cost nothing.
    return Mode(name, inner=["env", f"LD_PRELOAD={Path(library).resolve(strict=True)}", *settings])


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="mpit-bench-") as scratch:
        for file in arguments.input:
            shutil.copy(file, scratch)
        bench = Bench(
            build=arguments.build.resolve(),
            scratch=Path(scratch),
            repeats=arguments.repeats,
            profilers=[profiler(name, *shlex.split(text)) for name, text in arguments.profiler],
            other_mpis=[[name, *shlex.split(text)] for name, text in arguments.mpi],
            programs=[[name, *shlex.split(text)] for name, text in arguments.program],
        )
        method = f"medians of {bench.repeats} paired runs"
        print(f"{machine()}; {bench.library_name}; {method}.")
        for name in arguments.groups or GROUPS:
            GROUPS[name](bench)


if __name__ == "__main__":
    try:
        main()
    except FileNotFoundError as error:
        raise SystemExit(f"./dev bench: {error}")
