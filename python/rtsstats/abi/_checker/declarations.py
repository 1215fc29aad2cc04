"""From libclang's syntax tree to an interface."""

import os
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, LinkageKind, TLSKind, TranslationUnit, Type, TypeKind

from . import evidence, libclang, targets, trees
from .details import Details, order_of
from .macros import Macros
from .model import TAGGED_TYPE, CheckError, Declaration, Interface, types_in
from .parse import MAIN_FILE, Headers, kind_of, parse

MAX_TYPE_DEPTH = 100
#: Typedefs are resolved, so a few lines can make a type of any length.
MAX_TYPE_LENGTH = 16384
_KEYWORDS = {
    CursorKind.STRUCT_DECL: "struct",
    CursorKind.UNION_DECL: "union",
    CursorKind.ENUM_DECL: "enum",
}
_TAGGED_KINDS = {kind.value for kind in _KEYWORDS}
_NUMBERS = {
    **dict.fromkeys(["SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128"], "int"),
    **dict.fromkeys(["UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG", "UINT128"], "uint"),
    **dict.fromkeys(["FLOAT", "DOUBLE"], "float"),
}
_FUNCTIONS = TypeKind.FUNCTIONPROTO, TypeKind.FUNCTIONNOPROTO
_ARRAYS = TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY, TypeKind.VARIABLEARRAY
_BUILTIN_FOLDER = f"{targets.BUILTIN_HEADERS}/"
_C_CONVENTION = 1  # CXCallingConv_C


class _Shared(NamedTuple):
    """What the reading of one target leaves for the next."""

    macros: Macros
    details: Details
    #: The functions, by their place and type, each with the tagged types that it names.
    functions: dict[tuple[object, ...], tuple[Declaration, set[str]]]


def read(headers: Headers, target_names: list[str]) -> dict[str, Interface]:
    """What the headers, and those that they include from outside the system, declare."""
    shared = _Shared(Macros(headers), Details(headers), {})
    interfaces = {name: _read_target(headers, name, shared) for name in target_names}
    words_in_code = trees.words_in_code(headers.own_files)
    for interface in interfaces.values():
        evidence.mark_structs(interface)
        evidence.mark_decorations(interface, words_in_code)
    return interfaces


