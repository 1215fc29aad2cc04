"""Macros: the values of those that are integers, and the bodies of the rest.

The compiler works out all but the plainest values, as enumerators.
"""

import re
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Cursor, Diagnostic, TranslationUnit, conf

from . import libclang, tokens
from .model import Declaration, Interface
from .parse import MAIN_FILE, Headers, appendix_start, parse

_PROBE = "__rtss_macro_"
_CLOSERS = {"(": ")", "[": "]"}
#: The rest of a directive, which a backslash or a comment can carry over several lines.
_DIRECTIVE = re.compile(
    rb"""(?: [^\r\n\\/"']+ | \\[ \t]*\r?\n | /\*.*?\*/ | //[^\r\n]*
        | "(?:\\\r?.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | [^\r\n] )*""",
    re.VERBOSE | re.DOTALL,
)
_HAS_PARAMETERS = re.compile(r"[\w$]+(\\\r?\n)*\(")
#: A definition as most are: a name, a small number, and perhaps a comment.
_PLAIN_NUMBER = re.compile(
    r"(\w+)[ \t]+((0|[1-9]\d{0,8}|0[xX][\da-fA-F]{1,7})[uUlL]?)[ \t]*(/\*[^*]*\*/[ \t]*)?"
)
_UNDEFINED = re.compile(rb"(?:undef|pop_macro)\W+(\w+)")


class _Definition(NamedTuple):
    name: str
    #: What is stored if it is no integer.
    declaration: Declaration
    may_be_expression: bool
    number: int | None


class Macros:
    """Reads the macros of some headers, and remembers what is the same on every target."""

    def __init__(self, headers: Headers) -> None:
        self._headers = headers
        self._searched: set[str] = set()
        #: The names that some file undefines.
        self._doubtful: set[str] = set()
        self._definitions: dict[tuple[str | None, int], _Definition] = {}

    def read(
        self, target: str, unit: TranslationUnit, places: list[libclang.Placed], declared: Interface
    ) -> Interface:
        """A macro that is undefined again has no body, unless it is used in what is `declared`."""
        for file in self._headers.files_read - self._searched:
            self._searched.add(file)
            self._doubtful.update(map(bytes.decode, _UNDEFINED.findall(self._headers.text(file))))
        latest, seen_files = {}, set()
        for place in places:
            is_first = place.file not in seen_files
            seen_files.add(place.file)
            if not (is_first and _is_guard(unit, place.cursor)):
                definition = self._definition(place)
                latest[definition.name] = definition
        used = {word for d in declared.values() if "body" in d for word in d["body"].split()}
        values = self._values(target, latest, declared)
        interface: Interface = {}
        for name, definition in latest.items():
            if name in values:
                interface[f"constant {name}"] = {"value": values[name]}
            else:
                is_gone = name in self._doubtful and name not in used
                is_gone = is_gone and values.get(_is_defined(name)) == 0
                interface[f"macro {name}"] = {} if is_gone else dict(definition.declaration)
        return interface

    def _values(
        self, target: str, definitions: dict[str, _Definition], declared: Interface
    ) -> dict[str, int]:
        values, probes = {}, []
        for name, definition in definitions.items():
            if name in self._doubtful:
                probes += [_is_defined(name), *[name] * definition.may_be_expression]
            elif definition.number is not None:
                values[name] = definition.number
            elif definition.may_be_expression and not _is_alias(definition, definitions, declared):
                probes.append(name)
        return values | (_evaluate(self._headers, target, probes) if probes else {})

    def _definition(self, place: libclang.Placed) -> _Definition:
        key = place.file, place.offset
        if key not in self._definitions:
            line = _DIRECTIVE.match(self._headers.text(place.file or ""), place.offset)
            text = line[0].decode(errors="backslashreplace") if line else ""
            self._definitions[key] = _define(text or place.cursor.spelling)
        return self._definitions[key]


def _define(text: str) -> _Definition:
    if (plain := _PLAIN_NUMBER.fullmatch(text)) is not None:
        return _Definition(plain[1], {"body": plain[2]}, True, int(plain[3], 0))
    name, *words = tokens.split(text)
    if _HAS_PARAMETERS.match(text):
        written = [item for item in tokens.items(words, 0) if item]
        names = [item[0].replace("...", "__VA_ARGS__") for item in written]
        body = tokens.as_body(words[tokens.closing(words, 0) + 1 :], names, is_macro=True)
        variadic = {"variadic": True} if written and written[-1][-1] == "..." else {}
        return _Definition(name, {"arity": len(names), **variadic, "body": body}, False, None)
    return _Definition(name, {"body": " ".join(words)}, _may_be_expression(words), None)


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


def _may_be_expression(words: list[str]) -> bool:
    """False for what has no value, and for what would upset the parser for the macros after it."""
    balanced = all(words.count(a) == words.count(b) for a, b in _CLOSERS.items())
    is_string = len(words) == 1 and words[0].startswith('"')
    return bool(words) and not is_string and balanced and not {"{", "}", ";"} & set(words)


def _is_alias(macro: _Definition, macros: dict[str, _Definition], declared: Interface) -> bool:
    """Whether it is another name for a function. Each would cost the compiler an error."""
    body = macro.declaration["body"]
    return f"function {body}" in declared and body not in macros


def _is_defined(name: str) -> str:
    return f"defined {name}"


def _probe(number: int, expression: str) -> str:
    """Five lines that give an enumerator the value of a macro, or of `_is_defined`."""
    enum = f"enum {{ {_PROBE}{number} = "
    if expression.startswith("defined "):
        return f"#if {expression}\n{enum}1 }};\n#else\n{enum}0 }};\n#endif\n"
    return f"{enum}({expression}) }};\n\n\n\n\n"


def _evaluate(headers: Headers, target: str, names: list[str]) -> dict[str, int]:
    probes = "".join(_probe(i, name) for i, name in enumerate(names))
    # A macro that gives the line of its use has no value of its own.
    unit = parse(headers, target, f"#undef __LINE__\n{probes}")
    first_line = appendix_start(headers) + 1
    failed = {
        (d.location.line - first_line) // 5
        for d in unit.diagnostics
        if d.severity >= Diagnostic.Error and d.location.file and d.location.file.name == MAIN_FILE
    }
    parsed = {
        int(name.removeprefix(_PROBE)): child
        for child in libclang.enumerators_of_main_file(unit)
        if (name := libclang.name(child)).startswith(_PROBE)
    }
    found = {names[i]: child.enum_value for i, child in parsed.items() if i not in failed}
    # A macro that expands to an open bracket swallows the lines after it, so those go again.
    lost = [name for i, name in enumerate(names) if i not in parsed]
    lost = lost if parsed else lost[1:]
    return found | (_evaluate(headers, target, lost) if lost else {})
