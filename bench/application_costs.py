"""What applications pay."""

from collections.abc import Callable, Sequence
from functools import partial

from harness import Bench, Command, Figures, Mode, number, print_table, verdict

COMMON = [
    "iprobe",
    "self_message",
    "type_create_free",
    "latency",
    "exchange_per_message",
    "allreduce",
]
WIDE = [
    "self_message",
    "wildcard_receive",
    "varied_messages",
    "derived_datatype",
    "comm_create_free",
    "testsome_1024",
    "persistent",
    "put_flush",
    "file_write",
]
FORTRAN = {"self_message_use_mpi": "fortran-mpi", "self_message_mpi_f08": "fortran-f08"}
CROWDS = ["self_message", "among_communicators", "among_100000_datatypes", "among_100000_requests"]
LAYER_MEMORY_TARGET_KIB = 2048
PEER_MEMORY_TARGET_KIB = 2048
FIXED_COST_TARGET_MS = 30
PROGRAM_TARGET = 1.02


def cases(bench: Bench, names: Sequence[str], ranks: int, mode: Mode, level: str) -> Figures:
    return bench.figures(bench.job(mode, ranks, bench.program("application"), level, *names))


def main_cases(bench: Bench, mode: Mode, level: str = "single") -> Figures:
    return cases(bench, COMMON, 1, mode, level) | cases(bench, COMMON, 2, mode, level)


def in_all_modes(
    bench: Bench, measure: Callable[[Mode], Figures], others: bool = True
) -> dict[str, Figures]:
    modes = [bench.plain, bench.counting, bench.recording, *(bench.profilers if others else [])]
    return bench.measure_paired({mode.name: partial(measure, mode) for mode in modes})


def print_ratios(title: str, results: dict[str, Figures], names: Sequence[str]) -> None:
    plain = results["plain"]
    columns = {"": list(names), "plain, ns": [number(plain[name]) for name in names]}
    for mode, times in list(results.items())[1:]:
        columns[mode] = [
            f"{times[name] / plain[name]:.2f} ({times[name] - plain[name]:+,.0f} ns)"
            for name in names
        ]
    print_table(title, [*columns], zip(*columns.values()))


def application(bench: Bench) -> None:
    """common MPI calls: plain, counting, recording, and under other profilers"""
    results = in_all_modes(bench, partial(main_cases, bench))
    title = "Common calls, relative to the plain library"
    print_ratios(title, results, COMMON)


def threads(bench: Bench) -> None:
    """the same calls under MPI_THREAD_MULTIPLE, and two threads at once"""
    results = bench.measure_paired(
        {
            f"{mode.name} {level}": partial(main_cases, bench, mode, level)
            for level in ("single", "multiple")
            for mode in (bench.plain, bench.counting)
        }
    )
    rows = []
    for name in COMMON:
        single, multiple = (
            results[f"counting {level}"][name] - results[f"plain {level}"][name]
            for level in ("single", "multiple")
        )
        rows.append([name, number(single), number(multiple), verdict(multiple, 2 * single)])
    header = ["", "MPI_THREAD_SINGLE", "MPI_THREAD_MULTIPLE", "target"]
    print_table("Nanoseconds that counting adds, by thread level", header, rows)

    at_once = ["two_threads"]
    results = in_all_modes(bench, lambda mode: cases(bench, at_once, 1, mode, "multiple"), False)
    print_ratios("A message while two threads send back to back", results, at_once)


def wide(bench: Bench) -> None:
    """datatypes, wildcards, long arrays, persistent, one-sided and file calls, Fortran"""
    fortran = {case: name for case, name in FORTRAN.items() if bench.program(name).exists()}

    def measure(mode: Mode) -> Figures:
        figures = cases(bench, WIDE, 1, mode, "single")
        for name in fortran.values():
            figures |= bench.figures(bench.job(mode, 1, bench.program(name)))
        return figures

    results = in_all_modes(bench, measure, others=False)
    print_ratios("Other calls, relative to the plain library", results, [*WIDE, *fortran])


def crowds(bench: Bench) -> None:
    """the cost of a message among very many live objects"""
    results = in_all_modes(bench, lambda mode: cases(bench, CROWDS, 1, mode, "single"), False)
    most = results["plain"]["communicators"]
    print_ratios(f"A message among many objects ({most:,.0f} communicators)", results, CROWDS)


def memory(bench: Bench) -> None:
    """private memory of a rank"""
    results = in_all_modes(bench, lambda mode: cases(bench, COMMON, 2, mode, "single"))
    plain = results.pop("plain")["private_kib"]
    rows = []
    for mode, figures in results.items():
        added = figures["private_kib"] - plain
        target = LAYER_MEMORY_TARGET_KIB if mode == "counting" else None
        rows.append([mode, number(added), verdict(added, target)])
    title = f"Private memory added to a rank's {number(plain)} KiB"
    print_table(title, ["", "KiB", "target"], rows)

    small, large = (
        bench.figures([bench.program("large-world"), size])["private_kib"]
        for size in ("27", "100000")
    )
    rows = [["counting", number(large - small), verdict(large - small, PEER_MEMORY_TARGET_KIB)]]
    title = "Private memory that a simulated 100,000 ranks add, with 26 neighbours"
    print_table(title, ["", "KiB", "target"], rows)


def programs(bench: Bench) -> None:
    """whole jobs of two ranks: an empty one, the demo, and each --program"""
    commands: dict[str, Command] = {
        "empty": [bench.program("application"), "single"],
        "demo": [bench.build / "doc" / "examples" / "demo" / "heat", "even"],
        **{name: command for name, *command in bench.programs},
    }

    def measure(command: Command, mode: Mode) -> Figures:
        return {"ms": bench.milliseconds(bench.job(mode, 2, *command))}

    results = {name: in_all_modes(bench, partial(measure, job)) for name, job in commands.items()}
    fixed = results["empty"]["recording"]["ms"] - results["empty"]["plain"]["ms"]
    rows = []
    for name, modes in results.items():
        plain, recorded = modes["plain"]["ms"], modes["recording"]["ms"]
        allowed = FIXED_COST_TARGET_MS + (0 if name == "empty" else (PROGRAM_TARGET - 1) * plain)
        times = [number(figures["ms"]) for figures in modes.values()]
        beyond = "" if name == "empty" else f"{(recorded - fixed) / plain:.3f}"
        added = recorded - plain
        rows.append([name, *times, number(added), verdict(added, allowed), beyond])
    header = ["", *results["empty"], "recording adds", "target", "ratio, less the empty job's cost"]
    print_table("Whole jobs, in milliseconds", header, rows)
