"""Data frames of one report and of many runs."""

import functools
import os
import shutil
from pathlib import Path

import compare_corpus
import numpy as np
import pandas as pd
import pytest
from samples import write_chain, write_roots, write_run

import cube_rs


def test_by_default_a_row_per_call_path_and_a_column_per_metric(report):
    frame = report.to_pandas()
    assert frame.index.names == ["callpath", "region"]
    assert frame.index.tolist()[1:3] == [(1, "solve"), (2, "MPI_Allreduce")]
    assert frame.to_dict("list") == {"time": [2, 14, 2, 1], "visits": [2, 20, 20, 2]}
    assert (frame["visits"] - frame["visits"].max()).min() == -18


def test_options(report):
    assert report.to_pandas("time", inclusive=True)["time"].tolist() == [19, 16, 2, 1]
    flat = report.to_pandas(flat=True)["time"].droplevel("region_id")
    assert flat.to_dict() == {"main": 2, "solve": 14, "MPI_Allreduce": 3}
    each = report.to_pandas(per_location=True, paths=True)["time"]
    assert each.index.names == ["callpath", "region", "path", "location", "rank", "thread"]
    assert each[2, "MPI_Allreduce", "main/solve/MPI_Allreduce", 0, 0, 0] == 2
    by_rank = report.to_pandas(flat=True, per_location=True).xs("MPI_Allreduce", level="region")
    assert by_rank["time"].tolist() == [2.5, 0.5]
    with pytest.raises(ValueError, match="a flat profile has no paths"):
        report.to_pandas(flat=True, paths=True)


def test_an_empty_report_gives_an_empty_frame(folder):
    with cube_rs.Writer("empty.cubex") as writer:
        writer.add_metric("time")
    assert cube_rs.open("empty.cubex").to_pandas(per_location=True).shape == (0, 1)


def test_a_deep_tree(folder):
    write_chain("deep.cubex", 100_000)
    report = cube_rs.open("deep.cubex")
    assert report.to_pandas(inclusive=True)["time"].iloc[0] == 100_000
    with pytest.raises(ValueError, match="deep.cubex: .* bytes in all paths"):
        report.to_pandas(paths=True)


def test_frames_have_cubelibs_values(corpus):
    @functools.lru_cache(maxsize=64)
    def column(report, metric, **options):
        frame = report.to_pandas(metric, **options)
        ids = [frame.index.get_level_values(0)]
        ids += [frame.index.get_level_values("location")] if options["per_location"] else []
        return frame[metric].set_axis(pd.MultiIndex.from_arrays(ids))

    def ask(report, key):
        metric, metric_flavour, tree, id, flavour, location = key
        if location != "*" and len(report.callpaths) * len(report.locations) > 20_000:
            return []
        values = column(
            report,
            metric,
            inclusive=flavour == "incl",
            child_metrics=metric_flavour == "incl",
            flat=tree == "region",
            per_location=location != "*",
        )
        # A region that nothing calls has no row.
        return [values.get((int(id),) if location == "*" else (int(id), int(location)), 0)]

    for table in compare_corpus.tables(corpus):
        assert list(compare_corpus.faults(*table, ask)) == []


def test_a_folder_of_runs_skips_what_is_no_report(folder):
    Path("runs/notes.txt").write_text("to do")
    Path("runs/._old.cubex").write_bytes(b"\0\5\x16\7" + bytes(600))
    Path("runs/n2/scorep.cfg").write_text("SCOREP_TIMER=tsc")
    os.mkfifo("runs/pipe")
    os.symlink("n8", "runs/latest")
    os.mkdir("runs/old")
    write_run("runs/old/first.CUBEX", 2)
    with pytest.warns(cube_rs.ReportWarning) as warnings:
        frame = cube_rs.read_runs("runs")
    skipped = sorted(str(warning.message).split(": skipped; ")[0] for warning in warnings)
    assert skipped == ["runs/._old.cubex", "runs/latest", "runs/notes.txt", "runs/pipe"]
    totals = frame.groupby("run")["time"].sum().to_dict()
    assert totals == {"n2": 19, "n4": 38, "n8": 76, "old/first": 19}


def test_each_run_has_the_rows_of_its_own_frame(folder):
    options = {"per_location": True, "paths": True, "inclusive": True}
    frame = cube_rs.read_runs(Path("runs").iterdir(), **options)
    alone = cube_rs.open("runs/n4").to_pandas(**options).assign(processes=4, threads=4)
    pd.testing.assert_frame_equal(frame.loc["n4"], alone)


def test_a_metric_that_a_run_lacks_is_missing_there(folder):
    write_roots("a.cubex", ["f"], cycles=("uint64", [2**53 + 1]), n=("uint64", [1]))
    write_roots("b.cubex", ["f"], time=("double", [2]), n=("double", [0.5]))
    frame = cube_rs.read_runs(["a.cubex", "b.cubex"])
    assert frame["cycles"].tolist() == [2**53 + 1, pd.NA]
    assert np.array_equal(frame[["time", "n"]], [[np.nan, 1], [2, 0.5]], equal_nan=True)


def test_runs_that_cannot_be_read_are_errors(folder):
    with pytest.raises(KeyError, match="no metric 'x', nor in any other run"):
        cube_rs.read_runs("runs", "x")
    with pytest.raises(FileNotFoundError, match="absent"):
        cube_rs.read_runs("absent")
    os.mkdir("empty")
    with pytest.raises(ValueError, match="empty: it holds no report"):
        cube_rs.read_runs("empty")
    os.truncate(shutil.copy("runs/n2/profile.cubex", "runs/cut.cubex"), 700)
    with pytest.raises(ValueError, match="runs/cut.cubex"):
        cube_rs.read_runs("runs")


def test_call_paths_that_match_have_the_first_runs_path(folder):
    for name, line in (("a", 20), ("b", 21)):
        with cube_rs.Writer(f"{name}.cubex") as writer:
            writer.add_metric("time")
            main = writer.add_callpath("main")
            writer.add_callpath(f"!$omp parallel @a.c:{line}", main, paradigm="openmp")
    frame = cube_rs.read_runs(["a.cubex", "b.cubex"], paths=True)
    assert frame.index.unique("path").tolist() == ["main", "main/!$omp parallel @a.c:20"]
