"""What tools and providers pay."""

from functools import partial
from pathlib import Path

from harness import Bench, Command, Figures, number, print_table, verdict

# The share of the best MPI library's time that mpit's own variables may take.
TOOL_TARGETS = {
    "cvar_get_info": 1 / 2,
    "cvar_get_index": 1 / 2,
    "cvar_alloc_free": 1 / 2,
    "cvar_read": 1 / 3,
    "session_create_free": 1 / 2,
    "pvar_alloc_free": 1 / 4,
    "pvar_start_stop": 1 / 2,
    "pvar_read": 1 / 4,
    "start_stop_all_1000": 1 / 3,
}
# The nanoseconds that mpit may add to the library's own.
FIRST_INIT_ALLOWANCE = 500_000
IMPORT_ALLOWANCE = 5
PROVIDER_TARGETS_NS = {"counter_add": 1.5, "event_unheard": 1.0, "event_1_listener": 15.0}
REGISTRATION_TARGET_MS = 1000
SHAPES = ["chain", "tree", "ladder"]
ORDERS = {"top": "from the top", "bottom": "from the bottom", "shuffled": "in random order"}


def tool(bench: Bench) -> None:
    """tool calls through MPIT_* and MPI_T_*, beside the library's own and each --mpi"""
    standard, draft = bench.program("tool-mpi-t"), bench.program("tool-mpit")
    libraries: dict[str, Command] = {bench.library_name: [standard, "library"]}
    for name, mpicc, *settings in bench.other_mpis:
        program = bench.scratch / f"tool-{len(libraries)}"
        source = Path(__file__).resolve().with_name("tool.c")
        bench.output(["env", *settings, mpicc, "-O2", source, "-o", program])
        libraries[name] = ["env", *settings, program, "library"]
    apis: dict[str, Command] = {
        "MPIT_*": [*bench.counting.inner, draft, "mpit"],
        "MPI_T_*": [*bench.counting.inner, standard, "mpit"],
    }
    apis |= {f"{name}, second thread": [*line, "thread"] for name, line in apis.items()}
    commands = libraries | apis | {"passed on": [*bench.counting.inner, standard, "library"]}
    results = bench.measure_paired(
        {name: partial(bench.figures, line) for name, line in commands.items()}
    )
    library, passed_on = results[bench.library_name], results.pop("passed on")

    targets = {"first_init": library["first_init"] + FIRST_INIT_ALLOWANCE}
    for call, share in TOOL_TARGETS.items():
        if times := [results[name][call] for name in libraries if call in results[name]]:
            targets[call] = share * min(times)
    rows = [
        [
            call,
            *(number(figures.get(call)) for figures in results.values()),
            verdict(max(results[api][call] for api in apis), targets.get(call)),
        ]
        for call in [*TOOL_TARGETS, "first_init"]
    ]
    print_table("Tool calls, in nanoseconds", ["", *results, "target"], rows)

    rows = [
        [call, number(library[call]), number(ns), verdict(ns, library[call] + IMPORT_ALLOWANCE)]
        for call, ns in passed_on.items()
        if call in TOOL_TARGETS and call in library
    ]
    header = ["", bench.library_name, "through mpit", "target"]
    print_table("The library's variables through MPI_T_*, in nanoseconds", header, rows)


def watching(bench: Bench) -> None:
    """events with a listener, array variables, and variables of a communicator"""
    command = bench.job(bench.plain, 1, "env", "MPIT_SHOW_TABLES=1", bench.program("watching"))
    results = bench.measure_paired({"": partial(bench.figures, command)})[""]
    rows = [[name, number(ns)] for name, ns in results.items()]
    print_table("Listeners, arrays and bound variables", ["", "ns"], rows)


def provider(bench: Bench) -> None:
    """a provider's hot paths, from C and C++"""
    languages = {"C": "provider-c", "C++": "provider-cpp"}
    results = bench.measure_paired(
        {name: partial(bench.figures, [bench.program(file)]) for name, file in languages.items()}
    )
    rows = []
    for name in results["C"]:
        times = [figures[name] for figures in results.values()]
        target = next((t for kind, t in PROVIDER_TARGETS_NS.items() if name.startswith(kind)), None)
        rows.append([name, *map(number, times), verdict(max(times), target)])
    print_table("A provider's calls, in nanoseconds", ["", *results, "target"], rows)


def registration(bench: Bench) -> None:
    """publishing 100,000 variables or categories"""
    kinds = {"variables": ["variables"]} | {
        f"{shape} {label}": [shape, order] for shape in SHAPES for order, label in ORDERS.items()
    }

    def measure() -> Figures:
        program = bench.program("registration")
        return {name: bench.figures([program, *kind])["ms"] for name, kind in kinds.items()}

    results = bench.measure_paired({"": measure})[""]
    rows = [[name, number(ms), verdict(ms, REGISTRATION_TARGET_MS)] for name, ms in results.items()]
    print_table("Publishing 100,000 variables or categories", ["", "ms", "target"], rows)
