"""A recording of one process, read into a column for each number that a report uses."""

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..._api.table import Table
from ..._saved.samples import Sample, entries, parse_json

Column = NDArray[np.float64]

MAX_GIB = 32
MAX_LINES = 10_000_000
_SHORTEN = "split the file, or keep every tenth sample"
_BATCH = 1000

_OWN_NUMBERS = (
    "sampled_ns", "gcs", "major_gcs", "allocated_bytes", "cumulative_live_bytes", "max_live_bytes",
    "mutator_elapsed_ns", "gc_elapsed_ns", "major_live_bytes", "heap_bytes", "old_bytes",
    "heap_free_last_gc_bytes", "heap_limit_bytes", "process_rss_bytes",
    "process_lazy_free_bytes", "process_memory_limit_bytes", "observed_ns", "observed_gc_ns",
    "observed_max_pause_ns", "copied_bytes", "threads_total", "threads_running", "threads_wait_io",
    "threads_wait_mutex", "threads_wait_condvar", "threads_wait_signal",
    "major_live_estimate_bytes", *(f"user_counter_{index}" for index in range(8)),
)  # fmt: skip
_GC_NUMBERS = ("major", "live_bytes", "large_objects_bytes", "elapsed_ns")
NUMBERS = (*_OWN_NUMBERS, *(f"last_gc_{name}" for name in _GC_NUMBERS))
_IDENTITY = ("pid", "process_start_ns", "runtime")
#: These are taken from one sample alone.
_SETTINGS = ("sampled_unix_ns", "nursery_bytes", "generations", "processors")
_TEXTS = ("runtime_version", "collector", "command", "name")
_WANTED = {*NUMBERS, *_IDENTITY, *_SETTINGS, *_TEXTS, "format_version", "missed", "partial"}


