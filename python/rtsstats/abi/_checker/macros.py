"""The values of macros, of which the compiler works out all but the plainest, as enumerators."""

import re
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Cursor, Diagnostic, TranslationUnit, conf

from . import libclang
from .model import Interface
from .parse import MAIN_FILE, Headers, appendix_start, parse

_PROBE = "__rtss_macro_"
_CLOSERS = {"(": ")", "[": "]"}
#: A definition as most are: a name, a small number, and perhaps a comment.
_PLAIN_NUMBER = re.compile(
    rb"(\w+)[ \t]+(0|[1-9]\d{0,8}|0[xX][\da-fA-F]{1,7})[uUlL]?[ \t]*(?:/\*[^*]*\*/[ \t]*)?\r?\n"
)
_UNDEFINED = re.compile(rb"(?:undef|pop_macro)\W+(\w+)")


class _Definition(NamedTuple):
    name: str
    may_be_expression: bool
    number: int | None = None


class Macros:
    """Reads the macros of some headers, and remembers what is the same on every target."""

    def __init__(self, headers: Headers) -> None:
        self._headers = headers
        self._texts: dict[str | None, bytes] = {}
        self._undefined: set[str] = set()
        self._definitions: dict[tuple[str | None, int], _Definition] = {}

    def read(self, target: str, unit: TranslationUnit, places: list[libclang.Placed]) -> Interface:
        """A constant for each macro with an integer value, and a bare entry for each other."""
        for file in self._headers.files_read - self._texts.keys():
            self._texts[file] = Path(file).read_bytes() if Path(file).is_file() else b""
            self._undefined.update(map(bytes.decode, _UNDEFINED.findall(self._texts[file])))
        candidates: dict[str, None] = {}  # In the order of the headers.
        latest, seen_files = {}, set()
        for place in places:
            is_first = place.file not in seen_files
            seen_files.add(place.file)
            if not (is_first and _is_guard(unit, place.cursor)):
                definition = self._definition(place)
                latest[definition.name] = definition
                if definition.may_be_expression:
                    candidates[definition.name] = None
        values = {
            name: definition.number
            for name, definition in latest.items()
            if definition.number is not None and name not in self._undefined
        }
        if rest := [name for name in candidates if name not in values]:
            values |= _evaluate(self._headers, target, rest)
        interface: Interface = {f"macro {name}": {} for name in latest if name not in values}
        return interface | {f"constant {name}": {"value": value} for name, value in values.items()}

    def _definition(self, place: libclang.Placed) -> _Definition:
        key = place.file, place.offset
        if key not in self._definitions:
            plain = _PLAIN_NUMBER.match(self._texts.get(place.file, b""), place.offset)
            self._definitions[key] = (
                _Definition(plain[1].decode(), True, int(plain[2], 0))
                if plain
                else _Definition(place.cursor.spelling, _may_be_expression(place.cursor))
            )
        return self._definitions[key]


def _is_guard(unit: TranslationUnit, first: Cursor) -> bool:
    """Whether a file's first macro is its include guard. With #pragma once it need not be."""
    file = first.location.file
    if not conf.lib.clang_isFileMultipleIncludeGuarded(unit, file):
        return False
    text = Path(file.name).read_bytes()
    start, end = first.extent.start.offset, first.extent.end.offset
    name, *value = text[start:end].split()
    is_tested = re.search(rb"(ifndef|defined)\W+%s\b" % re.escape(name), text[:start]) is not None
    return is_tested and (not value or (value == [b"1"] and b"pragma once" not in text))


def _may_be_expression(cursor: Cursor) -> bool:
    """False for what has no value, and for what would upset the parser for the macros after it."""
    if libclang.is_function_like(cursor):
        return False
    try:
        words = [token.spelling for token in cursor.get_tokens()][1:]
    except UnicodeDecodeError:  # A string or a comment in another encoding.
        return True
    balanced = all(words.count(a) == words.count(b) for a, b in _CLOSERS.items())
    is_string = len(words) == 1 and words[0].startswith('"')
    return bool(words) and not is_string and balanced and not {"{", "}", ";"} & set(words)


def _evaluate(headers: Headers, target: str, names: list[str]) -> dict[str, int]:
    probes = "".join(f"enum {{ {_PROBE}{i} = ({name}) }};\n" for i, name in enumerate(names))
    # A macro that gives the line of its use has no value of its own.
    unit = parse(headers, target, f"#undef __LINE__\n{probes}")
    first_line = appendix_start(headers) + 1
    failed = {
        d.location.line - first_line
        for d in unit.diagnostics
        if d.severity >= Diagnostic.Error and d.location.file and d.location.file.name == MAIN_FILE
    }
    parsed = {
        int(name.removeprefix(_PROBE)): child
        for child in libclang.enumerators_of_main_file(unit)
        if (name := child.spelling).startswith(_PROBE)
    }
    found = {names[i]: child.enum_value for i, child in parsed.items() if i not in failed}
    # A macro that expands to an open bracket swallows the lines after it, so those go again.
    lost = [name for i, name in enumerate(names) if i not in parsed]
    lost = lost if parsed else lost[1:]
    return found | (_evaluate(headers, target, lost) if lost else {})
