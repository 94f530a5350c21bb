"""Writes a report from arrays."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from os.path import expanduser
from typing import TYPE_CHECKING, Any, Literal

from . import _native

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

_NUMPY_TYPES = {
    "double": "float64",
    "int64": "int64",
    "uint64": "uint64",
    "mindouble": "float64",
    "maxdouble": "float64",
}
_BLOCK_VALUES = 1 << 18


class Writer:
    """A report that is being written: first its call paths and locations, then metric by metric.

    The file appears when the writer is closed. After an exception in its `with` block, or if it is
    never closed, there is none, and an earlier file of that name stays.

    Raises `OSError` if the file cannot be written, and `ValueError` for a definition after the first
    values, or for values that do not fit their metric.

    >>> with cube_rs.Writer("mine.cubex") as writer:
    ...     writer.add_metric("time", unit="sec")
    ...     main = writer.add_callpath("main")
    ...     solve = writer.add_callpath("solve", main)
    ...     locations = [writer.add_location(rank) for rank in range(2)]
    ...     writer.write("time", [[0.5, 0.5], [4.0, 3.5]])
    >>> cube_rs.open("mine.cubex").value("time")
    8.5
    """

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        compress: bool = False,
        attributes: Mapping[str, str] | None = None,
    ) -> None:
        self._path = expanduser(path)
        self._native = _native.Writer(self._path, compress, list((attributes or {}).items()))
        self._numpy_types: dict[str, str] = {}

    def __repr__(self) -> str:
        return f"<cube_rs.Writer {self._path!r}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._native.close(keep=failure is None)

    def close(self) -> None:
        """Completes the report and gives it its name."""
        self._native.close(keep=True)

    def add_metric(
        self,
        name: str,
        *,
        unit: str = "",
        dtype: Literal["double", "int64", "uint64", "mindouble", "maxdouble"] = "double",
        inclusive: bool = False,
        parent: str | None = None,
        description: str = "",
    ) -> None:
        """Adds a metric, whose values will be exclusive unless `inclusive` is set."""
        if dtype not in _NUMPY_TYPES:
            raise ValueError(f"{self._path}: {dtype!r} is none of {', '.join(_NUMPY_TYPES)}")
        self._native.add_metric((name, dtype, unit, description), inclusive, parent)
        self._numpy_types[name] = _NUMPY_TYPES[dtype]

    def add_callpath(
        self,
        name: str,
        parent: int | None = None,
        *,
        module: str = "",
        line: int | None = None,
        paradigm: str = "user",
    ) -> int:
        """Adds a call of a region, and returns its id.

        The region has a source file, a first line, and a paradigm such as `mpi` or `openmp`.
        """
        region = name, module, -1 if line is None else line, paradigm
        return self._native.add_callpath(region, parent)

    def add_location(self, rank: int = 0, thread: int = 0, *, host: str = "node") -> int:
        """Adds a thread of a process. Returns its id, which is its index in every row."""
        return self._native.add_location(rank, thread, host)

    def write(self, metric: str, values: ArrayLike, callpath: int | None = None) -> None:
        """Writes an array of all call paths by all locations, or the row of one call path.

        All rows of a metric come before those of the next. A row that never comes counts as 0.
        """
        numbers = self._numbers(metric, values)
        callpaths, locations = self._native.counts()
        shape = (callpaths, locations) if callpath is None else (locations,)
        if numbers.shape != shape:
            cause = f"the values of {metric!r} have the shape {numbers.shape}, and need {shape}"
            raise ValueError(f"{self._path}: {cause}")
        if callpath is not None:
            self._native.write(metric, callpath, numbers, is_dense=False)
            return
        step = max(1, _BLOCK_VALUES // max(1, locations))
        for first in range(0, callpaths, step):
            self._native.write(metric, first, numbers[first : first + step].ravel(), is_dense=True)

    def _numbers(self, metric: str, values: ArrayLike) -> NDArray[Any]:
        import numpy

        if metric not in self._numpy_types:
            raise KeyError(f"{self._path}: there is no metric {metric!r}")
        dtype = self._numpy_types[metric]
        misfit = ValueError(f"{self._path}: the values of {metric!r} do not fit {dtype}")
        try:
            with numpy.errstate(invalid="ignore"):
                numbers = numpy.asarray(values, dtype)
        except (OverflowError, TypeError, ValueError) as error:
            raise misfit from error
        if dtype != "float64" and not numpy.array_equal(numbers, values):
            raise misfit
        return numbers
