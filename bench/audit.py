"""Times the audit, and holds its estimates against what fixes save. Exits 1 if a bar is missed.

The second needs the real Score-P. A job runs unless there are arguments and its name contains none.
"""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from compare import ROUNDS, TIME_LIMIT_SECONDS, cost, print_row
from measure import Command, best_of_alternating, run
from places import CUBE, REPOSITORY, WORK, WORKLOADS, original, report

MOST_TIMES_TOTALS = 2
MOST_ERROR = 0.25
REPETITIONS = 3
ALL_RANKS = [0, 1, 2, 3]
# For each kind of finding, its function and its ranks. Nobody needs the last rank of a pipeline.
FAULTS = {
    "imbalance": ("imbalance", [2]),
    "serial": ("serial", [2]),
    "waiting": ("sweep", [0, 1, 2]),
    "messages": ("messages", ALL_RANKS),
    "io": ("io", [2]),
    "hot_spot": ("hot_spot", ALL_RANKS),
    "filter": ("tiny", [2]),
}


def speed(workload: str) -> bool:
    commands = [Command([CUBE, *words, report(workload)]) for words in (["audit"], ["info", "-t"])]
    audit, totals = best_of_alternating(commands, ROUNDS, TIME_LIMIT_SECONDS)
    ratio = audit.seconds / totals.seconds
    is_fast = ratio <= MOST_TIMES_TOTALS
    verdict = "ok" if is_fast else "too slow"
    print_row(
        f"audit {workload}", cost(audit), f"info --totals {cost(totals)}", f"{ratio:.1f}×", verdict
    )
    return is_fast


@cache
def program(scorep: Path) -> Path:
    source = REPOSITORY / "bench/clients/faults.c"
    subprocess.run([scorep, "mpicc", "-O0", source, "-o", "faults"], cwd=WORK, check=True)
    return WORK / "faults"


def measure(scorep: Path, fault: str, is_mended: bool) -> Any:
    """The audit of the run with the median runtime."""
    experiment, rules = WORK / "planted", WORK / "tiny.filter"
    rules.write_text("SCOREP_REGION_NAMES_BEGIN EXCLUDE tiny SCOREP_REGION_NAMES_END\n")
    settings = {
        "SCOREP_EXPERIMENT_DIRECTORY": str(experiment),
        "SCOREP_ENABLE_TRACING": str(fault == "waiting").lower(),
        "SCOREP_FILTERING_FILE": str(rules) if is_mended else "",
    }
    start = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 4, "--wdir", WORK]
    audits = []
    for _ in range(REPETITIONS):
        shutil.rmtree(experiment, ignore_errors=True)
        run(Command([*start, program(scorep), fault, *["mended"] * is_mended], settings))
        audits.append(json.loads(run(Command([CUBE, "audit", experiment, "--format=json"])).stdout))
    return sorted(audits, key=lambda audit: audit["runtime"])[REPETITIONS // 2]


def estimate(scorep: Path, fault: str) -> bool:
    before, after = measure(scorep, fault, False), measure(scorep, fault, True)
    first, saved = before["findings"][0], before["runtime"] - after["runtime"]
    found = (first["kind"], first["path"].rsplit("/")[-1], first["ranks"])
    error = first["seconds"] / saved - 1
    misses = [f"found {found}"] * (found != (fault, *FAULTS[fault]))
    misses += ["too far off"] * (abs(error) > MOST_ERROR)
    cells = (f"estimated {first['seconds']:.3f} s", f"saved {saved:.3f} s", f"{error:+.0%}")
    print_row(f"audit of planted {fault}", *cells, ", ".join(misses) or "ok")
    return not misses


def balanced(scorep: Path) -> bool:
    findings = measure(scorep, "none", False)["findings"]
    losses = [finding["kind"] for finding in findings if finding["kind"] != "hot_spot"]
    print_row("audit of planted nothing", "", "", "", f"found {losses}" if losses else "ok")
    return not losses


def main(picks: list[str]) -> int:
    def is_picked(job: str) -> bool:
        return not picks or any(pick in job for pick in picks)

    workloads = [name for name in WORKLOADS if is_picked(f"audit {name}")]
    faults = [name for name in (*FAULTS, "nothing") if is_picked(f"audit of planted {name}")]
    if not workloads and not faults:
        return 0
    print()
    print_row("Job", "Ours", "Against", "Ratio", "Verdict")
    print_row(*["---"] * 5)
    verdicts = [speed(name) for name in workloads]
    if scorep := original("scorep/bin/scorep"):
        verdicts += [estimate(scorep, it) if it in FAULTS else balanced(scorep) for it in faults]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
