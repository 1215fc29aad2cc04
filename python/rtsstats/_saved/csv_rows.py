"""CSV, as the command writes it and as spreadsheets save it again."""

import contextlib
import csv
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any

from .._api.table import Row, Table
from . import values
from .values import CODES, DATE, SAMPLE, Sample

_HEADER = re.compile(r'(^|[,;\t])[ "]*format_version[ "]*([,;\t]|$)')
#: The rows of one table agree in these.
_IDENTITY = ("table", "pid", DATE)
#: A last cell that has one of these cannot have lost digits.
_SHORT = ("format_version", "exit_status")


def is_header(line: str) -> bool:
    """Whether a line names the columns of a file that the command wrote."""
    text = line.lower()
    return "format_version" in text and bool(_HEADER.search(text.rstrip()))


class CsvRows:
    """Each header governs the rows below it, as files may have been joined.

    Attributes:
        notes: What was inexact or left out, for the caller to pass on and clear.
    """

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._delimiter = ","
        self._names: list[str] = []
        self._others: list[tuple[int, str]] = []
        self._blank: Sample = {}
        self._has_rough_date = False
        self._summary: Row = {}
        self._rows: list[Row] = []

    def parse(self, line: str) -> Iterator[Sample | Table]:
        """The sample on a line, or the table that the line follows. Damage raises ValueError."""
        if has_names := is_header(line):
            self._delimiter = max(",;\t", key=line.count)
        try:
            cells = next(csv.reader([line], delimiter=self._delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise ValueError(f"broken CSV: {error}") from None
        if has_names:
            yield from self.finish()
            self._take_header([cell.strip().lower() for cell in cells])
        elif not any(map(str.strip, cells)):  # A spreadsheet's blank line has cells.
            return
        elif len(cells) != len(self._names):
            raise ValueError(f"{len(cells)} columns under a header of {len(self._names)}")
        elif "table" in self._blank:
            yield from self._take_row(dict(zip(self._names, cells, strict=True)))
        else:
            yield self._sample(cells, is_whole=line.endswith("\n"))

    def finish(self) -> Iterator[Table]:
        """The table whose rows came last."""
        if self._summary:
            yield Table(self._summary, self._rows)
        self._summary, self._rows = {}, []

    def _take_header(self, names: list[str]) -> None:
        if twice := [name for name in set(names) if name and names.count(name) > 1]:
            raise ValueError(f"the header has the column {min(twice):.40} twice")
        self._names, self._blank = names, dict.fromkeys(filter(None, names))
        self._others = [(at, name) for at, name in enumerate(names) if SAMPLE.get(name) is not int]

    def _sample(self, cells: list[str], *, is_whole: bool) -> Sample:
        last = self._names[-1]
        if not is_whole and cells[-1] and SAMPLE.get(last) is int and last not in _SHORT:
            self.notes.append(f"it has no end, so {last} may have lost digits and is left out")
            cells[-1] = ""
        sample = self._blank.copy()
        for at, name in self._others:
            if cells[at] and name:
                sample[name] = _other(SAMPLE.get(name, str), name, cells[at])
            cells[at] = ""
        try:  # Plain digits are read several times as fast.
            numbers = list(map(int, filter(None, cells)))
            is_plain = sum(map(abs, numbers)) < 2**64
        except ValueError:
            is_plain = False
        names = list(itertools.compress(self._names, cells))
        if not is_plain:
            numbers = list(map(self._cell, itertools.repeat(int), names, filter(None, cells)))
        sample.update(zip(names, numbers, strict=True))
        values.check_version(sample)
        return sample

    def _take_row(self, texts: dict[str, str]) -> Iterator[Table]:
        table = texts["table"] = texts["table"].strip().lower()
        summary_kinds, column_kinds = values.kinds_of(table)
        kinds = summary_kinds | column_kinds | {"format_version": int}
        row = {n: self._cell(kinds.get(n, str), n, text) for n, text in texts.items() if n}
        values.check_version(row)
        del row["format_version"]
        if values.is_rough(texts.get(DATE, "").strip()):  # The rate between two tables needs it.
            row[DATE] = None
        summary = {name: row.pop(name) for name in summary_kinds if name in row}
        summary = values.row_of(table, summary_kinds, summary)
        changed = [n for n, was in self._summary.items() if _differ(was, summary.get(n))]
        if set(changed).intersection(_IDENTITY):
            yield from self.finish()
        elif figures := [name for name in changed if summary_kinds[name] is not str]:
            raise ValueError(f"{figures[0]} differs from that of the table's other rows")
        self._summary = summary | {n: was for n, was in self._summary.items() if was is not None}
        if any(value is not None for value in row.values()):  # A table may have only a summary.
            self._rows.append(values.row_of(table, column_kinds, row))

    def _cell(self, kind: type, name: str, text: str) -> Any:
        if kind is not int or not (text := text.strip()):
            return _other(kind, name, text)
        if name == DATE and not self._has_rough_date and values.is_rough(text):
            self._has_rough_date = True
            self.notes.append(f"{DATE} has lost digits in a spreadsheet, so the date is rough")
        return values.integer(name, text)


@functools.lru_cache(maxsize=64)
def _other(kind: type, name: str, text: str) -> Any:
    """A cell that is no integer."""
    if not (text := text.strip()):
        return None
    if name in CODES:
        return text.lower()
    if kind is str:
        # The command puts an apostrophe before what a spreadsheet would take for a formula.
        return text[text[0] == "'" and text[1:].lstrip().startswith(tuple("=+-@")) :]
    if kind is float:
        with contextlib.suppress(ValueError):
            return float(text.replace(",", "."))
    return values.checked(kind, name, {"true": True, "false": False}.get(text.lower(), text))


def _differ(a: Any, b: Any) -> bool:
    return a is not None and b is not None and bool(a != b)
