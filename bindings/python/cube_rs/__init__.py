"""Cube performance reports (.cubex) as arrays and data frames.

>>> import cube_rs
>>> report = cube_rs.open("run")
>>> report.to_pandas("time", flat=True).nlargest(2, "time").index.get_level_values("region").tolist()
['stencil', 'MPI_Allreduce']

The examples go on from there. These commands make their folders:

    cube sample run
    cube sample tuned --tuned
    cube sample runs/n2 --ranks 2
    cube sample runs/n8 --ranks 8

Any call that reads values raises `ValueError` if they are damaged or the report is closed, and
`OSError` if the file cannot be read. A name that a report lacks raises `KeyError`, and an id
`IndexError`. Every message names the file.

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
