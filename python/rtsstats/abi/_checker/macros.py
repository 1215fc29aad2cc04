"""The values of macros, which the compiler works out by parsing each as an enumerator."""

import ctypes
import re
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, TranslationUnit, conf

from .model import Interface
from .parse import MAIN_FILE, Headers, appendix_start, kind_of, parse

_PROBE = "__rtss_macro_"
_CLOSERS = {"(": ")", "[": "]"}


def read(
    headers: Headers, target: str, unit: TranslationUnit, definitions: list[Cursor]
) -> Interface:
    """A constant for each macro with an integer value, and a bare entry for each other."""
    candidates, names, seen_files = [], [], set()
    for cursor in definitions:
        file = cursor.location.file
        is_first = file.name not in seen_files
        seen_files.add(file.name)
        if is_first and _is_guard(unit, cursor):
            continue
        names.append(cursor.spelling)
        if _may_be_expression(cursor):
            candidates.append(cursor.spelling)

    values = _evaluate(headers, target, list(dict.fromkeys(candidates))) if candidates else {}
    interface: Interface = {f"macro {name}": {} for name in names if name not in values}
    return interface | {f"constant {name}": {"value": value} for name, value in values.items()}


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
    is_function_like = conf.lib.clang_Cursor_isMacroFunctionLike
    is_function_like.argtypes, is_function_like.restype = [Cursor], ctypes.c_uint
    if is_function_like(cursor):
        return False
    try:
        words = [token.spelling for token in cursor.get_tokens()][1:]
    except UnicodeDecodeError:  # A string or a comment in another encoding.
        return True
    balanced = all(words.count(a) == words.count(b) for a, b in _CLOSERS.items())
    return bool(words) and balanced and not {"{", "}", ";"} & set(words)


def _evaluate(headers: Headers, target: str, names: list[str]) -> dict[str, int]:
    probes = "".join(f"enum {{ {_PROBE}{i} = ({name}) }};\n" for i, name in enumerate(names))
    unit = parse(headers, target, probes)
    failed = {
        d.location.line - appendix_start(headers)
        for d in unit.diagnostics
        if d.severity >= Diagnostic.Error and d.location.file and d.location.file.name == MAIN_FILE
    }
    values = {
        int(child.spelling.removeprefix(_PROBE)): child.enum_value
        for enum in unit.cursor.get_children()
        if kind_of(enum) == CursorKind.ENUM_DECL
        for child in enum.get_children()
        if child.spelling.startswith(_PROBE)
    }
    found = {names[i]: value for i, value in values.items() if i not in failed}
    # A macro that expands to an open bracket swallows the lines after it, so those go again.
    lost = [name for i, name in enumerate(names) if i not in values]
    lost = lost if values else lost[1:]
    return found | (_evaluate(headers, target, lost) if lost else {})
