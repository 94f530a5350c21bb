"""Writes a random trace with every kind of event and definition that libotf2 has.

The first location has about EVENTS events, and the others fewer.

usage: random_trace.py FOLDER SEED EVENTS
"""

import inspect
import random
import sys
from collections.abc import Callable
from typing import Any

import _otf2
from writing import (
    DOUBLE,
    MPI,
    NONE,
    NONE_64,
    RANKS,
    SELF,
    STRING,
    WORLD_OF_LOCATIONS,
    WORLD_OF_PROCESSES,
    Writer,
    metric_values,
)

ORIGIN = 2**40
PROCESSES = 4
REGIONS = 41
ATTRIBUTES = 25
CONTEXTS = 6
# The number of values in each class of metrics.
CLASSES = (0, 1, 2, 3, 40)
# The number of ranks that each communicator's events may name.
COMMUNICATORS = (4, 2, 1, 4, 2)


def kinds(prefix: str, marker: str) -> dict[str, list[str]]:
    """Libotf2's functions that write a record, each with the names of that record's fields."""
    found = {}
    for name in (name for name in dir(_otf2) if name.startswith(prefix)):
        fields = list(inspect.signature(getattr(_otf2, name)).parameters)
        if marker in fields:
            found[name.removeprefix(prefix)] = fields[fields.index(marker) + 1 :]
    return found


EVENTS = kinds("EvtWriter_", "time")
DEFINITIONS = kinds("GlobalDefWriter_Write", "writerHandle")


def number(bits: int) -> int:
    """Of any width, so that all lengths of a compressed integer occur, and all ones."""
    return random.choice((random.getrandbits(random.randrange(bits + 1)),) * 7 + (2**bits - 1,))


def some(item: Callable[[], Any]) -> list[Any]:
    return [item() for _ in range(random.choice((0, 1, 3, 90)))]


def define_system(trace: Writer) -> list[int]:
    """Gives the id of each rank's location."""
    for node, parent in enumerate((NONE, 0, 0)):
        trace.define("SystemTreeNode", node, trace.string(f"n{node}"), trace.string("é"), parent)
    locations = random.sample([0, 5, 2**32 + 1, 2**62], PROCESSES)
    groups = random.sample(range(PROCESSES), PROCESSES)
    for group, location in zip(groups, locations, strict=True):
        trace.define("LocationGroup", group, trace.string(f"G{group}"), 1, 1 + group % 2, NONE)
        trace.location(location, group, f"L{location}")
    world = random.choice(((WORLD_OF_LOCATIONS, locations), (WORLD_OF_PROCESSES, groups)))
    trace.define("Group", 0, NONE, world[0], MPI, 0, world[1])
    sides = ((RANKS, 0, (3, 2, 1, 0)), (RANKS, 0, (2, 0)), (SELF, 0, ()), (RANKS, 1, (1,)))
    for communicator, (kind, flags, members) in enumerate(sides):
        trace.define("Group", 1 + communicator, NONE, kind, MPI, flags, members)
        name = trace.string(f"C{communicator}")
        trace.define("Comm", communicator, name, 1 + communicator, NONE, 0)
    trace.define("Group", 5, NONE, RANKS, MPI, 0, [1, 3])
    trace.define("InterComm", 4, trace.string("inter"), 2, 5, 0, 0)
    return locations


