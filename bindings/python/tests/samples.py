"""Reports whose values are easy to work out by hand, and ways to reach what is outside."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cube_rs

REPOSITORY = Path(__file__).resolve().parents[3]
CUBE = Path(sys.executable).with_name("cube")


def outside(variable: str, default: Path | None = None) -> Path:
    """What a variable names, which must exist, or else the default. With neither, it skips."""
    if variable in os.environ:
        return Path(os.environ[variable]).resolve(strict=True)
    if default is None:
        assert "CUBE_HAS_TOOLS" not in os.environ, f"`make test` has not set {variable}"
    if default is None or not default.exists():
        pytest.skip(f"{variable} is not set")
    return default.resolve()


def cube(*words: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    """Runs the program that the package has brought."""
    run = subprocess.run([CUBE, *map(str, words)], capture_output=True, text=True, check=False)
    assert run.returncode == status, run.stderr
    return run


def write_run(path: str | Path, ranks: int) -> None:
    """The call paths are main(solve(MPI_Allreduce), MPI_Allreduce), and each rank has one thread.

    Their exclusive time is 1, 6, 2 and 0.5 on even ranks, and 1, 8, 0 and 0.5 on odd ones. Their
    visits are 1, 10, 10 and 1.
    """
    with cube_rs.Writer(path, attributes={"Creator": "the tests"}) as writer:
        writer.add_metric("time", unit="sec")
        writer.add_metric("visits", unit="occ", dtype="uint64")
        main = writer.add_callpath("main", module="main.c", line=3)
        solve = writer.add_callpath("solve", main)
        for caller in (solve, main):
            writer.add_callpath("MPI_Allreduce", caller, paradigm="mpi")
        for rank in range(ranks):
            writer.add_location(rank, host=f"node{rank // 4}")
        writer.write("time", np.tile([[1, 1], [6, 8], [2, 0], [0.5, 0.5]], ranks // 2))
        writer.write("visits", np.tile([[1], [10], [10], [1]], ranks))


def write_roots(path: str | Path, names: list[str], **metrics: tuple[str, list[float]]) -> None:
    """Call paths that are all roots, on one location. Each metric is a type and its values."""
    with cube_rs.Writer(path) as writer:
        writer.add_location()
        for name in names:
            writer.add_callpath(name)
        for metric, (dtype, values) in metrics.items():
            writer.add_metric(metric, dtype=dtype)
            writer.write(metric, [[value] for value in values])


def write_chain(path: str | Path, depth: int) -> None:
    """One function that calls itself, for 1 s at each depth."""
    with cube_rs.Writer(path) as writer:
        writer.add_metric("time")
        writer.add_location()
        caller = None
        for _ in range(depth):
            caller = writer.add_callpath("recurse", caller)
        writer.write("time", np.ones((depth, 1)))
