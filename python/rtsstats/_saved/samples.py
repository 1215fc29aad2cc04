"""Reading a recording, in any of its three formats, as samples with CSV's flat names."""

import csv
import functools
import itertools
import json
import re
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from typing import Any, TextIO

from .._api.table import Table
from ..abi._descriptors import fields
from . import tables as _saved_tables

Sample = dict[str, Any]

MAX_LINE = 65536
MAX_BRACKETS = 500

#: What Isabelle keeps in the user counters, in their order.
TASKS = ("tasks_ready", "tasks_pending", "tasks_running", "tasks_passive", "tasks_urgent")
WORKERS = ("workers_total", "workers_active", "workers_waiting")
_PROPERTIES = {
    "now": "sampled_ns",
    "time_elapsed": "mutator_elapsed_ns",
    "time_elapsed_gc": "gc_elapsed_ns",
    "full_gcs": "major_gcs",
    "partial_gcs": "partial_gcs",
    "size_heap": "heap_bytes",
    "size_heap_free_last_gc": "heap_free_last_gc_bytes",
    "threads_total": "threads_total",
    "threads_in_ml": "threads_running",
    **{f"threads_wait_{on}": f"threads_wait_{on}" for on in ("io", "mutex", "condvar", "signal")},
    **{key: f"user_counter_{index}" for index, key in enumerate(TASKS + WORKERS)},
}

#: A table names itself before its rows, which alone can make a line long.
_TABLE = re.compile(r'\s*\{[^\[]{0,1000}?"table"\s*:')
_DECIMAL = re.compile(r"-?\d{1,20}([.,]\d{1,20})?(e\+?\d{1,3})?", re.IGNORECASE)
_UNKNOWN_FORMAT = (
    "not UTF-8 JSON lines, CSV or Isabelle's properties: record with `rtsstats watch PID -o FILE`"
)


def parse_json(line: str) -> Sample | Table:
    """One line of JSON. Raises ValueError."""
    is_table = _TABLE.match(line)
    if not is_table and line.count("{") + line.count("[") > MAX_BRACKETS:
        raise ValueError(f"JSON with more than {MAX_BRACKETS} opening brackets")
    try:
        sample = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"broken JSON at column {error.colno}") from None
    except ValueError:  # Python's own words would advise a change to its settings.
        raise ValueError("a number with thousands of digits") from None
    except RecursionError:
        raise ValueError("JSON that is nested too deeply") from None
    if not isinstance(sample, dict):
        raise ValueError("not a JSON object")
    if "table" in sample:
        return _saved_tables.table_of(sample)
    if isinstance(sample.get("gc"), dict):
        sample |= {f"last_gc_{name}": value for name, value in sample.pop("gc").items()}
    return sample


def _number_or_text(text: str) -> int | float | str | None:
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:  # noqa: PERF203
            pass
    return text or None


def _isabelle(line: str) -> Sample:
    """Each property under its own name, and under that of our field if there is one."""
    sample: Sample = {"format_version": 1}
    pairs = line.lower().split(",")
    if len(pairs) != line.count("=") or line.count("now=") > 1:
        raise ValueError("not a list of key=value")
    for pair in pairs:
        key, _, text = map(str.strip, pair.partition("="))
        number = text.replace("~", "-")  # Older releases print ML's minus sign, as in 9.9E~5.
        sample[key] = _number_or_text(number)
        if name := _PROPERTIES.get(key):
            try:
                sample[name] = round(float(number) * 1e9) if name.endswith("_ns") else int(number)
            except (ValueError, OverflowError):
                raise ValueError(f"{key} is not a number") from None
    if "major_gcs" in sample and "partial_gcs" in sample:
        sample["gcs"] = sample["major_gcs"] + sample["partial_gcs"]
    sample["sampled_unix_ns"] = sample.get("sampled_ns")
    return sample


