"""Pajé and OTF2 traces: what they hold, their profiles, and their records as data frames."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from os.path import expanduser
from typing import TYPE_CHECKING, Literal, SupportsIndex

from . import _native
from ._data import TraceFile
from ._report import Report, computed

if TYPE_CHECKING:
    from pandas import DataFrame

    from .notebook import Explorer

_UNITS_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


def open_trace(
    path: str | PathLike[str],
    *,
    ranks: Iterable[SupportsIndex] | None = None,
    unit: Literal["s", "ms", "us", "ns"] = "s",
    strict: bool = False,
) -> Trace:
    """Finds a trace: a Pajé file, an OTF2 anchor, its folder, or a tar archive. Nothing is read yet.

    `ranks` leaves out the other processes. `unit` is that of a Pajé trace's times. `strict` raises
    on what breaks the format's rules, instead of mending it with a warning.

    Raises `OSError` if there is no such file, and `ValueError` if a folder holds no trace. The
    methods raise `ValueError` if the trace is malformed.

    >>> trace = cube_rs.open_trace("traced")  # Measured with SCOREP_ENABLE_TRACING=true.
    >>> trace.info().ranks
    [0, 1]
    """
    if unit not in _UNITS_PER_SECOND:
        raise ValueError(f"there is no unit {unit!r}; the units are {', '.join(_UNITS_PER_SECOND)}")
    chosen = None if ranks is None else [operator.index(rank) for rank in ranks]
    return Trace(_native.Trace(expanduser(path), _UNITS_PER_SECOND[unit], strict, chosen))


@dataclass(frozen=True)
class TraceInfo:
    """What a trace holds. Times are seconds."""

    start: float
    end: float
    ranks: list[int]
    properties: dict[str, str]
    """Facts about the file, such as its format."""
    types: list[tuple[str, str, str, int]]
    """The kind, the name, the unit and the number of entities of each type."""

    def to_pandas(self) -> DataFrame:
        """One row for each type."""
        import pandas as pd

        return pd.DataFrame(self.types, columns=["kind", "type", "unit", "count"])


class WaitStates:
    """Who waits for whom in a trace. Get it from `Trace.analyze`."""

    def __init__(self, native: _native.Analysis) -> None:
        self._native = native
        self.report = computed(native.report())
        """The trace's profile with the wait states, the delay costs and the critical path."""
        self.unanalysed = dict(native.unanalysed())
        """The seconds in calls whose waiting is not looked into, by topic."""

    def __repr__(self) -> str:
        return f"<WaitStates of {str(self.report.path)!r}>"

    def waits(self) -> DataFrame:
        """One row for each wait, with the thread that ended it and that thread's call path at fault.

        `passed_on` is the share that this thread has only passed on from waits of its own.
        """
        from . import _frames

        return _frames.of_columns(self._native.waits())


class Trace(TraceFile):
    """A trace on disk. Get one from `cube_rs.open_trace`. Each method makes a pass over its files."""

    def __repr__(self) -> str:
        return f"<Trace {str(self.path)!r}>"

    def info(self) -> TraceInfo:
        """Counts the entities, without keeping them."""
        facts = self._native.info()
        return TraceInfo(**{**facts, "properties": dict(facts["properties"])})

    def profile(self, start: float | None = None, end: float | None = None) -> Report:
        """The visits, time, bytes and counters of a range of time in seconds. No records are kept.

        >>> trace.profile().value("visits", "MPI_Recv")
        1
        """
        return computed(self._native.profile((start, end)))

    def analyze(self) -> WaitStates:
        """Finds the wait states. Raises `ValueError` for a Pajé trace, and for some ranks only.

        >>> trace.analyze().waits()[["kind", "rank", "cause_rank"]]
                     kind  rank  cause_rank
        0  mpi_latesender     1           0
        """
        return WaitStates(self._native.analyze())

    def explore(self, *, height: int = 720) -> Explorer:
        """The timeline as a notebook's widget, below the trees of the trace's profile."""
        return self.profile().explore(trace=self, height=height)

    def records(
        self,
        kind: Literal["container", "state", "event", "variable", "link"] | None = None,
        *,
        start: float | None = None,
        end: float | None = None,
        fields: bool = False,
    ) -> DataFrame:
        """One row for each entity of a kind, or of all kinds, in a range of time in seconds.

        The columns are those of `cube trace dump --format csv`. `fields` adds one for each name of
        an extra field.

        >>> trace.records("link")[["from_rank", "to_rank", "bytes"]]
           from_rank  to_rank  bytes
        0          0        1      8
        """
        from . import _frames

        return _frames.of_columns(self._native.records((start, end), kind, fields))
