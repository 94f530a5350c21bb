"""What to fix in a run, and how runs of several sizes scale."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from os.path import expanduser
from typing import TYPE_CHECKING, Any

from . import _native
from ._report import Report
from ._runs import find_runs, native_of
from ._traces import Trace, WaitStates

if TYPE_CHECKING:
    from pandas import DataFrame


class _Forms:
    """A result that prints as text, and that a notebook shows as a page with plots."""

    def __init__(self, forms: dict[str, str]) -> None:
        self._forms = forms

    def __repr__(self) -> str:
        return self._forms["text"]

    def _repr_html_(self) -> str:
        return self._forms["fragment"]

    def to_dict(self) -> dict[str, Any]:
        """All figures, as the command gives them in JSON."""
        result: dict[str, Any] = json.loads(self._forms["json"])
        return result

    def to_markdown(self) -> str:
        """For a merge request or a wiki."""
        return self._forms["markdown"]

    def to_html(self) -> str:
        """A whole page with plots, and without scripts."""
        return self._forms["page"]

    @property
    def findings(self) -> DataFrame:
        """One row for each finding, the largest first. `seconds` is the estimated gain."""
        from . import _frames

        rows = [{**row, **(row["source"] or {})} for row in self.to_dict()["findings"]]
        table = _frames.of_rows(rows, "kind path ranks seconds file line evidence advice")
        return table.astype({"line": "Int64"})


class Audit(_Forms):
    """The answer of `audit`."""


class ScalingStudy(_Forms):
    """The answer of `scaling`."""

    @property
    def sizes(self) -> DataFrame:
        """One row for each size, with the medians of its runs."""
        import pandas as pd

        rows = []
        for size in self.to_dict()["sizes"]:
            efficiencies = size.pop("efficiencies")
            del size["split"]
            rows.append({**size, **efficiencies})
        return pd.DataFrame(rows)


def audit(run: Report | Trace | WaitStates | str | PathLike[str]) -> Audit:
    """What to fix in a run, and what each fix would gain. A folder's trace is used if it has one.

    Raises `ValueError` for a series, a difference, some ranks of an OTF2 trace, and a report without
    a time for each thread.

    >>> cube_rs.audit("run").findings[["kind", "path", "ranks", "seconds"]]
            kind                           path ranks  seconds
    0  imbalance  main/solve/iteration/boundary   [0]    1.200
    1     serial                 main/read_mesh   [0]    0.375
    """
    if isinstance(run, WaitStates):
        run = run.report
    if isinstance(run, (Report, Trace)):
        return Audit(_native.audit(run._native))
    return Audit(_native.audit(expanduser(run)))


def scaling(
    runs: str | PathLike[str] | Iterable[str | PathLike[str] | Report] | Mapping[str, Report],
    *,
    weak: bool = False,
) -> ScalingStudy:
    """How the runs at or below some paths scale, or some open reports, and what holds them back.

    `weak` says that the problem grows with the number of threads. Raises `ValueError` if all runs
    have one size.

    >>> cube_rs.scaling("runs").sizes[["processes", "speedup"]].round(1)
       processes  speedup
    0          2      1.0
    1          8      2.3
    """
    if isinstance(runs, Mapping):
        named = [(name, native_of(report)) for name, report in runs.items()]
    else:
        given = [runs] if isinstance(runs, (str, PathLike)) else list(runs)
        named = [(str(it.path), native_of(it)) for it in given if isinstance(it, Report)]
        if paths := [it for it in given if not isinstance(it, Report)]:
            found = find_runs(paths)
            named += [(found.name(at, None), found.open(at)) for at in range(found.count())]
    return ScalingStudy(_native.scaling(named, weak))
