from __future__ import annotations

import io
from pathlib import Path

import pandas as pd
import pytest
from samples import REPOSITORY, cube

import cube_rs

SAMPLE = REPOSITORY / "cube-trace/tests/formats/sample.paje"


def test_info_counts_the_entities_in_the_chosen_unit():
    info = cube_rs.open_trace(SAMPLE, unit="ms").info()
    assert (info.start, info.end, info.ranks) == (0, 0.01, [0])
    assert info.properties == {"format": "Pajé"}
    counts = info.to_pandas().groupby("kind")["count"].sum().to_dict()
    assert counts == {"container": 4, "state": 5, "event": 1, "variable": 2, "link": 1}


def test_a_profile_is_a_report_of_the_range():
    trace = cube_rs.open_trace(SAMPLE)
    assert trace.profile().to_pandas()[["visits", "time"]].sum().tolist() == [5, 15]
    assert trace.profile(2, 6).to_pandas()[["visits", "time"]].sum().tolist() == [1, 8]


def test_records_are_the_rows_of_the_programs_table(folder):
    ours = cube_rs.open_trace(SAMPLE).records(start=1, end=7, fields=True)
    cube("trace", "dump", str(SAMPLE), "--from=1", "--to=7", "-u", "--format=csv", "-o", "all.csv")
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(ours.to_csv(index=False))),
        pd.read_csv("all.csv"),
        check_dtype=False,
    )


def test_records_of_one_kind_keep_their_types():
    trace = cube_rs.open_trace(SAMPLE)
    states = trace.records("state")
    assert states.groupby("name", observed=True)["duration"].sum()["solve"] == 10
    assert states["depth"].tolist() == [0, 1, 1, 1, 0]
    [link] = trace.records("link").to_dict("records")
    assert (link["from"], link["to"], link["bytes"]) == ("Main", "Worker", 4096)
    assert trace.records("event", start=6).shape == (0, 16)


def test_some_ranks_of_a_real_trace(corpus):
    trace = cube_rs.open_trace(corpus / "otf2/waits", ranks=range(1, 3))
    assert trace.info().ranks == [1, 2]
    assert set(trace.records("state")["rank"]) == {1, 2}
    assert "bytes_sent" in trace.profile().to_pandas()


def test_flaws_warn_and_bad_input_raises(folder):
    text = SAMPLE.read_text()
    Path("cut.paje").write_text(text[: text.index("a M checkpoint")])
    with pytest.warns(cube_rs.ReportWarning, match="cut.paje: .*cut off"):
        cube_rs.open_trace("cut.paje").info()
    with pytest.raises(ValueError, match="cut off"):
        cube_rs.open_trace("cut.paje", strict=True).info()
    with pytest.raises(FileNotFoundError, match="absent"):
        cube_rs.open_trace("absent")
    with pytest.raises(ValueError, match="start before it ends"):
        cube_rs.open_trace(SAMPLE).profile(3, 2)
    with pytest.raises(ValueError, match="no kind 'states'"):
        cube_rs.open_trace(SAMPLE).records("states")
    with pytest.raises(ValueError, match="no unit"):
        cube_rs.open_trace(SAMPLE, unit="h")
