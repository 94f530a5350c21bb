"""Runs against each other: equality, values side by side, and the regression check."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from . import _native
from ._report import Report
from ._runs import native_of

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Comparison:
    """How many differences two reports have, and the first twenty as sentences.

    It is true if there is none.
    """

    count: int
    differences: list[str]

    def __bool__(self) -> bool:
        return self.count == 0


def compare(first: Report, second: Report, *, tolerance: float = 0.0) -> Comparison:
    """Whether two reports hold the same, whatever their ids and their storage.

    Two numbers are equal if they differ by at most `tolerance` times the larger.

    Raises `ValueError` if the tolerance is negative.

    >>> bool(cube_rs.compare(report, cube_rs.open("tuned")))
    False
    """
    if not tolerance >= 0:
        raise ValueError(f"the tolerance {tolerance} is not a number of 0 or more")
    return Comparison(*_native.compare(native_of(first), native_of(second), tolerance))


def side_by_side(
    first: Report,
    second: Report,
    metric: str = "time",
    *,
    inclusive: bool = False,
    flat: bool = False,
    sort: Literal["difference", "ratio"] | None = None,
) -> DataFrame:
    """A row for each call path of either run, or with `flat` for each region.

    `difference` is `second` less `first`, and `ratio` is `second` over `first`. `sort` puts the
    largest first, a difference whatever its sign.

    >>> cube_rs.side_by_side(report, cube_rs.open("tuned"), flat=True, sort="difference").index[0]
    'MPI_Allreduce'
    """
    import pandas as pd

    both = [native_of(first), native_of(second)]
    rows = _native.side_by_side(both, metric, (inclusive, flat), sort)
    index = pd.Index([label for label, _ in rows], name="region" if flat else "path")
    columns = ["first", "second", "difference", "ratio"]
    return pd.DataFrame([numbers for _, numbers in rows], index=index, columns=columns)


@dataclass(frozen=True)
class Verdict:
    """The answer of `check`. It is true unless there is a regression.

    `percent` is the growth of the median. `run` and `baseline` have what each run measured, and
    `unmatched` counts the call paths that only one side has.
    """

    outcome: Literal["passed", "noise", "regression"]
    percent: float
    unit: str
    run: list[float]
    baseline: list[float]
    unmatched: int
    _causes: _native._Rows = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.outcome != "regression"

    @property
    def causes(self) -> DataFrame:
        """For a regression, up to ten call paths by what each has `added`."""
        from . import _frames

        return _frames.of_rows(self._causes, "path added before after")


def check(
    run: Report | Iterable[Report],
    baseline: Report | Iterable[Report],
    threshold: float,
    *,
    metric: str | None = None,
    region: str | None = None,
) -> Verdict:
    """Whether the runtime, or a `metric`'s total, exceeds the baseline's by `threshold` percent.

    Either side may be several runs. Runs that cannot be compared raise `ValueError`.

    >>> verdict = cube_rs.check(report, cube_rs.open("tuned"), 5)
    >>> verdict.outcome, verdict.causes["path"][0]
    ('regression', 'main/solve/iteration/boundary')
    """
    if not threshold >= 0:
        raise ValueError(f"the threshold {threshold} is not a number of 0 or more")
    sides = [[side] if isinstance(side, Report) else list(side) for side in (run, baseline)]
    if not all(sides):
        raise ValueError("each side needs at least one report")
    runs, baselines = ([native_of(report) for report in side] for side in sides)
    return Verdict(**_native.check(runs, baselines, threshold, (metric, region)))
