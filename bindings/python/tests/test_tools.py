"""Derived metrics, the algebra, remapping and POP."""

import json
import warnings

import pytest
from samples import cube

import cube_rs


def times(report):
    return report.to_pandas()["time"].tolist()


def test_a_postderived_metric_is_computed_from_sums(report):
    derived = report.derive("each", "metric::time() / metric::visits()", unit="sec")
    assert derived.to_pandas()["each"].tolist() == [1, 0.7, 0.1, 0.5]
    assert derived.value("each") == 19 / 44
    assert (derived.metrics["each"].unit, "each" in report.metrics) == ("sec", False)


def test_a_child_metric_can_be_taken_out(report):
    derived = report.derive("half", "metric::time(e) / 2", kind="exclusive", parent="time")
    assert derived.metrics["time"].children == [derived.metrics["half"]]
    assert derived.metrics["half"].parent.name == "time"
    assert (derived.value("time"), derived.value("time", child_metrics=False)) == (19, 9.5)


def test_faulty_expressions_are_refused(report):
    with pytest.raises(KeyError, match="profile.cubex: there is no metric 'tmie'"):
        report.derive("x", "metric::tmie()")
    with pytest.raises(ValueError, match="profile.cubex: metric 'x'"):
        report.derive("x", "1 +")


def test_a_warning_comes_once(report):
    with pytest.warns(cube_rs.ReportWarning, match="profile.cubex: .*no variable") as caught:
        derived = report.derive("x", "${cube::nonsense}")
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert derived.value("x") == 0


def test_the_algebra(report):
    slower = report.scale(3, "time")
    assert times(cube_rs.diff(report, slower)) == [-4, -28, -4, -2]
    assert times(cube_rs.mean(iter([report, slower]))) == [4, 28, 4, 2]
    assert times(cube_rs.merge([report, slower])) == [6, 42, 6, 3]
    assert slower.value("visits") == 44
    assert times(report.cut(prune="MPI_Allreduce")) == [3, 16]
    assert times(report.cut(roots=["solve"])) == [14, 2]
    assert times(report.cut(leaves=report.regions[1])) == [2, 16, 1]
    with pytest.raises(ValueError, match="no report is given"):
        cube_rs.mean([])
    with pytest.raises(ValueError, match="no metric is given"):
        report.scale(2, [])
    with pytest.raises(TypeError, match="open it"):
        cube_rs.diff("runs/n2", "runs/n4")


def test_a_report_can_be_saved_over_its_input(report):
    doubled = report.scale(2)
    report.close()
    doubled.save("runs/n2/profile.cubex", compress=True)
    assert cube_rs.open("runs/n2").value("time") == 38
    with pytest.raises(FileNotFoundError, match="absent/out.cubex"):
        doubled.save("absent/out.cubex")


def test_remapping_gives_cubelibs_values(corpus):
    remapped = cube_rs.open(corpus / "reports/heat-4x2.cubex").remap(store=True, scalasca=True)
    lines = (corpus / "expected/heat-4x2.remapped.tsv").read_text().splitlines()[2:]
    roots = [line.split("\t") for line in lines if "\tincl\tcall\t0\tincl\t*\t" in line]
    # CubeLib gets idle threads wrong here, as cube-analysis/tests/remap.rs explains.
    roots = [line for line in roots if line[0].startswith(("mpi", "comp", "bytes"))]
    assert {"mpi", "comp"} <= {line[0] for line in roots}
    for metric, *_, expected in roots:
        assert remapped.value(metric, 0, inclusive=True) == pytest.approx(float(expected), 1e-9)


def test_remapping_needs_a_spec(report):
    with pytest.raises(ValueError, match="profile.cubex: it holds no remapping spec"):
        report.remap()
    with pytest.raises(FileNotFoundError, match="absent.spec"):
        report.remap("absent.spec")


def test_pop(report):
    assert report.pop("solve")["load_balance"] == 7 / 8
    assert report.pop()["transfer"] is None
    larger = cube_rs.open("runs/n8")
    assert larger.pop(reference=report)["computation_scaling"] == 0.25
    assert larger.pop(reference=report, weak=True)["computation_scaling"] == 1
    with pytest.raises(ValueError, match="the model 'x' is none of"):
        report.pop(model="x")


@pytest.mark.parametrize("model", [None, "additive", "bsc"])
def test_pop_agrees_with_the_program(corpus, model):
    path = corpus / "reports/heat-4x2.cubex"
    table = cube("pop", path, "--format=json", *(["--model", model] if model else [])).stdout
    expected = {figure["metric"]: figure["value"] for figure in json.loads(table)}
    assert cube_rs.open(path).pop(model=model) == expected
