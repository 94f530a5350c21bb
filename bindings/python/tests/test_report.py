"""Trees, values and errors of one report."""

import gc
import math
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from samples import write_roots

import cube_rs


def test_the_call_tree(report):
    [main] = report.roots
    assert [child.name for child in main.children] == ["solve", "MPI_Allreduce"]
    assert (main.parent, main.children[0].parent) == (None, main)
    assert (main.region.module, main.region.begin_line, main.line) == ("main.c", 3, None)
    assert [callpath.id for callpath in report.callpaths] == [0, 1, 2, 3]
    assert report.callpaths[-1].region == report.callpaths[2].region == report.regions[2]
    assert len({*report.callpaths, *report.callpaths[1:]}) == 4


def test_the_system_tree(folder):
    report = cube_rs.open(Path("runs/n8"))
    [machine] = report.system
    assert [host.name for host in machine.children] == ["node0", "node1"]
    process = report.locations[5].parent
    assert (process.kind, process.rank, process.parent) == ("process", 5, machine.children[1])
    assert process.children == [report.locations[5]]
    assert report.value("time", "solve", process) == 8
    assert report.value("time", "solve", process.parent) == 28


def test_reprs(report):
    sizes = "2 metrics, 4 call paths, 2 locations"
    assert repr(report) == f"<cube_rs.Report 'runs/n2/profile.cubex': {sizes}>"
    assert repr(report.scale(2)).startswith("<cube_rs.Report made from 'runs/n2/")
    assert repr(report.callpaths) == "<4 call paths>"
    assert repr(report.callpaths[1]) == "CallPath(id=1, name='solve')"
    assert report.attributes["Creator"] == "the tests"


def test_a_tilde_is_the_home_folder(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder / "runs"))
    cube_rs.open("~/n2").save(Path("~/copy.cubex"))
    assert cube_rs.read_runs("~").loc["copy", "time"].sum() == 19


def test_values_and_rows(report):
    assert report.value("time") == 19
    assert report.value("time", 1, inclusive=True) == 16
    assert report.value("time", "MPI_Allreduce", np.int64(0)) == 2.5
    assert report.row("time", report.roots[0]).tolist() == [1, 1]
    assert report.rows("time", [3, 1], inclusive=True).tolist() == [[0.5, 0.5], [8, 8]]
    assert report.rows("time", []).shape == (0, 2)
    assert report.rows("visits").dtype == np.uint64


def test_arrays_outlive_their_report_and_are_the_callers_own(folder):
    with cube_rs.open("runs/n2") as report:
        rows = report.rows("time")
        rows[0] = -1
        assert report.row("time", 0).tolist() == [1, 1]
    with pytest.raises(ValueError, match="profile.cubex: the report is closed"):
        report.value("time")
    assert repr(report).endswith("closed>")
    del report
    gc.collect()
    assert rows.sum() == 15


def test_large_integers_stay_exact(folder):
    counts, changes = [2**63 + 1, 2], [-(2**53) - 1, 0]
    write_roots("big.cubex", ["a", "b"], count=("uint64", counts), change=("int64", changes))
    report = cube_rs.open("big.cubex")
    assert (report.value("count"), report.value("change")) == (2**63 + 3, -(2**53) - 1)
    assert report.to_pandas().to_dict("list") == {"count": counts, "change": changes}


def test_the_minimum_of_nothing_is_nan(folder):
    write_roots("least.cubex", ["a", "b"], least=("mindouble", [math.nan, 3]))
    report = cube_rs.open("least.cubex")
    assert math.isnan(report.value("least", 0))
    assert report.value("least") == report.to_pandas()["least"].min() == 3


def test_composite_values_have_fields(corpus):
    report = cube_rs.open(corpus / "reports/cubelib482-all-value-types.cubex")
    name = next(name for name, metric in report.metrics.items() if metric.dtype == "tau_atomic")
    count, _, _, total, _ = np.moveaxis(report.rows(name, fields=True), -1, 0)
    assert count.any()
    assert np.allclose(report.rows(name) * count, total)


def test_tasks_can_be_detached(corpus):
    report = cube_rs.open(corpus / "reports/heat-traced.cubex", detach_tasks=True)
    assert report.roots[-1].name == "TASKS"
    assert report.value("visits", 0, inclusive=True) == 764


@pytest.mark.parametrize(
    "question, kind, message",
    [
        (lambda it: it.value("Time"), KeyError, "no metric 'Time'; did you mean 'time'"),
        (lambda it: it.to_pandas(["time", "x"]), KeyError, "no metric 'x'"),
        (lambda it: it.row("time", "absent"), KeyError, "no region 'absent'"),
        (lambda it: it.rows("time", [4]), IndexError, "no call path 4; it has 4"),
        (lambda it: it.value("time", -1), IndexError, "no call path -1"),
        (lambda it: it.value("time", 0, 2), IndexError, "no location 2"),
        (lambda it: it.row("time", cube_rs.open("runs/n4").roots[0]), ValueError, "another report"),
    ],
)
def test_a_wrong_question_names_the_file(report, question, kind, message):
    with pytest.raises(kind, match=f"runs/n2/profile.cubex: .*{message}"):
        question(report)


def test_bad_files_are_named(folder):
    with pytest.raises(FileNotFoundError, match="absent.cubex"):
        cube_rs.open("absent.cubex")
    Path("notes.cubex").write_text("no report\n" * 100)
    with pytest.raises(ValueError, match="notes.cubex: not a Cube report"):
        cube_rs.open("notes.cubex")
    report = cube_rs.open(shutil.copy("runs/n2/profile.cubex", "cut.cubex"))
    os.truncate("cut.cubex", 700)
    with pytest.raises(OSError, match="cut.cubex: .*changed since it was opened"):
        report.rows("time")
    with pytest.raises(ValueError, match="cut.cubex"):
        cube_rs.open("cut.cubex")


def test_other_threads_run_while_a_report_is_read(folder):
    """Opening waits on a pipe that only this thread can fill."""
    os.mkfifo("pipe")
    opened = []
    reader = threading.Thread(target=lambda: opened.append(cube_rs.open("pipe")))
    reader.start()
    Path("pipe").write_bytes(Path("runs/n2/profile.cubex").read_bytes())
    reader.join()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(opened[0].value, ["time"] * 20)) == {19}