class _Csv:
    """Rows under the latest header, of which joined files have several."""

    def __init__(self, wanted: Collection[str] | None, warnings: list[str]) -> None:
        self._wanted, self._warnings = wanted, warnings
        self._integers = {field.flat_name for field in fields() if field.kind != "code"}
        self._integers |= {"format_version", "missed", "exit_status"}
        self._delimiter, self._width = ",", 0
        self._places: dict[str, int] = {}

    def __call__(self, line: str) -> Sample | None:
        if is_header := "format_version" in line.lower():
            self._delimiter = max(",;\t", key=line.count)
        try:
            cells = next(csv.reader([line], delimiter=self._delimiter, strict=True))
        except csv.Error as error:
            raise ValueError(f"broken CSV: {error}") from None
        if is_header:
            self._take_header([cell.strip().lower() for cell in cells])
        if is_header or not any(map(str.strip, cells)):  # A spreadsheet's blank line has cells.
            return None
        if len(cells) != self._width:
            raise ValueError(f"{len(cells)} columns under a header of {self._width}")
        return {name: self._cell(name, cells[at].strip()) for name, at in self._places.items()}

    def _take_header(self, names: list[str]) -> None:
        if "table" in names:
            raise LoneTableError
        self._width = len(names)
        self._places = {
            name: at
            for at, name in enumerate(names)
            if name and (self._wanted is None or name in self._wanted)
        }

    def _cell(self, name: str, text: str) -> Any:
        if not text:
            return None
        if name in self._integers:
            try:
                return int(text)
            except ValueError:
                return self._respelled_integer(name, text)
        if name == "partial":
            return {"true": True, "false": False}.get(text.lower())
        return _saved_tables.unguarded(text)

    def _respelled_integer(self, name: str, text: str) -> int:
        """As a spreadsheet or pandas writes one: 12.0, or 1.2E+01."""
        number = Decimal(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None
        could_be_thousands = re.fullmatch(r"-?\d{1,3}[.,]\d{3}", text)
        if number is None or could_be_thousands or number != int(number):
            raise ValueError(f"{name} is not an integer in plain digits: {text:.30}")
        if int(number.as_tuple().exponent) > 0:
            lost = f"{name} has lost digits, as happens in a spreadsheet"
            # No spreadsheet keeps the 19 digits of the date, and no rate depends on them.
            if name != "sampled_unix_ns":
                raise ValueError(f"{lost}: it is {text}. Use the file that rtsstats wrote")
            if (warning := f"{lost}, so the date is rough") not in self._warnings:
                self._warnings.append(warning)
        return int(number)


class LoneTableError(ValueError):
    """The file is one table in a form that only `_saved_tables` reads."""

    def __str__(self) -> str:
        return "a table or indented JSON, and not a recording with one sample on each line"


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(iter(functools.partial(file.readline, MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            limit = _saved_tables.MAX_LINE if _TABLE.match(line) else MAX_LINE
            whole = line if line.endswith("\n") else line + file.readline(limit - MAX_LINE)
            if len(whole) > limit:
                raise ValueError(f"line {number}: longer than {limit:,} characters")
            yield number, whole
        elif not line.isspace():
            yield number, line


def _find_format(
    lines: Iterator[tuple[int, str]], wanted: Collection[str] | None, warnings: list[str]
) -> tuple[Callable[[str], Sample | Table | None], Iterator[tuple[int, str]]]:
    """The parser of the file, and the lines from below any title."""
    title = None
    for number, line in itertools.islice(lines, _saved_tables.MAX_TITLE_LINES):
        rest, text = itertools.chain([(number, line)], lines), line.strip()
        if text == "{":
            raise LoneTableError
        # A sample that has lost its start must not pass for a title.
        if text.startswith("{") or text.endswith("}"):
            return parse_json, rest
        if re.match(r"(?!sep=)\w+=", text):  # "sep=;" is a spreadsheet's line above a header.
            return _isabelle, rest
        if "format_version" in text.lower():
            return _Csv(wanted, warnings), rest
        title = title or number
    if title:
        raise ValueError(f"line {title}: {_UNKNOWN_FORMAT}")
    return parse_json, lines


def entries(
    file: TextIO,
    warnings: list[str],
    *,
    wanted: Collection[str] | None = None,
    shortcut: Callable[[str], Any] = lambda line: None,
) -> Iterator[tuple[int, Any]]:
    """Each sample or table, with its line's number. Damage raises ValueError.

    Args:
        file: The recording.
        warnings: Gains a sentence for whatever is left out or inexact.
        wanted: The names that the caller needs. Samples may have more.
        shortcut: Tried first on each line of JSON. Its result is given, unless that is None.
    """
    parse, lines = _find_format(_lines(file), wanted, warnings)
    is_json = parse is parse_json
    for number, line in lines:
        if is_json and (entry := shortcut(line)) is not None:
            yield number, entry
            continue
        # Only JSON shows that it is whole. In the others the last number may have lost digits.
        maybe_cut = not line.endswith("\n")
        try:
            entry = parse(line.strip(" \r\n"))
            maybe_cut = maybe_cut and not is_json
        except LoneTableError:
            raise
        except ValueError as error:
            if not maybe_cut:
                raise ValueError(f"line {number}: {error}") from None
        if maybe_cut:
            warnings.append(f"line {number} is left out: it has no end, so it was cut short")
        elif entry is not None:
            yield number, entry
