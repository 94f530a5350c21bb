"""The inputs of `make bench-growth` that grow in other ways than along a report's three axes."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Command, run
from places import CLIENT, CUBE, WORK

FOLDER = WORK / "shapes"
OUTPUT = FOLDER / "out.cubex"
FEW_FILES = ("prlimit", "--nofile=1024")
# Each file is a system call and a place in a table, which caches serve less well when there are many.
MOST_GROWTH_OF_FILES = 15


@dataclass(frozen=True)
class Job:
    name: str
    # Prepares the input of a size, and gives the command to time.
    command: Callable[[int], Command]
    # The smaller size; the larger is ten times that.
    size: int
    most_growth: float | None = None
    most_mebibytes: float | None = None


def generated(shape: str, *sizes: int) -> Path:
    path = FOLDER / "-".join([shape, *map(str, sizes)])
    if not path.exists():
        run(Command([CLIENT, shape, path, *sizes]))
    return path


def on_runs(shape: str, line: str, most_mebibytes: float | None = None) -> Job:
    def command(count: int) -> Command:
        reports = sorted(generated(shape, count).iterdir())
        words = [OUTPUT if word == "OUT" else word for word in line.split()]
        return Command([*FEW_FILES, CUBE, *words, *reports], output=OUTPUT)

    inputs = {"ranks": "a report for each rank", "runs": "runs with a call path of their own"}
    name = f"{line.removesuffix(' -o OUT')}: {inputs[shape]}"
    return Job(name, command, 1000, MOST_GROWTH_OF_FILES, most_mebibytes)


def score_sparse(cnodes: int) -> Command:
    return Command([CUBE, "score", "-r", generated("sparse", cnodes, cnodes // 5)])


def with_rules(rules: int, *words: str) -> Command:
    """As many rules as regions. Few of them match any one region."""
    report = FOLDER / f"regions-{rules}"
    run(Command([CLIENT, "generate", report, 2, 4 * rules, 1, 1]))
    forms = ("f{}x*", "*f{}", "f{}[_]*", "?{}")
    patterns = "\n".join(forms[rule % len(forms)].format(rule) for rule in range(rules))
    if words[0] == "score":
        patterns = f"SCOREP_REGION_NAMES_BEGIN EXCLUDE\n{patterns}\nSCOREP_REGION_NAMES_END\n"
    file = FOLDER / f"{words[0]}-{rules}.filter"
    file.write_text(patterns)
    return Command([CUBE, *words, file, report], statuses=(0, 1) if "sanity" in words else (0,))


def on_clusters(*words: object) -> Callable[[int], Command]:
    return lambda iterations: Command([*words, generated("clusters", iterations, 64)])


JOBS = (
    on_runs("ranks", "merge -o OUT", most_mebibytes=400),
    on_runs("ranks", "mean -o OUT"),
    on_runs("ranks", "series -o OUT"),
    on_runs("ranks", "export --format csv"),
    on_runs("ranks", "export --format parquet -o OUT"),
    on_runs("ranks", "calltree"),
    on_runs("runs", "merge -o OUT"),
    on_runs("runs", "mean -o OUT"),
    Job("score: call paths and ranks of a sparse report", score_sparse, 5000),
    Job("score: wildcard rules and regions", lambda n: with_rules(n, "score", "-f"), 2000),
    Job("sanity: wildcard rules and regions", lambda n: with_rules(n, "sanity", "--forbid"), 2000),
    Job("stat: clustered iterations", on_clusters(CUBE, "stat", "--top", 3), 256),
    Job("cube_stat: clustered iterations", on_clusters(CUBE.with_name("cube_stat"), "-t", 3), 256),
)


def picked(picks: list[str]) -> Iterator[Job]:
    """The jobs whose names contain one of the words, with a folder for their files."""
    FOLDER.mkdir(exist_ok=True)
    try:
        yield from (job for job in JOBS if not picks or any(pick in job.name for pick in picks))
    finally:
        shutil.rmtree(FOLDER)
