"""Times a begin and an end of the timers, from Rust and C. Exits 1 if a bar is missed.

Arguments pick the jobs whose names contain one of them.
"""

import subprocess
import sys

from compare import print_row
from places import CLIENT, PREFIX, REPOSITORY, WORK

ALLOWANCE_NANOSECONDS = 30
HEADINGS = ("Job", "Begin and end", "Two clock reads", "Bar", "Verdict")


def build_c_client() -> str:
    client = str(WORK / "timers")
    library = [f"-I{PREFIX}/include/cube_timers", f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib"]
    source = str(REPOSITORY / "bench/timers.c")
    subprocess.run(["cc", "-O2", source, *library, "-lcube_timers", "-o", client], check=True)
    return client


def main(picks: list[str]) -> int:
    if picks and not any(pick in "timers" for pick in picks):
        return 0
    print()
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    passed = True
    for command in ([str(CLIENT), "timers"], [build_c_client()]):
        for line in subprocess.check_output(command, env={}, text=True).splitlines():
            job, pair, clocks = line.split("\t")
            bar = float(clocks) + ALLOWANCE_NANOSECONDS
            verdict = "ok" if float(pair) <= bar else "too slow"
            print_row(f"timers: {job}", f"{pair} ns", f"{clocks} ns", f"{bar:.1f} ns", verdict)
            passed &= verdict == "ok"
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
