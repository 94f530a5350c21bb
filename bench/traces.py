"""Times the loading of a Pajé trace beside PajeNG's `pj_dump`. Exits 1 if a bar is missed.

It runs unless there are arguments and its name contains none of them.
"""

import json
import os
import shutil
import sys
from functools import cache
from pathlib import Path

from compare import PATIENCE_SECONDS, ROUNDS, print_row
from measure import Command, best_of_alternating, run
from places import CLIENT, CUBE, WORK

NAME = "load trace"
EVENTS = int(os.environ.get("CUBE_BENCH_EVENTS", "10000000"))
LEAST_SPEEDUP = 10
MOST_BYTES_PER_EVENT = 64
HEADINGS = ("Job", "Events", "Ours", "Bytes per event", "pj_dump -q", "Speed-up", "Verdict")


@cache
def trace() -> tuple[Path, int]:
    """A simulated MPI run, written once, and the number of its events."""
    path = WORK / "solver.paje"
    events = int(run(Command([CLIENT, "paje", path, EVENTS])).stdout)
    os.sync()
    return path, events


def main(picks: list[str]) -> int:
    if picks and not any(pick in NAME for pick in picks):
        return 0
    if not shutil.which("pj_dump"):
        raise SystemExit("pj_dump is missing; `make setup` installs it")
    path, events = trace()
    commands = [Command([CUBE, "trace", "info", "--strict", "--format=json", path])]
    commands.append(Command(["pj_dump", "-q", path]))
    ours, theirs = best_of_alternating(commands, ROUNDS, PATIENCE_SECONDS)

    [held] = json.loads(ours.stdout)
    loaded = 2 * (held["states"] + held["links"]) + held["events"] + held["variables"]
    speedup = theirs.seconds / ours.seconds
    size, their_size = (one.mebibytes * 2**20 / events for one in (ours, theirs))
    misses = {
        "events are missing": loaded != events,
        "too slow": speedup < LEAST_SPEEDUP,
        "too large": size >= MOST_BYTES_PER_EVENT,
    }
    verdict = ", ".join(words for words, is_missed in misses.items() if is_missed)
    print()
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    rival = f"{theirs.seconds:.1f} s, {their_size:.0f} bytes per event"
    figures = (f"{events:,}", f"{ours.seconds:.2f} s", f"{size:.0f}", rival, f"{speedup:.0f}x")
    print_row(NAME, *figures, verdict or "ok")
    return 1 if verdict else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
