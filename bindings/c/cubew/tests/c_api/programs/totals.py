"""Prints each metric's value for the whole program, as pycubexr reads it."""

import sys

from pycubexr import CubexParser

with CubexParser(sys.argv[1]) as report:
    for metric in report.get_metrics():
        values = report.get_metric_values(metric)
        rows = [values.cnode_values(cnode) for cnode in report.all_cnodes()]
        if metric.metric_type == "INCLUSIVE":
            rows = rows[:1]
        if metric.data_type in ("MINDOUBLE", "MAXDOUBLE"):
            rows = [row.astype(float) for row in rows]
        total = {"MINDOUBLE": min, "MAXDOUBLE": max}.get(metric.data_type, sum)
        print(metric.name, total(float(value) for row in rows for value in row))
