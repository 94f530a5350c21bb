"""Tables as pandas data frames: labels in the index, and numbers in the columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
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
    estimates: bool
    child_metrics: bool
    fold_iterations: bool = False

    def __post_init__(self) -> None:
        if self.flat and self.paths:
            raise ValueError("a flat profile has no paths")
        if self.flat and self.estimates:
            raise ValueError("a flat profile has no estimates")


class _Keys(tuple[Any, ...]):
    """Spares pandas a copy of each item in each operation on the frame that has it in `attrs`."""

    def __deepcopy__(self, _memo: object) -> _Keys:
        return self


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


def _free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def of_columns(columns: _native._Columns) -> pd.DataFrame:
    """Integers are counts, or the positions of texts. For both, -1 stands for none."""
    data: dict[str, Any] = {}
    for name, (cells, texts) in columns:
        if texts is not None:
            column: Any = pd.Categorical.from_codes(cells, categories=pd.Index(texts))
        else:
            column = pd.arrays.IntegerArray(cells, cells < 0) if cells.dtype.kind == "i" else cells
        data[_free_name(name, data)] = column
    return pd.DataFrame(data, copy=False)


def frame(
    reports: Iterable[_native.Report],
    columns: Sequence[_native.Column],
    shape: Shape,
    name_run: Callable[[int, str | None], str | None] = lambda _, within: within,
    has_sizes: bool = False,
) -> pd.DataFrame:
    """The tables of the reports, and of each run of a series, below each other.

    Only one report is open at a time. `name_run` gets its place and the name of the run within it.
    """
    runs, items, places = _Levels(), _Levels(), _Levels()
    parts: list[list[NDArray[Any] | None]] = [[] for _ in columns]
    lengths = []
    sizes = []
    estimates: list[int | tuple[str, int]] = []
    paths = _native.CommonPaths()
    for at, report in enumerate(reports):
        for table in _native.Table.of_each_run(report, shape, paths):
            for column, so_far in zip(columns, parts):
                so_far.append(table.values(column))
            item_count, place_count = table.counts()
            lengths.append(item_count * place_count)
            if has_sizes:
                sizes.append(table.size())
            labels = table.item_labels()
            labels.pop("parent", None)
            run = name_run(at, table.run)
            runs.extend({} if run is None else {"run": [run]}, lengths[-1], 1)
            items.extend(labels, place_count, 1)
            places.extend(table.place_labels(), 1, item_count)
            estimates.extend(id if run is None else (run, id) for id in table.estimates())
    names, levels, codes = zip(*runs.finish(), *items.finish(), *places.finish())
    index = pd.MultiIndex(levels=levels, codes=codes, names=names, verify_integrity=False)
    data = {column.name: _column(parts.pop(0), lengths) for column in columns}
    for name, counts in zip(["processes", "threads"], zip(*sizes)):
        data[_free_name(name, data)] = np.repeat(counts, lengths)
    result = pd.DataFrame(data, index=index, copy=False)
    result.attrs["estimates"] = _Keys(estimates)
    return result


def of_rows(rows: _native._Rows, headings: str) -> pd.DataFrame:
    """A plain table of some fields of the rows. Ranks and threads stay integers beside gaps."""
    names = headings.split()
    table = pd.DataFrame(rows, columns=names)
    return table.astype({name: "Int64" for name in names if name.endswith(("_rank", "_thread"))})


def of_runs(runs: _native._RowsByRun, headings: str) -> pd.DataFrame:
    """The same with the column `run` first, if there are several."""
    rows = [{"run": run, **row} for run, rows in runs for row in rows]
    return of_rows(rows, f"run {headings}" if len(runs) > 1 else headings)
