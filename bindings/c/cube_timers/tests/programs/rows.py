"""Prints each call path's exclusive times, as pycubexr reads them."""

import sys

from pycubexr import CubexParser

with CubexParser(sys.argv[1]) as report:
    values = report.get_metric_values(report.get_metric_by_name("time"))
    for cnode in report.all_cnodes():
        print(cnode.region.name, *(f"{value:g}" for value in values.cnode_values(cnode)))
