"""Several reports at once: as one data frame, or combined into one report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from os.path import expanduser
from typing import TYPE_CHECKING

from . import _native
from ._report import Report, computed

if TYPE_CHECKING:
    from pandas import DataFrame


def read_runs(
    runs: str | PathLike[str] | Iterable[str | PathLike[str]],
    metrics: str | Iterable[str] | None = None,
    *,
    inclusive: bool = False,
    per_location: bool = False,
    flat: bool = False,
    paths: bool = False,
    estimates: bool = False,
    child_metrics: bool = True,
    fold_iterations: bool = False,
    detach_tasks: bool = False,
    as_stored: bool = False,
) -> DataFrame:
    """Like `Report.to_pandas` for all reports at or below a folder, with the index level `run`.

    Files that are no reports are skipped with a `ReportWarning`. A metric that a run lacks is
    missing there, not 0. `runs` may also list reports and folders. Each run of a series is named
    `SERIES/RUN`. After the metrics come the columns `processes` and `threads`, the size of the run.

    Raises `ValueError` if no run is found, or if one is damaged.

    >>> cube_rs.read_runs("runs").groupby("run")["processes"].first().to_dict()
    {'n2': 2, 'n8': 8}
    """
    from . import _frames

    shape = _frames.Shape(
        inclusive, per_location, flat, paths, estimates, child_metrics, fold_iterations
    )
    found = find_runs(runs, detach_tasks, as_stored)
    named = [metrics] if isinstance(metrics, str) else list(metrics or ())
    columns = found.columns(named) if named or metrics is None else []
    reports = map(found.open, range(found.count()))
    return _frames.frame(reports, columns, shape, found.name, has_sizes=True)


def find_runs(
    runs: str | PathLike[str] | Iterable[str | PathLike[str]],
    detach_tasks: bool = False,
    as_stored: bool = False,
) -> _native.Runs:
    given = [runs] if isinstance(runs, (str, PathLike)) else runs
    return _native.Runs([expanduser(path) for path in given], (True, detach_tasks, as_stored))


def native_of(report: Report) -> _native.Report:
    if not isinstance(report, Report):
        raise TypeError(f"{report!r} is no report; open it with cube_rs.open")
    return report._native


def diff(minuend: Report, subtrahend: Report) -> Report:
    """The first report minus the second. A call path or location that one lacks counts as 0.

    Raises `ValueError` if a metric has two units.

    >>> change = cube_rs.diff(cube_rs.open("tuned"), report)
    >>> round(change.value("time", "MPI_Allreduce"), 6)
    -4.8
    """
    return computed(_native.diff(native_of(minuend), native_of(subtrahend)))


def mean(reports: Iterable[Report]) -> Report:
    """The mean of runs of one size. A call path that one lacks counts as 0 there.

    Raises `ValueError` if the runs differ in size, or if a metric has two units.

    >>> cube_rs.mean([report, cube_rs.open("tuned")]).row("time", "boundary")
    array([1.4, 0.6, 0.6, 0.6])
    """
    return computed(_native.mean(list(map(native_of, reports))))


def merge(reports: Iterable[Report]) -> Report:
    """The union of the reports. Each value comes from the last one that has it.

    Raises `ValueError` if a metric has two units.

    >>> cube_rs.merge([report, cube_rs.open("tuned")]).row("time", "boundary")
    array([0.8, 0.8, 0.8, 0.8])
    """
    return computed(_native.merge(list(map(native_of, reports))))


def series(runs: Mapping[str, Report]) -> Report:
    """The runs side by side, each below a root of the system tree that has its name.

    Raises `ValueError` if a metric has two units.

    >>> cube_rs.series({"before": report, "after": cube_rs.open("tuned")}).runs
    ['before', 'after']
    """
    return computed(_native.series(list(runs), list(map(native_of, runs.values()))))
