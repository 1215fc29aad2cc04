"""From libclang's syntax tree to an interface."""

import contextlib
import gc
import os
from collections.abc import Iterator
from typing import Any

from clang.cindex import Cursor, CursorKind, LinkageKind, TLSKind, TranslationUnit, Type, TypeKind

from . import libclang, targets
from .macros import Macros
from .model import CheckError, Declaration, Interface
from .parse import MAIN_FILE, Headers, kind_of, parse

MAX_TYPE_DEPTH = 100
#: Typedefs are resolved, so a few lines can make a type of any length.
MAX_TYPE_LENGTH = 16384
_KEYWORDS = {
    CursorKind.STRUCT_DECL: "struct",
    CursorKind.UNION_DECL: "union",
    CursorKind.ENUM_DECL: "enum",
}
_NUMBERS = {
    **dict.fromkeys(["SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128"], "int"),
    **dict.fromkeys(["UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG", "UINT128"], "uint"),
    **dict.fromkeys(["FLOAT", "DOUBLE"], "float"),
}
_FUNCTIONS = TypeKind.FUNCTIONPROTO, TypeKind.FUNCTIONNOPROTO
_ARRAYS = TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY, TypeKind.VARIABLEARRAY
_BUILTIN_FOLDER = f"{targets.BUILTIN_HEADERS}/"
_C_CONVENTION = 1  # CXCallingConv_C


def read(headers: Headers, target_names: list[str]) -> dict[str, Interface]:
    """What the headers, and those that they include from outside the system, declare."""
    macros = Macros(headers)
    return {target: _read_target(headers, target, macros) for target in target_names}


