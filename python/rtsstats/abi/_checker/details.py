"""What a declaration tells the compiler of a caller, beyond its type.

That is a body or a value, the names and bounds of parameters, attributes, and the order of bytes.
"""

import functools
import re
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, TypeKind

from . import libclang, tokens
from .model import Declaration
from .parse import BYTE_ORDER_MARK, Headers, kind_of

#: The attributes from which a compiler draws conclusions about a call, other than nonnull.
_ATTRIBUTE = re.compile(
    r"(?:\(\(|\[\[(?:gnu::)?)_*(noreturn|returns_nonnull|returns_twice|const|pure|malloc"
    r"|(?:assume_aligned|alloc_align|regparm) ?\([^()]*\))_*(?:\)\)|\]\])|\b_(Noreturn)\b"
)
_AT_THE_END = re.compile(r"( __attribute__\(\(\w+( \(\d+\))?\)\))+$")
_NONNULL = re.compile(r"(?:\(\(|\[\[gnu::)_*nonnull_*(?:\(([\d, ]*)\))?(?:\)\)|\]\])")
_ORDER_IN_TYPE = re.compile(
    r"(?:\b|_)(?:(be|le)(?:16|32|64)|u?(?:int)?(?:16|32|64)_?(be|le))(?:_t)?\b", re.IGNORECASE
)
_ORDER_PRAGMA = re.compile(
    rb"^[ \t]*#[ \t]*pragma[ \t]+scalar_storage_order[ \t]+(\w+)", re.MULTILINE
)
_ORDERS = {"be": "big", "le": "little"}
_POINTERS = TypeKind.POINTER, TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY


class Details:
    """Reads them for one set of headers, and remembers what is the same on every target."""

    def __init__(self, headers: Headers) -> None:
        self._headers = headers
        self._signatures: dict[tuple[str, str], Declaration] = {}
        self._bodies: dict[tuple[str, int], str] = {}

    def signatures(self, cursor: Cursor, name: str = "") -> Declaration:
        """That of a function or a pointer to one, by `name`, and those of its callbacks."""
        printed = _printed(cursor)
        if (name, printed) not in self._signatures or "[" in printed:  # A bound can differ.
            self._signatures[name, printed] = dict(_signatures(cursor, printed, name))
        return self._signatures[name, printed]

    def body(self, cursor: Cursor) -> str:
        """That of a function, or the initialiser of a variable."""
        start, end = cursor.extent.start, cursor.extent.end
        key = start.file.name, start.offset
        if key not in self._bodies:
            text = self._headers.text(start.file.name)[start.offset : end.offset]
            words = tokens.split(text.decode(errors="backslashreplace"))
            if kind_of(cursor) == CursorKind.VAR_DECL:
                return " ".join(_initialiser(words, cursor.spelling))
            # Where a macro writes the whole function, its use stands for the body.
            inside = (
                words[words.index("{") + 1 : -1] if "{" in words and words[-1] == "}" else words
            )
            names = [parameter.spelling for parameter in cursor.get_arguments()]
            self._bodies[key] = tokens.as_body(inside, names * (inside != words), is_macro=False)
        return self._bodies[key]

    def storage_order(self, record: Cursor) -> str | None:
        """The order that gcc's scalar_storage_order gives to a struct, which clang ignores."""
        for child in record.get_children() if libclang.has_attributes(record) else []:
            if kind_of(child) == CursorKind.ANNOTATE_ATTR and BYTE_ORDER_MARK in child.spelling:
                return "big" if "big" in child.spelling else "little"
        at = record.location
        text = self._headers.text(at.file.name) if at.file else b""
        if b"scalar_storage_order" not in text:
            return None
        orders = [b"default", *_ORDER_PRAGMA.findall(text, 0, at.offset)]
        return None if orders[-1] == b"default" else orders[-1].decode()


@functools.lru_cache(maxsize=4096)
def order_of(written_type: str) -> str | None:
    """The order of bytes that the name of a type states, as __be32 does."""
    match = "(" not in written_type and _ORDER_IN_TYPE.search(written_type)
    return _ORDERS[(match[1] or match[2]).lower()] if match else None


def _initialiser(words: list[str], name: str) -> list[str]:
    start = len(words) - words[::-1].index(name) if name in words else 0
    return words[words.index("=", start) + 1 :] if "=" in words[start:] else words


def _printed(cursor: Cursor) -> str:
    """Clang leaves out the attributes that belong to a function's type, so those are added."""
    canonical = libclang.canonical_spelling(cursor)
    of_type = _AT_THE_END.search(canonical) if canonical.endswith("))") else None
    return libclang.printed(cursor) + (of_type[0] if of_type else "")


def _parameters_of(cursor: Cursor) -> list[Cursor]:
    if kind_of(cursor) == CursorKind.FUNCTION_DECL:
        return libclang.arguments(cursor)
    return [child for child in cursor.get_children() if kind_of(child) == CursorKind.PARM_DECL]


def _signatures(cursor: Cursor, printed: str, path: str) -> Iterator[tuple[str, Declaration]]:
    parameters = _parameters_of(cursor)
    written = list(map(libclang.type_spelling, parameters))
    own = printed
    nonnull: set[int] = set()
    for i, parameter in enumerate(parameters, 1):
        is_callback = "(" in libclang.canonical_spelling(parameter)
        if is_callback or libclang.has_attributes(parameter):
            text = _printed(parameter)
            own = own.replace(libclang.printed(parameter), "", 1)
            nonnull.update([i] if _NONNULL.search(text) else [])
            if is_callback:
                yield from _signatures(parameter, _NONNULL.sub("", text), f"{path} {i}".lstrip())
        if "_Nonnull" in written[i - 1]:
            nonnull.add(i)
    for listed in _NONNULL.findall(own):
        kinds = (kind_of(parameter.type.get_canonical()) for parameter in parameters)
        pointers = (i for i, kind in enumerate(kinds, 1) if kind in _POINTERS)
        nonnull.update(map(int, listed.split(",")) if listed else pointers)
    attributes = {(a or b).lower().replace(" ", "") for a, b in _ATTRIBUTE.findall(own)}
    is_function = kind_of(cursor) == CursorKind.FUNCTION_DECL
    result = libclang.type_spelling(cursor).partition("(")[0] if is_function else ""
    names = [libclang.name(p) + _bound(p, w) for p, w in zip(parameters, written, strict=True)]
    orders = {str(i): order_of(text) for i, text in enumerate([result, *written])}
    signature = {
        "names": names if any(names) else [],
        "attributes": sorted(attributes) + [f"nonnull({i})" for i in sorted(nonnull)],
        "byte_orders": {i: order for i, order in orders.items() if order},
    }
    if any(signature.values()):
        yield path, {name: value for name, value in signature.items() if value}


def _bound(parameter: Cursor, written: str) -> str:
    """Such as "[32]", for a parameter that is written as an array and not through a typedef."""
    kind = kind_of(parameter.type) if "[" in written else None
    text = written.partition("[")[2].partition("]")[0]
    if kind == TypeKind.CONSTANTARRAY:
        return f"[{'static ' * ('static' in text)}{parameter.type.element_count}]"
    return f"[{text}]" if kind == TypeKind.VARIABLEARRAY else ""
