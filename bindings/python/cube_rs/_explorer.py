"""The explorer's view of a report, as Python sets and reads it. `notebook` puts it in a cell."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native, _trees
from ._choices import Calls
from ._trees import CallPath, Metric, Place, Region

if TYPE_CHECKING:
    from ._data import ReportData, TraceFile

View = dict[str, Any]
TREES = ("metric", "call", "flat", "task", "system")


@dataclass(frozen=True)
class Selection:
    """What the three panes have selected, the latest last, and the number where they meet.

    `metrics` are unique names. `calls` are regions while the flat view is shown. `inclusive` and
    `child_metrics` are false if a selected row of that pane is expanded. `value` is absolute in
    every mode, and None where there is no number.
    """

    metrics: list[str]
    calls: list[CallPath | Region]
    places: list[Place]
    inclusive: bool
    child_metrics: bool
    value: float | None
    unit: str


def _title(report: ReportData) -> str:
    path = report.path
    name = f"{path.resolve().parent.name}/{path.name}" if path.stem == "profile" else path.name
    return f"made from {name}" if report._is_computed else name


class Session:
    """One or two reports behind the questions of the explorer's protocol."""

    def __init__(
        self, report: ReportData, other: ReportData | None, trace: TraceFile | None = None
    ) -> None:
        self._native = _native.Explorer()
        self._reports = {_title(report): report}
        if trace is not None:
            self._native.add_trace(_title(report), trace._native)
        if other is not None:
            self._reports[_title(other) + " (B)" * (_title(other) in self._reports)] = other
        for name, one in self._reports.items():
            self._native.add(name, one._native, not one._is_computed)

    def answer(self, question: str) -> str:
        return self._native.answer(question)

    def _ask(self, ask: str, **fields: object) -> Any:
        reply = json.loads(self.answer(json.dumps({"ask": ask, **fields})))
        if "error" in reply:
            raise ValueError(reply["error"]["message"])
        return reply["ok"]

    def first_view(self) -> View:
        handles = [{"paths": [name]} for name in self._reports]
        view: View = {
            **dict(zip(("report", "other"), handles)),
            "call": {"expansion": {"depth": 1}},
        }
        [time] = self._ask("rowsOf", report=view["report"], entities=[{"metric": "time"}])["rows"]
        return view if time is None else {**view, "metric": {"selected": [time["row"]]}}

    def check(self, view: View) -> None:
        self._ask("selection", view=view)

    def _shown(self, view: View) -> ReportData:
        if "operation" in view["report"]:
            raise ValueError("the explorer shows a combination of reports, which has its own ids")
        return self._reports[view["report"]["paths"][0]]

    def _select(self, view: View, kind: str, keys: Sequence[object], *, expanded: bool) -> View:
        entities = [{kind: key} for key in keys]
        found = self._ask("rowsOf", report=view["report"], entities=entities)["rows"]
        shown = [one for one in found if one is not None]
        if not shown:
            raise KeyError(f"{self._shown(view).path}: the explorer shows no {kind} {keys[0]!r}")
        tree = shown[0]["tree"]
        rows = [one["row"] for one in shown if one["tree"] == tree]
        if tree in ("call", "flat", "task"):
            view = {**view, "callTab": tree}
        openings = [{"do": "expand" if expanded else "collapse", "row": row} for row in rows]
        for action in ({"do": "select", "rows": rows}, *openings):
            view = self._ask("act", view=view, tree=tree, action=action)["view"]
        return view

    def with_metric(self, view: View, metric: str | Metric, child_metrics: bool) -> View:
        name = metric.name if isinstance(metric, Metric) else metric
        known = self._shown(view)._choose.by_name.get(name)
        if known is not None and known._is_ghost:
            view = {**view, "expert": True}
        return self._select(view, "metric", [name], expanded=not child_metrics)

    def with_calls(self, view: View, calls: Calls, inclusive: bool) -> View:
        callpath, regions, _ = self._shown(view)._choose.calls(calls, inclusive)
        if regions is None:
            return self._select(view, "callpath", [callpath], expanded=not inclusive)
        return self._select(view, "region", regions, expanded=not inclusive)

    def with_place(self, view: View, place: Place | SupportsIndex) -> View:
        level, id = self._shown(view)._choose.place(place)
        return self._select(view, level, [id], expanded=False)

    def selection(self, view: View) -> Selection:
        native, answer = self._shown(view)._native, self._ask("selection", view=view)

        def entities(pane: str) -> list[tuple[str, Any]]:
            return [item for row in answer[pane] for item in row["entity"].items()]

        def is_collapsed(pane: str) -> bool:
            return all(row["state"] != "expanded" for row in answer[pane])

        value = answer["value"]
        return Selection(
            metrics=[name for _, name in entities("metric")],
            calls=[
                _trees.region(native, id) if kind == "region" else _trees.callpath(native, id)
                for kind, id in entities("call")
            ],
            places=[_trees.place(native, key) for key in entities("system")],
            inclusive=is_collapsed("call"),
            child_metrics=is_collapsed("metric"),
            value=int(value)
            if answer["isInteger"] and value is not None and value % 1 == 0
            else value,
            unit=answer["unit"],
        )

    def rows(self, view: View, tree: str) -> Iterator[dict[str, Any]]:
        if tree not in TREES:
            raise ValueError(f"there is no tree {tree!r}; choose one of {', '.join(TREES)}")
        first, total = 0, 1
        while first < total:
            answer = self._ask("rows", view=view, tree=tree, first=first, count=2000)
            yield from answer["rows"]
            first, total = first + len(answer["rows"]), answer["total"]
