"""Each face of the project behind the same questions, which test_faces.py asks.

A face has a method for each question that it can answer. Every question is about `time`, unless it
takes a metric.
"""

from __future__ import annotations

import ctypes
import json
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
from samples import cube, outside

import cube_rs
from cube_rs._explorer import Session


class Spread(NamedTuple):
    count: int
    minimum: float
    q25: float
    median: float
    q75: float
    maximum: float
    mean: float
    variance: float


class Extremes(NamedTuple):
    """Who is compared, and the rank and thread of the slowest."""

    over: str
    rank: int
    thread: int | None


def spread_of(row: Any) -> Spread:
    keys = ["count", "min", "q25", "median", "q75", "max", "mean", "variance"]
    return Spread(*(row[key] for key in keys))


def paths_of(rows: Iterable[tuple[int, str]]) -> list[str]:
    """From the depths and labels of a tree in pre-order."""
    stack: list[str] = []
    paths = []
    for depth, label in rows:
        stack[depth:] = [label]
        paths.append("/".join(stack))
    return paths


class Program:
    def __init__(self, file: Path) -> None:
        self._file = file

    def _rows(self, command: str, *words: object) -> Any:
        return json.loads(cube(command, self._file, *words, "--format=json").stdout)

    def total(self, metric: str) -> float:
        rows = self._rows("info", "--totals", "--list=metrics")
        return next(row["total"] for row in rows if row["metric"] == metric)

    def call_tree(self) -> dict[str, float]:
        return {row["path"]: row["time"] for row in self._rows("calltree", "--paths", "-e")}

    def estimates(self) -> set[str]:
        return {row["path"] for row in self._rows("calltree", "--paths") if row.get("estimate")}

    def flat_profile(self, metric: str, inclusive: bool) -> dict[str, float]:
        rows = self._rows("dump", "--flat", "-m", metric, *["--inclusive"] * inclusive)
        return {row["region"]: row[metric] for row in rows}

    def statistics(self, metric: str, region: str) -> Spread:
        return spread_of(self._rows("stat", "--spread", "-m", metric, "-r", region)[0])

    def slowest(self, region: str) -> Extremes:
        row = self._rows("stat", "--spread", "-r", region)[0]
        return Extremes(row["over"], row["max_rank"], row["max_thread"])

    def lost(self) -> dict[str, float]:
        return {row["region"]: row["lost"] for row in self._rows("imbalance", "--top=99")}

    def callers(self, region: str) -> list[tuple[int, str, float]]:
        rows = [row for row in self._rows("callers", "-r", region) if row["relation"] == "caller"]
        return [(row["depth"], row["region"], row["time"]) for row in rows]

    def efficiencies(self) -> dict[str, float | None]:
        return {row["metric"]: row["value"] for row in self._rows("pop", "--model=multiplicative")}


class Explorer:
    def __init__(self, file: Path) -> None:
        self._report = cube_rs.open(file)
        self._session = Session(self._report, None)

    def _view(self, metric: str = "time") -> dict[str, Any]:
        return self._session.with_metric(self._session.first_view(), metric, True)

    def _ask(self, ask: str, **fields: object) -> Any:
        return json.loads(self._session.answer(json.dumps({"ask": ask, **fields})))["ok"]

    def _rows(self, view: dict[str, Any], tree: str, *columns: str) -> Any:
        return self._ask("rows", view=view, tree=tree, first=0, count=999, columns=columns)["rows"]

    def _call_rows(self) -> dict[str, Any]:
        view = {**self._view(), "call": {"expansion": {"depth": 99}}}
        rows = self._rows(view, "call", "exclusive")
        return dict(zip(paths_of((row["depth"], row["label"]) for row in rows), rows))

    def _at_call_of(self, metric: str, region: str) -> dict[str, Any]:
        calls = (call for call in self._report.callpaths if not call.is_hidden)
        call = next(call for call in calls if call.name == region)
        return self._session.with_calls(self._view(metric), call, True)

    def total(self, metric: str) -> float:
        rows = self._rows(self._view(metric), "metric")
        return next(row["absolute"] for row in rows if row["selected"])

    def call_tree(self) -> dict[str, float]:
        return {path: row["columns"][0] for path, row in self._call_rows().items()}

    def estimates(self) -> set[str]:
        return {path for path, row in self._call_rows().items() if row["isEstimate"]}

    def flat_profile(self, metric: str, inclusive: bool) -> dict[str, float]:
        rows = self._rows(self._view(metric), "flat", "inclusive" if inclusive else "exclusive")
        return {row["label"]: row["columns"][0] for row in rows}

    def statistics(self, metric: str, region: str) -> Spread:
        found = self._ask("statistics", view=self._at_call_of(metric, region))
        return spread_of({**found, "q25": found["q1"], "q75": found["q3"]})

    def slowest(self, region: str) -> Extremes:
        view = self._at_call_of("time", region)
        compared = self._ask("statistics", view=view)["compared"]
        select = {"do": "select", "rows": [compared["highest"]["row"]]}
        view = self._ask("act", view=view, tree="system", action=select)["view"]
        [place] = self._session.selection(view).places
        if compared["over"] == "processes":
            return Extremes("processes", place.rank, None)
        # A group and its only location share one row.
        [place] = place.children or [place]
        return Extremes(compared["over"], place.parent.rank, place.rank)

    def lost(self) -> dict[str, float]:
        regions = self._ask("imbalance", view=self._view())["regions"]
        return {region["label"]: region["lost"] for region in regions}

    def callers(self, region: str) -> list[tuple[int, str, float]]:
        links = self._ask("callers", view=self._at_call_of("time", region))["callers"]
        return [(link["depth"] + 1, link["label"], link["value"]) for link in links]

    def efficiencies(self) -> dict[str, float | None]:
        found = self._ask("advisor", view=self._view(), model="multiplicative")
        return {it["key"]: it["value"] for it in found["efficiencies"] + found["quantities"]}


