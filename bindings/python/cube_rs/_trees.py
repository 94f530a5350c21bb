"""The elements of a report's trees. They are made when asked for, so a huge tree costs nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, overload

from . import _native

T = TypeVar("T")


@dataclass(frozen=True)
class Metric:
    """A measured or derived quantity. Its value includes those of its children.

    If it was not computed, or its expression is faulty, `has_values` is false and each value NaN.
    """

    id: int = field(repr=False)
    name: str
    display_name: str
    unit: str
    description: str = field(repr=False)
    dtype: str
    kind: str
    expression: str = field(repr=False)
    has_values: bool = field(repr=False)
    _report: _native.Report = field(repr=False)
    _is_ghost: bool = field(repr=False)
    _adds_up: bool = field(repr=False)
    _parent: int | None = field(repr=False)
    _children: list[int] = field(repr=False, compare=False)
    _by_id: dict[int, Metric] = field(repr=False, compare=False)

    @property
    def parent(self) -> Metric | None:
        return None if self._parent is None else self._by_id[self._parent]

    @property
    def children(self) -> list[Metric]:
        return [self._by_id[id] for id in self._children if not self._by_id[id]._is_ghost]


@dataclass(frozen=True)
class Region:
    """A function, loop or other piece of code."""

    id: int
    name: str
    mangled_name: str = field(repr=False)
    paradigm: str
    role: str
    module: str
    begin_line: int | None
    end_line: int | None = field(repr=False)
    _report: _native.Report = field(repr=False)


@dataclass(frozen=True)
class CallPath:
    """A node of the call tree. `module` and `line` are its call site.

    `label` is the name with the parameters. The values of one that `is_estimate` are shares, of
    clustered iterations or of a task that ran at several places. One that `is_hidden` only keeps an
    id of Score-P's TASKS taken: it is no part of the tree, and holds nothing.
    """

    id: int
    name: str
    label: str
    is_estimate: bool
    is_hidden: bool
    module: str
    line: int | None
    parameters: dict[str, float | str] = field(compare=False)
    _report: _native.Report
    _region: int
    _parent: int | None

    def __repr__(self) -> str:
        marks = {
            "parameters": self.parameters,
            "is_estimate": self.is_estimate,
            "is_hidden": self.is_hidden,
        }
        more = "".join(f", {key}={value!r}" for key, value in marks.items() if value)
        return f"CallPath(id={self.id}, name={self.name!r}{more})"

    @property
    def path(self) -> str:
        """The labels from the root down, such as `main/smooth (level=1)`."""
        return _native.path(self._report, self.id)

    @property
    def region(self) -> Region:
        return region(self._report, self._region)

    @property
    def parent(self) -> CallPath | None:
        return None if self._parent is None else callpath(self._report, self._parent)

    @property
    def children(self) -> list[CallPath]:
        return callees(self._report, self.id)


@dataclass(frozen=True)
class Place:
    """A node of the system tree: a machine, a host, a process, or a location such as a thread.

    Inner nodes, processes and locations each count their ids from 0.
    """

    id: int
    name: str
    kind: str
    rank: int | None
    _report: _native.Report = field(repr=False)
    _level: str = field(repr=False)
    _parent: tuple[str, int] | None = field(repr=False)

    @property
    def parent(self) -> Place | None:
        return None if self._parent is None else place(self._report, self._parent)

    @property
    def children(self) -> list[Place]:
        return places_below(self._report, (self._level, self.id))


def metrics_by_name(report: _native.Report) -> dict[str, Metric]:
    """In the order of the tree. Of several with one name, the first counts."""
    by_id: dict[int, Metric] = {}
    for fields in _native.metrics(report):
        by_id[fields["id"]] = Metric(**fields, _report=report, _by_id=by_id)
    first = {by_id[id].name: by_id[id] for id in sorted(by_id, reverse=True)}
    return {metric.name: first[metric.name] for metric in by_id.values()}


def region(report: _native.Report, id: int) -> Region:
    return Region(**_native.region(report, id), _report=report)


def callpath(report: _native.Report, id: int) -> CallPath:
    return CallPath(**_native.callpath(report, id), _report=report)


def callees(report: _native.Report, parent: int | None) -> list[CallPath]:
    return [callpath(report, id) for id in _native.callees(report, parent)]


def place(report: _native.Report, key: tuple[str, int]) -> Place:
    return Place(**_native.place(report, key), _report=report)


def places_below(report: _native.Report, parent: tuple[str, int] | None) -> list[Place]:
    return [place(report, key) for key in _native.places_below(report, parent)]


class ById(Sequence[T]):
    """All elements of one kind, each at the index of its id."""

    def __init__(self, what: str, count: int, make: Callable[[int], T]) -> None:
        self._what, self._ids, self._make = what, range(count), make

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self._make(id) for id in self._ids[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"{index} is not among the {len(self)} {self._what}")
        return self._make(self._ids[index])

    def __repr__(self) -> str:
        return f"<{len(self)} {self._what}>"
