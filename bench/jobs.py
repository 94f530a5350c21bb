"""The jobs on which ours and the originals are compared, with their bars and goals."""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import places
from measure import Command, Run, run, same_numbers, stated
from places import CLIENT, CUBE, PREFIX, WORK, WORKLOADS, original, report

OURS, THEIRS = WORK / "ours.cubex", WORK / "theirs.cubex"
LARGE_REAL_REPORTS = (
    "scorep14-deep-18647paths",
    "cube430-example-summary",
    "v43-scorep12-zlib-9723paths",
)
# The originals combine minima and maxima wrongly, so those cannot be compared.
SUMS = "time,visits,bytes_sent"


def same_output(ours: Run, theirs: Run) -> bool:
    """Blanks do not count: where numbers overflow their columns, CubeLib runs them together."""
    is_same_text = ours.stdout.replace(" ", "") == theirs.stdout.replace(" ", "")
    return is_same_text or same_numbers(ours.stdout, theirs.stdout)


@dataclass(frozen=True)
class Rival:
    name: str
    command: Command | None
    agrees: Callable[[Run, Run], bool] = same_output


@dataclass(frozen=True)
class Contest:
    ours: Command
    floor: Command
    rivals: list[Rival]


@dataclass(frozen=True)
class Job:
    name: str
    prepare: Callable[[], Contest | None]
    # By rival, how many times faster ours must be.
    bars: Mapping[str, float] = field(default_factory=dict)
    goal: str = ""
    # How many times the floor's time ours may take.
    most_floors: float | None = None
    most_memory_share: float | None = None
    most_mebibytes: float | None = None
    most_size_share: float | None = None


def reading(path: Path) -> Command:
    return Command(["dd", f"if={path}", "of=/dev/null", "bs=256K"])


def writing(size: int) -> Command:
    output = WORK / "floor"
    words = ["dd", "if=/dev/zero", f"of={output}", "bs=256K", f"count={size}", "iflag=count_bytes"]
    return Command(words, output=output)


def copying(path: Path) -> Command:
    output = WORK / "floor"
    return Command(["dd", f"if={path}", f"of={output}", "bs=256K"], output=output)


def same_reports(_ours: Run, _theirs: Run) -> bool:
    return run(Command([CUBE, "cmp", OURS, THEIRS], statuses=(0, 1))).stdout.endswith("equal.\n")


def same_values(metrics: str, _ours: Run, _theirs: Run) -> bool:
    def values(path: Path) -> str:
        words = ["-m", metrics, "-z", "incl", "-t", "aggr", "-s", "csv2", path]
        return run(Command([PREFIX / "bin/cube_dump", *words])).stdout

    return same_numbers(values(OURS), values(THEIRS), tolerance=1e-5)


def write(workload: str, compress: bool) -> Contest:
    def command(program: Path, output: Path) -> Command:
        environment = {"CUBEW_ZLIB_COMPRESSION": str(compress).lower()}
        words = [program, output.with_suffix(""), *WORKLOADS[workload]]
        return Command(words, environment, output, stated("total"))

    ours, config = command(places.write_load(), OURS), original("cubew/bin/cubew-config")
    run(ours)
    cubew = Rival(
        "CubeW", command(places.write_load(config), THEIRS) if config else None, same_reports
    )
    return Contest(ours, writing(OURS.stat().st_size), [cubew])


def same_sums(ours: Run, theirs: Run) -> bool:
    """pycubexr adds up minima and maxima, and CubeLib takes in locations without a visit."""

    def sums(result: Run) -> str:
        return "\n".join(line for line in result.stdout.splitlines() if "_time " not in line)

    return same_numbers(sums(ours), sums(theirs))


def read(mode: str, name: str, with_pycubexr: bool = False) -> Contest:
    path, client = report(name), places.cubelib_client()
    agrees = same_output if name in places.WORKLOADS else same_sums
    rivals = [Rival("CubeLib", Command([client, mode, path]) if client else None, agrees)]
    if with_pycubexr:
        script = places.REPOSITORY / "bench/clients/pycubexr_totals.py"
        command = Command([sys.executable, script, path], own_clock=stated("total"))
        rivals.append(Rival("pycubexr", command, same_sums))
    return Contest(Command([CLIENT, mode, path]), reading(path), rivals)


def printing_tool(tool: str, flags: str, name: str) -> Contest:
    words, theirs = [*flags.split(), report(name)], original(f"cubelib/bin/{tool}")
    rival = Rival("CubeLib", Command([theirs, *words]) if theirs else None)
    return Contest(Command([PREFIX / "bin" / tool, *words]), reading(report(name)), [rival])