@dataclass
class Recording:
    """Each of NUMBERS is a column, with NaN where it is absent.

    Attributes:
        tables: Each with the time of the sample before it.
        first: The first sample, whole.
        last: The last sample, whole.
        has_ended: Whether the process is known to have ended at the last sample.
        can_mark: Whether the runtime has a table of its heap, if that is known.
    """

    columns: dict[str, Column]
    seconds: Column
    first: Sample
    last: Sample
    tables: list[tuple[float, Table]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    has_ended: bool = False
    can_mark: bool | None = None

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
        whole = (each for each in self.tables_named("heap") if each[1].total_bytes is not None)
        return [(at, table) for at, table in whole if (table.method == "live") == live]

    def part(self, start: int, stop: int) -> "Recording":
        """These samples and the tables among them, as if no more had been recorded."""
        seconds = self.seconds[start:stop]
        return replace(
            self,
            columns={name: column[start:stop] for name, column in self.columns.items()},
            seconds=seconds - seconds[0],
            tables=[
                (at - seconds[0], t) for at, t in self.tables if seconds[0] <= at <= seconds[-1]
            ],
        )


def _struct(name: str, numbers: tuple[str, ...], *others: Any) -> Any:
    members = [*others, *((number, int | None, None) for number in numbers)]
    return msgspec.defstruct(name, members, kw_only=True, gc=False)


# msgspec skips the keys that are not listed, which makes it several times as fast as json.
_Line = _struct(
    "_Line",
    (*_OWN_NUMBERS[1:], "pid", "process_start_ns"),
    ("format_version", Literal[1]),
    ("sampled_ns", int),
    ("runtime", str | None, None),
    ("gc", _struct("_Gc", _GC_NUMBERS)),
)
_decode = msgspec.json.Decoder(_Line).decode
_numbers_of = attrgetter(*_OWN_NUMBERS, *(f"gc.{name}" for name in _GC_NUMBERS))
_identity_of = attrgetter(*_IDENTITY)

#: A sample's identity, its NUMBERS, and the sample itself or else its line of JSON.
_Row = tuple[tuple[Any, ...], tuple[Any, ...], Sample | str]


def _quick_row(line: str) -> _Row | None:
    """None for all that is not a plain sample, which the general reader then reads or explains."""
    try:
        sample = _decode(line)
    except (ValueError, RecursionError):
        return None
    return _identity_of(sample), _numbers_of(sample), line


def _row(sample: Sample) -> _Row:
    if "missed" in sample:
        raise ValueError("a collection from --each-gc, not a sample: record without that option")
    if sample.get("format_version") != 1:
        raise ValueError("not a sample with format_version 1")
    for name in (*NUMBERS, *_SETTINGS, "pid"):
        value = sample.get(name)
        if value is not None and (type(value) is not int or value.bit_length() > 64):
            raise ValueError(f"{name} is not an integer of up to 64 bits")
    if sample.get("sampled_ns") is None:
        raise ValueError("the sample has no time (sampled_ns, or Isabelle's now)")
    return tuple(map(sample.get, _IDENTITY)), tuple(map(sample.get, NUMBERS)), sample


def _whole(number: int, sample: Sample | str) -> Sample:
    try:
        return sample if isinstance(sample, dict) else _checked(parse_json(sample))
    except ValueError as error:
        raise ValueError(f"line {number}: {error}") from None


def _checked(sample: Any) -> Sample:
    if not isinstance(sample, dict):
        raise ValueError("a table, with the keys of a sample")
    _row(sample)
    return sample


def _other_process(before: tuple[Any, ...], after: tuple[Any, ...]) -> str:
    if before[0] != after[0]:
        return f"process {after[0]} after {before[0]}: choose with --pid"
    name = _IDENTITY[1 if before[1] != after[1] else 2]
    return f"{name} changes, so another program starts here: split the file"


def _block(rows: list[tuple[Any, ...]]) -> Column:
    """A row for each of NUMBERS. Most are absent or constant, and None is slow to convert."""
    block = np.empty((len(NUMBERS), len(rows)))
    for index, values in enumerate(zip(*rows, strict=True)):
        is_constant = values[0] == values[-1] and values.count(values[0]) == len(values)
        block[index] = np.array(values[:1] if is_constant else values, dtype=np.float64)
    return block


class _Reader:
    """Gathers the rows of one process, and turns them into numbers a batch at a time."""

    def __init__(self, pid: int | None) -> None:
        self.pid = pid
        self.count = 0
        self.identity: tuple[Any, ...] = ()
        self.first: Sample = {}
        self.last: tuple[int, Sample | str] = 0, {}
        self.tables: list[tuple[int, Table]] = []
        self._blocks: list[Column] = []
        self._line_numbers: list[NDArray[np.int64]] = []
        self._batch: list[tuple[int, _Row]] = []

    def take(self, source: Iterator[tuple[int, Any]]) -> None:
        show_from = time.monotonic() + 0.5 if sys.stderr.isatty() else math.inf
        for number, entry in source:
            if number > MAX_LINES:
                raise ValueError(f"has more than {MAX_LINES:,} lines: {_SHORTEN}")
            try:
                self._take_entry(number, entry)
                if len(self._batch) == _BATCH:
                    self._convert_batch()
                    if time.monotonic() > show_from:
                        print(f"read {number:,} lines", end="\r", file=sys.stderr, flush=True)
            except MemoryError:
                raise ValueError(f"line {number}: out of memory: {_SHORTEN}") from None
        self._convert_batch()

    def _take_entry(self, number: int, entry: Any) -> None:
        if type(entry) is Table:
            self.tables.append((self.count, entry))
            return
        try:
            row = entry if type(entry) is tuple else _row(entry)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        if row[0] != self.identity:
            if self.pid is not None and row[0][0] != self.pid:
                return
            if self.identity:
                raise ValueError(f"line {number}: {_other_process(self.identity, row[0])}")
            self.identity, self.first = row[0], _whole(number, row[2])
        self._batch.append((number, row))
        self.count += 1

    def _convert_batch(self) -> None:
        if not self._batch:
            return
        try:
            block = _block([row[1] for _, row in self._batch])
        except OverflowError:
            block = np.array([math.inf])
        if np.any(np.abs(block) >= 2.0**64):
            for number, row in self._batch:
                _whole(number, row[2])  # This names the line and the field.
        self._blocks.append(block)
        self._line_numbers.append(np.array([number for number, _ in self._batch]))
        self.last = self._batch[-1][0], self._batch[-1][1][2]
        self._batch = []

    def columns(self) -> dict[str, Column]:
        columns = {
            name: np.concatenate([block[index] for block in self._blocks])
            for index, name in enumerate(NUMBERS)
        }
        for name, what in ("sampled_ns", "the time"), ("gcs", "the count of GCs"):
            if len(falls := np.flatnonzero(np.diff(columns[name]) < 0)):
                number = np.concatenate(self._line_numbers)[falls[0] + 1]
                raise ValueError(
                    f"line {number}: {what} goes back, as if another recording starts: "
                    "split the file"
                )
        return columns


def read_from(file: TextIO, pid: int | None) -> Recording:
    """The samples and tables of the only process, or of `pid`. Damage raises ValueError."""
    reader = _Reader(pid)
    warnings: list[str] = []
    reader.take(entries(file, warnings, wanted=_WANTED, shortcut=_quick_row))
    if not reader.count:
        raise ValueError("holds no whole sample" + ("" if pid is None else f" of process {pid}"))
    columns, last = reader.columns(), _whole(*reader.last)
    seconds = (columns["sampled_ns"] - columns["sampled_ns"][0]) / 1e9
    tables = [
        (float(seconds[max(samples_before - 1, 0)]), table)
        for samples_before, table in reader.tables
        if (table.pid, table.process_start_ns) == reader.identity[:2]
    ]
    recording = Recording(columns, seconds, reader.first, last, tables, warnings)
    recording.can_mark = True if recording.tables_named("heap") else None
    return recording


def read(path: Path, pid: int | None) -> Recording:
    """As `read_from`, for the file of this name."""
    if path.stat().st_size > MAX_GIB << 30:
        raise ValueError(f"is larger than {MAX_GIB} GiB: {_SHORTEN}")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return read_from(file, pid)
