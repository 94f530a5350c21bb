"""Times the explorer in a real browser, beside `cube` on the same query. Exits 1 if a bar is missed.

Arguments pick the jobs whose names contain one of them.
"""

import csv
import json
import math
import statistics
import sys
from dataclasses import dataclass

from compare import ROUNDS, TIME_LIMIT_SECONDS, print_row
from measure import Command, Run, best_of_alternating, run
from places import CUBE, REPOSITORY, WORK, WORKLOADS, report

STARTS = 3
ROOTS = "--callpaths roots"
HEADINGS = ("Job", "Median", "Slowest", "Bar", "cube dump", "Verdict")


@dataclass(frozen=True)
class Event:
    key: str
    name: str
    # In seconds, for the usual workloads and for the wide one.
    bars: tuple[float, float]
    dump_flags: str = ""
    script: str = "latency.spec"


EVENTS = (
    Event("first", "first view", (1, 3), ROOTS),
    Event("call", "select a call path", (0.1, 0.5), "--metric time --callpaths 1"),
    Event("metric", "select a metric", (0.1, 0.5), "--metric bytes_sent"),
    Event("jump", "drag the scrollbar", (0.1, 0.1)),
    Event("frame", "frame while scrolling", (1 / 30, 1 / 30)),
    Event("static", "static page", (2, 4), ROOTS, "standalone.spec"),
)


def browse(workload: str, script: str) -> tuple[dict[str, list[float]], list[float]]:
    """The seconds of each event in a fresh server and browser, and the metrics' totals."""
    output, web = WORK / "explorer.json", REPOSITORY / "cube-explorer/web"
    environment = {
        "CUBE_PROGRAM": str(CUBE),
        "CUBE_REPORT": str(report(workload)),
        "CUBE_TREE": "system" if workload == "wide" else "call",
        "CUBE_TIMES": str(output),
    }
    words = [web / "node_modules/.bin/playwright", "test", "--config", web / "bench", script]
    run(Command(words, environment, output))
    result = json.loads(output.read_text())
    return result["times"], result["totals"]


def dump(workload: str, flags: str) -> Run:
    command = Command(
        [CUBE, "dump", report(workload), "--inclusive", "--format=csv", *flags.split()]
    )
    return best_of_alternating([command], ROUNDS, TIME_LIMIT_SECONDS)[0]


def has_totals(roots: Run, totals: list[float]) -> bool:
    [_, [_, _, *values, _]] = csv.reader(roots.stdout.splitlines())
    return all(math.isclose(float(a), b) for a, b in zip(values, totals, strict=True))


def judge(workload: str) -> bool:
    scripts = dict.fromkeys(event.script for event in EVENTS)
    by_script = {script: [browse(workload, script) for _ in range(STARTS)] for script in scripts}
    passed = True
    for event in EVENTS:
        sessions = by_script[event.script]
        # Each single event at its best, as in the other benchmarks.
        times = [min(same) for same in zip(*(one[event.key] for one, _ in sessions), strict=True)]
        bar, verdict, theirs = event.bars[workload == "wide"], "ok", ""
        if max(times) > bar:
            verdict = "too slow"
        if event.dump_flags:
            query = dump(workload, event.dump_flags)
            theirs = f"{query.seconds * 1000:.0f} ms"
            if event.dump_flags == ROOTS and not has_totals(query, sessions[0][1]):
                verdict = "other numbers"
        figures = (statistics.median(times), max(times), bar)
        cells = (f"{seconds * 1000:.0f} ms" for seconds in figures)
        print_row(f"explore {workload}: {event.name}", *cells, theirs, verdict)
        passed &= verdict == "ok"
    return passed


def main(picks: list[str]) -> int:
    chosen = [name for name in WORKLOADS if not picks or any(p in f"explore {name}" for p in picks)]
    if chosen:
        print()
        print_row(*HEADINGS)
        print_row(*["---"] * len(HEADINGS))
    verdicts = [judge(workload) for workload in chosen]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