def define_program(trace: Writer) -> None:
    for region in range(REGIONS):
        # The long names make records with a long length, and a file of several chunks.
        texts = [trace.string(f"{part} {region}") for part in ("name", "mangled")]
        texts.append(trace.string(str(region) + "ü" * random.choice((0, 126, 127, 20_000))))
        source = random.choice((NONE, trace.string("a.c"))), number(31), number(31)
        trace.define("Region", region, *texts, region, region % 26, number(2), *source)
    for context in range(CONTEXTS):
        parent = random.choice((NONE, *range(context)))
        trace.define("CallingContext", context, random.randrange(REGIONS), NONE, parent)
    for attribute in range(ATTRIBUTES):
        trace.define("Attribute", attribute, trace.string(f"a{attribute}"), NONE, 1 + attribute)
    for parameter in range(3):
        trace.define("Parameter", parameter, trace.string(f"p{parameter}"), parameter)
    for member in range(max(CLASSES)):
        texts = [trace.string(f"m{member}"), NONE]
        trace.define("MetricMember", member, *texts, 0, 0x11, DOUBLE, 1, -3, NONE)
    for metric, size in enumerate(CLASSES):
        trace.define("MetricClass", metric, random.sample(range(max(CLASSES)), size), 2, 0)
        trace.define("MetricInstance", len(CLASSES) + metric, metric, 0, 0, 0)
    for handle in range(2):
        trace.define("IoHandle", handle, NONE, NONE, 0, 0, NONE, NONE)


def define_the_rest(trace: Writer) -> None:
    """The kinds that say nothing about events, which a reader must step over."""
    value = _otf2.AttributeValue(uint64=0)
    used = {kind for kind, _ in trace.definitions}
    for kind in sorted(DEFINITIONS.keys() - used):
        for size in (0, 1, 90):
            known = {
                "value": value,
                "type": STRING,
                "values": [value] * size,
                "types": [STRING] * size,
                "properties": [0] * size,
                "cartDimensions": [number(32) for _ in range(size)],
                "coordinates": [number(32) for _ in range(size)],
            }
            trace.define(kind, *(known.get(field, size % 2) for field in DEFINITIONS[kind]))