class Python:
    def __init__(self, file: Path) -> None:
        self._report = cube_rs.open(file)

    def _statistics(self, metric: str, region: str) -> dict[Any, Any]:
        return self._report.statistics(metric, region, inclusive=True).to_dict("records")[0]

    def total(self, metric: str) -> float:
        return self._report.value(metric)

    def call_tree(self) -> dict[str, float]:
        return self._report.to_pandas(paths=True)["time"].droplevel([0, 1]).to_dict()

    def estimates(self) -> set[str]:
        return {call.path for call in self._report.callpaths if call.is_estimate}

    def flat_profile(self, metric: str, inclusive: bool) -> dict[str, float]:
        return self._report.to_pandas(flat=True, inclusive=inclusive)[metric].droplevel(0).to_dict()

    def statistics(self, metric: str, region: str) -> Spread:
        return spread_of(self._statistics(metric, region))

    def slowest(self, region: str) -> Extremes:
        row = self._statistics("time", region)
        return Extremes(row["over"], row["max_rank"], row["max_thread"])

    def lost(self) -> dict[str, float]:
        return self._report.imbalance().set_index("region")["lost"].to_dict()

    def callers(self, region: str) -> list[tuple[int, str, float]]:
        rows = self._report.callers(region).query("relation == 'caller'")
        return list(zip(rows["depth"], rows["region"], rows["value"]))

    def efficiencies(self) -> dict[str, float | None]:
        return self._report.pop(model="multiplicative")


def structure(**fields: Any) -> Any:
    return type("Structure", (ctypes.Structure,), {"_fields_": list(fields.items())})


