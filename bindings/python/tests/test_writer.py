"""Writing reports."""

import os

import numpy as np
import pytest
from pycubexr import CubexParser

import cube_rs


@pytest.fixture
def writer(folder):
    writer = cube_rs.Writer("out.cubex")
    writer.add_metric("time")
    writer.add_metric("count", dtype="uint64")
    writer.add_callpath("leaf", writer.add_callpath("main"))
    writer.add_location(0)
    writer.add_location(1)
    return writer


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("inclusive", [False, True])
def test_ids_and_values_survive_in_any_order(folder, compress, inclusive):
    random = np.random.default_rng(7)
    parents = [None, *(int(random.integers(id)) for id in range(1, 600))]
    places = [(rank, thread) for thread in (1, 0) for rank in range(250)]
    values = np.asfortranarray(random.random((len(parents), len(places))))
    with cube_rs.Writer("out.cubex", compress=compress) as writer:
        writer.add_metric("time", inclusive=inclusive)
        for id, parent in enumerate(parents):
            assert writer.add_callpath(f"f{id}", parent) == id
        for rank, thread in places:
            writer.add_location(rank, thread)
        writer.write("time", values)
    report = cube_rs.open("out.cubex")
    assert [callpath.parent and callpath.parent.id for callpath in report.callpaths] == parents
    assert [(place.parent.rank, place.rank) for place in report.locations] == places
    assert np.array_equal(report.rows("time", inclusive=inclusive), values)


def test_single_rows_reach_an_independent_reader(writer):
    with writer:
        writer.write("time", [3, 4], 1)
        writer.write("count", [5, 6], 1)
        writer.write("count", [7.0, 8.0], 0)
    assert cube_rs.open("out.cubex").rows("time").tolist() == [[0, 0], [3, 4]]
    with CubexParser("out.cubex") as theirs:
        counts = theirs.get_metric_values(theirs.get_metric_by_name("count"))
        assert [list(counts.cnode_values(it)) for it in theirs.all_cnodes()] == [[7, 8], [5, 6]]


def test_an_exception_leaves_no_file(writer):
    with pytest.raises(ZeroDivisionError), writer:
        writer.write("time", [1, 1 / 0], 0)
    assert os.listdir() == ["runs"]
    with pytest.raises(ValueError, match="out.cubex: the writer is closed"):
        writer.add_callpath("late")


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda it: it.write("time", [1, 2]), r"shape \(2,\), and need \(2, 2\)"),
        (lambda it: it.write("time", [1, 2], 2), "no call path 2"),
        (lambda it: it.write("time", ["a", "b"], 0), "do not fit float64"),
        (lambda it: it.write("count", [1.5, 2], 0), "do not fit uint64"),
        (lambda it: it.write("count", [-1, 2], 0), "do not fit uint64"),
        (lambda it: it.write("count", np.array([-1, 2]), 0), "do not fit uint64"),
        (lambda it: it.add_metric("time"), "there is a metric 'time' already"),
        (lambda it: it.add_metric("x", dtype="mindouble", inclusive=True), "cannot be INCLUSIVE"),
        (lambda it: it.add_callpath("x", 9), "no call path 9"),
        (lambda it: it.add_location(1), "rank 1 has a thread 0 already"),
        (lambda it: it.add_location(1, 1, host="other"), "rank 1 is on the host 'node'"),
    ],
)
def test_a_mistake_is_refused_and_costs_nothing(writer, mistake, message):
    with writer:
        with pytest.raises(ValueError, match=f"out.cubex: .*{message}"):
            mistake(writer)
        writer.write("time", [[1, 2], [3, 4]])
    assert cube_rs.open("out.cubex").value("time") == 10


def test_the_order_of_calls(writer):
    writer.write("time", [1, 2], 0)
    with pytest.raises(ValueError, match="before the first values"):
        writer.add_location(2)
    writer.write("count", [1, 2], 0)
    with pytest.raises(ValueError, match="metric 'time' was begun before"):
        writer.write("time", [1, 2], 1)
