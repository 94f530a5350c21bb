"""The real DuckDB on what `cube export` writes."""

import math

import duckdb
import numpy as np
import pandas as pd
import pytest
from samples import cube, write_roots

import cube_rs


def query(sql):
    return duckdb.sql(sql).fetchall()


@pytest.mark.parametrize("options", [[], ["--per-location"], ["--flat"]])
def test_each_heat_run_has_cubelibs_totals(corpus, folder, options):
    reports = sorted(corpus.glob("reports/heat-*x2.cubex"))
    cube("export", *reports, "-o", "heat.parquet", "--as-stored", *options)
    totals = query("SELECT run, sum(time), sum(visits) FROM 'heat.parquet' GROUP BY 1 ORDER BY 1")
    assert [run for run, _, _ in totals] == ["heat-2x2", "heat-4x2", "heat-8x2"]
    for run, time, visits in totals:
        lines = (corpus / f"expected/{run}.values.tsv").read_text().splitlines()[2:]
        expected = dict(line.rsplit("\t", 1) for line in lines)
        assert time == pytest.approx(float(expected["time\tincl\tcall\t0\tincl\t*"]), 1e-9)
        assert visits == float(expected["visits\tincl\tcall\t0\tincl\t*"])


@pytest.mark.parametrize("file", ["all.parquet", "all.csv"])
def test_a_table_of_several_blocks_is_the_data_frame(folder, file):
    with cube_rs.Writer("runs/wide.cubex") as writer:
        writer.add_metric("visits", dtype="uint64")
        for id in range(300):
            writer.add_callpath(f"f{id}", id // 2 if id else None)
        for id in range(1000):
            writer.add_location(id // 4, id % 4)
        writer.write("visits", np.arange(300_000).reshape(300, 1000))
    cube("export", "runs", "--per-location", "--paths", "-i", "-o", file)
    frame = cube_rs.read_runs("runs", per_location=True, paths=True, inclusive=True).reset_index()
    exported = duckdb.sql(f"SELECT * EXCLUDE parent FROM '{file}'").df()
    pd.testing.assert_frame_equal(exported, frame, check_dtype=False, check_exact=True)


def test_runs_with_other_metrics_are_queried_together(folder):
    write_roots("a.cubex", ["f"], cycles=("uint64", [2**63 + 1]), Region=("int64", [-1]))
    write_roots("b.cubex", ["=g"], least=("mindouble", [math.nan]), Region=("uint64", [2]))
    expected = [("a", None, "f", 2**63 + 1, -1, None), ("b", None, "=g", None, 2, None)]
    select = "SELECT run, parent, region, cycles, Region_, least FROM"
    cube("export", "a.cubex", "b.cubex", "-o", "both.parquet")
    assert query(f"{select} 'both.parquet'") == expected
    for run in "ab":
        cube("export", f"{run}.cubex", "-o", f"{run}.parquet")
    assert query(f"{select} read_parquet('?.parquet', union_by_name = true) ORDER BY 1") == expected
