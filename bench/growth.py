"""How time grows with each axis, and reports that are larger than memory. Exits 1 on a miss.

Arguments pick the tools whose names contain one of them.
"""

import filecmp
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import places
import shapes
from compare import print_row
from measure import Command, best_of_alternating, run
from places import CLIENT, CUBE, WORK, original

MOST_GROWTH = 12
MEMORY_LIMIT = 256 << 20
OUTPUT = WORK / "grown.cubex"
# Metrics, call paths, processes and threads, before and after growing one axis tenfold.
AXES = {
    "call paths": ((3, 20_000, 16, 4), (3, 200_000, 16, 4)),
    "locations": ((3, 64, 5_000, 4), (3, 64, 50_000, 4)),
    "metrics": ((30, 500, 64, 4), (300, 500, 64, 4)),
}
# IN is the report and SPEC the remapping spec. A tool that writes gets an output added.
PRINTING = ("info IN", "dump IN --metric all", "stat IN", "calltree IN", "regioninfo IN", "nodeview IN",
    "sanity IN", "score -r IN", "pop IN", "cmp IN IN")  # fmt: skip
WRITING = ("diff IN IN", "merge IN IN", "mean IN IN", "series IN IN", "scale IN --factor 0.5",
    "cut IN --prune f2", "part IN --ranks 1-", "clean IN", "canonize IN", "inclusify IN",
    "convert IN --compress", "remap IN --spec SPEC --store")  # fmt: skip


def generate(name: str, sizes: tuple[int, ...]) -> Command:
    return Command([CLIENT, "generate", WORK / name, *sizes], output=WORK / name)


def tool(line: str, report: Path, limit: tuple[str, ...] = ()) -> Command:
    values = {"IN": report, "SPEC": places.scorep_spec()}
    words = [*limit, CUBE, *(values.get(word, word) for word in line.split())]
    if line in WRITING:
        return Command([*words, "-o", OUTPUT], output=OUTPUT)
    return Command(words, statuses=(0, 1) if line.startswith("sanity") else (0,))


def runnable(lines: tuple[str, ...], picks: list[str]) -> list[str]:
    picked = [line for line in lines if not picks or any(pick in line for pick in picks)]
    return [line for line in picked if "SPEC" not in line or places.scorep_spec()]


def growth(picks: list[str]) -> Iterator[bool]:
    pairs = {
        axis: [generate(f"{axis} {at}.cubex", size) for at, size in enumerate(sizes)]
        for axis, sizes in AXES.items()
    }
    reports = {axis: [WORK / f"{axis} {at}.cubex" for at in (0, 1)] for axis in AXES}
    rows = {"writer": pairs}
    rows["reader"] = {
        axis: [Command([CLIENT, "totals", path]) for path in both] for axis, both in reports.items()
    }
    for line in runnable(PRINTING + WRITING, picks):
        rows[line.split()[0]] = {
            axis: [tool(line, path) for path in both] for axis, both in reports.items()
        }
    print_row("Time for ten times the", *AXES)
    print_row(*["---"] * (1 + len(AXES)))
    for name, commands in rows.items():
        results = [best_of_alternating(commands[axis], rounds=5, time_limit=3) for axis in AXES]
        os.sync()
        factors = [large.seconds / small.seconds for small, large in results]
        print_row(
            name, *(f"{factor:.1f}×" + " (too much)" * (factor > MOST_GROWTH) for factor in factors)
        )
        yield max(factors) <= MOST_GROWTH
    for both in reports.values():
        for path in both:
            path.unlink()


def growth_of_shapes(picks: list[str]) -> Iterator[bool]:
    print_row("Job", "Ten times the input", "Time", "Memory", "Growth")
    print_row(*["---"] * 5)
    for job in shapes.picked(picks):
        commands = [job.command(size) for size in (job.size, 10 * job.size)]
        os.sync()
        small, large = best_of_alternating(commands, rounds=5, time_limit=10)
        factor = large.seconds / small.seconds
        is_linear = factor <= (job.most_growth or MOST_GROWTH)
        fits = job.most_mebibytes is None or large.mebibytes <= job.most_mebibytes
        print_row(
            job.name,
            f"{10 * job.size:,}",
            f"{large.seconds:.2f} s",
            f"{large.mebibytes:.0f} MiB" + " (too much)" * (not fits),
            f"{factor:.1f}×" + " (too much)" * (not is_linear),
        )
        yield is_linear and fits


