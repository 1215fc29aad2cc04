"""From libclang's syntax tree to an interface."""

import ctypes
import functools
import os
from collections.abc import Iterator
from typing import Any

from clang.cindex import (
    Cursor,
    CursorKind,
    LinkageKind,
    TLSKind,
    TranslationUnit,
    Type,
    TypeKind,
    callbacks,
    conf,
)

from . import macros, targets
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
_VISIT_NEXT = 1  # CXChildVisit_Continue
_C_CONVENTION = 1  # CXCallingConv_C


def read(headers: Headers, target: str) -> Interface:
    """What the headers, and those that they include from outside the system, declare."""
    unit = parse(headers, target)
    files = {inclusion.include.name for inclusion in unit.get_includes()}
    headers.files_read.update(files)
    own_system_files = _own_system_files(headers, unit, files)
    cursors = [c for c in _top_level(unit, bool(own_system_files)) if _is_own(c, own_system_files)]
    tags = {c.type.spelling for c in cursors if kind_of(c) in _KEYWORDS}
    reader = _Reader(own_system_files, tags)
    definitions = []
    for cursor in cursors:
        if kind_of(cursor) == CursorKind.MACRO_DEFINITION:
            definitions.append(cursor)
        else:
            reader.declare(cursor)
    return dict(sorted((macros.read(headers, target, unit, definitions) | reader.finish()).items()))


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


def _top_level(unit: TranslationUnit, with_system: bool) -> list[Cursor]:
    """As get_children(), which is slow to wrap the system's thousand macros."""
    found = []
    where, is_system = conf.lib.clang_getCursorLocation, conf.lib.clang_Location_isInSystemHeader

    def visit(cursor: Cursor, _parent: Cursor, _data: None) -> int:
        if with_system or not is_system(where(cursor)):
            cursor._tu = unit
            found.append(cursor)
        return _VISIT_NEXT

    conf.lib.clang_visitChildren(unit.cursor, callbacks["cursor_visit"](visit), None)
    return found


def _is_own(cursor: Cursor, own_system_files: set[str]) -> bool:
    at = cursor.location
    name = at.file.name if at.file else MAIN_FILE
    return name in own_system_files if at.is_in_system_header else name != MAIN_FILE


class _Reader:
    def __init__(self, own_system_files: set[str], tags: set[str]) -> None:
        self._own_system_files, self._tags = own_system_files, tags
        self._interface: Interface = {}
        self._keys: dict[int, str] = {}
        self._waiting: dict[str, Cursor] = {}
        self._depth = 0

    def declare(self, cursor: Cursor) -> None:
        name = cursor.spelling
        if kind_of(cursor) == CursorKind.FUNCTION_DECL:
            function = cursor.type.get_canonical()
            self._interface[f"function {name}"] = {
                "returns": self._spell(function.get_result(), f"{name}.result"),
                "parameters": self._parameters(function, name),
                **_symbol(cursor),
                **_convention(function),
                **self._arrays(cursor),
            }
        elif kind_of(cursor) == CursorKind.VAR_DECL:
            storage = "" if cursor.tls_kind == TLSKind.NONE else " thread_local"
            self._interface[f"variable {name}"] = {
                "type": self._spell(cursor.type, name) + storage,
                **_symbol(cursor),
            }
        elif kind_of(cursor) == CursorKind.TYPEDEF_DECL:
            self._interface[f"typedef {name}"] = {
                "type": self._spell(cursor.underlying_typedef_type, name)
            }
        elif kind_of(cursor) in _KEYWORDS and not _is_tagless(cursor):
            self._refer(cursor, name)
        elif kind_of(cursor) == CursorKind.ENUM_DECL:
            self._add_enumerators(cursor, {})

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
        # What a FILE holds is the C library's business.
        if key not in self._interface and (
            _is_own(cursor, self._own_system_files) or not by_pointer
        ):
            self._waiting[key] = cursor
        return key

    def _describe(self, key: str, cursor: Cursor) -> Declaration:
        described: Declaration = {"tagless": True} if _is_tagless(cursor) else {}
        if not cursor.is_definition():
            return described
        if kind_of(cursor) == CursorKind.ENUM_DECL:
            self._add_enumerators(cursor, {"enum": key})
            return described | {"type": self._spell(cursor.enum_type, key)}
        members = list(self._members(cursor.type, key.split()[1], 0))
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
                spelt = self._spell(canonical, f"{owner}.{field.spelling}")
                place = [bit % 8, field.get_bitfield_width()] if field.is_bitfield() else []
                yield [field.spelling, spelt, bit // 8, max(canonical.get_size(), 0), *place]
            elif kind_of(canonical) == TypeKind.RECORD:  # Its members count as the owner's.
                yield from self._members(canonical, owner, bit)

    def _parameters(self, function: Type, context: str) -> list[str]:
        if function.kind == TypeKind.FUNCTIONNOPROTO:
            return []
        spelt = [
            self._spell(t, f"{context}.{i}") for i, t in enumerate(function.argument_types(), 1)
        ]
        return spelt + ["..."] * function.is_function_variadic()

    def _arrays(self, function: Cursor) -> Declaration:
        written = (parameter.type.get_canonical() for parameter in function.get_arguments())
        arrays = [
            self._spell(c_type, f"{function.spelling}.{i}", by_pointer=True)
            for i, c_type in enumerate(written, 1)
            if kind_of(c_type) in _ARRAYS
            and kind_of(c_type.element_type) == TypeKind.RECORD
            and c_type.get_array_size() != 1
        ]
        return {"arrays": arrays} if arrays else {}

    def _spell(self, c_type: Type, context: str, by_pointer: bool = False) -> str:
        """A type that reads from left to right: "int32 const *[4]" is an array of pointers."""
        self._depth += 1
        if self._depth > MAX_TYPE_DEPTH:
            raise _past_limit(context, f"is nested more than {MAX_TYPE_DEPTH} deep")
        spelt = self._spell_canonical(c_type.get_canonical(), context, by_pointer)
        if len(spelt) > MAX_TYPE_LENGTH:
            raise _past_limit(context, f"takes more than {MAX_TYPE_LENGTH:,} characters")
        self._depth -= 1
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
            base = f"{self._spell(_value_type(c_type), context, by_pointer)} atomic"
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
    return {} if cursor.mangled_name == cursor.spelling else {"symbol": cursor.mangled_name}


def _convention(function: Type) -> Declaration:
    convention = _unbound("clang_getFunctionTypeCallingConv", ctypes.c_int)(function)
    return {} if convention == _C_CONVENTION else {"convention": convention}


def _value_type(atomic: Type) -> Type:
    return Type.from_result(_unbound("clang_Type_getValueType", Type)(atomic), None, [atomic])


@functools.cache
def _unbound(name: str, result: Any) -> Any:
    """A function of a type that the library has and the bindings lack."""
    function = getattr(conf.lib, name)
    function.argtypes, function.restype = [Type], result
    return function
