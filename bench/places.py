"""Where our programs, the originals and the inputs are, and the clients built against them."""

import os
import shlex
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path

from measure import Command, run

REPOSITORY = Path(__file__).resolve().parent.parent
PREFIX = Path(os.environ["CUBE_PREFIX"])
WORK = Path(os.environ["CUBE_BENCH_DIR"])
CUBE = PREFIX / "bin/cube"
CLIENT = Path(os.environ["CUBE_BENCH_CLIENT"])
CORPUS = Path(os.environ.get("CUBE_CORPUS", REPOSITORY.parent / "shared/corpus"))

# Call paths, processes and threads; there are six metrics.
WORKLOADS = {"typical": (2000, 256, 4), "deep": (100_000, 4, 4), "wide": (20, 28_672, 64)}


@cache
def original(name: str) -> Path | None:
    root = os.environ.get("CUBE_ORIGINALS")
    if root and Path(root, name).exists():
        return Path(root, name)
    print(f"No {name} below CUBE_ORIGINALS: ours runs without that rival.", file=sys.stderr)
    return None


def compile_client(compiler: str, source: Path, config: Path, name: str) -> Path:
    def flags(option: str) -> list[str]:
        return shlex.split(subprocess.check_output([config, option], text=True))

    program = WORK / name
    options = [*flags("--cflags"), *flags("--ldflags"), *flags("--libs")]
    subprocess.run([compiler, "-O2", source, "-o", program, *options], check=True)
    return program


@cache
def write_load(config: Path = PREFIX / "bin/cubew-config") -> Path:
    name = "write_load" if config.is_relative_to(PREFIX) else "write_load_cubew"
    return compile_client("cc", REPOSITORY / "tests/clients/write_load.c", config, name)


@cache
def cubelib_client() -> Path | None:
    config = original("cubelib/bin/cubelib-config")
    source = REPOSITORY / "bench/clients/cubelib_totals.cpp"
    return config and compile_client("c++", source, config, "cubelib_totals")


@cache
def java_walk() -> Path:
    source = REPOSITORY / "tests/clients/JavaWalk.java"
    subprocess.run(
        ["javac", "-cp", PREFIX / "share/java/CubeReader.jar", "-d", WORK, source], check=True
    )
    return WORK


@cache
def report(name: str) -> Path:
    """A workload, written once, or a report of the corpus."""
    if name not in WORKLOADS:
        return CORPUS / f"reports/{name}.cubex"
    run(Command([write_load(), WORK / name, *WORKLOADS[name]]))
    # Otherwise the disk would still be busy with it while the jobs run.
    os.sync()
    return WORK / f"{name}.cubex"


@cache
def scorep_spec() -> Path | None:
    """Score-P 8.4's remapping spec, which its reports carry."""
    if not CORPUS.exists():
        return original("scorep/share/scorep/scorep.spec")
    with tarfile.open(report("heat-4x2")) as archive:
        archive.extract("remapping.spec", WORK, filter="data")
    return WORK / "remapping.spec"
