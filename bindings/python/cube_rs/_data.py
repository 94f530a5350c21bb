"""The trees and the numbers of a report, and the file of a trace."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native, _trees
from ._choices import Calls, Chooser, Metrics
from ._trees import ById, CallPath, Metric, Place, Region

if TYPE_CHECKING:
    from pathlib import Path

    from numpy.typing import NDArray
    from pandas import DataFrame
    from typing_extensions import Self


class TraceFile:
    """The part of `Trace` that says where it is. The explorer needs no more."""

    def __init__(self, native: _native.Trace) -> None:
        self._native = native

    @property
    def path(self) -> Path:
        """What was given to `cube_rs.open_trace`."""
        return self._native.path


class ReportData:
    """The part of `Report` that only reads. Hatchet and the explorer need no more."""

    def __init__(self, native: _native.Report) -> None:
        if not isinstance(native, _native.Report):
            raise TypeError("reports come from cube_rs.open")
        self._native = native
        self._is_computed = False
        self._choose = Chooser(native)

    def __repr__(self) -> str:
        source = f"{'made from ' if self._is_computed else ''}{str(self.path)!r}"
        try:
            callpaths = self._native.shown_callpaths()
        except ValueError:
            return f"<cube_rs.Report {source}, closed>"
        locations = len(self.locations)
        sizes = f"{len(self.metrics)} metrics, {callpaths} call paths, {locations} locations"
        return f"<cube_rs.Report {source}: {sizes}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the file. Arrays, frames and reports that were made from this one stay."""
        self._native.close()

    @property
    def path(self) -> Path:
        """The file that was read or, for a report that is made from others, that of the first."""
        return self._native.path

    @property
    def attributes(self) -> dict[str, str]:
        """What the report says of itself, such as `Creator`."""
        return dict(self._native.attributes())

    @property
    def metrics(self) -> dict[str, Metric]:
        """By unique name, in the order of the metric tree. Ghosts are left out, but can be read."""
        return {metric.name: metric for metric in self._choose.metrics(None)}

    @property
    def callpaths(self) -> Sequence[CallPath]:
        """All call paths, by id. Leave out one that `is_hidden`, which is no part of the tree."""
        return ById("call paths", self._native.counts()[0], partial(_trees.callpath, self._native))

    @property
    def roots(self) -> list[CallPath]:
        """The roots of the call tree."""
        return _trees.callees(self._native, None)

    @property
    def regions(self) -> Sequence[Region]:
        """All regions, called or not, by id."""
        return ById("regions", self._native.counts()[1], partial(_trees.region, self._native))

    @property
    def locations(self) -> Sequence[Place]:
        """The leaves of the system tree, by id, which is their index in every row."""
        count = self._native.counts()[2]
        return ById("locations", count, lambda id: _trees.place(self._native, ("location", id)))

    @property
    def system(self) -> list[Place]:
        """The roots of the system tree."""
        return _trees.places_below(self._native, None)

    @property
    def runs(self) -> list[str]:
        """The names of the runs of a series, which are the roots of its `system`; else empty."""
        return self._native.runs()

    def value(
        self,
        metric: str | Metric,
        calls: Calls | None = None,
        place: Place | SupportsIndex | None = None,
        *,
        inclusive: bool = False,
        child_metrics: bool = True,
    ) -> float:
        """One number, which is an `int` if the metric has integers.

        `calls` is a call path or its id, or a region or a name of regions; by default the whole
        program. `place` is a node of the system tree or a location's id; by default the whole
        system. A series needs one, since its runs are never added up.

        >>> report.value("visits", "stencil")
        400
        >>> round(report.value("time", "stencil", 0, inclusive=True), 6)
        3.0
        """
        choose = self._choose
        numbers = _native.value(
            self._native,
            (choose.metric(metric).id, child_metrics),
            choose.calls(calls, inclusive),
            choose.place_or_all(place),
        )
        number: float = numbers.item()
        return number

    def row(
        self,
        metric: str | Metric,
        calls: Calls | None = None,
        *,
        inclusive: bool = False,
        child_metrics: bool = True,
    ) -> NDArray[Any]:
        """Like `value`, for each location.

        >>> report.row("time", "boundary")
        array([2. , 0.4, 0.4, 0.4])
        """
        chosen = self._choose.metric(metric).id, child_metrics
        return _native.row(self._native, chosen, self._choose.calls(calls, inclusive))

    def rows(
        self,
        metric: str | Metric,
        callpaths: Iterable[CallPath | SupportsIndex] | None = None,
        *,
        inclusive: bool = False,
        child_metrics: bool = True,
        fields: bool = False,
    ) -> NDArray[Any]:
        """An array of call paths by locations. By default it has all call paths, by id.

        `fields` adds an axis for the parts of a composite value, such as the bins of a histogram.

        Raises `MemoryError` if the system has no room for the array.

        >>> report.rows("time").shape
        (13, 4)
        """
        chosen = self._choose.metric(metric).id, child_metrics
        ids = None if callpaths is None else [self._choose.callpath(one) for one in callpaths]
        numbers, parts = _native.rows(self._native, chosen, ids, inclusive, fields)
        count, _, locations = self._native.counts()
        shape = count if ids is None else len(ids), locations
        return numbers.reshape((*shape, parts) if fields else shape)

    def to_pandas(
        self,
        metrics: Metrics | None = None,
        *,
        inclusive: bool = False,
        per_location: bool = False,
        flat: bool = False,
        paths: bool = False,
        estimates: bool = False,
        child_metrics: bool = True,
    ) -> DataFrame:
        """A row for each call path and a column for each metric, over the whole system.

        The index has the levels `callpath` and `region`. `flat` gives a row for each region that
        is called, with `region_id` in place of `callpath`. `paths` adds the level `path`, such as
        `main/solve`, and `per_location` the levels `location`, `rank` and `thread`. A series
        has the level `run` first.

        `attrs["estimates"]` has the keys for `loc` of the call paths whose values are estimates,
        and `estimates` adds the level `estimate`.

        Raises `ImportError` without pandas.

        >>> report.to_pandas(inclusive=True).head(2)
                           visits   time
        callpath region
        0        main     1002821  24.00
        1        MPI_Init       4   1.16
        """
        from . import _frames

        shape = _frames.Shape(inclusive, per_location, flat, paths, estimates, child_metrics)
        columns = [_native.Column(self._native, it.id) for it in self._choose.metrics(metrics)]
        return _frames.frame([self._native], columns, shape)