def verdict(claim: str, holds: bool) -> bool:
    print(f"{claim}: {'ok' if holds else 'FAILED'}", flush=True)
    return holds


def same_on_any_threads(picks: list[str]) -> Iterator[bool]:
    report = WORK / "thirds.cubex"
    run(generate(report.name, (3, 2000, 256, 4)))
    # Sums of whole numbers would be the same in any order.
    run(Command([CUBE, "scale", report, "--factor", 1 / 3, "--metric", "time", "-o", report]))
    for line in runnable(PRINTING + WRITING, picks):
        command, texts = tool(line, report), []
        for threads in ("1", "5"):
            OUTPUT.write_bytes(b"")
            environment = {"CUBE_THREADS": threads, "SOURCE_DATE_EPOCH": "1"}
            texts.append(run(Command(command.words, environment, statuses=command.statuses)).stdout)
            OUTPUT.rename(WORK / f"threads {threads}")
        is_same = filecmp.cmp(WORK / "threads 1", WORK / "threads 5", shallow=False)
        yield verdict(
            f"{line.split()[0]} gives the same bits on 1 and 5 threads",
            is_same and texts[0] == texts[1],
        )
        filecmp.clear_cache()


def beyond_memory(picks: list[str]) -> Iterator[bool]:
    large = WORK / "large.cubex"
    run(generate(large.name, (2, 20_000, 1024, 4)))
    limit = ("prlimit", f"--data={MEMORY_LIMIT}")
    for line in runnable(
        tuple(line for line in WRITING if line.startswith(("diff", "remap"))), picks
    ):
        result = run(tool(line, large, limit))
        claim = f"{line.split()[0]} of {large.stat().st_size >> 20} MiB, with {MEMORY_LIMIT >> 20} allowed,"
        claim += f" took {result.seconds:.1f} s and {result.mebibytes:.0f} MiB"
        yield verdict(claim, result.mebibytes * 2**20 < MEMORY_LIMIT)
    large.unlink()
    OUTPUT.unlink(missing_ok=True)


def diagonal() -> Iterator[bool]:
    locations, report = 10_000, WORK / "diagonal.cubex"
    run(Command([CLIENT, "diagonal", report, locations]))
    size = report.stat().st_size
    # The sum of the exclusive values ends the line of the last metric.
    total = float(run(Command([CLIENT, "totals", report])).stdout.split()[-1])
    claim = f"a call path for each of {locations:,} locations takes {size / 1e6:.1f} MB"
    yield verdict(claim, size < 16e6 and total == locations)
    report.unlink()


def huge_member() -> Iterator[bool]:
    cnodes, locations, huge = 16_500, 65_536, WORK / "huge.cubex"
    run(generate(huge.name, (1, cnodes, locations // 64, 64)))
    last = f"{cnodes - 1},{locations - 1},{1 + (cnodes + locations - 2) % 7}"
    words = ["-m", "time", "-c", cnodes - 1, "-t", locations - 1, "-s", "csv2", huge]
    for name, dump in (
        ("cube-rs", CUBE.with_name("cube_dump")),
        ("CubeLib", original("cubelib/bin/cube_dump")),
    ):
        if dump:
            claim = (
                f"{name} reads the last value of a member of {huge.stat().st_size / 2**30:.2f} GiB"
            )
            yield verdict(claim, run(Command([dump, *words])).stdout.split()[-1] == last)
    huge.unlink()


def main(picks: list[str]) -> int:
    results = list(growth(picks))
    print()
    results += growth_of_shapes(picks)
    print()
    results += [
        *same_on_any_threads(picks),
        *beyond_memory(picks),
        *(() if picks else diagonal()),
        *(() if picks else huge_member()),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
