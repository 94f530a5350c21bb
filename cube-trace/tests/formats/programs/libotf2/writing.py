"""Writes OTF2 with libotf2, record by record and under any ids."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import _otf2

NONE = 2**32 - 1
NONE_64 = 2**64 - 1
CHUNK_BYTES = 256 * 1024

MPI = 4
WORLD_OF_LOCATIONS, RANKS, SELF, WORLD_OF_PROCESSES = 4, 5, 6, 7
UINT64, INT64, DOUBLE, STRING = 4, 8, 10, 11


def metric_values(*numbers: float) -> tuple[list[int], list[Any]]:
    """The types and the values of a metric event."""
    types, values = [], []
    for number in numbers:
        if isinstance(number, float):
            types.append(DOUBLE)
            values.append(_otf2.MetricValue(floating_point=number))
        else:
            types.append(INT64 if number < 0 else UINT64)
            values.append(_otf2.MetricValue(unsigned_int=number % 2**64))
    return types, values


class Writer:
    """Keeps the definitions until it closes, so that a caller can put them in any order."""

    def __init__(self, folder: str) -> None:
        self.archive = _otf2.Archive_Open(
            folder,
            "traces",
            _otf2.FILEMODE_WRITE,
            CHUNK_BYTES,
            CHUNK_BYTES,
            _otf2.SUBSTRATE_POSIX,
            _otf2.COMPRESSION_NONE,
        )
        self.callbacks = _otf2.FlushCallbacks(lambda *_: _otf2.FLUSH, None)
        _otf2.Archive_SetFlushCallbacks(self.archive, self.callbacks, None)
        _otf2.Archive_SetSerialCollectiveCallbacks(self.archive)
        _otf2.Archive_OpenEvtFiles(self.archive)
        _otf2.Archive_OpenDefFiles(self.archive)
        self.definitions: list[tuple[str, tuple[Any, ...]]] = []
        self.strings: dict[str, int] = {}
        self.event_writers: dict[int, Any] = {}
        self.local_writers: dict[int, Any] = {}
        self.kinds: Counter[str] = Counter()

    def define(self, kind: str, *fields: Any) -> None:
        self.definitions.append((kind, fields))

    def string(self, text: str) -> int:
        if text not in self.strings:
            self.strings[text] = len(self.strings)
            self.define("String", self.strings[text], text)
        return self.strings[text]

    def location(self, number: int, group: int, name: str = "Master thread") -> None:
        self.define("Location", number, self.string(name), 1, 1, group)
        self.event_writers[number] = _otf2.Archive_GetEvtWriter(self.archive, number)
        self.local_writers[number] = _otf2.Archive_GetDefWriter(self.archive, number)

    def region(self, number: int, name: str, role: int = 1, paradigm: int = 1) -> None:
        text, empty = self.string(name), self.string("")
        self.define("Region", number, text, text, empty, role, paradigm, 0, NONE, 0, 0)

    def define_locally(self, location: int, kind: str, *fields: Any) -> None:
        getattr(_otf2, f"DefWriter_Write{kind}")(self.local_writers[location], *fields)

    def event(
        self, location: int, time: int, kind: str, *fields: Any, attributes: Any = None
    ) -> None:
        write: Callable[..., None] = getattr(_otf2, f"EvtWriter_{kind}")
        write(self.event_writers[location], attributes, time, *fields)
        self.kinds[kind] += 1

    def events(self, location: int, *events: tuple[Any, ...]) -> None:
        for event in events:
            self.event(location, *event)

    def close(self) -> None:
        for writer in self.event_writers.values():
            _otf2.Archive_CloseEvtWriter(self.archive, writer)
        for writer in self.local_writers.values():
            _otf2.Archive_CloseDefWriter(self.archive, writer)
        writer = _otf2.Archive_GetGlobalDefWriter(self.archive)
        for kind, fields in self.definitions:
            getattr(_otf2, f"GlobalDefWriter_Write{kind}")(writer, *fields)
        _otf2.Archive_CloseEvtFiles(self.archive)
        _otf2.Archive_CloseDefFiles(self.archive)
        _otf2.Archive_Close(self.archive)
