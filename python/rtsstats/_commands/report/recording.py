"""A recording of one process, read into a column for each number that a report uses."""

import array
import json
import math
import sys
import time
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..._api.table import Table
from ..._native.checks import check_room
from ..._native.errors import BadDataError
from ..._native.text import code_word
from ..._saved.reader import Reader, reading
from ..._saved.values import SAMPLE, Sample, sample_of

Column = NDArray[np.float64]

MAX_GIB = 32
MAX_LINES = 10_000_000
_SHORTEN = "split the file, or keep every tenth sample"
_BATCH = 1000
_LONGEST_TABLE_SECONDS = 60

#: The number of each word, for the fields whose values are words.
_CODES = {
    name: {code_word(name, n): n for n in range(1, 64)}
    for name in ("runtime", "collector", "gc_state")
}
_OWN_NUMBERS = (
    "sampled_ns", "gcs", "major_gcs", "allocated_bytes", "cumulative_live_bytes", "max_live_bytes",
    "mutator_elapsed_ns", "gc_elapsed_ns", "major_live_bytes", "heap_bytes", "old_bytes",
    "heap_free_last_gc_bytes", "heap_limit_bytes", "process_rss_bytes",
    "process_lazy_free_bytes", "process_memory_limit_bytes", "observed_ns", "observed_gc_ns",
    "observed_max_pause_ns", "copied_bytes", "threads_total", "threads_running", "threads_wait_io",
    "threads_wait_mutex", "threads_wait_condvar", "threads_wait_signal",
    "major_live_estimate_bytes", "pid", "process_cpu_ns", "nursery_bytes", "generations",
    "next_major_gc_bytes", "stack_bytes", "metadata_bytes", "metadata_limit_bytes", *_CODES,
    *(f"user_counter_{index}" for index in range(8)),
)  # fmt: skip
_GC_NUMBERS = (
    "major",
    "live_bytes",
    "large_objects_bytes",
    "compact_bytes",
    "slop_bytes",
    "elapsed_ns",
)
NUMBERS = (*_OWN_NUMBERS, *(f"last_gc_{name}" for name in _GC_NUMBERS))
_IDENTITY = ("pid", "process_start_ns", "runtime")


