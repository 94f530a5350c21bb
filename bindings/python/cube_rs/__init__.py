"""Cube performance reports (.cubex) as arrays and data frames.

    report = cube_rs.open("profile.cubex")
    report.to_pandas().nlargest(10, "time")

NumPy and pandas are imported when first needed, so that the `cube` program starts quickly.
"""

from ._analyses import Score
from ._audit import Audit, ScalingStudy, audit, scaling
from ._comparing import Comparison, Verdict, check, compare, side_by_side
from ._native import ReportWarning
from ._native import __version__ as __version__
from ._report import Report, open
from ._runs import diff, mean, merge, read_runs, series
from ._traces import Trace, TraceInfo, WaitStates, open_trace
from ._trees import CallPath, Metric, Place, Region
from ._writer import Writer

__all__ = [
    "Audit",
    "CallPath",
    "Comparison",
    "Metric",
    "Place",
    "Region",
    "Report",
    "ReportWarning",
    "ScalingStudy",
    "Score",
    "Trace",
    "TraceInfo",
    "Verdict",
    "WaitStates",
    "Writer",
    "audit",
    "check",
    "compare",
    "diff",
    "mean",
    "merge",
    "open",
    "open_trace",
    "read_runs",
    "scaling",
    "series",
    "side_by_side",
]
