"""Times views of a large trace in a real browser, from key to picture. Exits 1 if a bar is missed.

It runs unless there are arguments and its name contains none of them.
"""

import json
import statistics
import sys

from compare import print_row
from measure import Command, run
from places import CUBE, REPOSITORY, WORK
from traces import trace

NAME = "timeline"
STARTS = 3
BAR_SECONDS = 0.1
HEADINGS = ("Job", "Views", "Median", "Slowest", "Bar", "Verdict")
VIEWS = {
    "whole": "the whole trace",
    "middle": "each zoom",
    "deepest": "the deepest zoom",
    "highlight": "each zoom, with a state highlighted",
    "callPath": "each zoom, with a call path highlighted",
    "variables": "each zoom, with variables",
    "groups": "each zoom, grouped by host",
    "statistics": "statistics of a range",
}


def browse() -> tuple[dict[str, list[float]], dict[str, int]]:
    """The seconds of each view in a fresh server and browser, and what its statistics count."""
    output, web = WORK / "timeline.json", REPOSITORY / "cube-explorer/web"
    environment = {
        "CUBE_PROGRAM": str(CUBE),
        "CUBE_TRACE": str(trace()[0]),
        "CUBE_TIMES": str(output),
    }
    words = [web / "node_modules/.bin/playwright", "test", "--config", web / "bench"]
    run(Command([*words, "bench/timeline.spec"], environment, output))
    result = json.loads(output.read_text())
    return result["times"], result["held"]


def main(picks: list[str]) -> int:
    if picks and not any(pick in NAME for pick in picks):
        return 0
    [held] = json.loads(run(Command([CUBE, "trace", "info", "--format=json", trace()[0]])).stdout)
    sessions = [browse() for _ in range(STARTS)]
    is_right = all(held[kind] == count for kind, count in sessions[0][1].items())
    print()
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    passed = is_right
    for key, name in VIEWS.items():
        # Each single view at its best, as in the other benchmarks.
        times = [min(same) for same in zip(*(one[key] for one, _ in sessions), strict=True)]
        is_quick = max(times) <= BAR_SECONDS
        verdict = "other numbers" if not is_right else "ok" if is_quick else "too slow"
        figures = (statistics.median(times), max(times), BAR_SECONDS)
        cells = (f"{seconds * 1000:.0f} ms" for seconds in figures)
        print_row(f"{NAME}: {name}", str(len(times)), *cells, verdict)
        passed &= is_quick
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