def writing_tool(tool: str, words: list[object], name: str, metrics: str) -> Contest:
    def command(program: Path, output: Path) -> Command:
        return Command([program, "-o", output, *words, report(name)], output=output)

    theirs = original(f"cubelib/bin/{tool}")
    rival = Rival(
        "CubeLib", command(theirs, THEIRS) if theirs else None, partial(same_values, metrics)
    )
    return Contest(command(PREFIX / "bin" / tool, OURS), copying(report(name)), [rival])


def diff(name: str) -> Contest:
    return writing_tool(
        "cube_diff", [report(name)], name, SUMS if name in WORKLOADS else "time,visits"
    )


def remap(name: str) -> Contest | None:
    spec, metrics = places.scorep_spec(), "time,visits,execution,comp,mpi,mpi_collective,bytes"
    return writing_tool("cube_remap2", ["-d", "-r", spec], name, metrics) if spec else None


def beside_floor(command: str, name: str) -> Contest:
    """A command of `cube`, in which REPORT stands for a workload and OUT for a new report."""
    meanings = {"REPORT": report(name), "OUT": OURS, "SPEC": places.scorep_spec()}
    words = [CUBE, *(meanings.get(word, word) for word in command.split())]
    if OURS not in words:
        return Contest(Command(words), reading(report(name)), [])
    return Contest(Command(words, output=OURS), copying(report(name)), [])


def floor_jobs() -> Iterator[Job]:
    def job(name: str, command: str, bar: float, goal: float) -> Job:
        prepare = partial(beside_floor, command, name.split()[-1])
        return Job(f"cube {name}", prepare, goal=f"{goal} floors", most_floors=bar)

    yield job("info --totals deep", "info REPORT --totals", 5, 2)
    yield job("stat --top 10 deep", "stat REPORT --top 10", 5, 2)
    yield job("info wide", "info REPORT", 1.4, 0.5)
    yield job("diff deep", "diff REPORT REPORT -o OUT", 6, 3)
    if places.scorep_spec():
        yield job("remap --store typical", "remap REPORT --store --spec SPEC -o OUT", 5, 2.5)


def java() -> Contest:
    def command(*jars: Path) -> Command:
        class_path = ":".join(str(part) for part in (*jars, places.java_walk()))
        words = ["java", "-cp", class_path, "JavaWalk", report("typical")]
        return Command(words, own_clock=stated("open_ms", "walk_ms", unit=1e-3))

    jar = original("java/CubeReader.jar")
    rival = Rival("jCubeR", command(jar, jar.with_name("xerces.jar")) if jar else None)
    return Contest(
        command(PREFIX / "share/java/CubeReader.jar"), reading(report("typical")), [rival]
    )


def all_jobs() -> Iterator[Job]:
    yield Job("write deep", partial(write, "deep", False), {"CubeW": 25}, "2 floors")
    prepare = partial(write, "wide", False)
    yield Job("write wide", prepare, {"CubeW": 3}, "1.2 floors", most_memory_share=0.5)
    yield Job("write typical", partial(write, "typical", False), {"CubeW": 1}, "1 floor")
    for name in ("typical", "deep"):
        prepare = partial(write, name, True)
        yield Job(f"compress {name}", prepare, {"CubeW": 4}, "10×", most_size_share=1.1)
    yield Job("open wide", partial(read, "open", "wide"), {"CubeLib": 8}, "50×")
    for name in WORKLOADS:
        prepare = partial(read, "totals", name, with_pycubexr=name != "wide")
        yield Job(f"totals {name}", prepare, {"CubeLib": 20, "pycubexr": 5}, "2 floors")
    stat = partial(printing_tool, "cube_stat", "-m time -p -t 10")
    yield Job("stat deep", partial(stat, "deep"), {"CubeLib": 15}, "50×")
    yield Job("stat wide", partial(stat, "wide"), {"CubeLib": 20}, "50×", most_memory_share=0.25)
    yield Job("diff typical", partial(diff, "typical"), {"CubeLib": 25}, "100×")
    yield Job("diff deep", partial(diff, "deep"), {"CubeLib": 100}, "500×")
    yield Job(
        "remap typical", partial(remap, "typical"), {"CubeLib": 30}, "200×", most_mebibytes=300
    )
    dump = partial(printing_tool, "cube_dump", "-m time -s csv2")
    yield Job("dump typical", partial(dump, "typical"), {"CubeLib": 20}, "50×")
    yield Job("java typical", java, {"jCubeR": 25}, "50×", most_memory_share=0.25)
    yield from floor_jobs()

    if not places.CORPUS.exists():
        print("No corpus at CUBE_CORPUS: the real reports are left out.", file=sys.stderr)
        return
    for name in LARGE_REAL_REPORTS:
        yield Job(f"totals {name}", partial(read, "totals", name))
        yield Job(f"diff {name}", partial(diff, name))
    name = "scorep70-wrapped-counter"
    yield Job(f"remap {name}", partial(remap, name))
    yield Job(f"dump {name}", partial(dump, name))
