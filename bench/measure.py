"""Runs one command, and tells its time and peak memory."""

import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

NUMBER = re.compile(r"-?\d+\.?\d*(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Command:
    words: Sequence[object]
    environment: Mapping[str, str] = field(default_factory=dict)
    # Removed before each run, so that no run pays for deleting its predecessor's file.
    output: Path | None = None
    # Takes the seconds from the standard error, for a program that times itself.
    own_clock: Callable[[str], float] | None = None
    statuses: tuple[int, ...] = (0,)


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    stdout: str


def run(command: Command) -> Run:
    if command.output:
        command.output.unlink(missing_ok=True)
    words = [str(word) for word in command.words]
    with tempfile.TemporaryDirectory() as scratch:
        memory, stdout, stderr = (Path(scratch, name) for name in ("memory", "stdout", "stderr"))
        with stdout.open("w") as out, stderr.open("w") as err:
            start = time.perf_counter()
            # A child of Python would report Python's own peak if that is larger.
            status = subprocess.call(
                ["time", "--quiet", "--format=%M", f"--output={memory}", *words],
                env={**os.environ, **command.environment},
                stdout=out,
                stderr=err,
            )
            seconds = time.perf_counter() - start
        messages = stderr.read_text(errors="replace")
        if status not in command.statuses:
            raise SystemExit(f"{' '.join(words)} exited with {status}:\n{messages[-2000:]}")
        if command.own_clock:
            seconds = command.own_clock(messages)
        return Run(seconds, int(memory.read_text()) / 1024, stdout.read_text(errors="replace"))


def best_of_alternating(commands: Sequence[Command], rounds: int, time_limit: float) -> list[Run]:
    """The fastest run of each command. One is not repeated once it has taken `time_limit` seconds."""
    runs: list[list[Run]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, so_far in zip(commands, runs, strict=True):
            if sum(past.seconds for past in so_far) < time_limit:
                so_far.append(run(command))
    return [min(own, key=lambda one: one.seconds) for own in runs]


def stated(*labels: str, unit: float = 1.0) -> Callable[[str], float]:
    """A clock that adds up the numbers that follow these words."""

    def clock(messages: str) -> float:
        words = messages.split()
        return unit * sum(float(words[words.index(label) + 1]) for label in labels)

    return clock


def same_numbers(ours: str, theirs: str, tolerance: float = 1e-9) -> bool:
    """Whether two texts have numbers, and differ in nothing but their last digits."""
    numbers = [[float(word) for word in NUMBER.findall(text)] for text in (ours, theirs)]
    return (
        NUMBER.sub("#", ours).split() == NUMBER.sub("#", theirs).split()
        and bool(numbers[0])
        and all(math.isclose(a, b, rel_tol=tolerance) for a, b in zip(*numbers, strict=True))
    )