@contextlib.contextmanager
def _without_collections() -> Iterator[None]:
    """Python's collector would spend a fifth of the time on cursors that are all still in use."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collections()
def _read_target(headers: Headers, target: str, macros: Macros) -> Interface:
    unit = parse(headers, target)
    files = {inclusion.include.name for inclusion in unit.get_includes()}
    headers.files_read.update(files)
    own_system_files = _own_system_files(headers, unit, files)
    own = [
        placed
        for placed in libclang.top_level(unit, bool(own_system_files))
        if _is_own(placed.file, placed.is_system, own_system_files)
    ]
    definitions, cursors = [], []
    for placed in own:
        if kind_of(placed.cursor) == CursorKind.MACRO_DEFINITION:
            definitions.append(placed)
        else:
            cursors.append(placed.cursor)
    tags = {c.type.spelling for c in cursors if kind_of(c) in _KEYWORDS}
    reader = _Reader(own_system_files, tags, headers.written_types)
    for cursor in cursors:
        reader.declare(cursor)
    headers.own_files.update(placed.file for placed in own if placed.file)
    return dict(sorted((macros.read(target, unit, definitions) | reader.finish()).items()))


def _own_system_files(headers: Headers, unit: TranslationUnit, files: set[str]) -> set[str]:
    """The files in the headers' own folders that the compiler takes for the system's."""
    folders = tuple(f"{folder}/" for folder in headers.own_folders())
    return {
        name
        for name in files
        # Our stddef.h lies in a project's folder when its virtual environment does.
        if name.startswith(folders)
        and not name.startswith(_BUILTIN_FOLDER)
        and unit.get_location(name, max(os.path.getsize(name) - 1, 0)).is_in_system_header
    }


def _is_own(file: str | None, is_system: bool, own_system_files: set[str]) -> bool:
    return file in own_system_files if is_system else file not in (None, MAIN_FILE)


class _Reader:
    def __init__(self, own_system_files: set[str], tags: set[str], written: dict[str, str]) -> None:
        self._own_system_files, self._tags, self._written = own_system_files, tags, written
        self._interface: Interface = {}
        self._keys: dict[int, str] = {}
        self._waiting: dict[str, Cursor] = {}
        #: The types that were spelt, each with the number of its levels.
        self._spelt: dict[tuple[int, bool], tuple[str, int]] = {}
        self._is_array: dict[int, bool] = {}
        self._depth = self._deepest = 0

    def declare(self, cursor: Cursor) -> None:
        name, kind = cursor.spelling, kind_of(cursor)
        if kind == CursorKind.FUNCTION_DECL:
            function = cursor.type.get_canonical()
            self._interface[f"function {name}"] = {
                "returns": self._spell(function.get_result(), f"{name}.result"),
                "parameters": self._parameters(function, name),
                **_symbol(cursor),
                **_convention(function),
                **self._arrays(cursor),
            }
            self._remember(f"function {name}", cursor.type)
        elif kind == CursorKind.VAR_DECL:
            storage = "" if cursor.tls_kind == TLSKind.NONE else " thread_local"
            self._interface[f"variable {name}"] = {
                "type": self._spell(cursor.type, name) + storage,
                **_symbol(cursor),
            }
            self._remember(f"variable {name}", cursor.type)
        elif kind == CursorKind.TYPEDEF_DECL:
            self._interface[f"typedef {name}"] = {
                "type": self._spell(cursor.underlying_typedef_type, name)
            }
            self._remember(f"typedef {name}", cursor.underlying_typedef_type)
        elif kind in _KEYWORDS and not _is_tagless(cursor):
            self._refer(cursor, name)
        elif kind == CursorKind.ENUM_DECL:
            self._add_enumerators(cursor, {})

    def _remember(self, subject: str, c_type: Type) -> None:
        if subject not in self._written:
            self._written[subject] = c_type.spelling

    def finish(self) -> Interface:
        """Describe the types that were referred to. A queue bounds the depth of the stack."""
        while self._waiting:
            key, cursor = self._waiting.popitem()
            self._interface[key] = {}
            self._interface[key] = self._describe(key, cursor)
        return self._interface

    def _refer(self, cursor: Cursor, context: str, by_pointer: bool = False) -> str:
        cursor = cursor.get_definition() or cursor
        name = cursor.spelling if cursor.spelling.isidentifier() else context
        key = f"{_KEYWORDS[kind_of(cursor)]} {name}"
        if _is_tagless(cursor) and key in self._tags:  # typedef struct {...} a; struct a {...};
            key += "$"
        key = self._keys.setdefault(cursor.canonical.hash, key)
        at = cursor.location
        is_own = _is_own(at.file and at.file.name, at.is_in_system_header, self._own_system_files)
        # What a FILE holds is the C library's business.
        if key not in self._interface and (is_own or not by_pointer):
            self._waiting[key] = cursor
        return key

    def _describe(self, key: str, cursor: Cursor) -> Declaration:
        described: Declaration = {"tagless": True} if _is_tagless(cursor) else {}
        if not cursor.is_definition():
            return described
        if kind_of(cursor) == CursorKind.ENUM_DECL:
            self._add_enumerators(cursor, {"enum": key})
            return described | {"type": self._spell(cursor.enum_type, key)}
        members = list(self._members(cursor.type, key, 0))
        return described | {
            "size": cursor.type.get_size(),
            "align": cursor.type.get_align(),
            "members": members,
        }

    def _add_enumerators(self, enum: Cursor, extra: Declaration) -> None:
        for child in enum.get_children():
            if kind_of(child) == CursorKind.ENUM_CONSTANT_DECL:
                self._interface[f"constant {child.spelling}"] = {"value": child.enum_value, **extra}

    def _members(self, record: Type, owner: str, base: int) -> Iterator[list[Any]]:
        for child in record.get_declaration().get_children():
            if kind_of(child) == CursorKind.ENUM_DECL:
                self.declare(child)
        for field in record.get_fields():
            bit = base + field.get_field_offsetof()
            canonical = field.type.get_canonical()
            if field.spelling.isidentifier():
                spelt = self._spell(canonical, f"{owner.split()[1]}.{field.spelling}")
                self._remember(f"{owner}.{field.spelling}", field.type)
                place = [bit % 8, field.get_bitfield_width()] if field.is_bitfield() else []
                yield [field.spelling, spelt, bit // 8, max(canonical.get_size(), 0), *place]
            elif kind_of(canonical) == TypeKind.RECORD:  # Its members count as the owner's.
                yield from self._members(canonical, owner, bit)

    def _parameters(self, function: Type, context: str) -> list[str]:
        if function.kind == TypeKind.FUNCTIONNOPROTO:
            return []
        types = libclang.parameter_types(function)
        spelt = [self._spell(t, f"{context}.{i}") for i, t in enumerate(types, 1)]
        return spelt + ["..."] * function.is_function_variadic()

    def _arrays(self, function: Cursor) -> Declaration:
        arrays = [
            self._spell(c_type, f"{function.spelling}.{i}", by_pointer=True)
            for i, c_type in enumerate(libclang.parameter_types(function.type), 1)
            if self._is_array_of_records(c_type)
        ]
        return {"arrays": arrays} if arrays else {}

    def _is_array_of_records(self, written: Type) -> bool:
        key = libclang.identity(written)
        if key not in self._is_array:
            c_type = written.get_canonical()
            self._is_array[key] = (
                kind_of(c_type) in _ARRAYS
                and kind_of(c_type.element_type) == TypeKind.RECORD
                and c_type.get_array_size() != 1
            )
        return self._is_array[key]

    def _spell(self, c_type: Type, context: str, by_pointer: bool = False) -> str:
        """A type that reads from left to right: "int32 const *[4]" is an array of pointers."""
        key = libclang.identity(c_type), by_pointer
        spelt, levels = self._spelt.get(key, ("", 1))
        if self._depth + levels > MAX_TYPE_DEPTH:
            raise _past_limit(context, f"is nested more than {MAX_TYPE_DEPTH} deep")
        deepest = self._deepest
        if not spelt:
            self._depth = self._deepest = self._depth + 1
            spelt = self._spell_canonical(c_type.get_canonical(), context, by_pointer)
            if len(spelt) > MAX_TYPE_LENGTH:
                raise _past_limit(context, f"takes more than {MAX_TYPE_LENGTH:,} characters")
            self._depth -= 1
            levels = self._deepest - self._depth
            self._spelt[key] = spelt, levels
        self._deepest = max(deepest, self._depth + levels)
        return spelt

    def _spell_canonical(self, c_type: Type, context: str, by_pointer: bool) -> str:
        kind = kind_of(c_type)
        qualifiers = (
            " const" * c_type.is_const_qualified() + " volatile" * c_type.is_volatile_qualified()
        )
        if kind == TypeKind.POINTER:
            base = f"{self._spell(c_type.get_pointee(), context, True)} *"
        elif kind in _ARRAYS:
            count = c_type.element_count if kind == TypeKind.CONSTANTARRAY else ""
            base = f"{self._spell(c_type.element_type, context, by_pointer)}[{count}]"
        elif kind in _FUNCTIONS:
            result = self._spell(c_type.get_result(), f"{context}.result")
            convention = "".join(f" convention{n}" for n in _convention(c_type).values())
            base = f"fn({', '.join(self._parameters(c_type, context))}) -> ({result}){convention}"
        elif kind in (TypeKind.RECORD, TypeKind.ENUM):
            base = self._refer(c_type.get_declaration(), context, by_pointer)
        elif kind == TypeKind.ATOMIC:
            base = f"{self._spell(libclang.value_type(c_type), context, by_pointer)} atomic"
        elif kind and kind.name in _NUMBERS:
            base = f"{_NUMBERS[kind.name]}{8 * c_type.get_size()}"
        else:
            base = _plain(c_type)
        return f"{base}{qualifiers}"


def _past_limit(context: str, fault: str) -> CheckError:
    return CheckError(f"a type in {context.partition('.')[0]} {fault}: leave that header out")


def _plain(c_type: Type) -> str:
    words = c_type.spelling.replace("_Bool", "bool").split()
    return " ".join(word for word in words if word not in ("const", "volatile"))


def _is_tagless(cursor: Cursor) -> bool:
    # libclang spells such a type as its typedef, but leaves the keyword off the type's own name.
    return not cursor.spelling.isidentifier() or " " not in cursor.type.spelling


def _symbol(cursor: Cursor) -> Declaration:
    if cursor.linkage != LinkageKind.EXTERNAL:
        return {"symbol": None}
    # Only an attribute gives another symbol, and asking for the symbol is slow.
    if libclang.has_attributes(cursor) and cursor.mangled_name != cursor.spelling:
        return {"symbol": cursor.mangled_name}
    return {}


def _convention(function: Type) -> Declaration:
    convention = libclang.calling_convention(function)
    return {} if convention == _C_CONVENTION else {"convention": convention}
