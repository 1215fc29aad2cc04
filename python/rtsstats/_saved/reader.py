"""The one reader of saved files, under `load`, `report`, `compare` and `heap diff`."""

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from .._api.table import Table
from .._native.checks import check_room
from .._native.errors import BadDataError, file_error
from . import csv_rows, isabelle
from .json_lines import BrokenJsonError, JsonLines
from .values import Sample

MAX_LINE = 2**20
#: For a table or an array of samples, which is one value of JSON.
MAX_VALUE = 256 * 2**20
#: How far down a header may be, under a title.
MAX_TITLE_LINES = 20
#: In memory, text becomes up to this many times as large.
_EXPANSION = 8

#: A table names itself before its rows.
_LARGE_VALUE = re.compile(r'\s*(\[\s*\{|\{[^\[]{0,1000}?"table"\s*:)')
#: A sample that has lost its start must not pass for a title.
_JSON = re.compile(r"\{.*|\[\s*(\{.*|\])?|.*\}")
#: "sep=;" is a spreadsheet's line above a header.
_PROPERTIES = re.compile(r"(?!sep=)\w+=")


class Reader:
    """The samples and tables in JSON, CSV or Isabelle's lines. Samples have CSV's flat names.

    Attributes:
        line: The number of the line where the last entry starts, or where the damage is.
        notes: A sentence for whatever is left out or inexact.
        is_cut: Whether a last line that was cut short is left out.
    """

    def __init__(self, file: TextIO, name: str) -> None:
        self.name = name
        self.line = 0
        self.notes: list[str] = []
        self.is_cut = False
        self._file = file
        self._lines_read = self._unchecked = 0

    def refusal(self, cause: object, line: int | None = None) -> BadDataError:
        """The exception for damage at a line, by default the current one."""
        return BadDataError(f"{self.name}, line {line or self.line}: {cause}")

    def entries(
        self, shortcut: Callable[[str], Any] | None = None, *, only_tables: bool = False
    ) -> Iterator[Any]:
        """Each sample and table. Damage raises BadDataError.

        Args:
            shortcut: Tried first on each line of JSON. Its result is given, unless that is None.
            only_tables: Samples may be left out.
        """
        json_lines = JsonLines(only_tables=only_tables)
        try:
            entries = self._entries(
                self._lines(), lambda lines: self._json(lines, json_lines, shortcut)
            )
            if (first := next(entries, None)) is not None:
                yield first
                yield from entries
            elif self.is_cut:
                raise ValueError("it has no end, so it was cut short")
        except UnicodeDecodeError:
            raise BadDataError(f"{self.name} is not UTF-8 text: save it as that") from None
        except ValueError as error:
            raise self.refusal(error) from None

    def _lines(self) -> Iterator[str]:
        """Those that are neither blank nor a fence of Markdown."""
        while line := self._file.readline(MAX_LINE + 1):
            self.line = self._lines_read = self._lines_read + 1
            self._unchecked += len(line)
            if self._unchecked > MAX_LINE // 2:
                if len(line) > MAX_LINE and not _LARGE_VALUE.match(line):
                    raise ValueError("it is longer than 1 MiB, which is the limit for a sample")
                self._check_room(self._unchecked)
                pieces = iter(lambda: self._file.readline(MAX_LINE), "")
                line = self._joined(line, pieces, lambda piece: piece.endswith("\n"))
            if not line.isspace() and line[:3] != "```":
                yield line.removeprefix("\ufeff")  # Each of several joined files may have one.

    def _check_room(self, characters: int) -> None:
        self._unchecked = 0
        check_room(f"reading {self.name}", _EXPANSION * characters)

    def _joined(self, first: str, rest: Iterator[str], is_last: Callable[[str], bool]) -> str:
        """One value that comes in pieces."""
        pieces, start, length, checked = [first], self.line, len(first), 0
        while not is_last(pieces[-1]) and (piece := next(rest, "")):
            pieces.append(piece)
            length += len(piece)
            if length > MAX_VALUE:
                self.line = start
                raise ValueError("it is longer than 256 MiB, which is the limit for a table")
            if length > checked + MAX_LINE:
                self._check_room(checked := length)
        self.line = start
        return "".join(pieces)

    def _entries(
        self, lines: Iterator[str], read_json: Callable[[Iterator[str]], Iterator[Any]]
    ) -> Iterator[Any]:
        title = None
        for line in itertools.islice(lines, MAX_TITLE_LINES):
            rest = itertools.chain([line], lines)
            if _JSON.fullmatch(line.strip()):
                return read_json(rest)
            if _PROPERTIES.match(line.strip()):
                return self._properties(rest)
            if csv_rows.is_header(line):
                return self._csv(rest)
            title = title or self.line
        if title:
            cause = "not JSON, CSV with a column format_version, or Isabelle's properties"
            raise self.refusal(cause, title)
        return iter(())

    def _leave_out_if_cut(self, text: str, damage: ValueError) -> None:
        """A recording that was cut off, or is under way, still has its whole lines."""
        if "\n" in text:
            raise damage
        self.is_cut = True
        self.notes.append(f"line {self.line} is left out: it has no end, so it was cut short")

    def _json(
        self, lines: Iterator[str], parser: JsonLines, shortcut: Callable[[str], Any] | None
    ) -> Iterator[Any]:
        for line in lines:
            if shortcut and (entry := shortcut(line)) is not None:
                yield entry
                continue
            text = line
            if line.strip() in ("{", "[", "[{") or (line[0] == "[" and line.endswith(",\n")):
                text = self._indented(line, lines)
            try:
                yield from parser.parse(text)
            except BrokenJsonError as damage:
                self._leave_out_if_cut(text, damage)

    def _indented(self, first: str, lines: Iterator[str]) -> str:
        """JSON as jq and editors lay it out: up to a bracket that is not indented."""
        end = "}" if first.strip() == "{" else "]"
        return self._joined(first, lines, lambda line: line[0] == end)

    def _quoted(self, first: str, lines: Iterator[str]) -> str:
        """A row of CSV that has a line break in a cell."""
        return self._joined(first, lines, lambda line: line is not first and _is_open(line))

    def _properties(self, lines: Iterator[str]) -> Iterator[Sample]:
        for line in lines:
            if line.endswith("\n"):
                yield isabelle.parse(line.strip())
            else:  # Its last number may have lost digits.
                self._leave_out_if_cut(line, ValueError())

    def _csv(self, lines: Iterator[str]) -> Iterator[Sample | Table]:
        rows = csv_rows.CsvRows()
        for line in lines:
            text = self._quoted(line, lines) if _is_open(line) else line
            try:
                if _is_open(text):
                    raise ValueError("a quotation mark is not closed")
                yield from rows.parse(text)
            except ValueError as damage:
                self._leave_out_if_cut(text, damage)
            while rows.notes:
                self.notes.append(f"line {self.line}: {rows.notes.pop(0)}")
        yield from rows.finish()


def _is_open(text: str) -> bool:
    return text.count('"') % 2 == 1


@contextlib.contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[Reader]:
    """A reader of the file of this name."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            yield Reader(file, os.fspath(path))
    except OSError as error:
        raise file_error("read", path, error) from error
