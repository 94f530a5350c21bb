"""The real Hatchet on our GraphFrame."""

import re

import pytest

import cube_rs


def printed(graph_frame, **options):
    """The values and names in Hatchet's picture of the tree."""
    tree = re.sub(r"\x1b\[[\d;]*m", "", graph_frame.tree(**options)).split("Legend")[0]
    return [(float(value), name) for value, name in re.findall(r"(\d+\.\d{3}) (\S+)", tree)]


def test_it_prints_the_tree(report):
    expected = [(19, "main"), (1, "MPI_Allreduce"), (16, "solve"), (2, "MPI_Allreduce")]
    assert printed(report.to_hatchet(), metric_column="time (inc)") == expected


def test_it_filters_and_adds_up_only_what_can_be(report):
    frame = report.derive("each", "metric::time() / metric::visits()").to_hatchet()
    kept = frame.filter(lambda row: row["name"] != "solve", num_procs=1)
    assert printed(kept) == [(2, "main"), (3, "MPI_Allreduce")]
    [root] = kept.graph.roots
    assert kept.dataframe.loc[root, ["time (inc)", "each (inc)"]].tolist() == [5, 19 / 44]


def test_it_has_ranks(report):
    frame = report.to_hatchet("time", per_location=True)
    assert (8, "solve") in printed(frame, rank=1)
    frame.drop_index_levels()
    assert (7, "solve") in printed(frame)


def test_it_compares_runs(report):
    growth = cube_rs.open("runs/n8").to_hatchet() - report.to_hatchet()
    assert (42, "solve") in printed(growth)


def test_it_queries_a_real_report(corpus):
    report = cube_rs.open(corpus / "reports/scorep71-hatchet-cpi.cubex")
    calls = report.to_hatchet().filter([{"name": "MPI_.*"}])
    flat = report.to_pandas(flat=True).query("region.str.startswith('MPI_')")
    assert {name for _, name in printed(calls)} == set(flat.index.get_level_values("region"))
    assert calls.dataframe["time"].sum() == pytest.approx(flat["time"].sum())
