"""Times the reading of traces beside `pj_dump` and `otf2-print`. Exits 1 if a bar is missed.

A job runs unless there are arguments and its name contains none of them.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from compare import ROUNDS, TIME_LIMIT_SECONDS, print_row
from measure import Command, Run, best_of_alternating, run
from places import CLIENT, CUBE, REPOSITORY, WORK

EVENTS = int(os.environ.get("CUBE_BENCH_EVENTS", "10000000"))
LEAST_LOAD_SPEEDUP = 10
MOST_BYTES_PER_EVENT = 64

LONG_STEPS = 40_000
LEAST_PROFILE_SPEEDUP = 2
MOST_MEBIBYTES = 64
# Scalasca 2.6 on a trace like the long one, on two cores: its time, and its largest rank's memory.
SCALASCA_SECONDS = 24
SCALASCA_MEBIBYTES = 241
LEAST_ANALYSIS_SPEEDUP = 10
# What a trace ten times as long may cost, with room for noise.
MOST_TIME_GROWTH = 13
MOST_MEMORY_GROWTH = 1.25

HEADINGS = ("Job", "Records", "Ours", "Rival", "Ratio", "Verdict")


@dataclass(frozen=True)
class LongTrace:
    anchor: Path
    records: int
    messages: int


@cache
def trace() -> tuple[Path, int]:
    """A simulated MPI run in Pajé, written once, and the number of its events."""
    path = WORK / "solver.paje"
    events = int(run(Command([CLIENT, "paje", path, EVENTS])).stdout)
    os.sync()
    return path, events


@cache
def long_trace(steps: int = LONG_STEPS) -> LongTrace:
    """An MPI run on four ranks, which libotf2 writes as Score-P would."""
    program, folder = WORK / "long_trace", WORK / f"long-{steps}"
    source = REPOSITORY / "bench/clients/long_trace.c"
    subprocess.run(["cc", "-O2", source, "-o", program, "-lopen-trace-format2"], check=True)
    shutil.rmtree(folder, ignore_errors=True)
    records, messages = map(int, run(Command([program, folder, steps])).stdout.split())
    os.sync()
    return LongTrace(folder / "traces.otf2", records, messages)


def cost(one: Run) -> str:
    return f"{one.seconds:.2f} s, {one.mebibytes:.0f} MiB"


def judge(job: str, records: int, runs: list[Run], ratio: str, misses: dict[str, bool]) -> bool:
    """Prints the row of a job, and tells whether it has met its bars."""
    verdict = ", ".join(words for words, is_missed in misses.items() if is_missed)
    print_row(job, f"{records:,}", *map(cost, runs), ratio, verdict or "ok")
    return not verdict


def race(*commands: Command) -> list[Run]:
    return best_of_alternating(commands, ROUNDS, TIME_LIMIT_SECONDS)


def profile(path: Path, name: str = "profile") -> Command:
    report = WORK / f"trace-{name}.cubex"
    return Command([CUBE, "trace", "profile", path, "-o", report], output=report)


def info(path: Path) -> Command:
    return Command([CUBE, "trace", "info", "--strict", "--format=json", path])


def total(command: Command, metric: str) -> float:
    listing = run(Command([CUBE, "info", "--totals", "--format=json", command.output])).stdout
    metrics = json.loads(listing)["metrics"]
    return next(float(it["total"]) for it in metrics if it["metric"] == metric)


def load_paje(job: str) -> bool:
    path, events = trace()
    ours, theirs = race(Command([CLIENT, "load", path]), Command(["pj_dump", "-q", path]))
    [held] = json.loads(run(info(path)).stdout)
    counted = 2 * (held["states"] + held["links"]) + held["events"] + held["variables"]
    speedup = theirs.seconds / ours.seconds
    misses = {
        "events are missing": counted != events or int(ours.stdout) < events,
        "too slow": speedup < LEAST_LOAD_SPEEDUP,
        "too large": ours.mebibytes * 2**20 / events >= MOST_BYTES_PER_EVENT,
    }
    return judge(job, events, [ours, theirs], f"{speedup:.0f}x faster than pj_dump -q", misses)


def profile_paje(job: str) -> bool:
    path, events = trace()
    command = profile(path)
    ours, loading = race(command, Command([CLIENT, "load", path]))
    [held] = json.loads(run(info(path)).stdout)
    misses = {
        "visits are missing": total(command, "visits") != held["states"],
        "too large": ours.mebibytes > MOST_MEBIBYTES,
    }
    ratio = f"{loading.mebibytes / ours.mebibytes:.0f}x smaller than loading it"
    return judge(job, events, [ours, loading], ratio, misses)


def profile_otf2(job: str) -> bool:
    long = long_trace()
    command = profile(long.anchor)
    ours, theirs = race(command, Command(["otf2-print", "--silent", long.anchor]))
    [held] = json.loads(run(info(long.anchor)).stdout)
    speedup = theirs.seconds / ours.seconds
    misses = {
        "visits are missing": total(command, "visits") != held["states"],
        "too slow": speedup < LEAST_PROFILE_SPEEDUP,
        "too large": ours.mebibytes > MOST_MEBIBYTES,
    }
    ratio = f"{speedup:.1f}x faster than otf2-print --silent"
    return judge(job, long.records, [ours, theirs], ratio, misses)


def analyze_otf2(job: str) -> bool:
    long, report = long_trace(), WORK / "trace-waits.cubex"
    command = Command([CUBE, "trace", "analyze", long.anchor, "-o", report], output=report)
    ours, profiling = race(command, profile(long.anchor))
    kinds = ("latesender", "latereceiver", "wait_nxn", "barrier_wait", "earlyreduce")
    waiting = sum(total(command, f"mpi_{it}") for it in (*kinds, "latebroadcast", "earlyscan"))
    speedup = SCALASCA_SECONDS / ours.seconds
    misses = {
        "waits are missing": not 0 < waiting < 1.001 * total(command, "delay") < 1.002 * waiting,
        "too slow": speedup < LEAST_ANALYSIS_SPEEDUP,
        "too large": ours.mebibytes > SCALASCA_MEBIBYTES,
    }
    ratio = f"{speedup:.0f}x faster than Scalasca's {SCALASCA_SECONDS} s; beside it, the profile"
    return judge(job, long.records, [ours, profiling], ratio, misses)


def growth(job: str, longer: Run, long: Run, is_whole: bool) -> bool:
    times, size = longer.seconds / long.seconds, longer.mebibytes / long.mebibytes
    misses = {
        "records are missing": not is_whole,
        "too slow": times > MOST_TIME_GROWTH,
        "too large": size > MOST_MEMORY_GROWTH or longer.mebibytes > MOST_MEBIBYTES,
    }
    ratio = f"{times:.1f}x the time and {size:.2f}x the memory of a tenth"
    return judge(job, long_trace(10 * LONG_STEPS).records, [longer, long], ratio, misses)


def profile_growth(job: str) -> bool:
    longer = profile(long_trace(10 * LONG_STEPS).anchor, "longer")
    long = profile(long_trace().anchor)
    longer_run, long_run = race(longer, long)
    is_whole = total(longer, "bytes_sent") == 10 * total(long, "bytes_sent")
    return growth(job, longer_run, long_run, is_whole)


def info_growth(job: str) -> bool:
    longer = long_trace(10 * LONG_STEPS)
    longer_run, long_run = race(info(longer.anchor), info(long_trace().anchor))
    [held] = json.loads(longer_run.stdout)
    is_whole = (int(held["records"]), held["links"]) == (longer.records, longer.messages)
    return growth(job, longer_run, long_run, is_whole)


JOBS = {
    "load trace, Pajé": load_paje,
    "trace profile, Pajé": profile_paje,
    "trace profile, OTF2": profile_otf2,
    "trace analyze, OTF2": analyze_otf2,
    "trace profile, OTF2, ten times as long": profile_growth,
    "trace info, OTF2, ten times as long": info_growth,
}


def main(picks: list[str]) -> int:
    jobs = [job for job in JOBS if not picks or any(pick in job for pick in picks)]
    if not jobs:
        return 0
    for rival in ("pj_dump", "otf2-print"):
        if not shutil.which(rival):
            raise SystemExit(f"{rival} is missing; `make setup` installs it")
    print()
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    verdicts = [JOBS[job](job) for job in jobs]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
