"""More reports than open files, and reports that are partial."""

import resource

import pytest
from samples import write_run

import cube_rs


def test_more_reports_combine_than_files_may_be_open(folder):
    paths = [f"run{run}.cubex" for run in range(400)]
    for path in paths:
        write_run(path, 2)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        reports = [cube_rs.open(path) for path in paths]
        totals = [combine(reports).value("time") for combine in (cube_rs.mean, cube_rs.merge)]
        assert totals == [19, 19]
        assert cube_rs.read_runs(paths)["time"].sum() == 400 * 19
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_partial_report_warns_and_so_does_what_is_made_of_it(report):
    with cube_rs.Writer("p.cubex", attributes={"cube-rs::partial": "it was killed"}) as writer:
        writer.add_location()
    with pytest.warns(cube_rs.ReportWarning, match="p.cubex: the report is partial: it was killed"):
        partial = cube_rs.open("p.cubex")
    cube_rs.merge([report, partial]).save("merged.cubex")
    with pytest.warns(cube_rs.ReportWarning, match="merged.cubex: the report is partial"):
        cube_rs.open("merged.cubex")