def _read_target(headers: Headers, target: str, shared: _Shared) -> Interface:
    unit = parse(headers, target)
    files = {inclusion.include.name for inclusion in unit.get_includes()}
    headers.files_read.update(files)
    own_system_files = _own_system_files(headers, unit, files)
    own = [
        placed
        for placed in libclang.top_level(unit, bool(own_system_files))
        if _is_own(placed.file, placed.is_system, own_system_files)
    ]
    definitions, declared = [], []
    for placed in own:
        if placed.kind == CursorKind.MACRO_DEFINITION.value:
            definitions.append(placed)
        else:
            declared.append(placed)
    tags = {each.cursor.type.spelling for each in declared if each.kind in _TAGGED_KINDS}
    reader = _Reader(
        own_system_files, tags, headers.written_types, shared, targets.TARGETS[target].bits
    )
    for placed in declared:
        if placed.kind == CursorKind.FUNCTION_DECL.value:
            reader.add_function(placed)
        else:
            reader.declare(placed.cursor)
    headers.own_files.update(placed.file for placed in own if placed.file)
    interface = reader.finish()
    return dict(
        sorted((shared.macros.read(target, unit, definitions, interface) | interface).items())
    )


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
    def __init__(
        self,
        own_system_files: set[str],
        tags: set[str],
        written: dict[str, str],
        shared: _Shared,
        bits: int,
    ) -> None:
        self._details, self._functions, self._bits = shared.details, shared.functions, bits
        self._own_system_files, self._tags, self._written = own_system_files, tags, written
        self._interface: Interface = {}
        self._keys: dict[int, str] = {}
        self._waiting: dict[str, Cursor] = {}
        #: The types that were spelt, each with the number of its levels.
        self._spelt: dict[tuple[int, bool], tuple[str, int]] = {}
        self._is_array: dict[int, bool] = {}
        self._depth = self._deepest = 0

    def declare(self, cursor: Cursor) -> None:
        name, kind = libclang.name(cursor), kind_of(cursor)
        if kind == CursorKind.VAR_DECL:
            storage = "" if cursor.tls_kind == TLSKind.NONE else " thread_local"
            declaration = {"type": self._spell(cursor.type, name) + storage, **_symbol(cursor)}
            self._add(f"variable {name}", declaration | self._value(cursor), cursor, cursor.type)
        elif kind == CursorKind.TYPEDEF_DECL:
            written = cursor.underlying_typedef_type
            self._add(f"typedef {name}", {"type": self._spell(written, name)}, cursor, written)
        elif kind in _KEYWORDS and not _is_tagless(cursor):
            self._refer(cursor, name)
        elif kind == CursorKind.ENUM_DECL:
            self._add_enumerators(cursor, {})

    def add_function(self, placed: libclang.Placed) -> None:
        """Most of a large header is functions, and most of those are the same on every target."""
        cursor = placed.cursor
        name, canonical = libclang.name(cursor), libclang.canonical_spelling(cursor)
        key = f"function {name}"
        attributes = libclang.printed(cursor) if libclang.has_attributes(cursor) else ""
        likeness = (
            name,
            placed.file,
            placed.offset,
            canonical,
            attributes,
            self._bits * ("long" in canonical),
        )
        known, tags = self._functions.get(likeness, (None, set()))
        if known and key not in self._interface and tags <= self._waiting.keys():
            self._interface[key] = dict(known)
            return
        is_first = key not in self._interface
        function = cursor.type.get_canonical()
        declaration = {
            "returns": self._spell(function.get_result(), f"{name}.result"),
            "parameters": self._parameters(function, name),
            **_symbol(cursor),
            **_convention(function),
            **self._arrays(cursor),
        }
        if libclang.is_definition(cursor):
            declaration["body"] = self._details.body(cursor)
        self._add(key, declaration, cursor, cursor.type)
        names = (n for s in declaration.get("signatures", {}).values() for n in s.get("names", []))
        if is_first and "arrays" not in declaration and "[" not in "".join(names):  # Bounds vary.
            tags = set(TAGGED_TYPE.findall(" ".join(types_in(declaration))))
            self._functions[likeness] = declaration, tags

    def _add(self, key: str, declaration: Declaration, cursor: Cursor, written: Type) -> None:
        if "returns" in declaration or "fn(" in declaration["type"]:
            if signatures := self._details.signatures(cursor):
                declaration["signatures"] = signatures
        elif order := order_of(written.spelling):
            declaration["byte_orders"] = {"": order}
        earlier = self._interface.get(key)
        self._interface[key] = _redeclared(earlier, declaration) if earlier else declaration
        self._remember(key, written)

    def _value(self, variable: Cursor) -> Declaration:
        if not libclang.is_definition(variable):
            return {}
        value = libclang.integer_value(variable) if variable.type.is_const_qualified() else None
        return {"body": self._details.body(variable)} if value is None else {"value": value}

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
        record: Declaration = {"members": [], "unnamed": [], "signatures": {}, "byte_orders": {}}
        if order := self._details.storage_order(cursor):
            record["byte_orders"][""] = order
        self._add_members(record, cursor.type, key, 0)
        described |= {"size": cursor.type.get_size(), "align": cursor.type.get_align()}
        return described | {name: v for name, v in record.items() if v or name == "members"}

    def _add_enumerators(self, enum: Cursor, extra: Declaration) -> None:
        for child in enum.get_children():
            if kind_of(child) == CursorKind.ENUM_CONSTANT_DECL:
                self._interface[f"constant {child.spelling}"] = {"value": child.enum_value, **extra}

    def _add_members(self, record: Declaration, c_type: Type, owner: str, base: int) -> None:
        for child in c_type.get_declaration().get_children():
            if kind_of(child) == CursorKind.ENUM_DECL:
                self.declare(child)
        for field in c_type.get_fields():
            name, canonical = field.spelling, field.type.get_canonical()
            bit = base + field.get_field_offsetof()
            place = [bit // 8, max(canonical.get_size(), 0)]
            place += [bit % 8, field.get_bitfield_width()] if field.is_bitfield() else []
            if name.isidentifier():
                spelt = self._spell(canonical, f"{owner.split()[1]}.{name}")
                self._remember(f"{owner}.{name}", field.type)
                record["members"].append([name, spelt, *place])
                if "fn(" in spelt:
                    record["signatures"] |= self._details.signatures(field, name)
                elif order := order_of(field.type.spelling):
                    record["byte_orders"][name] = order
            elif kind_of(canonical) == TypeKind.RECORD:  # Its members count as the owner's.
                if kind_of(canonical.get_declaration()) == CursorKind.UNION_DECL:
                    record["unnamed"].append(["", "union", *place])
                self._add_members(record, canonical, owner, bit)
            elif field.get_bitfield_width() > 0:
                record["unnamed"].append(["", "bits", *place])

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


def _redeclared(earlier: Declaration, later: Declaration) -> Declaration:
    """A compiler keeps the body and the attributes of each declaration of a name."""
    merged = {name: earlier[name] for name in ("body", "value") if name in earlier} | later
    for path, was in earlier.get("signatures", {}).items():
        now = was | merged.get("signatures", {}).get(path, {})
        if attributes := sorted({*was.get("attributes", []), *now.get("attributes", [])}):
            now["attributes"] = attributes
        merged["signatures"] = merged.get("signatures", {}) | {path: now}
    return merged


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
