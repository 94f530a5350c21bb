"""What `cube-bench totals` does, through pycubexr. Its start-up is not part of the time."""

import sys
import time

from pycubexr import CubexParser


def main(path: str) -> None:
    start = time.perf_counter()
    with CubexParser(path) as report:
        cnodes = report.all_cnodes()
        print(f"callpaths {len(cnodes)} locations {len(report.get_locations())}")
        for metric in report.all_metrics():
            values = report.get_metric_values(metric, cache=False)
            inclusive = sum(float(values.value(c, convert_to_inclusive=True)) for c in cnodes)
            exclusive = sum(float(values.value(c, convert_to_exclusive=True)) for c in cnodes)
            print(metric.name, inclusive, exclusive)
    print(f"total {time.perf_counter() - start}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1])
