"""Writes small traces whose answers are known, each into FOLDER/NAME. A tick is a second.

usage: scenes.py FOLDER
"""

import sys
from collections.abc import Callable

from writing import (
    MPI,
    NONE,
    NONE_64,
    RANKS,
    SELF,
    UINT64,
    WORLD_OF_LOCATIONS,
    WORLD_OF_PROCESSES,
    Writer,
    metric_values,
)

Scene = Callable[[Writer], None]
SCENES: list[Scene] = []


def scene(write: Scene) -> Scene:
    SCENES.append(write)
    return write


def system(trace: Writer, *names: str) -> None:
    """Processes of one thread, whose ids are their positions, and the region `main`."""
    trace.define("SystemTreeNode", 0, trace.string("host"), trace.string("node"), NONE)
    for number, name in enumerate(names):
        trace.define("LocationGroup", number, trace.string(name), 1, 0, NONE)
        trace.location(number, number)
    trace.region(0, "main")


def world(trace: Writer, members: list[int], kind: int = WORLD_OF_LOCATIONS) -> None:
    name = trace.string("MPI_COMM_WORLD")
    trace.define("Group", 0, name, kind, MPI, 0, members)
    trace.define("Group", 1, name, RANKS, MPI, 0, list(range(len(members))))
    trace.define("Comm", 0, name, 1, NONE, 0)


def counter(trace: Writer, number: int, name: str, mode: int = 0) -> None:
    texts = trace.string(name), trace.string("")
    trace.define("MetricMember", number, *texts, 1, mode, UINT64, 1, 0, trace.string("#"))


@scene
def two_counters(trace: Writer) -> None:
    system(trace, "MPI Rank 0")
    counter(trace, 0, "PAPI_TOT_CYC")
    counter(trace, 1, "PAPI_TOT_INS")
    trace.define("MetricClass", 0, [0, 1], 0, 0)
    trace.events(0, (0, "Metric", 0, *metric_values(100, 40)), (0, "Enter", 0))
    trace.events(0, (10, "Metric", 0, *metric_values(70100, 50040)), (10, "Leave", 0))


@scene
def one_metric_of_two_scopes(trace: Writer) -> None:
    system(trace, "A", "B")
    counter(trace, 0, "power", mode=0x31)
    trace.define("MetricClass", 0, [0], 2, 1)
    for group in (0, 1):
        trace.define("MetricInstance", 1 + group, 0, 0, 1, group)
        trace.event(0, 0, "Metric", 1 + group, *metric_values(100 + group))
    trace.events(0, (0, "Enter", 0), (4, "Leave", 0))


@scene
def matched_probe(trace: Writer) -> None:
    system(trace, "MPI Rank 0", "MPI Rank 1")
    world(trace, [0, 1])
    trace.events(0, (10, "MpiSend", 1, 0, 7, 100), (50, "MpiSend", 1, 0, 7, 200))
    trace.events(1, (15, "MpiProbe", 0, 0, 7, 1), (20, "MpiMrecv", 1, 100))
    trace.events(1, (55, "MpiProbe", 0, 0, 7, NONE_64), (60, "MpiRecv", 0, 0, 7, 200))


@scene
def probe_that_does_not_block(trace: Writer) -> None:
    """The probe takes the first message, though a later receive ends before it arrives."""
    system(trace, "MPI Rank 0", "MPI Rank 1")
    world(trace, [0, 1])
    trace.events(0, (1, "MpiSend", 1, 0, 7, 100), (2, "MpiSend", 1, 0, 7, 200))
    trace.events(1, (3, "MpiProbe", 0, 0, 7, 5), (4, "MpiImrecvRequest", 5, 9))
    trace.events(1, (5, "MpiRecv", 0, 0, 7, 200), (6, "MpiImrecv", 9, 100))


@scene
def location_groups(trace: Writer) -> None:
    system(trace, "MPI Rank 0", "MPI Rank 1")
    world(trace, [0, 1], WORLD_OF_PROCESSES)
    trace.region(1, "kern", role=40, paradigm=25)
    trace.events(0, (10, "MpiSend", 1, 0, 7, 100), (30, "Enter", 1), (40, "Leave", 1))
    trace.events(1, (20, "MpiRecv", 0, 0, 7, 100))


@scene
def intercommunicator_with_self(trace: Writer) -> None:
    system(trace, "A", "B", "C")
    world(trace, [0, 1, 2])
    name = trace.string("inter")
    trace.define("Group", 2, name, SELF, MPI, 0, [])
    trace.define("Group", 3, name, RANKS, MPI, 0, [2, 1])
    trace.define("InterComm", 1, name, 2, 3, 0, 0)
    trace.events(0, (1, "MpiSend", 1, 1, 7, 8), (6, "MpiRecv", 0, 1, 7, 9))
    trace.events(1, (2, "MpiRecv", 0, 1, 7, 8))
    trace.events(2, (5, "MpiSend", 0, 1, 7, 9))


