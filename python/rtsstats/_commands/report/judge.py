"""Handing a recording to the library's own code for findings, which `report --pid` uses too."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._api.table import Table
from ..._native._ffi import ffi, lib
from ..._native.errors import BadDataError
from ..._native.text import c_string, decode, encode, printable
from .recording import Column, Recording

#: A day of `watch --heap` has thousands of censuses, and a few of them say as much.
_MOST_TABLES, _MOST_ROWS = 200, 300


def _native_table(table: Table) -> Any:
    """NULL for a table of a later release."""
    made = ffi.new("rtss_table **")
    if lib.rtssi_table_new(encode(printable(table.table)), made, ffi.NULL) != lib.RTSS_OK:
        return ffi.NULL
    native = ffi.gc(made[0], lib.rtss_table_free)
    columns: list[tuple[str, Any]] = []
    while column := lib.rtss_table_column_at(native, len(columns)):
        columns.append((decode(column.name), column))

    def fill(values: dict[str, Any], *, of_summary: bool) -> None:
        for name, column in columns:
            value = values.get(name)
            if value is None or bool(column.flags & lib.RTSS_COLUMN_SUMMARY) != of_summary:
                continue
            if column.type == lib.RTSS_TYPE_TEXT:
                lib.rtssi_table_set_text(native, column.name, encode(printable(value)))
            elif column.type != lib.RTSS_TYPE_DOUBLE and 0 <= value < 2**64:
                lib.rtssi_table_set(native, column.name, value)

    fill(table.summary, of_summary=True)
    for row in table[:_MOST_ROWS]:
        lib.rtssi_table_add_row(native)
        fill(row, of_summary=False)
    return native


def _thinned(tables: list[tuple[float, Table]]) -> list[tuple[float, Table]]:
    kinds: dict[tuple[str, object], list[int]] = {}
    for index, (_, table) in enumerate(tables):
        kinds.setdefault((table.table, table.summary.get("method") == "live"), []).append(index)
    kept = {
        i for same in kinds.values() for i in [*same[:: len(same) // _MOST_TABLES + 1], same[-1]]
    }
    return [tables[index] for index in sorted(kept)]


@contextlib.contextmanager
def _native(r: Recording, *, with_tables: bool) -> Iterator[Any]:
    """The struct only points to its parts, which last as long as the context."""
    native = ffi.new("rtssi_recording *", {"count": len(r.seconds)})
    columns = {name: ffi.from_buffer("double[]", column) for name, column in r.columns.items()}
    for name, column in columns.items():
        field = lib.rtss_field_find(encode(name.replace("last_gc_", "gc.", name[0] == "l")))
        native.columns[field.offset // 8] = column
    made = [(_native_table(t), at) for at, t in (_thinned(r.tables) if with_tables else [])]
    made = [each for each in made if each[0]]
    native.tables = tables = ffi.new("rtssi_timed_table[]", made)
    native.table_count = len(tables)
    version = r.first.get("runtime_version")
    text = c_string(printable(str(version)) if version else None)
    native.runtime_version = text
    native.ends_with_totals = r.last.get("partial") is False
    yield native


def judge(r: Recording) -> tuple[str, str]:
    """The findings, as text and as JSON."""
    warnings = [c_string(printable(each)) for each in r.warnings]
    forms = ffi.new("char *[2]")
    with _native(r, with_tables=True) as native:
        lib.rtssi_judge_into(native, [*warnings, ffi.NULL], forms, forms + 1)
    text, document = (ffi.gc(each, lib.free) for each in forms)
    if not document:
        raise BadDataError("out of memory: split the file, or keep every tenth sample")
    return decode(text), decode(document)


def live_after_major_gcs(r: Recording) -> Column:
    """A value at each sample that follows major GCs: their mean, if there were several."""
    values = np.empty(len(r.seconds))
    with _native(r, with_tables=False) as native:
        lib.rtssi_live_after_major_gcs(native, ffi.from_buffer("double[]", values))
    return values


def pause_bounds(r: Recording) -> tuple[Column, Column]:
    """The least and the most seconds that the longest pause before each sample can have taken."""
    least, most = np.empty((2, len(r.seconds)))
    with _native(r, with_tables=False) as native:
        lib.rtssi_pause_bounds(native, *(ffi.from_buffer("double[]", v) for v in (least, most)))
    return least, most
