"""What `pycubexr_totals.py` does, through cube_rs. The start-up is not part of the time."""

import sys
import time

import cube_rs
import pandas  # noqa: F401


def main(path: str) -> None:
    start = time.perf_counter()
    with cube_rs.open(path) as report:
        print(f"callpaths {len(report.callpaths)} locations {len(report.locations)}")
        inclusive, exclusive = report.to_pandas(inclusive=True), report.to_pandas()
        for metric in report.metrics:
            sums = (frame[metric].astype(float).sum() for frame in (inclusive, exclusive))
            print(metric, *sums)
    print(f"total {time.perf_counter() - start}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1])
