"""Turns the ways to name a metric, a part of the program or a place into ids."""

from __future__ import annotations

import inspect
import operator
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import SupportsIndex, Union

from . import _native, _trees
from ._trees import CallPath, Metric, Place, Region

Metrics = Union[str, Metric, Iterable[Union[str, Metric]]]
Regions = Union[str, Region, Iterable[Union[str, Region]]]
Calls = Union[CallPath, SupportsIndex, Region, str]


def _hint(wrong: str, names: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in names}
    close = [by_lower_case[name] for name in get_close_matches(wrong.lower(), by_lower_case)]
    return f"; did you mean {' or '.join(map(repr, close))}?" if close else ""


def _warn(message: str) -> None:
    """Issues a warning at the line that has called into this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, _native.ReportWarning, stacklevel=level)


class Chooser:
    def __init__(self, report: _native.Report) -> None:
        self._report = report

    @cached_property
    def by_name(self) -> dict[str, Metric]:
        return _trees.metrics_by_name(self._report)

    def metric(self, metric: str | Metric) -> Metric:
        name = metric.name if isinstance(metric, Metric) else metric
        if name not in self.by_name:
            hint = _hint(str(name), self.by_name)
            raise KeyError(f"{self._report.path}: there is no metric {name!r}{hint}")
        return self.by_name[name]

    def metrics(self, metrics: Metrics | None) -> list[Metric]:
        """Without a choice, all but the ghosts."""
        if metrics is None:
            return [metric for metric in self.by_name.values() if not metric._is_ghost]
        listed = [metrics] if isinstance(metrics, (str, Metric)) else metrics
        return list(dict.fromkeys(map(self.metric, listed)))

    def regions(self, regions: Regions) -> list[int]:
        ids = []
        for region in [regions] if isinstance(regions, (str, Region)) else regions:
            if isinstance(region, Region):
                ids.append(self._own(region))
                continue
            found, note = _native.find_regions(self._report, region)
            ids.extend(found)
            if note is not None:
                _warn(f"{self._report.path}: {note}")
        return ids

    def callpath(self, callpath: CallPath | SupportsIndex) -> int:
        if isinstance(callpath, CallPath):
            return self._own(callpath)
        return self._id(callpath, self._report.counts()[0], "call path")

    def calls(self, calls: Calls | None, inclusive: bool) -> _native._Calls:
        if not isinstance(calls, (str, Region)):
            return None if calls is None else self.callpath(calls), None, inclusive
        return None, self.regions(calls), inclusive

    def place_or_all(self, place: Place | SupportsIndex | None) -> tuple[str, int] | None:
        return None if place is None else self.place(place)

    def place(self, place: Place | SupportsIndex) -> tuple[str, int]:
        if isinstance(place, Place):
            return place._level, self._own(place)
        return "location", self._id(place, self._report.counts()[2], "location")

    def _own(self, element: CallPath | Region | Place) -> int:
        # The same id means something else in another report.
        if element._report is not self._report:
            raise ValueError(f"{self._report.path}: {element!r} belongs to another report")
        return element.id

    def _id(self, number: SupportsIndex, count: int, what: str) -> int:
        id = operator.index(number)
        if not 0 <= id < count:
            cause = f"there is no {what} {id}; it has {count}, counted from 0"
            raise IndexError(f"{self._report.path}: {cause}")
        return id