class Location:
    """Writes the events of one location, under ids of its own and on a clock of its own."""

    def __init__(self, trace: Writer, location: int) -> None:
        self.trace, self.location = trace, location
        self.time = ORIGIN + 10_000
        self.attributes = _otf2.AttributeList_New()
        self.string = self.mapping(0, len(trace.strings))
        self.attribute = self.mapping(1, ATTRIBUTES)
        self.region = self.mapping(3, REGIONS)
        self.metric = self.mapping(5, 2 * len(CLASSES))
        self.communicator = self.mapping(6, len(COMMUNICATORS))
        self.parameter = self.mapping(7, 3)
        self.context = self.mapping(10, CONTEXTS)
        self.handle = self.mapping(13, 2)
        self.short_strings = [at for text, at in trace.strings.items() if len(text) < 20]
        for at in range(random.choice((0, 1, 2, 5))):
            offset = random.randrange(-2000, 2000)
            trace.define_locally(location, "ClockOffset", self.time + 77_777 * at, offset, 0.0)

    def mapping(self, kind: int, count: int) -> list[int]:
        """The own id for each global one: the same, or from a list, or from pairs."""
        mode = random.choice((None, _otf2.ID_MAP_DENSE, _otf2.ID_MAP_SPARSE))
        if mode is None:
            return list(range(count))
        own = random.sample(range(count if mode is _otf2.ID_MAP_DENSE else NONE), count)
        table = _otf2.IdMap_Create(mode, count)
        for local, target in sorted(zip(own, range(count), strict=True)):
            _otf2.IdMap_AddIdPair(table, local, target)
        self.trace.define_locally(self.location, "MappingTable", kind, table)
        return own

    def any_string(self) -> int:
        return self.string[random.choice(self.short_strings)]

    def add_attributes(self) -> None:
        for attribute in random.sample(range(ATTRIBUTES), random.choice((0, 0, 0, 1, ATTRIBUTES))):
            kind = 1 + attribute
            value = _otf2.AttributeValue(uint64=number(64))
            if kind == DOUBLE - 1:
                value.float32 = number(16) / -8
            elif kind == DOUBLE:
                value.float64 = number(40) / 8
            elif kind == STRING:
                value.uint64 = self.any_string()
            _otf2.AttributeList_AddAttribute(
                self.attributes, self.attribute[attribute], kind, value
            )

    def write(self, kind: str, **known: Any) -> None:
        """An event whose other fields are random."""
        self.time += random.choice((0, 1, 300, 70_000))
        self.add_attributes()
        communicator = random.randrange(len(COMMUNICATORS))
        rank = random.randrange(COMMUNICATORS[communicator])
        fields = {
            "communicator": self.communicator[communicator],
            "threadTeam": self.communicator[communicator],
            "receiver": rank,
            "sender": rank,
            "root": random.choice((rank, NONE, NONE - 1, NONE - 2)),
            "collectiveOp": random.randrange(23),
            "parameter": random.choice(self.parameter),
            "string": self.any_string(),
            "stopTime": self.time,
            **known,
        }
        # A narrower field keeps the low bits.
        values = (fields[name] if name in fields else number(64) for name in EVENTS[kind])
        self.trace.event(self.location, self.time, kind, *values, attributes=self.attributes)

    def write_any(self, kind: str, depth: int) -> None:
        """An event, with those that belong to it."""
        message = {"messageId": number(63), "requestId": number(64)}
        operation = {"handle": random.choice(self.handle), "matchingId": number(64)}
        match kind:
            case "Enter" | "Leave":
                region = random.choice(self.region)
                self.write("Enter", region=region)
                for inner in random.sample(INNER, random.choice((0, 1, 3)) if depth < 4 else 0):
                    self.write_any(inner, depth + 1)
                self.write("Leave", region=region)
            case "Metric":
                metric = random.randrange(2 * len(CLASSES))
                choices = (number(64), -number(62), number(40) / 8)
                count = CLASSES[metric % len(CLASSES)]
                types, values = metric_values(*random.choices(choices, k=count))
                self.write(kind, metric=self.metric[metric], typeIDs=types, metricValues=values)
            case "MpiProbe":
                self.write(kind, messageId=NONE_64)
            case "MpiMrecv":
                self.write("MpiProbe", **message)
                self.write(kind, **message)
            case "MpiImrecvRequest" | "MpiImrecv":
                for part in ("MpiProbe", "MpiImrecvRequest", "MpiImrecv"):
                    self.write(part, **message)
            case "IoOperationBegin" | "IoOperationComplete" | "IoOperationCancelled":
                self.write("IoOperationBegin", mode=random.randrange(3), **operation)
                self.write(kind.replace("Begin", "Complete"), **operation)
            case "ThreadTeamBegin" | "ThreadTeamEnd":
                self.write("ThreadTeamBegin")
                self.write("ThreadTeamEnd")
            case "ThreadTaskSwitch" | "OmpTaskSwitch":
                self.write(kind)
                self.write(kind, generationNumber=0, taskID=0)
            case "MeasurementOnOff":
                self.write(kind, measurementMode=2)
                self.write(kind, measurementMode=1)
            case _:
                self.write(kind)

    def write_program(self, events: int) -> None:
        self.write("ProgramBegin", programName=self.any_string(), programArguments=some(int))
        for context in self.context:
            fresh = {"callingContext": context, "unwindDistance": CONTEXTS + 1}
            for kind in ("Sample", "Enter", "Leave"):
                self.write(f"CallingContext{kind}", **fresh)
        first = self.trace.kinds.total()
        while self.trace.kinds.total() < first + events:
            for kind in random.sample(INNER, len(INNER)):
                self.write_any(kind, 0)
        self.write("BufferFlush")
        self.time += 1000
        self.write("ProgramEnd")


# What may come anywhere in a program.
INNER = [kind for kind in EVENTS if not kind.startswith(("Program", "CallingContext", "Buffer"))]


def main(folder: str, seed: int, events: int) -> None:
    random.seed(seed)
    trace = Writer(folder)
    trace.define("ClockProperties", 1_000_000, ORIGIN, 2**30, NONE_64)
    locations = define_system(trace)
    define_program(trace)
    define_the_rest(trace)
    for location in locations:
        Location(trace, location).write_program(events if location == locations[0] else 1)
    if seed % 2:
        random.shuffle(trace.definitions)
    assert trace.kinds.keys() == EVENTS.keys(), EVENTS.keys() - trace.kinds.keys()
    assert {kind for kind, _ in trace.definitions} == DEFINITIONS.keys()
    trace.close()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
