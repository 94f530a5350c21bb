"""The widget's Python half. The explorer's browser tests drive it in JupyterLab."""

import json
from pathlib import Path

import pytest
from samples import REPOSITORY

import cube_rs


def ask(explorer, **question):
    sent = []
    explorer.send = sent.append
    explorer._reply(explorer, {"id": "1", "question": json.dumps(question)}, [])
    return json.loads(sent[0]["reply"])["ok"]


@pytest.mark.parametrize("inclusive", [False, True])
def test_a_selection_has_the_number_that_value_gives(report, inclusive):
    explorer = report.explore()
    for calls in [*report.callpaths, "MPI_Allreduce", "solve"]:
        for metric, place in [("time", 1), ("visits", report.system[0])]:
            explorer.select(metric, calls, place, inclusive=inclusive)
            expected = report.value(metric, calls, place, inclusive=inclusive)
            chosen = explorer.selection
            assert (chosen.metrics, chosen.value) == ([metric], expected)
            assert type(chosen.value) is type(expected)
            assert [it.name for it in chosen.calls] == [getattr(calls, "name", calls)]


def test_real_reports_keep_their_ids_and_numbers(corpus):
    for name in ("heat-4x2", "heat-tuple"):
        stored = cube_rs.open(corpus / f"reports/{name}.cubex")
        for report in (stored, stored.remap()):
            explorer = report.explore()
            for callpath in [it for it in report.callpaths[1:] if not it.is_hidden]:
                explorer.select("time", callpath, 0)
                assert explorer.selection.calls == [callpath]
                assert explorer.selection.value == pytest.approx(report.value("time", callpath, 0))


def test_a_view_is_kept_checked_and_watched(report):
    explorer, seen = report.explore(), []
    explorer.on_select(lambda chosen: seen.append(chosen.value))
    first = explorer.view
    explorer.select(calls=1)
    explorer.view = {**explorer.view, "system": {"mode": "ownRoot"}}
    assert explorer.to_pandas("system")[["value", "absolute"]].values.tolist() == [[100, 14]]
    explorer.view = first
    assert seen == [14, 2]
    with pytest.raises(ValueError, match="unknown field `colour`"):
        explorer.view = {**first, "colour": 1}
    with pytest.raises(KeyError, match="profile.cubex: the explorer shows no metric 'tim'"):
        explorer.select("tim", 2)
    assert explorer.view == first


def test_an_expanded_machine_stands_for_all_below_it(report):
    explorer = report.explore()
    explorer.view = {**explorer.view, "system": {"expansion": {"depth": 3}}}
    assert explorer.selection.value == 2


def test_only_a_stored_report_has_the_files_beside_it(report):
    Path("runs/n2/scorep.cfg").write_text("SCOREP_TIMER=tsc\n")
    for shown, expected in [(report, True), (report.scale(2), False)]:
        explorer = shown.explore(cube_rs.open("runs/n4"))
        assert (
            ask(explorer, ask="summary", report=explorer.view["report"])["hasConfiguration"]
            is expected
        )
        assert ask(explorer, ask="summary", report=explorer.view["other"])["locations"] == 4


def test_a_report_shows_as_a_widget_or_says_why_not(report):
    data, _ = report._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert data["text/plain"] == repr(report)
    report.close()
    assert "the report is closed" in report._repr_mimebundle_()["text/plain"]


def test_the_example_runs(folder):
    notebook = json.loads((REPOSITORY / "examples/tour.ipynb").read_text())
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)  # noqa: S102 - the project's own example
    assert names["explorer"].selection.calls[0].name == "solve"
    assert names["balance"] == pytest.approx(0.8)