class Library:
    """libcuber, with the constants and structures of cuber.h."""

    REPORT, METRIC, REGION, CNODE = range(4)
    NAME, PATH, CALLEE, ESTIMATE, HIDDEN = 0, 9, 101, 106, 107
    EACH, MULTIPLICATIVE = 0xFFFF_FFFF, 2
    Choice = structure(kind=ctypes.c_uint32, id=ctypes.c_uint32, is_exclusive=ctypes.c_uint32)
    Spread = structure(
        region=ctypes.c_int64,
        over=ctypes.c_char_p,
        count=ctypes.c_size_t,
        total=ctypes.c_double,
        mean=ctypes.c_double,
        variance=ctypes.c_double,
        order=ctypes.c_double * 5,
        imbalance=ctypes.c_double,
        lost=ctypes.c_double,
        lowest=ctypes.c_int64 * 2,
        highest=ctypes.c_int64 * 2,
    )
    Link = structure(distance=ctypes.c_int32, region=ctypes.c_uint32, value=ctypes.c_double)
    Figure = structure(
        key=ctypes.c_char_p,
        name=ctypes.c_char_p,
        depth=ctypes.c_uint32,
        value=ctypes.c_double,
        missing=ctypes.c_char_p,
    )
    ALL = Choice(REPORT, 0, False)
    CAPACITY = 999

    def __init__(self, file: Path) -> None:
        self._library = ctypes.CDLL(str(outside("CUBE_PREFIX") / "lib/libcuber.so"))
        self._library.cuber_last_error.restype = ctypes.c_char_p
        self._report = ctypes.c_void_p()
        assert self._library.cuber_open(bytes(file), ctypes.byref(self._report)) == 0

    def _call(self, function: str, *arguments: object) -> None:
        status = getattr(self._library, f"cuber_{function}")(self._report, *arguments)
        assert status == 0, self._library.cuber_last_error()

    def _get(self, kind: Any, function: str, *arguments: object) -> Any:
        result = kind()
        self._call(function, *arguments, ctypes.byref(result))
        return result.value

    def _list(self, kind: Any, function: str, *arguments: object) -> list[Any]:
        items, capacity = (kind * self.CAPACITY)(), ctypes.c_size_t(self.CAPACITY)
        return items[: self._get(ctypes.c_size_t, function, *arguments, items, capacity)]

    def _find(self, kind: int, name: str) -> Any:
        return self.Choice(kind, self._get(ctypes.c_uint32, "find", kind, name.encode()), False)

    def _text(self, kind: int, id: int, field: int) -> str:
        return self._get(ctypes.c_char_p, "text", kind, id, field).decode()

    def _numbers(self, field: int) -> dict[int, int]:
        """A number of each call path in the tree."""
        ids = range(self._get(ctypes.c_uint32, "count", self.CNODE))

        def number(id: int, field: int) -> int:
            return self._get(ctypes.c_int64, "number", self.CNODE, id, field)

        return {id: number(id, field) for id in ids if not number(id, self.HIDDEN)}

    def _values(self, metric: str, calls: Any) -> list[float]:
        values, capacity = (ctypes.c_double * self.CAPACITY)(), ctypes.c_size_t(self.CAPACITY)
        self._call("values", self._find(self.METRIC, metric), calls, self.ALL, values, capacity)
        return list(values)

    def _spread(self, metric: str, region: str) -> Any:
        choices = self._find(self.METRIC, metric), self._find(self.REGION, region), self.ALL
        return self._list(self.Spread, "statistics", *choices)[0]

    def total(self, metric: str) -> float:
        return self._values(metric, self.ALL)[0]

    def call_tree(self) -> dict[str, float]:
        values = self._values("time", self.Choice(self.CNODE, self.EACH, True))
        ids = self._numbers(self.CALLEE)
        return {self._text(self.CNODE, id, self.PATH): values[id] for id in ids}

    def estimates(self) -> set[str]:
        marks = self._numbers(self.ESTIMATE)
        return {self._text(self.CNODE, id, self.PATH) for id in marks if marks[id]}

    def flat_profile(self, metric: str, inclusive: bool) -> dict[str, float]:
        values = self._values(metric, self.Choice(self.REGION, self.EACH, not inclusive))
        called = self._numbers(self.CALLEE).values()
        return {self._text(self.REGION, id, self.NAME): values[id] for id in called}

    def statistics(self, metric: str, region: str) -> Any:
        found = self._spread(metric, region)
        return Spread(found.count, *found.order, found.mean, found.variance)

    def slowest(self, region: str) -> Extremes:
        found = self._spread("time", region)
        rank, thread = found.highest
        return Extremes(found.over.decode(), rank, None if thread == -1 else thread)

    def lost(self) -> dict[str, float]:
        ranked = self._list(self.Spread, "imbalance", self._find(self.METRIC, "time"), self.ALL)
        return {self._text(self.REGION, it.region, self.NAME): it.lost for it in ranked}

    def callers(self, region: str) -> list[tuple[int, str, float]]:
        time, id = self._find(self.METRIC, "time"), self._find(self.REGION, region).id
        return [
            (-link.distance, self._text(self.REGION, link.region, self.NAME), link.value)
            for link in self._list(self.Link, "callers", time, id, self.ALL)
            if link.distance < 0
        ]

    def efficiencies(self) -> dict[str, float | None]:
        figures = self._list(self.Figure, "efficiencies", self.ALL, self.ALL, self.MULTIPLICATIVE)
        return {it.key.decode(): None if it.missing else it.value for it in figures}


class Csv:
    SUFFIX = "csv"

    def __init__(self, file: Path) -> None:
        self._file = file

    def _table(self, *options: str) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            table = f"{folder}/table.{self.SUFFIX}"
            cube("export", self._file, *options, "-o", table)
            return duckdb.sql(f"SELECT * FROM '{table}'").df()

    def total(self, metric: str) -> float:
        return self._table("--per-location")[metric].sum()

    def call_tree(self) -> dict[str, float]:
        return self._table("--paths").set_index("path")["time"].to_dict()

    def estimates(self) -> set[str]:
        rows = self._table("--paths").to_dict("records")
        return {row["path"] for row in rows if row.get("estimate")}

    def flat_profile(self, metric: str, inclusive: bool) -> dict[str, float]:
        table = self._table("--flat", *["--inclusive"] * inclusive)
        return table.set_index("region")[metric].to_dict()


class Parquet(Csv):
    SUFFIX = "parquet"


class Folded:
    def __init__(self, file: Path) -> None:
        self._file = file

    def _stacks(self, metric: str) -> Counter[str]:
        """A call path without a value of its own has no line, but lies on the way to others."""
        stacks: Counter[str] = Counter()
        for line in cube("export", self._file, "-m", metric, "--format=folded").stdout.splitlines():
            stack, number = line.rsplit(" ", 1)
            stacks.update(dict.fromkeys(paths_of(enumerate(stack.split(";"))), 0))
            stacks[stack.replace(";", "/")] += int(number)
        return stacks

    def total(self, metric: str) -> float:
        return sum(self._stacks(metric).values()) / (1e9 if metric == "time" else 1)

    def call_tree(self) -> dict[str, float]:
        return {path: nanoseconds / 1e9 for path, nanoseconds in self._stacks("time").items()}


FACES = [Program, Explorer, Python, Library, Csv, Parquet, Folded]