@scene
def ranks_of_mpi(trace: Writer) -> None:
    system(trace, "A", "B", "C")
    world(trace, [2, 0, 1])


@scene
def ranks_in_names(trace: Writer) -> None:
    system(trace, "P#4", "P#2", "P#7")


@scene
def regions_per_rank(trace: Writer) -> None:
    system(trace, "P#0", "P#1")
    for rank in (0, 1):
        work, exchange = 1 + 2 * rank, 2 + 2 * rank
        trace.region(work, "work")
        trace.region(exchange, "exchange")
        trace.events(rank, (0, "Enter", work), (1, "Enter", exchange))
        trace.events(rank, (3 + rank, "Leave", exchange), (10, "Leave", work))


@scene
def overlapping(trace: Writer) -> None:
    system(trace, "MPI Rank 0", "MPI Rank 1")
    trace.region(1, "setup")
    trace.region(2, "stopwatch")
    trace.events(1, (0, "Enter", 1), (1, "Enter", 2), (2, "Leave", 1), (100, "Leave", 2))


@scene
def measurement_off(trace: Writer) -> None:
    system(trace, "MPI Rank 0")
    on, off = 1, 2
    trace.events(0, (0, "MeasurementOnOff", on), (0, "Enter", 0), (3, "MeasurementOnOff", off))


@scene
def late_strings(trace: Writer) -> None:
    """Every definition comes before those that it refers to."""
    trace.define("SystemTreeNode", 1, trace.string("rack"), trace.string("rack"), NONE)
    trace.define("SystemTreeNode", 0, trace.string("host"), trace.string("node"), 1)
    trace.define("LocationGroup", 0, trace.string("Rank 0"), 1, 0, NONE)
    trace.location(0, 0)
    trace.region(0, "work")
    trace.definitions.reverse()
    trace.events(0, (0, "Enter", 0), (5, "Leave", 0))


@scene
def undefined_group(trace: Writer) -> None:
    trace.location(0, 0)
    trace.region(0, "work")
    trace.events(0, (0, "Enter", 0), (5, "Leave", 0))


@scene
def transfers(trace: Writer) -> None:
    """Reads 10 bytes, fails to write, and writes 20 through a handle that has an inner one."""
    system(trace, "MPI Rank 0")
    world(trace, [0])
    read, write = 0, 1
    for handle, parent in ((0, NONE), (1, 0)):
        trace.define("IoHandle", handle, NONE, NONE, 0, 0, NONE, parent)
    trace.event(0, 0, "Enter", 0)
    for time, mode, result in ((1, read, 10), (2, write, NONE_64)):
        trace.event(0, time, "IoOperationBegin", 0, mode, 0, 64, 1)
        trace.event(0, time, "IoOperationComplete", 0, result, 1)
    trace.events(0, *((3, "IoOperationBegin", handle, write, 0, 20, 1) for handle in (0, 1)))
    trace.events(0, *((3, "IoOperationComplete", handle, 20, 1) for handle in (1, 0)))
    trace.events(0, (4, "RmaPut", 0, 0, 300, 1), (5, "RmaGet", 0, 0, 400, 2))
    trace.events(0, (6, "MpiSend", 0, 0, 1, 5000), (6, "MpiRecv", 0, 0, 1, 5000))
    trace.events(0, (7, "MpiSend", NONE - 1, 0, 1, 77))
    trace.events(0, (8, "MpiCollectiveEnd", 1, 0, 0, 1, NONE_64), (9, "Leave", 0))


@scene
def untied_task(trace: Writer) -> None:
    """A task begins on the second thread, and ends on the first."""
    system(trace, "MPI Rank 0")
    trace.location(1, 0, "Worker")
    trace.region(1, "task", role=34)
    trace.events(1, (1, "ThreadTaskSwitch", 0, 0, 1), (1, "Enter", 1))
    trace.events(1, (3, "ThreadTaskSwitch", 0, 1, 0))
    trace.events(0, (5, "ThreadTaskSwitch", 0, 0, 1), (8, "Leave", 1))


def main(folder: str) -> None:
    for write in SCENES:
        trace = Writer(f"{folder}/{write.__name__.replace('_', '-')}")
        write(trace)
        trace.define("ClockProperties", 1, 0, 100, NONE_64)
        trace.close()


if __name__ == "__main__":
    main(sys.argv[1])