@dataclass
class Recording:
    """Each of NUMBERS is a column, with NaN where it is absent.

    Attributes:
        tables: Each with its time.
        first: The first sample, whole.
        last: The last sample, whole.
    """

    columns: dict[str, Column]
    seconds: Column
    first: Sample
    last: Sample
    tables: list[tuple[float, Table]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def latest(self, name: str) -> float | None:
        """The last value that a column has."""
        known = self[name][~np.isnan(self[name])]
        return float(known[-1]) if len(known) else None

    def tables_named(self, name: str) -> list[tuple[float, Table]]:
        return [(at, table) for at, table in self.tables if table.table == name]

    def censuses(self, *, live: bool) -> list[tuple[float, Table]]:
        """Either the marks, or the censuses that count garbage too."""
        return [(at, t) for at, t in self.tables_named("heap") if (t.method == "live") == live]


def _members(*, of_gc: bool) -> list[tuple[str, Any, None]]:
    whole = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
    return [
        (name.removeprefix("last_gc_"), (whole if kind is int else kind) | None, None)
        for name, kind in SAMPLE.items()
        if name.startswith("last_gc_") == of_gc and name != "format_version"
    ]


# msgspec checks the same types as the reader, and is several times as fast as json.
_Gc = msgspec.defstruct("_Gc", _members(of_gc=True), gc=False)
_HEAD: list[Any] = [("format_version", Literal[1]), ("gc", _Gc)]
_Line: Any = msgspec.defstruct("_Line", _HEAD + _members(of_gc=False), gc=False)
_decode = msgspec.json.Decoder(_Line).decode
_numbers_of = attrgetter(*_OWN_NUMBERS, *(f"gc.{name}" for name in _GC_NUMBERS))
_identity_of = attrgetter(*_IDENTITY)

#: A sample's identity, its NUMBERS, and the sample itself or else its line of JSON.
_Row = tuple[tuple[Any, ...], tuple[Any, ...], Sample | str]


def _quick_row(line: str) -> _Row | None:
    """None for all that is not a plain sample, which the reader then reads or explains."""
    try:
        sample = _decode(line)
    except (ValueError, RecursionError):
        return None
    return (_identity_of(sample), _numbers_of(sample), line) if sample.missed is None else None


def _whole(sample: Sample | str) -> Sample:
    return sample if isinstance(sample, dict) else sample_of(json.loads(sample))


def _block(rows: list[tuple[Any, ...]]) -> Column:
    """A row for each of NUMBERS. Most are absent or constant, and None is slow to convert."""
    block = np.empty((len(NUMBERS), len(rows)))
    for index, values in enumerate(zip(*rows, strict=True)):
        is_constant = values[0] == values[-1] and values.count(values[0]) == len(values)
        kept: Any = values[:1] if is_constant else values
        if codes := _CODES.get(NUMBERS[index]):
            kept = list(map(codes.get, kept))
        block[index] = np.array(kept, dtype=np.float64)
    return block


class _Gatherer:
    """Takes the samples of one process, and turns them into numbers a batch at a time."""

    def __init__(self, reader: Reader, pid: int | None) -> None:
        self._reader, self._pid = reader, pid
        self._identity: tuple[Any, ...] = (None,) * len(_IDENTITY)
        self._first: Sample | str = {}
        self._last: Sample | str = {}
        self._tables: list[tuple[int, Table]] = []
        self._lines = array.array("q")
        self._blocks: list[Column] = []
        self._batch: list[tuple[Any, ...]] = []
        self._show_from = time.monotonic() + 0.5 if sys.stderr and sys.stderr.isatty() else math.inf

    def take(self, entry: _Row | Sample | Table) -> None:
        if isinstance(entry, tuple):
            identity, numbers, sample = entry
        elif isinstance(entry, dict):
            if "missed" in entry:
                raise self._reader.refusal("it is from --each-gc: record without that option")
            identity, numbers = tuple(map(entry.get, _IDENTITY)), tuple(map(entry.get, NUMBERS))
            sample = entry
        else:
            self._tables.append((len(self._lines), entry))
            return
        if identity != self._identity and not self._is_same_process(identity):
            return
        if numbers[0] is None:
            raise self._reader.refusal("the sample has no time (sampled_ns, or Isabelle's now)")
        self._first, self._last = self._first or sample, sample
        self._lines.append(self._reader.line)
        self._batch.append(numbers)
        if len(self._batch) == _BATCH:
            self._blocks.append(_block(self._batch))
            self._batch = []
            if time.monotonic() > self._show_from:
                print(f"read {self._reader.line:,} lines", end="\r", file=sys.stderr, flush=True)

    def _is_same_process(self, identity: tuple[Any, ...]) -> bool:
        """False if --pid leaves it out. An empty cell agrees with anything."""
        if self._pid is not None and identity[0] != self._pid:
            return False
        pairs = list(zip(self._identity, identity, strict=True))
        for name, (was, now) in zip(_IDENTITY, pairs, strict=True):
            if was != now and None not in (was, now):
                raise self._reader.refusal(
                    f"process {now} after {was}: choose with --pid"
                    if name == "pid"
                    else f"{name} changes, so another program starts here: split the file"
                )
        self._identity = tuple(now if was is None else was for was, now in pairs)
        return True

    def _columns(self) -> dict[str, Column]:
        check_room("the report", 2 * 8 * len(NUMBERS) * len(self._lines))
        blocks = self._blocks + ([_block(self._batch)] if self._batch else [])
        columns = {
            name: np.concatenate([block[index] for block in blocks])
            for index, name in enumerate(NUMBERS)
        }
        for name, what in ("sampled_ns", "the time"), ("gcs", "the count of GCs"):
            if len(falls := np.flatnonzero(np.diff(columns[name]) < 0)):
                cause = f"{what} goes back, as if another recording starts: split the file"
                raise self._reader.refusal(cause, self._lines[falls[0] + 1])
        return columns

    def recording(self) -> Recording:
        if not self._lines:
            whose = "" if self._pid is None else f" of process {self._pid}"
            raise BadDataError(f"{self._reader.name} holds no sample{whose}")
        columns = self._columns()
        seconds = (columns["sampled_ns"] - columns["sampled_ns"][0]) / 1e9
        first, last = _whole(self._first), _whole(self._last)

        def time_of(table: Table, samples_before: int) -> float:
            """Its own date is more exact than its place, unless the clock was set meanwhile."""
            by_place = float(seconds[max(samples_before - 1, 0)])
            dates = table.sampled_unix_ns, first.get("sampled_unix_ns")
            by_date = by_place if None in dates else (dates[0] - dates[1]) / 1e9
            return by_date if abs(by_date - by_place) < _LONGEST_TABLE_SECONDS else by_place

        tables = [
            (time_of(table, samples_before), table)
            for samples_before, table in self._tables
            if (table.pid, table.process_start_ns) == self._identity[:2]
        ]
        return Recording(columns, seconds, first, last, tables, self._reader.notes)


def read_from(reader: Reader, pid: int | None) -> Recording:
    """The samples and tables of the only process, or of `pid`. Damage raises BadDataError."""
    gatherer = _Gatherer(reader, pid)
    try:
        for entry in reader.entries(_quick_row):
            if reader.line > MAX_LINES:
                raise reader.refusal(f"the file has more than {MAX_LINES:,} lines: {_SHORTEN}")
            gatherer.take(entry)
        return gatherer.recording()
    except MemoryError:
        raise reader.refusal(f"out of memory: {_SHORTEN}") from None


def read(path: Path, pid: int | None) -> Recording:
    """As `read_from`, for the file of this name."""
    with reading(path) as reader:
        if path.stat().st_size > MAX_GIB << 30:
            raise BadDataError(f"{path} is larger than {MAX_GIB} GiB: {_SHORTEN}")
        return read_from(reader, pid)
