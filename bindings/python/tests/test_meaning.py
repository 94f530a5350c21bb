"""What is Python's own in the meaning of numbers. test_faces.py has what all faces share."""

import math
import pickle
import warnings
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from samples import cube

import cube_rs

TASK = "!$omp task @a.c:5"


@pytest.fixture
def series(hybrid):
    return cube_rs.series({"fast": hybrid, "slow": hybrid.scale(2, "time")})


def test_the_view_as_stored_is_cubelibs_and_shares_its_ids(hybrid):
    stored = cube_rs.open(hybrid.path, as_stored=True)
    assert (stored.value("time", 0), hybrid.value("time", 0)) == (-12, 0)
    assert stored.row("max_time", "_Z10read_inputv").tolist() == [1, 7.1e9, 1, 7.1e9]
    assert np.array_equal(hybrid.row("max_time", "read_input()"), [1, np.nan] * 2, equal_nan=True)
    assert stored.callpaths[6].name == hybrid.callpaths[6].name == "MPI_Init_thread"
    assert cube_rs.read_runs(hybrid.path, as_stored=True)["time"].iloc[0] == -12


def test_hidden_ids_stay_out_of_the_way_and_say_so(hybrid):
    hidden = [callpath for callpath in hybrid.callpaths if callpath.is_hidden]
    assert [callpath.name for callpath in hidden] == ["TASKS", TASK, "tree", "tree"]
    assert repr(hidden[0]) == "CallPath(id=1, name='TASKS', is_hidden=True)"
    assert [child.name for child in hybrid.roots[0].children] == ["main"]
    assert f" {len(hybrid.to_pandas())} call paths" in repr(hybrid)
    assert hybrid.rows("time").sum() == 56
    with pytest.warns(cube_rs.ReportWarning, match="hybrid.cubex: .*detach_tasks=True"):
        assert hybrid.value("time", 3) == 0
    assert cube_rs.open(hybrid.path, detach_tasks=True).value("time", 3) == 6


@pytest.mark.parametrize("detach_tasks", [False, True])
def test_a_name_may_stand_for_several_regions(hybrid, detach_tasks):
    report = cube_rs.open(hybrid.path, detach_tasks=detach_tasks)
    with pytest.warns(cube_rs.ReportWarning, match="'relax' stands for 'T fem::relax") as caught:
        assert report.value("time", "relax", inclusive=True) == 24
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cube_rs.ReportWarning)
        assert report.row("time", "MPI_*").tolist() == [9, 0, 3, 0]
        # They lie within each other.
        assert report.value("time", "!$omp *", inclusive=True) == 36
        assert report.statistics("time", "MPI_*")["max"].item() == 9
        assert report.cut(roots="read_input").value("time") == 2
    with pytest.raises(KeyError, match="no region 'smoth'; did you mean 'smooth'"):
        report.value("time", "smoth")


def test_frames_mark_estimates_and_keep_their_levels(hybrid):
    frame = hybrid.to_pandas("time")
    assert (frame.index.names, list(frame)) == (["callpath", "region"], ["time"])
    estimates = list(frame.attrs["estimates"])
    assert estimates == [id for id, _ in frame.index if hybrid.callpaths[id].is_estimate]
    marked = hybrid.to_pandas("time", estimates=True).xs(True, level="estimate")
    assert marked.equals(frame.loc[estimates])
    assert {"smooth", "tree"} <= set(marked.index.unique("region"))
    assert pickle.loads(pickle.dumps(frame * 2)).attrs == frame.attrs
    assert cube_rs.read_runs(hybrid.path).attrs["estimates"][0] == ("hybrid", estimates[0])


def test_what_was_not_computed_is_nan(hybrid):
    remapped = hybrid.remap()
    assert not remapped.metrics["omp_idle_threads"].has_values
    assert math.isnan(remapped.value("omp_idle_threads"))
    assert remapped.to_pandas()["omp_idle_threads"].isna().all()
    assert remapped.value("imbalance") == 8
    assert hybrid.remap(scalasca=True).value("omp_idle_threads") == 20


@pytest.mark.parametrize("view", [{}, {"detach_tasks": True}, {"as_stored": True}])
def test_hatchet_counts_a_task_once(hybrid, view):
    frame = cube_rs.open(hybrid.path, **view).to_hatchet(["time", "visits"]).dataframe
    assert (frame["time"].sum(), frame["time"].min()) == (56, 0)
    assert frame.groupby("name")["visits"].sum()[TASK] == 12
    assert frame.groupby("name")["estimate"].any()[["main", "tree"]].tolist() == [False, True]


