"""The explorer as a Jupyter widget. `Report.explore` makes one."""

from __future__ import annotations

import contextlib
import json
from typing import TYPE_CHECKING, Any, SupportsIndex

import anywidget
import traitlets

from . import _native
from ._explorer import Selection, Session

if TYPE_CHECKING:
    from collections.abc import Callable

    from pandas import DataFrame

    from ._choices import Calls
    from ._data import ReportData, TraceFile
    from ._trees import Metric, Place

__all__ = ["Explorer", "Selection"]

_MODULE, _PAGE = _native.widget_files()


class Explorer(anywidget.AnyWidget):
    """The explorer of a report. Its questions travel on the kernel's own channel."""

    _esm = _MODULE
    _page = traitlets.Unicode(_PAGE).tag(sync=True)
    _state = traitlets.Unicode("{}").tag(sync=True)
    height = traitlets.Int(min=100).tag(sync=True)

    def __init__(
        self,
        report: ReportData,
        other: ReportData | None = None,
        *,
        trace: TraceFile | None = None,
        height: int = 520,
    ) -> None:
        self._session = Session(report, other, trace)
        self._description = repr(report)
        page: dict[str, Any] = {"view": self._session.first_view()}
        if trace is not None:
            page["shared"] = {"timeline": {"isOpen": True}}
        super().__init__(height=height, _state=json.dumps(page))
        self.on_msg(self._reply)

    def __repr__(self) -> str:
        return self._description

    def _reply(self, _widget: object, message: dict[str, str], _buffers: object) -> None:
        try:
            reply = self._session.answer(message["question"])
        except RuntimeError as error:
            # The page asks nothing more until it has a reply.
            reply = json.dumps({"error": {"kind": "report", "message": str(error)}})
        self.send({"id": message["id"], "reply": reply})

    @property
    def view(self) -> dict[str, Any]:
        """A copy of the whole view, as JSON holds it. Assign one to restore or change it."""
        view: dict[str, Any] = json.loads(self._state).get("view") or self._session.first_view()
        return view

    @view.setter
    def view(self, view: dict[str, Any]) -> None:
        self._session.check(view)
        page = {key: part for key, part in json.loads(self._state).items() if key != "screen"}
        self._state = json.dumps({**page, "view": view})

    def select(
        self,
        metric: str | Metric | None = None,
        calls: Calls | None = None,
        place: Place | SupportsIndex | None = None,
        *,
        inclusive: bool = False,
        child_metrics: bool = True,
    ) -> None:
        """Selects what `Report.value` would compute. A pane without an argument stays as it is."""
        view = self.view
        if metric is not None:
            view = self._session.with_metric(view, metric, child_metrics)
        if calls is not None:
            view = self._session.with_calls(view, calls, inclusive)
        if place is not None:
            view = self._session.with_place(view, place)
        self.view = view

    @property
    def selection(self) -> Selection:
        """What is selected now, and its number."""
        return self._session.selection(self.view)

    def on_select(self, listener: Callable[[Selection], object]) -> None:
        """Has `listener` called with each new selection, the user's or Python's."""
        last = self.selection

        def compare(_change: object) -> None:
            nonlocal last
            before = last
            # A combination of reports has no selection in terms of this one.
            with contextlib.suppress(ValueError):
                last = self.selection
            if last != before:
                listener(last)

        self.observe(compare, "_state")

    def to_pandas(self, tree: str | None = None) -> DataFrame:
        """The rows that a tree shows, each with its number in the pane's mode and its absolute one.

        `tree` is `metric`, `call`, `flat`, `task` or `system`; by default that of the call pane.
        """
        import pandas

        view = self.view
        rows = self._session.rows(view, tree or view.get("callTab", "call"))
        columns = ["label", "depth", "state", "selected", "value", "absolute"]
        frame = pandas.DataFrame(list(rows), columns=columns)
        return frame.astype({"value": float, "absolute": float})
