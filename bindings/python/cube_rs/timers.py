"""Timers with which a program measures itself and writes a Cube report.

The environment variable CUBE_TIMERS holds the first settings. Misuse, such as a stop with no
start, raises nothing: the call returns False, and the reports count it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING

from . import _native
from ._wrapping import Function, wrap

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = [
    "Checkpointer",
    "Region",
    "Timer",
    "advance",
    "configure",
    "counter",
    "finish",
    "iteration",
    "region",
    "restore",
    "set_attribute",
    "text",
    "timed",
    "write",
]

_timers = _native.Measurement()


class Region:
    """A part of the call tree, as a context manager or a decorator. It comes from `region`."""

    __slots__ = ("_id",)

    def __init__(self, id: int) -> None:
        self._id = id

    def __enter__(self) -> Self:
        _timers.begin(self._id)
        return self

    def __exit__(self, *exception: object) -> None:
        _timers.end(self._id)

    def __call__(self, function: Function) -> Function:
        """Times a function. Each resumption of a generator or coroutine is a visit."""
        if code := getattr(inspect.unwrap(function), "__code__", None):
            file = code.co_filename.encode(errors="replace").decode()
            _timers.with_source(self._id, file, code.co_firstlineno)
        return wrap(self, function)

    def read(self) -> dict[str, float | None]:
        """`time`, `visits` and each clock's values over all threads; None if unavailable."""
        return _timers.read(self._id, False)


def region(name: str, /, **parameters: float | str) -> Region:
    """The region of this name. Each set of parameters gets call paths of its own."""
    return Region(_timers.region(name, list(parameters.items())))


def iteration(number: int) -> Region:
    """The region for one pass of a loop, which the explorer plots. From 1000 on they are one."""
    return Region(_timers.iteration(number))


def timed(function: Function) -> Function:
    """Times a function as the region of its qualified name."""
    return region(function.__qualname__)(function)


class Timer:
    """A stopwatch outside the call tree, which may overlap any other. Also a context manager."""

    __slots__ = ("_id",)

    def __init__(self, name: str) -> None:
        self._id = _timers.region(name, [])

    def start(self) -> bool:
        """Starts it on this thread."""
        return _timers.start(self._id)

    def stop(self) -> bool:
        """Stops it on this thread, and adds the interval to the total."""
        return _timers.stop(self._id)

    def reset(self) -> bool:
        """Zeroes it on all threads."""
        return _timers.reset(self._id)

    def read(self) -> dict[str, float | None]:
        """As `Region.read`."""
        return _timers.read(self._id, True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


class Checkpointer:
    """Keeps checkpoints near a fraction of the run time. Write each inside a `with` on this."""

    def __init__(
        self,
        fraction: float,
        *,
        strict: bool = False,
        shortest_gap: float = 0,
        longest_gap: float | None = None,
        deadline: float | None = None,
    ) -> None:
        self._native = _native.Checkpoints(fraction, strict, shortest_gap, longest_gap, deadline)

    def is_due(self) -> bool:
        """Whether to write one now. Ask after each step."""
        return self._native.is_due()

    def __enter__(self) -> None:
        self._native.begin()

    def __exit__(self, *exception: object) -> None:
        self._native.end()


def counter(name: str, unit: str = "occ") -> Callable[[float], bool]:
    """A function that adds to a metric, in all regions and timers that run on its thread."""
    return _timers.counter(name, unit).add


def configure(settings: str) -> None:
    """Applies settings, such as "clocks=cpu,report=run.cubex,every=60"."""
    _timers.configure(settings)


def set_attribute(key: str, value: str) -> None:
    """Adds a fact about the run to the reports."""
    _timers.set_attribute(key, value)


def advance(seconds: float) -> None:
    """Moves the wall clock, after the setting "clocks=manual"."""
    _timers.advance(seconds)


def text() -> str:
    """The values so far, as a tree to print."""
    return _timers.text()


def write(path: str | PathLike[str]) -> None:
    """Writes the values so far to a file .cubex, .json or .txt."""
    _timers.write(path)


def restore(path: str | PathLike[str]) -> None:
    """Adds the totals in a JSON report to all later readings, as after a restart."""
    _timers.restore(path)


def finish() -> None:
    """Writes the configured reports and ends the trace now, rather than at exit."""
    _timers.finish()