def test_iterations_fold_into_one(hybrid):
    for frame in (
        hybrid.fold_iterations().to_pandas(paths=True),
        cube_rs.read_runs(hybrid.path, paths=True, fold_iterations=True),
    ):
        seconds = frame.groupby("path")["time"].sum()
        assert (seconds["program/main/timestep/smooth (level=2)"], seconds.sum()) == (4, 56)
    detached = cube_rs.open(hybrid.path, detach_tasks=True)
    assert detached.fold_iterations().value("time") == 56


def test_the_runs_of_a_series_are_never_added_up(series, folder):
    assert series.runs == ["fast", "slow"]
    with pytest.raises(ValueError, match="a series of 2 runs; pass one of `system`"):
        series.value("time")
    assert [series.value("time", place=run) for run in series.system] == [56, 112]
    for options in ({}, {"flat": True}, {"per_location": True}):
        totals = series.to_pandas(**options).groupby("run")["time"].sum()
        assert totals.to_dict() == {"fast": 56, "slow": 112}
    series.save("both.cubex")
    totals = cube_rs.read_runs(["both.cubex", "runs/n2"]).groupby("run")["time"].sum()
    assert totals.to_dict() == {"both/fast": 56, "both/slow": 112, "n2": 19}
    for refused in (series.to_hatchet, series.score, lambda: series.pop(reference=series)):
        with pytest.raises(ValueError, match="a series of 2 runs"):
            refused()


def test_each_run_of_a_series_is_analysed(series):
    figures = series.pop()
    assert [figures[run]["runtime"] for run in series.runs] == [15, 30]
    assert figures["slow"]["computation_scaling"] == 0.5
    main = series.statistics("time", "main", inclusive=True)
    assert main[["run", "max"]].values.tolist() == [["fast", 20], ["slow", 40]]
    assert series.imbalance().groupby("run")["lost"].max().tolist() == [2, 4]
    assert series.callers("tree").groupby("run")["value"].max().tolist() == [12, 24]
    assert series.callers("tree", place=series.system[1])["value"][0] == 24


def test_a_score_follows_a_filter(report):
    # A visit of user code takes 24 bytes of a trace.
    whole = report.score()
    assert whole.regions.set_index("region")["total_bytes"]["solve"] == 20 * 24
    Path("f.filter").write_text("SCOREP_REGION_NAMES_BEGIN EXCLUDE solve SCOREP_REGION_NAMES_END")
    filtered = report.score("f.filter")
    assert whole.total_bytes - filtered.total_bytes == 20 * 24
    assert whole.max_buffer_bytes - filtered.max_buffer_bytes == 10 * 24
    assert filtered.regions.query("filtered")["region"].tolist() == ["solve"]
    assert filtered.types.set_index("type")["time"].to_dict()["FLT"] == 14
    assert report.score(counters=2).total_bytes > whole.total_bytes
    with pytest.raises(FileNotFoundError, match="absent.filter"):
        report.score("absent.filter")


def test_a_score_proposes_short_regions_and_counts_a_tasks_time_once(hybrid):
    assert hybrid.score().types.set_index("type")["time"]["ALL"] == 56
    assert not hybrid.score().regions["proposed"].any()
    proposed = hybrid.scale(1e-9, "time").score().regions.query("proposed")
    assert {"smooth", "tree"} <= set(proposed["region"])


def test_comparing(report):
    slower = report.scale(1.01, "time")
    assert cube_rs.compare(report, cube_rs.open("runs/n2"))
    assert cube_rs.compare(report, slower, tolerance=0.02)
    outcome = cube_rs.compare(report, slower)
    assert (bool(outcome), outcome.count) == (False, 7)
    assert outcome.differences[0].endswith("is 1, then 1.01")
    with pytest.raises(ValueError, match="the tolerance nan"):
        cube_rs.compare(report, slower, tolerance=math.nan)


@pytest.mark.parametrize("file", ["all.parquet", "all.csv"])
def test_an_export_has_the_column_estimate_if_a_run_needs_it(hybrid, folder, file):
    cube("export", "runs/n2", hybrid.path, "-m", "time", "-o", file)
    frame = cube_rs.read_runs(["runs/n2", hybrid.path], "time", estimates=True).reset_index()
    exported = duckdb.sql(f"SELECT * EXCLUDE parent FROM '{file}'").df()
    pd.testing.assert_frame_equal(exported, frame, check_dtype=False)
