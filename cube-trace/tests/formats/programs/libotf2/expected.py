"""Reads a trace of random_trace.py with libotf2, and prints as JSON what our stream must say.

usage: expected.py ANCHOR
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import _otf2
from random_trace import DEFINITIONS, EVENTS
from writing import DOUBLE, INT64, NONE, NONE_64, SELF, STRING, WORLD_OF_LOCATIONS

Record = dict[str, Any]
Details = list[list[Any]]

NUMBERS = "uint8 uint16 uint32 uint64 int8 int16 int32 int64 float32 float64".split()  # noqa: SIM905
SENT, RECEIVED, PUT, GET, READ, WRITTEN = range(6)
# The name of each instant, and for each field that it shows our name and that of libotf2.
INSTANTS = {
    "OmpFork": ("Fork", {"Threads": "numberOfRequestedThreads"}),
    "ThreadFork": ("Fork", {"Threads": "numberOfRequestedThreads"}),
    "OmpJoin": ("Join", {}),
    "ThreadJoin": ("Join", {}),
    "OmpAcquireLock": ("Acquire lock", {"Lock": "lockID"}),
    "ThreadAcquireLock": ("Acquire lock", {"Lock": "lockID"}),
    "OmpReleaseLock": ("Release lock", {"Lock": "lockID"}),
    "ThreadReleaseLock": ("Release lock", {"Lock": "lockID"}),
    "RmaPut": ("Put", {"Rank": "remote", "Bytes": "bytes"}),
    "RmaGet": ("Get", {"Rank": "remote", "Bytes": "bytes"}),
    "RmaAtomic": (
        "Atomic access",
        {"Rank": "remote", "Sent": "bytesSent", "Received": "bytesReceived"},
    ),
    "ThreadCreate": ("Create thread", {}),
    "ThreadWait": ("Wait for thread", {}),
    "IoOperationComplete": ("Complete I/O", {"Bytes": "bytesResult"}),
}
SIZES = {"bytes", "bytesSent", "bytesReceived", "bytesResult"}


def plain(value: Any) -> Any:
    return getattr(value, "value", value)


def defined(size: int) -> int | None:
    return None if size == NONE_64 else size


class Reading:
    """The definitions by kind and id, and the records of each location."""

    def __init__(self, anchor: str) -> None:
        self.tables: dict[str, dict[Any, Record]] = defaultdict(dict)
        self.events: dict[int, list[Record]] = defaultdict(list)
        # Libotf2 holds no reference to a callback.
        self.callbacks: list[Callable[..., None]] = []
        reader = _otf2.Reader_Open(anchor)
        _otf2.Reader_SetSerialCollectiveCallbacks(reader)
        callbacks = _otf2.GlobalDefReaderCallbacks_New()
        for kind in DEFINITIONS:
            register = getattr(_otf2, f"GlobalDefReaderCallbacks_Set{kind}Callback")
            register(callbacks, self.on_definition(kind))
        definitions = _otf2.Reader_GetGlobalDefReader(reader)
        _otf2.Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, None)
        _otf2.Reader_ReadAllGlobalDefinitions(reader, definitions)

        _otf2.Reader_OpenDefFiles(reader)
        _otf2.Reader_OpenEvtFiles(reader)
        for location in self.tables["Location"]:
            _otf2.Reader_GetEvtReader(reader, location)
            _otf2.Reader_ReadAllLocalDefinitions(
                reader, _otf2.Reader_GetDefReader(reader, location)
            )
        callbacks = _otf2.GlobalEvtReaderCallbacks_New()
        for kind in EVENTS:
            register = getattr(_otf2, f"GlobalEvtReaderCallbacks_Set{kind}Callback")
            register(callbacks, self.on_event(kind))
        events = _otf2.Reader_GetGlobalEvtReader(reader)
        _otf2.Reader_RegisterGlobalEvtCallbacks(reader, events, callbacks, None)
        _otf2.Reader_ReadAllGlobalEvents(reader, events)

    def on_definition(self, kind: str) -> Callable[..., None]:
        def note(_: None, *fields: Any) -> None:
            record = dict(zip(DEFINITIONS[kind], map(plain, fields), strict=True))
            self.tables[kind][record.get("self")] = record

        self.callbacks.append(note)
        return note

    def on_event(self, kind: str) -> Callable[..., None]:
        def note(location: int, time: int, _: None, attributes: Any, *fields: Any) -> None:
            record = dict(zip(EVENTS[kind], map(plain, fields), strict=True))
            if kind == "Metric":
                names = {DOUBLE: "floating_point", INT64: "signed_int"}
                pairs = zip(record["typeIDs"], record["metricValues"], strict=True)
                record["values"] = [
                    getattr(value, names.get(plain(kind), "unsigned_int")) for kind, value in pairs
                ]
            time -= self.tables["ClockProperties"][None]["globalOffset"]
            record.update(kind=kind, time=time, attributes=self.details(attributes))
            self.events[location].append(record)

        self.callbacks.append(note)
        return note

    def details(self, attributes: Any) -> Details:
        found = []
        for _ in range(_otf2.AttributeList_GetNumberOfElements(attributes)):
            attribute, kind, value = _otf2.AttributeList_PopAttribute(attributes)
            name = self.name("Attribute", plain(attribute))
            if plain(kind) == STRING:
                found.append([name, self.text(value.uint32)])
            elif plain(kind) < STRING:
                found.append([name, getattr(value, NUMBERS[plain(kind) - 1])])
        return found

    def text(self, string: int) -> str:
        return "" if string == NONE else str(self.tables["String"][string]["string"])

    def name(self, kind: str, number: int) -> str:
        return self.text(self.tables[kind][number]["name"])

    def communicator(self, number: int) -> Record:
        return self.tables["Comm"].get(number) or self.tables["InterComm"][number]

    def world(self) -> list[int]:
        """The location group of each rank."""
        world = self.tables["Group"][0]
        if world["groupType"] != WORLD_OF_LOCATIONS:
            return list(world["members"])
        return [self.tables["Location"][member]["locationGroup"] for member in world["members"]]

    def peer(self, own: int, communicator: int, rank: int) -> int:
        world, record = self.world(), self.communicator(communicator)
        group = self.tables["Group"][record.get("group", record.get("groupA"))]
        if "groupB" in record and world.index(own) in group["members"]:
            group = self.tables["Group"][record["groupB"]]
        if group["groupType"] == SELF:
            return own
        return world[rank if group["groupFlags"] else int(group["members"][rank])]

    def chain(self, context: int) -> list[str]:
        if context == NONE:
            return []
        record = self.tables["CallingContext"][context]
        return [*self.chain(record["parent"]), self.name("Region", record["region"])]

    def place(self, location: int) -> list[Any]:
        """The names from a location up to the root, and its rank."""
        group = self.tables["Location"][location]["locationGroup"]
        names = [self.name("Location", location), self.name("LocationGroup", group)]
        node = self.tables["LocationGroup"][group]["systemTreeParent"]
        while node != NONE:
            names.append(self.name("SystemTreeNode", node))
            node = self.tables["SystemTreeNode"][node]["parent"]
        return [names, self.world().index(group)]

    def region(self, record: Record) -> list[Any]:
        texts = ("name", "canonicalName", "description", "sourceFile")
        lines = (record["beginLineNumber"] or None, record["endLineNumber"] or None)
        return [*(self.text(record[field]) for field in texts), *lines]


class Stream:
    """The events of one location, each as its time, its kind and its fields."""

    def __init__(self, trace: Reading, location: int) -> None:
        self.trace = trace
        self.group = trace.tables["Location"][location]["locationGroup"]
        self.lines: list[list[Any]] = []
        self.stack: list[tuple[str, Details]] = []
        # The latest event of each kind.
        self.latest: dict[str, Record] = {}
        for self.event in trace.events[location]:
            self.latest[self.event["kind"]] = self.event
            self.add_states(self.event)
            self.add_communication(self.event)
            self.add_others(self.event)

    def add(self, *fields: Any) -> None:
        self.lines.append([self.event["time"], *fields])

    def step(self, change: str, details: Details) -> None:
        self.add(change, [name for name, _ in self.stack], details)

    def push(self, name: str, details: Details, change: str = "Enter") -> None:
        self.stack.append((name, []))
        self.step(change, details)

    def pop(self, details: Details) -> None:
        self.step("Leave", details + self.stack.pop()[1])

    def amount(self, measure: int, size: int) -> None:
        if defined(size):
            self.add("Amount", measure, float(size))

    def add_states(self, event: Record) -> None:
        kind, attributes = event["kind"], event["attributes"]
        match kind:
            case "Enter":
                self.push(self.trace.name("Region", event["region"]), attributes)
            case "ProgramBegin":
                self.push(self.trace.text(event["programName"]) or "Program", attributes)
            case "MeasurementOnOff" if event["measurementMode"] == 2:
                self.push("MEASUREMENT OFF", attributes)
            case "Leave" | "CallingContextLeave" | "MeasurementOnOff":
                self.pop(attributes)
            case "BufferFlush":
                self.push("TRACE BUFFER FLUSH", [])
                self.pop([])
            case "ProgramEnd":
                self.stack.clear()
                self.step("Leave", attributes)
            case "CallingContextSample" | "CallingContextEnter":
                if self.stack[1:]:
                    del self.stack[1:]
                    self.step("Leave", [])
                chain = self.trace.chain(event["callingContext"])
                entered = [chain.pop()] if kind == "CallingContextEnter" else []
                for name in chain:
                    self.push(name, [], "Resume")
                for name in entered:
                    self.push(name, attributes)
            case "ParameterString" | "ParameterInt" | "ParameterUnsignedInt":
                value = event["value"] if "value" in event else self.trace.text(event["string"])
                self.stack[-1][1].append([self.trace.name("Parameter", event["parameter"]), value])

    def message(self, envelope: Record, size: int, posting: Any) -> None:
        is_send = "receiver" in envelope
        rank = envelope["receiver" if is_send else "sender"]
        ends = [self.group, self.trace.peer(self.group, envelope["communicator"], rank)]
        names = [self.trace.name("LocationGroup", end) for end in ends[:: 1 if is_send else -1]]
        channel = [*names, envelope["communicator"], envelope.get("msgTag", envelope.get("tag"))]
        self.amount(SENT if is_send else RECEIVED, size)
        self.add("Send" if is_send else "Receive", channel, defined(size) or 0, posting)

    def add_communication(self, event: Record) -> None:
        request = event.get("requestID")
        match event["kind"]:
            case "MpiSend" | "MpiIsend" | "MpiRecv":
                self.message(event, event["msgLength"], request)
            case "MpiIrecv":
                self.message(event, event["msgLength"], f"Request({request})")
            case "MpiMrecv" | "MpiImrecv":
                probe = self.latest["MpiProbe"]
                self.message(probe, event["msgLength"], f"Message({probe['messageId']})")
            case "MpiProbe" if event["messageId"] != NONE_64:
                self.add("PostReceive", f"Message({event['messageId']})")
            case "MpiIrecvRequest":
                self.add("PostReceive", f"Request({request})")
            case "MpiIsendComplete":
                self.add("SendComplete", request)
            case "MpiRequestCancelled":
                self.add("Cancel", f"Request({request})")
            case "MpiCollectiveBegin" | "NonBlockingCollectiveRequest":
                self.add("CollectiveBegin", request)
            case "MpiCollectiveEnd" | "NonBlockingCollectiveComplete":
                self.collective(event, request)

    def collective(self, event: Record, request: int | None) -> None:
        self.amount(SENT, event["sizeSent"])
        self.amount(RECEIVED, event["sizeReceived"])
        operation = str(_otf2.CollectiveOp(event["collectiveOp"])).partition(".")[2]
        fields = {
            "Operation": operation.lower().replace("_", " "),
            "Communicator": self.trace.text(self.trace.communicator(event["communicator"])["name"]),
            "Root": event["root"] if event["root"] < NONE - 2 else None,
            "Sent": defined(event["sizeSent"]),
            "Received": defined(event["sizeReceived"]),
        }
        self.stack[-1][1].extend([*field] for field in fields.items() if field[1] is not None)
        sizes = fields["Root"], fields["Sent"], fields["Received"]
        self.add("CollectiveEnd", event["collectiveOp"], event["communicator"], *sizes, request)

    def add_others(self, event: Record) -> None:
        kind = event["kind"]
        match kind:
            case "Metric":
                for value in event["values"]:
                    self.add("Metric", value)
            case "ThreadTeamBegin" | "ThreadTeamEnd":
                self.add(kind.removeprefix("Thread"), event["threadTeam"])
            case "RmaPut" | "RmaGet":
                self.amount(PUT if kind == "RmaPut" else GET, event["bytes"])
            case "RmaAtomic" | "RmaCollectiveEnd":
                self.amount(PUT, event["bytesSent"])
                self.amount(GET, event["bytesReceived"])
            case "IoOperationComplete" if (mode := self.latest["IoOperationBegin"]["mode"]) < 2:
                self.amount((READ, WRITTEN)[mode], event["bytesResult"])
        if kind in INSTANTS:
            name, shown = INSTANTS[kind]
            fields = [
                [ours, event[theirs]]
                for ours, theirs in shown.items()
                if event[theirs] != (NONE_64 if theirs in SIZES else NONE)
            ]
            self.add("Instant", name, event["attributes"] + fields)


def main(anchor: str) -> None:
    trace = Reading(anchor)
    locations = trace.tables["Location"]
    result = {
        "records": sum(map(len, trace.events.values())),
        "regions": sorted(map(trace.region, trace.tables["Region"].values())),
        "places": {location: trace.place(location) for location in locations},
        "events": {location: Stream(trace, location).lines for location in locations},
    }
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
