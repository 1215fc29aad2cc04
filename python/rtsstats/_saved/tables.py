"""Reading the tables that the command has saved, as JSON or CSV."""

import contextlib
import csv
import itertools
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any

from .._api.stats import FORMAT_VERSION
from .._api.table import Row, Table, Value
from .._generated.fields import TABLES
from .._native._ffi import lib
from .._native.errors import BadDataError, error_for

#: A census has a row for each kind of object, and is one line of JSON.
MAX_LINE = 256 * 2**20
#: How far down a header may be, under a title.
MAX_TITLE_LINES = 20


def _value(kind: type, name: str, value: Any) -> Value:
    if value is None:
        return None
    if type(value) is int and kind is not str and abs(value) < 2**64:
        return float(value) if kind is float else value
    if isinstance(value, float | str) and type(value) is kind:
        return value
    raise ValueError(f"{name} is {value!r:.40}, which is not of the type that rtsstats writes")


def _checked(kinds: dict[str, type], values: Any) -> Row:
    """Each value that this release knows is there and of its type. A later release's are kept."""
    if not isinstance(values, dict):
        raise ValueError("a row is not an object")
    known = {name: _value(kind, name, values.get(name)) for name, kind in kinds.items()}
    return known | {name: value for name, value in values.items() if name not in kinds}


def _kinds_of(name: Any) -> tuple[dict[str, type], dict[str, type]]:
    if not name:
        raise ValueError("it names no table, so rtsstats did not write it: remove the line")
    if not isinstance(name, str) or name not in TABLES:
        raise ValueError(f"this rtsstats knows no table {name!r:.40}: upgrade it")
    return TABLES[name]


def table_of(saved: dict[str, Any]) -> Table:
    """From an object that has the key "table". Raises ValueError."""
    if (version := saved.get("format_version")) != FORMAT_VERSION:
        raise ValueError(f"its format_version is {version!r:.40}, and this rtsstats reads only 1")
    summary_kinds, column_kinds = _kinds_of(saved["table"])
    if not isinstance(saved.get("rows"), list):
        raise ValueError("the table has no list of rows")
    summary = {
        name: value for name, value in saved.items() if name not in ("format_version", "rows")
    }
    return Table(
        _checked(summary_kinds, summary), [_checked(column_kinds, row) for row in saved["rows"]]
    )


def _json_tables(lines: Iterator[str]) -> Iterator[Table]:
    has_table = False
    for line in lines:
        if line.strip() == "{":  # As jq and editors lay it out.
            line += "".join(itertools.islice(lines, MAX_LINE // 64))  # noqa: PLW2901
        try:
            saved = json.loads(line)
        except (ValueError, RecursionError):
            if has_table and not line.endswith("\n"):  # The recording was cut off, or is under way.
                return
            raise ValueError("it is not one whole JSON object, as rtsstats writes") from None
        if isinstance(saved, dict) and "table" in saved:
            has_table = True
            yield table_of(saved)


def unguarded(cell: str) -> str:
    """Less the apostrophe that the command puts before what a spreadsheet takes for a formula."""
    is_guarded = cell.startswith("'") and cell[1:].lstrip().startswith(tuple("=+-@"))
    return cell[is_guarded:]


def _cell(kind: type, text: str) -> Any:
    if kind is str or not text:
        return unguarded(text) or None
    try:
        return kind(text.removesuffix(".0"))  # As pandas writes a column that has gaps.
    except ValueError:
        return text


def _csv_table(header: str, lines: Iterable[str]) -> Iterator[Table]:
    cells = csv.reader(itertools.chain([header], lines), delimiter=max(",;\t", key=header.count))
    names = [name.strip().lower() for name in next(cells)]
    saved: dict[str, Any] = {}
    for row in filter(any, cells):
        if len(row) != len(names):
            raise ValueError(f"it has {len(row)} cells, and the header has {len(names)}")
        texts = dict(zip(names, map(str.strip, row), strict=True))
        if "table" not in texts:
            return
        summary_kinds, column_kinds = _kinds_of(texts["table"].lower())
        kinds = summary_kinds | {"format_version": int}
        summary = {name: _cell(kind, texts.get(name, "")) for name, kind in kinds.items()}
        saved = saved or summary | {"rows": [], "table": texts["table"].lower()}
        if any(saved[name] != summary[name] for name in ("pid", "sampled_unix_ns")):
            raise ValueError("a second table starts here: save each as a file of its own")
        saved["rows"].append(
            {name: _cell(kind, texts.get(name, "")) for name, kind in column_kinds.items()}
        )
    if saved:
        yield table_of(saved)


def _tables(lines: Iterator[str]) -> Iterator[Table]:
    for line in itertools.islice(lines, MAX_TITLE_LINES):
        if line.lstrip().startswith("{"):
            return _json_tables(itertools.chain([line], lines))
        if "format_version" in line.lower():
            return _csv_table(line, lines)
    return iter(())


@contextlib.contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn the failures to read a text file into this package's errors."""
    try:
        yield
    except OSError as error:
        status = (
            lib.RTSS_ERR_PERMISSION if isinstance(error, PermissionError) else lib.RTSS_ERR_SYSTEM
        )
        message = f"cannot read {os.fspath(path)}: {error.strerror}"
        raise error_for(status, error.errno or 0, os.fsencode(message)) from None
    except UnicodeDecodeError:
        raise BadDataError(f"{os.fspath(path)} is not UTF-8 text: save it as that") from None


def read_tables(path: str | os.PathLike[str]) -> Iterator[Table]:
    """The tables in a file, in order. The samples of a recording are passed over."""
    number = 0

    def lines() -> Iterator[str]:
        nonlocal number
        with open(path, encoding="utf-8-sig", newline="") as file:
            while line := file.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise ValueError("it is longer than 256 MiB, which is the limit")
                if line.strip():
                    yield line

    try:
        with reading(path):
            yield from _tables(lines())
    except (ValueError, csv.Error) as error:
        raise BadDataError(f"{os.fspath(path)}, line {number}: {error}") from None
