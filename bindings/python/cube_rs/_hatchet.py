"""A report as a Hatchet GraphFrame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

try:
    from hatchet import GraphFrame
    from hatchet.frame import Frame
    from hatchet.graph import Graph
    from hatchet.node import Node
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "this needs Hatchet: pip install llnl-hatchet", name="hatchet"
    ) from error

import pandas as pd

if TYPE_CHECKING:
    from ._data import ReportData
    from ._trees import Metric


def _graph(report: ReportData) -> tuple[Any, dict[int, Any]]:
    """The call tree, and its nodes by the id of their call path."""
    nodes: dict[int, Any] = {}
    pending = [(root, None) for root in report.roots]
    while pending:
        callpath, parent = pending.pop()
        # Hatchet merges siblings with equal frames, so a frame has all that tells them apart.
        region = callpath.region
        frame = Frame(name=region.name, type="function", file=region.module)
        frame.attrs.update({f"parameter {k}": str(v) for k, v in callpath.parameters.items()})
        node = nodes[callpath.id] = Node(frame, parent)
        if parent is not None:
            parent.add_child(node)
        pending.extend((child, node) for child in reversed(callpath.children))
    graph = Graph([nodes[root.id] for root in report.roots])
    graph.enumerate_traverse()
    return graph, nodes


def graph_frame(report: ReportData, metrics: Sequence[Metric], per_location: bool) -> Any:
    if report.runs:
        cause = f"it is a series of {len(report.runs)} runs; Hatchet takes one at a time"
        raise ValueError(f"{report.path}: {cause}")
    graph, nodes = _graph(report)
    exclusive = report.to_pandas(metrics, per_location=per_location)
    inclusive = report.to_pandas(metrics, per_location=per_location, inclusive=True)
    labels = exclusive.index.to_frame(index=False)
    labels["node"] = labels["callpath"].map(nodes)
    values = pd.concat([exclusive, inclusive.add_suffix(" (inc)")], axis="columns")
    values["name"] = labels["region"].to_numpy()
    if estimates := exclusive.attrs["estimates"]:
        values["estimate"] = labels["callpath"].isin(estimates).to_numpy()
    values.index = labels.set_index(["node", "rank", "thread"] if per_location else "node").index
    if not values.index.is_unique:
        cause = "some locations have the same rank and thread, which Hatchet cannot tell apart"
        raise ValueError(f"{report.path}: {cause}")
    # Hatchet adds up the metrics that it is told of, which would be wrong for minima and ratios.
    sums = [metric.name for metric in metrics if metric._adds_up]
    names = [metric.name for metric in metrics]
    return GraphFrame(
        graph,
        values.sort_index(),
        exc_metrics=sums,
        inc_metrics=[f"{name} (inc)" for name in sums],
        default_metric=names[0] if names and "time" not in names else "time",
        metadata=report.attributes,
    )
