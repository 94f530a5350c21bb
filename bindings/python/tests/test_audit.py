from __future__ import annotations

import json

import pytest
from pycubexr import CubexParser
from samples import REPOSITORY, cube

import cube_rs


def test_the_analysis_of_a_trace_is_a_report_and_a_frame_of_waits(corpus, folder):
    found = cube_rs.open_trace(corpus / "otf2/waits").analyze()
    waits = found.waits()
    late = waits[waits["path"] == "waits/main/late_sender/MPI_Recv"]
    described = late[["kind", "rank", "cause_rank", "cause"]].drop_duplicates().values.tolist()
    assert described == [["mpi_latesender", 1, 0, "waits/main/late_sender/work"]]
    assert late["seconds"].tolist() == pytest.approx([0.03] * 3, rel=0.02)
    assert list(found.unanalysed) == ["managing communicators"]

    total = waits[waits["kind"] == "mpi_latesender"]["seconds"].sum()
    assert found.report.to_pandas()["mpi_latesender"].sum() == pytest.approx(total)
    found.report.save("waits.cubex")
    with CubexParser("waits.cubex") as theirs:
        values = theirs.get_metric_values(metric=theirs.get_metric_by_name("mpi_latesender"))
        assert sum(values.cnode_values(theirs.get_root_cnodes()[0])) == pytest.approx(total)


def test_a_paje_trace_has_an_audit_but_no_wait_states():
    trace = cube_rs.open_trace(REPOSITORY / "cube-trace/tests/formats/sample.paje")
    assert cube_rs.audit(trace).to_dict()["runtime"] == 10
    with pytest.raises(ValueError, match="need an OTF2 trace"):
        trace.analyze()


def test_an_audit_is_the_programs_in_every_form(corpus):
    run = corpus / "otf2/waits"
    result = cube_rs.audit(run)
    assert result.to_dict() == json.loads(cube("audit", str(run), "--format=json").stdout)
    assert str(result) == cube("audit", str(run)).stdout
    assert result._repr_html_() in result.to_html()
    first = result.findings.iloc[0]
    assert (first["kind"], first["ranks"], first["line"]) == ("imbalance", [3], 9)


def write_run(path, ranks):
    with cube_rs.Writer(path) as writer:
        writer.add_metric("time")
        for region in ("setup", "solve"):
            writer.add_callpath(region)
        for rank in range(ranks):
            writer.add_location(rank)
        writer.write("time", [[1.0] * ranks, [4.0 / ranks] * ranks])


def test_a_scaling_study_and_the_sizes_of_runs(folder):
    write_run("small.cubex", 1)
    write_run("large.cubex", 4)
    runs = ["small.cubex", "large.cubex"]
    study = cube_rs.scaling(runs)
    assert study.sizes[["processes", "speedup"]].values.tolist() == [[1, 1], [4, 2.5]]
    assert study.findings[["path", "seconds"]].values.tolist() == [["setup", 0.75]]
    by_name = cube_rs.scaling({name: cube_rs.open(name) for name in runs})
    assert by_name.to_markdown() == study.to_markdown()
    sizes = cube_rs.read_runs(runs)["processes"].groupby("run").first()
    assert sizes.to_dict() == {"large": 4, "small": 1}
    with pytest.raises(ValueError, match="two sizes"):
        cube_rs.scaling("small.cubex")
