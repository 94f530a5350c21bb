"""Times the Python package beside pycubexr, and prints a table. Exits 1 if a bar is missed.

Arguments pick the jobs whose names contain one of them.
"""

import sys
from functools import partial

from compare import HEADINGS, judge, print_row
from jobs import Contest, Job, Rival, reading, same_sums
from measure import Command, stated
from places import REPOSITORY, report


def totals(workload: str) -> Contest:
    def command(package: str) -> Command:
        script = REPOSITORY / f"bench/clients/{package}_totals.py"
        return Command([sys.executable, script, report(workload)], own_clock=stated("total"))

    rival = Rival("pycubexr", command("pycubexr"), same_sums)
    return Contest(command("cube_rs"), reading(report(workload)), [rival])


def main(picks: list[str]) -> int:
    jobs = [
        Job(f"python {name}", partial(totals, name), {"pycubexr": 5})
        for name in ("typical", "deep")
    ]
    chosen = [job for job in jobs if not picks or any(pick in job.name for pick in picks)]
    if chosen:
        print()
        print_row(*HEADINGS)
        print_row(*["---"] * len(HEADINGS))
    verdicts = [judge(job, contest) for job in chosen if (contest := job.prepare())]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
