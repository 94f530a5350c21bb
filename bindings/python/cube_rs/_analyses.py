"""The result of scoring a report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

    from . import _native

_COSTS = "max_buffer_bytes total_bytes visits hits time microseconds_per_visit"


@dataclass(frozen=True)
class Score:
    """The size of the trace that a profiled run would write, with the filter if one was given.

    `max_buffer_bytes` are those of the process that has most, and `total_memory_bytes` is what
    SCOREP_TOTAL_MEMORY must be so that none flushes.
    """

    total_bytes: int
    max_buffer_bytes: int
    total_memory_bytes: int
    _types: _native._Rows = field(repr=False, compare=False)
    _regions: _native._Rows = field(repr=False, compare=False)

    @property
    def types(self) -> DataFrame:
        """A row for `ALL`, for each type of region and, with a filter, for `FLT`."""
        from . import _frames

        return _frames.of_rows(self._types, f"type {_COSTS}")

    @property
    def regions(self) -> DataFrame:
        """A row for each region, with whether it is `filtered`, or `proposed` for a filter."""
        from . import _frames

        headings = f"region type {_COSTS} filtered proposed mangled_name file"
        return _frames.of_rows(self._regions, headings)
