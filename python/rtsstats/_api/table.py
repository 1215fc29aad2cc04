"""Tables, such as a census of the heap."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, overload

from .._generated.fields import PAUSING_FLAGS
from .._native._ffi import ffi, lib
from .._native.errors import InvalidError, last_error
from .._native.log import listening
from .._native.text import c_string, decode, encode

Value = int | float | str | None
Row = dict[str, Value]

#: The library waits for no longer at a time, so that `close` and `fork` get their turn.
_WAIT_NS = 100_000_000
_FOR_EVER_NS = 2**63 - 1
_FORMAT_VERSION = 1


class Table(Sequence[Row]):
    """Rows with named columns, and a few summary values. An absent value is None.

    It is a sequence of dictionaries, so `pandas.DataFrame(table)` works. The summary values are
    its attributes, as in `table.total_bytes`. Like a list, it is false if it has no rows.
    """

    __module__ = "rtsstats"
    __slots__ = ("_rows", "_summary")

    def __init__(self, summary: Mapping[str, Value], rows: Sequence[Row]) -> None:
        self._summary, self._rows = dict(summary), list(rows)

    @property
    def summary(self) -> Row:
        """The summary values, by name."""
        return dict(self._summary)

    @property
    def rows(self) -> list[Row]:
        """The rows."""
        return list(self._rows)

    def as_dict(self) -> dict[str, Any]:
        """The object that the command prints with `--format json`."""
        return {"format_version": _FORMAT_VERSION, **self._summary, "rows": self.rows}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._summary:
            raise AttributeError(f"this table has no summary value {name!r}")
        return self._summary[name]

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self._rows[index]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._summary]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.as_dict() == other.as_dict()

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[type["Table"], tuple[Row, list[Row]]]:
        return Table, (self._summary, self._rows)

    def __repr__(self) -> str:
        return f"<rtsstats.Table {self.table} of process {self.pid}, {len(self)} rows>"


def nanoseconds(seconds: float, what: str) -> int:
    """A caller's time, for the library."""
    if not 1e-6 <= seconds <= 1e9:
        raise InvalidError(f"{what} must be from 0.000001 to a billion seconds, not {seconds}")
    return round(seconds * 1e9)


def _run_interruptibly(job: Callable[[], None], cancel: Any) -> None:
    """Python handles Ctrl-C only while the main thread is outside C, so another does the job."""
    failures: list[Exception] = []
    is_over = threading.Event()

    def work() -> None:
        try:
            job()
        except Exception as failure:
            failures.append(failure)
        finally:
            is_over.set()

    worker = threading.Thread(target=work, name="rtsstats table")
    try:
        worker.start()
        is_over.wait()
    finally:
        cancel[0] = 1
        if worker.is_alive():
            worker.join()
    # Until the system's thread has gone too, the next would get a new stack and a new arena.
    while os.path.exists(f"/proc/self/task/{worker.native_id}"):
        time.sleep(0)
    if failures:
        raise failures.pop()


def read_table(reader: Any, name: str, *, timeout: float | None, **members: Any) -> Table:
    """Make a table. `members` are those of rtss_table_options, and None means no timeout."""
    limit_ns = None if timeout is None else nanoseconds(timeout, "the timeout")
    start_ns = time.monotonic_ns()
    cancel = ffi.new("int *")
    values = {key: v if isinstance(v, int) else c_string(v) for key, v in members.items()}
    options = ffi.new("rtss_table_options *", {"cancel": cancel, **values})
    options.size = ffi.sizeof("rtss_table_options")
    # The library limits the pauses of each call, so a table that pauses is made in one call.
    pauses = name in PAUSING_FLAGS and not PAUSING_FLAGS[name] & ~options.flags
    options.wait_ns = (limit_ns or _FOR_EVER_NS) if pauses else _WAIT_NS
    made = ffi.gc(ffi.new("rtss_table **"), lambda place: lib.rtss_table_free(place[0]))

    def make(_kept: object = values) -> None:
        while status := lib.rtsspy_read_table(reader, encode(name), options, made):
            is_late = limit_ns is not None and time.monotonic_ns() - start_ns >= limit_ns
            if status != lib.RTSS_ERR_ABSENT or is_late or cancel[0]:
                raise last_error()

    with listening(options, warns=False):
        # A table that covers a span of time ends at Ctrl-C by itself.
        if options.span_ns or threading.current_thread() is not threading.main_thread():
            make()
        else:
            _run_interruptibly(make, cancel)
    return _copy(made[0])


def _copy(table: Any) -> Table:
    value = ffi.new("rtss_value *")

    def get(column: Any, row: int) -> Value:
        if lib.rtss_table_get(table, column.name, row, value) != lib.RTSS_OK:
            return None
        if column.type == lib.RTSS_TYPE_TEXT:
            return decode(value.text)
        if column.type == lib.RTSS_TYPE_DOUBLE:
            return float(value.real)
        if column.type == lib.RTSS_TYPE_INT64:
            return int(ffi.cast("int64_t", value.integer))
        return int(value.integer) if column.type == lib.RTSS_TYPE_UINT64 else None

    summary: Row = {}
    columns: dict[str, Any] = {}
    while column := lib.rtss_table_column_at(table, len(summary) + len(columns)):
        if column.flags & lib.RTSS_COLUMN_SUMMARY:
            summary[decode(column.name)] = get(column, 0)
        else:
            columns[decode(column.name)] = column
    rows = range(lib.rtss_table_row_count(table))
    return Table(summary, [{n: get(c, row) for n, c in columns.items()} for row in rows])
