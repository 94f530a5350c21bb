"""Times each job beside its originals, and prints a table. Exits 1 if a bar is missed.

Arguments pick the jobs whose names contain one of them.
"""

import sys

from jobs import OURS, THEIRS, Contest, Job, Rival, all_jobs
from measure import Run, best_of_alternating

ROUNDS = 5
TIME_LIMIT_SECONDS = 6.0
HEADINGS = ("Job", "Ours", "Original", "Faster", "Bar", "Goal", "Floors", "Verdict")


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def cost(run: Run) -> str:
    return f"{run.seconds:.3g} s, {run.mebibytes:.0f} MiB"


def misses(job: Job, rival: Rival, ours: Run, theirs: Run) -> list[str]:
    faults = {
        "other numbers": not rival.agrees(ours, theirs),
        "too slow": theirs.seconds < job.bars.get(rival.name, 0) * ours.seconds,
    }
    if job.most_memory_share:
        faults["too much memory"] = ours.mebibytes > job.most_memory_share * theirs.mebibytes
    if job.most_mebibytes:
        faults["too much memory"] = ours.mebibytes > job.most_mebibytes
    if job.most_size_share:
        faults["too large"] = OURS.stat().st_size > job.most_size_share * THEIRS.stat().st_size
    return [name for name, is_missed in faults.items() if is_missed]


def judge(job: Job, contest: Contest) -> bool:
    rivals = [(rival, rival.command) for rival in contest.rivals if rival.command]
    commands = [contest.floor, contest.ours, *(command for _, command in rivals)]
    floor, ours, *results = best_of_alternating(commands, ROUNDS, TIME_LIMIT_SECONDS)
    floors = f"{ours.seconds / floor.seconds:.1f}"
    if job.most_floors:
        is_fast = ours.seconds <= job.most_floors * floor.seconds
        cells = (f"dd {floor.seconds:.3g} s", "", f"{job.most_floors} floors", job.goal, floors)
        print_row(job.name, cost(ours), *cells, "ok" if is_fast else "too slow")
        return is_fast
    if not rivals:
        print_row(job.name, cost(ours), "absent", "", "", job.goal, floors, "not judged")
    passed = True
    for (rival, _), theirs in zip(rivals, results, strict=True):
        own, other = cost(ours), f"{rival.name} {cost(theirs)}"
        if job.most_size_share:
            own += f", {OURS.stat().st_size / 1e6:.1f} MB"
            other += f", {THEIRS.stat().st_size / 1e6:.1f} MB"
        bar = f"{job.bars[rival.name]}×" if job.bars else ""
        missed = misses(job, rival, ours, theirs)
        faster = f"{theirs.seconds / ours.seconds:.1f}×"
        print_row(job.name, own, other, faster, bar, job.goal, floors, ", ".join(missed) or "ok")
        passed &= not missed
    return passed


def main(picks: list[str]) -> int:
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    passed = True
    for job in all_jobs():
        if picks and not any(pick in job.name for pick in picks):
            continue
        if contest := job.prepare():
            passed &= judge(job, contest)
        else:
            print_row(job.name, *[""] * (len(HEADINGS) - 2), "no input")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
