"""An open report: its trees, its numbers, and the reports that can be made from it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from os import PathLike
from os.path import expanduser
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from . import _native, _trees
from ._analyses import Score
from ._choices import Calls, Chooser, Metrics, Regions
from ._trees import ById, CallPath, Metric, Place, Region

if TYPE_CHECKING:
    from ._traces import Trace
    from pathlib import Path

    from numpy.typing import NDArray
    from pandas import DataFrame
    from typing_extensions import Self

    from .notebook import Explorer


def open(
    path: str | PathLike[str],
    *,
    expand_clusters: bool = True,
    detach_tasks: bool = False,
    as_stored: bool = False,
) -> Report:
    """Opens a report, an experiment folder, or a zip file that holds one. No values are read yet.

    Each second and each visit counts once, and what an OpenMP task calls lies below where it ran.
    `expand_clusters` gives each iteration that Score-P has clustered a call path of its own.
    `detach_tasks` shows what tasks call in a tree of its own, TASKS, as CubeGUI does.
    `as_stored` gives CubeLib's call tree, names and cells, in which tasks count twice.
    """
    return Report(_native.Report(expanduser(path), (expand_clusters, detach_tasks, as_stored)))


def computed(native: _native.Report) -> Report:
    """A report that a tool has made, and which is not what the file at its `path` holds."""
    report = Report(native)
    report._is_computed = True
    return report


class Report:
    """Values over metrics, call paths and locations. Get one from `cube_rs.open`.

    A report never changes, and threads may share it. Values are exclusive unless `inclusive` is
    set, and a metric includes its child metrics unless `child_metrics` is false.
    """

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

    def _repr_mimebundle_(self, **options: Any) -> Any:
        try:
            return self.explore()._repr_mimebundle_(**options)
        except (ImportError, RuntimeError, ValueError) as cause:
            return {"text/plain": f"{self!r}\nNo explorer: {cause}"}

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
        """Like `value`, for each location."""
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
        """
        from . import _frames

        shape = _frames.Shape(inclusive, per_location, flat, paths, estimates, child_metrics)
        columns = [_native.Column(self._native, it.id) for it in self._choose.metrics(metrics)]
        return _frames.frame([self._native], columns, shape)

    def to_hatchet(self, metrics: Metrics | None = None, *, per_location: bool = False) -> Any:
        """A Hatchet `GraphFrame`, with the columns `time` and `time (inc)` for a metric `time`.

        `per_location` adds the index levels `rank` and `thread`.
        """
        from . import _hatchet

        placed = _native.with_tasks_placed(self._native)
        report = self if placed is None else Report(placed)
        return _hatchet.graph_frame(report, self._choose.metrics(metrics), per_location)

    def explore(
        self, other: Report | None = None, *, trace: Trace | None = None, height: int = 520
    ) -> Explorer:
        """The explorer as a notebook's widget, so many pixels high.

        `other` is a run to compare. `trace` is shown as a timeline below the trees; without it,
        the button Timeline opens the `traces.otf2` beside the report's file.
        """
        try:
            from .notebook import Explorer
        except ModuleNotFoundError as error:
            raise ImportError("the explorer needs anywidget: pip install anywidget") from error

        return Explorer(self, other, trace=trace, height=height)

    def derive(
        self,
        name: str,
        expression: str,
        *,
        kind: Literal["postderived", "exclusive", "inclusive"] = "postderived",
        unit: str = "",
        parent: str | Metric | None = None,
        init: str = "",
    ) -> Report:
        """The report with one more metric, which a CubePL expression computes.

        A postderived one is computed from sums, which is right for a ratio. The other kinds are
        computed for each call path and location, and then added up.
        """
        above = None if parent is None else self._choose.metric(parent).id
        return computed(_native.derive(self._native, (name, expression, init, unit), kind, above))

    def remap(
        self,
        spec: str | PathLike[str] | None = None,
        *,
        store: bool = False,
        scalasca: bool = False,
    ) -> Report:
        """The report under the metric tree of a spec file; by default the one inside the report.

        `store` turns derived metrics into data, and `scalasca` adds the time of idle threads.
        """
        return computed(
            _native.remap(self._native, None if spec is None else expanduser(spec), store, scalasca)
        )

    def cut(self, *, roots: Regions = (), prune: Regions = (), leaves: Regions = ()) -> Report:
        """The report with a smaller call tree.

        Only what `roots` call stays. The calls of `prune` join their callers, and `leaves` take in
        all that they call.
        """
        return computed(
            _native.cut(self._native, *map(self._choose.regions, (roots, prune, leaves)))
        )

    def fold_iterations(self) -> Report:
        """The report with the iterations of each dynamic region added up. Call paths get new ids."""
        return computed(_native.fold_iterations(self._native))

    def scale(self, factor: float, metrics: Metrics | None = None) -> Report:
        """The report with some root metrics, or all, times a factor."""
        ids = [] if metrics is None else [metric.id for metric in self._choose.metrics(metrics)]
        if metrics is not None and not ids:
            raise ValueError(f"{self.path}: no metric is given to scale")
        return computed(_native.scale(self._native, factor, ids))

    def statistics(
        self,
        metric: str | Metric = "time",
        calls: Calls | None = None,
        place: Place | SupportsIndex | None = None,
        *,
        inclusive: bool = False,
        child_metrics: bool = True,
    ) -> DataFrame:
        """How a `value` is distributed, and who has its extremes: `max_rank` is the slowest.

        The row is `over` threads if a worker thread has been in the calls, and else over processes.
        Accelerator streams have a row of their own, and so has each run of a series.
        """
        from . import _frames

        choose = self._choose
        chosen = choose.metric(metric).id, child_metrics
        rows = _native.statistics(
            self._native, chosen, choose.calls(calls, inclusive), choose.place_or_all(place)
        )
        numbers = "count total mean variance min q25 median q75 max"
        return _frames.of_runs(rows, f"over {numbers} min_rank min_thread max_rank max_thread")

    def imbalance(
        self,
        metric: str | Metric = "time",
        place: Place | SupportsIndex | None = None,
        *,
        child_metrics: bool = True,
    ) -> DataFrame:
        """Each region by how unevenly its exclusive value is spread, the worst first.

        `imbalance` is the maximum over the mean, and `lost` the maximum less the mean: of a time,
        what perfect balance would save.
        """
        from . import _frames

        chosen = self._choose.metric(metric).id, child_metrics
        rows = _native.imbalance(self._native, chosen, self._choose.place_or_all(place))
        return _frames.of_runs(
            rows, "region lost imbalance mean max max_rank max_thread over count"
        )

    def callers(
        self,
        regions: Regions,
        metric: str | Metric = "time",
        place: Place | SupportsIndex | None = None,
        *,
        child_metrics: bool = True,
    ) -> DataFrame:
        """Who calls some regions and what they call: two trees in pre-order, the largest first.

        A `caller` has the part of the inclusive value that is reached through it, and a `callee` its
        own inclusive value. `depth` is 1 for a direct one. A recursion counts at its outermost call.
        """
        from . import _frames

        choose = self._choose
        chosen = choose.metric(metric).id, child_metrics
        rows = _native.callers(
            self._native, chosen, choose.regions(regions), choose.place_or_all(place)
        )
        return _frames.of_runs(rows, "relation depth region value")

    def score(self, filter: str | PathLike[str] | None = None, *, counters: int = 0) -> Score:
        """How large a trace of this run would be, as scorep-score estimates it.

        `filter` is a filter file of Score-P, and `counters` how many hardware counters it records.
        """
        file = None if filter is None else expanduser(filter)
        return Score(**_native.score(self._native, file, counters))

    def pop(
        self,
        regions: Regions | None = None,
        *,
        model: Literal["mpi", "multiplicative", "additive", "bsc"] | None = None,
        reference: Report | None = None,
        weak: bool = False,
    ) -> dict[str, Any]:
        """The POP efficiencies of the calls of some regions, or of the whole program.

        A figure is None if the report lacks what it needs. A `reference` run adds the scaling
        efficiencies, which are those of strong scaling unless `weak` is set. A series gives the
        figures of each run under its name, and its first run is the reference by default.
        """
        chosen = regions if regions is None or isinstance(regions, (str, Region)) else list(regions)

        def part(report: Report) -> _native._Part:
            return report._native, None if chosen is None else report._choose.regions(chosen)

        runs = _native.pop(part(self), None if reference is None else part(reference), model, weak)
        if not self.runs:
            return dict(runs[0][1])
        return {str(name): dict(figures) for name, figures in runs}

    def save(self, path: str | PathLike[str], *, compress: bool = False) -> None:
        """Writes the report as a `.cubex` file, which is whole or absent."""
        _native.save(self._native, expanduser(path), compress)
