"""Two runs side by side, and the regression check."""

import math

import pytest

import cube_rs


def measured(path, seconds, line=1, ranks=2):
    """`main` calls each of the functions, which start at `line`."""
    with cube_rs.Writer(path) as writer:
        writer.add_metric("time", unit="sec")
        main = writer.add_callpath("main")
        for name in seconds:
            writer.add_callpath(name, main, module=f"/build{line}/a.c", line=line)
        for rank in range(ranks):
            writer.add_location(rank)
        writer.write("time", [[own] * ranks for own in (1, *seconds.values())])
    return cube_rs.open(path)


@pytest.fixture
def runs(tmp_path):
    before = measured(tmp_path / "before.cubex", {"solve": 6, "smooth": 2, "old": 1})
    after = measured(tmp_path / "after.cubex", {"new": 0.5, "solve": 5, "smooth": 6}, line=2)
    return before, after


def test_side_by_side_matches_across_an_edit(runs):
    with pytest.warns(cube_rs.ReportWarning, match="1 of 4 call paths"):
        frame = cube_rs.side_by_side(*runs)
    assert list(frame.index) == ["main", "main/solve", "main/smooth", "main/old", "main/new"]
    assert list(frame["difference"]) == [0, -2, 8, -2, 1]
    assert list(frame.loc["main/smooth"]) == [4, 12, 8, 3]
    assert math.isnan(frame.loc["main/new", "first"])
    assert cube_rs.side_by_side(*runs, inclusive=True).loc["main", "ratio"] == 1.25
    by_ratio = cube_rs.side_by_side(*runs, flat=True, sort="ratio")
    assert list(by_ratio.index) == ["new", "smooth", "main", "solve", "old"]
    with pytest.raises(ValueError, match="the order 'size' is none of"):
        cube_rs.side_by_side(*runs, sort="size")


def test_the_check_names_the_cause(runs, tmp_path):
    before, after = runs
    verdict = cube_rs.check(after, before, 5)
    assert (bool(verdict), verdict.percent, verdict.unmatched) == (False, 25, 2)
    assert (verdict.run, verdict.baseline) == ([12.5], [10])
    assert verdict.causes["path"][0] == "main/smooth"
    assert cube_rs.check([after, after], [before], 30).outcome == "passed"
    assert cube_rs.check(after, before, 5, region="solve")
    assert cube_rs.check(after, before, 5, metric="time").run == [25]
    with pytest.raises(ValueError, match="size"):
        cube_rs.check(measured(tmp_path / "four.cubex", {"solve": 6}, ranks=4), before, 5)
    with pytest.raises(ValueError, match="at least one"):
        cube_rs.check([], before, 5)
