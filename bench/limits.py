"""Every tool on the largest reports that are promised to work. Exits 1 on a miss.

Arguments pick the reports whose names contain one of them.
"""

import json
import math
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from compare import print_row
from growth import OUTPUT, PRINTING, WRITING, generate, runnable
from measure import Command, Run, run
from places import CUBE, PREFIX, REPOSITORY, WORK, java_walk, scorep_spec

CAPS = ("timeout", "120", "prlimit", f"--data={4 << 30}", f"--fsize={2 << 30}")
# Metrics, call paths, processes, threads, and callees of each call path.
REPORTS = {
    "2,000,000 locations": (2, 8, 31_250, 64, 4),
    "1,000,000 call paths": (2, 1_000_000, 2, 2, 4),
    "depth 100,000": (2, 100_000, 2, 2, 1),
    "depth 5,000": (2, 5_000, 2, 2, 1),
}
# Each line of their output is indented by its depth, or holds its whole path.
INDENTING = ("calltree IN", "cube_calltree IN", "cube_dump -w IN", "cube_info IN", "export IN -o OUT.csv",
    "export IN -o OUT.folded", "export IN -o OUT.parquet")  # fmt: skip
OTHERS = ("dump IN --flat", "info IN --list callpaths", "stat IN --top 9", "stat IN --spread",
    "is-empty IN", "topoassist IN", "exclusify IN -o OUT", "derive IN half metric::time()/2 -o OUT",
    "cube4to3 -o OUT.cube IN", "cube_dump -m time -s csv2 IN", "cube_stat IN",
    "cube_regioninfo IN", "cube_nodeview IN", "cube_sanity IN", "scorep-score IN")  # fmt: skip
# What the tool makes of the total time. `part` is checked on small reports only.
FACTORS = {"diff": 0, "series": 2, "scale": 0.5, "part": None}


def total_time(cnodes: int, locations: int) -> int:
    def count(size: int, residue: int) -> int:
        return len(range(residue, size, 7))

    cells = ((c, at) for c in range(7) for at in range(7))
    return sum(count(cnodes, c) * count(locations, at) * (1 + (c + at) % 7) for c, at in cells)


def expect(what: str, found: float, total: float) -> None:
    if not math.isclose(found, total):
        raise SystemExit(f"{what} gives a total time of {found}, not {total}")


def run_tool(line: str, report: Path, total: int) -> Run:
    name, *rest = (line + " -o OUT" * (line in WRITING)).split()
    is_old = (PREFIX / "bin" / name).exists()
    values = {"IN": report, "SPEC": scorep_spec(), "OUT": OUTPUT}
    words = [values.get(word, word.replace("OUT.", f"{WORK}/limit.")) for word in rest]
    program = [PREFIX / "bin" / name] if is_old else [CUBE, name]
    is_check = "sanity" in name or name == "is-empty"
    result = run(Command([*CAPS, *program, *words], statuses=(0, 1) if is_check else (0,)))
    if "OUT" in rest and (factor := FACTORS.get(name, 1)) is not None:
        words = ["dump", OUTPUT, "-m", "time", "-c", "roots", "--inclusive", "--format=json"]
        roots = json.loads(run(Command([CUBE, *words])).stdout)
        expect(line, sum(root["time"] for root in roots), factor * total)
    return result


def run_explorer(report: Path, total: int) -> Run:
    words = [*CAPS, str(CUBE), "view", "--no-open", "--port=0", str(report)]
    start = time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        assert server.stdout
        address = server.stdout.readline().strip()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        everything = {"expansion": {"depth": 1 << 20}}
        view = {"report": {"paths": [report.name]}, "system": everything}
        window = {"ask": "rows", "first": 0, "count": 50}
        questions = [
            {**window, "view": view, "tree": "metric"},
            *(
                {**window, "view": {**view, "call": everything}, "tree": it}
                for it in ("call", "flat", "system")
            ),
            *(
                {"ask": plot, "view": view}
                for plot in ("flame", "callers", "statistics", "sunburst")
            ),
        ]
        try:
            replies = [
                json.load(opener.open(f"{address}ask", json.dumps(it).encode())) for it in questions
            ]
        finally:
            server.terminate()
    if faults := [reply["error"] for reply in replies if "error" in reply]:
        raise SystemExit(f"the explorer: {faults}")
    expect("the explorer", replies[0]["ok"]["rows"][0]["absolute"], total)
    return Run(time.perf_counter() - start, 0, "")


def runs(sizes: tuple[int, ...]) -> Iterator[tuple[str, Run]]:
    _, cnodes, processes, threads, callees = sizes
    report, total = WORK / "largest.cubex", total_time(cnodes, processes * threads)
    yield "the writer", run(generate(report.name, sizes))
    lines = dict.fromkeys([*runnable(PRINTING + WRITING, []), *OTHERS, *INDENTING])
    for line in lines:
        if callees > 1 or cnodes <= 5000 or line not in INDENTING:
            yield line, run_tool(line, report, total)
    yield "the explorer", run_explorer(report, total)
    script = REPOSITORY / "bench/clients/cube_rs_totals.py"
    python = run(Command([*CAPS, sys.executable, script, report]))
    expect("Python", float(python.stdout.splitlines()[1].split()[2]), total)
    yield "Python", python
    class_path = f"{PREFIX}/share/java/CubeReader.jar:{java_walk()}"
    yield "Java", run(Command([*CAPS, "java", "-Xmx3g", "-cp", class_path, "JavaWalk", report]))
    for file in [report, OUTPUT, *WORK.glob("limit.*")]:
        file.unlink()


def main(picks: list[str]) -> None:
    print_row("Report", "Runs", "Median", "Slowest", "Most memory")
    print_row(*["---"] * 5)
    for name, sizes in REPORTS.items():
        if not picks or any(pick in name for pick in picks):
            done = sorted(runs(sizes), key=lambda one: one[1].seconds)
            (slowest, longest), (greediest, largest) = (
                done[-1],
                max(done, key=lambda one: one[1].mebibytes),
            )
            median = f"{done[len(done) // 2][1].seconds:.2f} s"
            memory = f"{largest.mebibytes:.0f} MiB, {greediest}"
            print_row(name, str(len(done)), median, f"{longest.seconds:.1f} s, {slowest}", memory)


if __name__ == "__main__":
    main(sys.argv[1:])
