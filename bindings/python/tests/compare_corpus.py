"""Compares the installed package with CubeLib's values in a corpus. It needs NumPy alone.

Prints each fault, and at last the number of values that agree.
"""

from __future__ import annotations

import math
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cube_rs

# The lines on which CubeLib is wrong. cuber/tests/corpus.rs gives the reasons.
DEFECTS = {
    ("cubelib482-all-value-types", "UINT8 incl call 0 excl *"),
    ("scorep70-wrapped-counter", "PAPI_L2_DCM incl call 1 excl *"),
    ("scorep70-wrapped-counter", "PAPI_L2_DCM incl call 134 incl *"),
    ("scorep70-wrapped-counter", "PAPI_L2_DCM incl call 134 excl *"),
}


def tables(corpus: Path) -> Iterator[tuple[str, cube_rs.Report, list[list[str]]]]:
    """Each table's name, report and lines, after a check of the counts in its first line."""
    for table in sorted(corpus.glob("expected/*.values.tsv")):
        name = table.name.removesuffix(".values.tsv")
        stem = name.removesuffix("-unexpanded")
        [path] = corpus.glob(f"reports/{stem}.cube*")
        report = cube_rs.open(path, expand_clusters=stem == name, as_stored=True)
        counts, _, *lines = table.read_text().splitlines()
        axes = report.metrics, report.callpaths, report.regions, report.locations
        assert [len(axis) for axis in axes] == [int(n) for n in counts.split() if n.isdigit()], name
        yield name, report, [line.split("\t") for line in lines]


def answers(report: cube_rs.Report, key: list[str]) -> list[float]:
    """A line's value by each way there is to ask for it."""
    metric, metric_flavour, tree, id, flavour, location = key
    options = {"inclusive": flavour == "incl", "child_metrics": metric_flavour == "incl"}
    calls = (report.regions if tree == "region" else report.callpaths)[int(id)]
    place = None if location == "*" else int(location)
    found = [report.value(metric, calls, place, **options)]
    if place is not None:
        found.append(report.row(metric, calls, **options)[place])
        if tree == "call":
            found.append(report.rows(metric, [calls], **options)[0, place])
    return found


def faults(name: str, report: cube_rs.Report, lines: list[list[str]], ask=answers) -> Iterator[str]:
    largest: dict[str, float] = defaultdict(float)
    for metric, *_, text in lines:
        if math.isfinite(float(text)):
            largest[metric] = max(largest[metric], abs(float(text)))
    for *key, text in lines:
        expected, metric = float(text), key[0]
        allowance = 1e-9 * abs(expected) + 1e-12 * largest[metric]
        is_extreme = report.metrics[metric].dtype in ("mindouble", "maxdouble")
        for answer in map(float, ask(report, key)):
            # CubeLib gives 0 for the minimum of nothing.
            is_nothing = math.isnan(answer) and (
                expected == 0 if is_extreme else math.isnan(expected)
            )
            agrees = is_nothing or answer == expected or abs(answer - expected) <= allowance
            if agrees == ((name, " ".join(key)) in DEFECTS):
                yield f"{name}: {' '.join(key)} is {answer}, CubeLib has {text}"


def main(corpus: Path) -> int:
    warnings.simplefilter("error", cube_rs.ReportWarning)
    found, count = [], 0
    for name, report, lines in tables(corpus):
        found.extend(faults(name, report, lines))
        count += len(lines)
    print(*found, count, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
