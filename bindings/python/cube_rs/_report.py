"""An open report, with its analyses and the reports that can be made from it."""

from __future__ import annotations

from os import PathLike
from os.path import expanduser
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from . import _native
from ._analyses import Score
from ._choices import Calls, Metrics, Regions
from ._data import ReportData, TraceFile
from ._trees import Metric, Place, Region

if TYPE_CHECKING:
    from pandas import DataFrame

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

    Raises `FileNotFoundError` or another `OSError` if the file cannot be read, and `ValueError` if
    it is no report or is cut off.

    >>> with cube_rs.open("run") as report:
    ...     report
    <cube_rs.Report 'run/profile.cubex': 2 metrics, 13 call paths, 4 locations>
    """
    return Report(_native.Report(expanduser(path), (expand_clusters, detach_tasks, as_stored)))


def computed(native: _native.Report) -> Report:
    """A report that a tool has made, and which is not what the file at its `path` holds."""
    report = Report(native)
    report._is_computed = True
    return report


class Report(ReportData):
    """Values over metrics, call paths and locations. Get one from `cube_rs.open`.

    A report never changes, and threads may share it. Values are exclusive unless `inclusive` is
    set, and a metric includes its child metrics unless `child_metrics` is false.
    """

    def _repr_mimebundle_(self, **options: Any) -> Any:
        try:
            return self.explore()._repr_mimebundle_(**options)
        except (ImportError, RuntimeError, ValueError) as cause:
            return {"text/plain": f"{self!r}\nNo explorer: {cause}"}

    def to_hatchet(self, metrics: Metrics | None = None, *, per_location: bool = False) -> Any:
        """A Hatchet `GraphFrame`, with the columns `time` and `time (inc)` for a metric `time`.

        `per_location` adds the index levels `rank` and `thread`.

        Raises `ImportError` without Hatchet, and `ValueError` for a series.

        >>> graph = report.to_hatchet("time")
        >>> float(graph.dataframe["time (inc)"].max().round(1))
        24.0
        """
        from . import _hatchet

        placed = _native.with_tasks_placed(self._native)
        report = self if placed is None else Report(placed)
        return _hatchet.graph_frame(report, self._choose.metrics(metrics), per_location)

    def explore(
        self, other: Report | None = None, *, trace: TraceFile | None = None, height: int = 520
    ) -> Explorer:
        """The explorer as a notebook's widget, so many pixels high.

        `other` is a run to compare. `trace` is shown as a timeline below the trees; without it,
        the button Timeline opens the `traces.otf2` beside the report's file.

        Raises `ImportError` without anywidget.

        >>> explorer = report.explore()
        >>> explorer.select("visits", "stencil")
        >>> explorer.selection.value
        400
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

        Raises `ValueError` if the name is taken or the expression is faulty.

        >>> ratio = report.derive("per_visit", "metric::time() / metric::visits()", unit="sec")
        >>> round(ratio.value("per_visit", "boundary"), 6)
        0.008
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

        Raises `ValueError` if there is no spec, or if it is faulty.

        >>> round(report.remap().value("comp"), 2)
        15.9
        """
        return computed(
            _native.remap(self._native, None if spec is None else expanduser(spec), store, scalasca)
        )

    def cut(self, *, roots: Regions = (), prune: Regions = (), leaves: Regions = ()) -> Report:
        """The report with a smaller call tree.

        Only what `roots` call stays. The calls of `prune` join their callers, and `leaves` take in
        all that they call.

        Raises `KeyError` if a name fits no region.

        >>> [root.name for root in report.cut(roots="iteration").roots]
        ['iteration']
        """
        return computed(
            _native.cut(self._native, *map(self._choose.regions, (roots, prune, leaves)))
        )

    def fold_iterations(self) -> Report:
        """The report with the iterations of each dynamic region added up. Call paths get new ids.

        >>> len(report.fold_iterations().callpaths)
        13
        """
        return computed(_native.fold_iterations(self._native))

    def scale(self, factor: float, metrics: Metrics | None = None) -> Report:
        """The report with some root metrics, or all, times a factor.

        Raises `ValueError` if the factor is not finite, or a metric is no stored root metric.

        >>> round(report.scale(60, "time").value("time", "read_mesh"))
        30
        """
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

        >>> report.statistics("time", "boundary")[["over", "mean", "max", "max_rank"]]
                over  mean  max  max_rank
        0  processes   0.8  2.0         0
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

        >>> report.imbalance().head(1)[["region", "lost", "max_rank"]]
             region  lost  max_rank
        0  boundary   1.2         0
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

        >>> report.callers("exchange")[["relation", "depth", "region"]]
          relation  depth        region
        0   caller      1     iteration
        1   caller      2         solve
        2   caller      3          main
        3   callee      1  MPI_Sendrecv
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

        Raises `ValueError` for a faulty filter, a series, and a report without `visits`.

        >>> report.score().regions.query("proposed")["region"].tolist()
        ['conductivity']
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

        Raises `ValueError` for a difference, and for a report without `time`.

        >>> round(report.pop("solve")["load_balance"], 2)
        0.76
        """
        chosen = regions if regions is None or isinstance(regions, (str, Region)) else list(regions)

        def part(report: Report) -> _native._Part:
            return report._native, None if chosen is None else report._choose.regions(chosen)

        runs = _native.pop(part(self), None if reference is None else part(reference), model, weak)
        if not self.runs:
            return dict(runs[0][1])
        return {str(name): dict(figures) for name, figures in runs}

    def save(self, path: str | PathLike[str], *, compress: bool = False) -> None:
        """Writes the report as a `.cubex` file, which is whole or absent.

        Raises `OSError` if it cannot be written. An earlier file of that name then stays.

        >>> report.cut(roots="iteration").save("loop.cubex", compress=True)
        """
        _native.save(self._native, expanduser(path), compress)
