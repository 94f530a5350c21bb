"""Tables as pandas data frames: labels in the index, and nothing but metrics in the columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native

if TYPE_CHECKING:
    from numpy.typing import NDArray

try:
    import pandas as pd
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "data frames need pandas: pip install pandas", name="pandas"
    ) from error


@dataclass(frozen=True)
class Shape:
    inclusive: bool
    per_location: bool
    flat: bool
    paths: bool
    child_metrics: bool

    def __post_init__(self) -> None:
        if self.flat and self.paths:
            raise ValueError("a flat profile has no paths")


class _Levels:
    """Some levels of the index. Each label is held once, however many rows have it."""

    def __init__(self) -> None:
        self._labels: dict[str, list[Any]] = defaultdict(list)
        self._positions: list[NDArray[np.intp]] = []

    def extend(self, labels: dict[str, list[Any]], repeats: int, rounds: int) -> None:
        """Adds rows that have each label `repeats` times in a row, and all that `rounds` times."""
        if labels:
            first = next(iter(labels))
            positions = np.arange(len(labels[first])) + len(self._labels[first])
            self._positions.append(np.tile(np.repeat(positions, repeats), rounds))
        for name, more in labels.items():
            self._labels[name].extend(more)

    def finish(self) -> list[tuple[str, pd.Index[Any], NDArray[Any]]]:
        """The name, the distinct labels and the codes of each level."""
        if not self._labels:
            return []
        distinct = pd.MultiIndex.from_arrays(list(self._labels.values()))
        positions = np.concatenate(self._positions)
        codes = (np.asarray(codes)[positions] for codes in distinct.codes)
        return list(zip(self._labels, distinct.levels, codes))


def _column(parts: Sequence[NDArray[Any] | None], lengths: Sequence[int]) -> Any:
    """Joins the runs' parts of a column. Integers stay exact, even beside missing values."""
    dtype = next(part.dtype for part in parts if part is not None)
    gap = np.nan if dtype.kind == "f" else 0
    filled = [np.full(n, gap, dtype) if part is None else part for part, n in zip(parts, lengths)]
    numbers = filled[0] if len(filled) == 1 else np.concatenate(filled)
    # The difference of two unsigned columns would wrap around.
    if dtype.kind == "u" and int(numbers.max(initial=0)) < 2**63:
        numbers = numbers.view(np.int64)
    is_missing = [part is None for part in parts]
    if dtype.kind == "f" or not any(is_missing):
        return numbers
    return pd.arrays.IntegerArray(numbers, np.repeat(is_missing, lengths))


def frame(
    reports: Iterable[_native.Report],
    columns: Sequence[_native.Column],
    shape: Shape,
    run_names: Sequence[str] = (),
) -> pd.DataFrame:
    """The reports' tables below each other. Only one report is open at a time."""
    runs, items, places = _Levels(), _Levels(), _Levels()
    parts: list[list[NDArray[Any] | None]] = [[] for _ in columns]
    lengths = []
    for at, report in enumerate(reports):
        table = _native.Table(report, shape)
        for column, so_far in zip(columns, parts):
            numbers = table.values(column)
            so_far.append(None if numbers is None else np.asarray(numbers))
        item_count, place_count = table.counts()
        lengths.append(item_count * place_count)
        labels = table.item_labels()
        labels.pop("parent", None)
        runs.extend({"run": [run_names[at]]} if run_names else {}, lengths[-1], 1)
        items.extend(labels, place_count, 1)
        places.extend(table.place_labels(), 1, item_count)
    names, levels, codes = zip(*runs.finish(), *items.finish(), *places.finish())
    index = pd.MultiIndex(levels=levels, codes=codes, names=names, verify_integrity=False)
    data = {column.name: _column(parts.pop(0), lengths) for column in columns}
    return pd.DataFrame(data, index=index, copy=False)
