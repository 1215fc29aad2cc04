"""Direct calls of libclang, where its Python bindings are too slow or lack a function.

The bindings wrap and check every result, which costs more than parsing does when a header has
tens of thousands of declarations.
"""

from collections.abc import Callable
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_longlong, c_uint, c_void_p
from typing import Any, NamedTuple

from clang.cindex import Cursor, CursorKind, SourceLocation, TranslationUnit, Type, callbacks, conf

_VISIT_NEXT, _VISIT_CHILDREN = 1, 2  # Of CXChildVisitResult.
_TERSE_OUTPUT = 17  # Of CXPrintingPolicyProperty: leave out bodies.
_INTEGER_RESULT = 1  # Of CXEvalResultKind.


class _String(Structure):
    _fields_ = ("data", c_void_p), ("flags", c_uint)


def _function(symbol: str, result: Any, *parameters: Any) -> Any:
    function = conf.lib[symbol]  # A copy, without the checks that the bindings add.
    function.restype, function.argtypes = result, parameters
    return function


calling_convention = _function("clang_getFunctionTypeCallingConv", c_int, Type)
has_attributes = _function("clang_Cursor_hasAttrs", c_uint, Cursor)
is_definition = _function("clang_isCursorDefinition", c_uint, Cursor)
_argument_count = _function("clang_Cursor_getNumArguments", c_int, Cursor)
_argument = _function("clang_Cursor_getArgument", Cursor, Cursor, c_uint)
_type = _function("clang_getCursorType", Type, Cursor)
_canonical = _function("clang_getCanonicalType", Type, Type)
_type_spelling = _function("clang_getTypeSpelling", _String, Type)
_cursor_spelling = _function("clang_getCursorSpelling", _String, Cursor)
_policy = _function("clang_getCursorPrintingPolicy", c_void_p, Cursor)
_set_property = _function("clang_PrintingPolicy_setProperty", None, c_void_p, c_int, c_uint)
_free_policy = _function("clang_PrintingPolicy_dispose", None, c_void_p)
_printed = _function("clang_getCursorPrettyPrinted", _String, Cursor, c_void_p)
_characters = _function("clang_getCString", c_char_p, _String)
_free_string = _function("clang_disposeString", None, _String)
_evaluate = _function("clang_Cursor_Evaluate", c_void_p, Cursor)
_result_kind = _function("clang_EvalResult_getKind", c_int, c_void_p)
_is_unsigned = _function("clang_EvalResult_isUnsignedInt", c_uint, c_void_p)
_as_integer = _function("clang_EvalResult_getAsLongLong", c_longlong, c_void_p)
_free_result = _function("clang_EvalResult_dispose", None, c_void_p)
_value_type = _function("clang_Type_getValueType", Type, Type)
_parameter_count = _function("clang_getNumArgTypes", c_int, Type)
_parameter_type = _function("clang_getArgType", Type, Type, c_uint)
_location = _function("clang_getCursorLocation", SourceLocation, Cursor)
_is_in_system_header = _function("clang_Location_isInSystemHeader", c_int, SourceLocation)
_is_in_main_file = _function("clang_Location_isFromMainFile", c_int, SourceLocation)
_expansion = _function(
    "clang_getExpansionLocation", None, SourceLocation, POINTER(c_void_p), *[POINTER(c_uint)] * 3
)


class Placed(NamedTuple):
    cursor: Cursor
    #: The value of its CursorKind.
    kind: int
    #: None for what the compiler or its options define.
    file: str | None
    offset: int
    is_system: bool


def identity(c_type: Type) -> int:
    """A number that is the same for equal types of one translation unit."""
    return int(c_type.data[0] or 0)


def value_type(atomic: Type) -> Type:
    return Type.from_result(_value_type(atomic), None, [atomic])


def parameter_types(function: Type) -> list[Type]:
    types = [_parameter_type(function, i) for i in range(_parameter_count(function))]
    for c_type in types:
        c_type._tu = function._tu
    return types


def arguments(function: Cursor) -> list[Cursor]:
    cursors = [_argument(function, i) for i in range(_argument_count(function))]
    for cursor in cursors:
        cursor._tu = function._tu
    return cursors


def _text(string: _String) -> str:
    text: bytes = _characters(string) or b""
    _free_string(string)
    return text.decode(errors="replace")


def name(cursor: Cursor) -> str:
    return _text(_cursor_spelling(cursor))


def type_spelling(cursor: Cursor) -> str:
    return _text(_type_spelling(_type(cursor)))


def canonical_spelling(cursor: Cursor) -> str:
    return _text(_type_spelling(_canonical(_type(cursor))))


def printed(cursor: Cursor) -> str:
    """A declaration as clang writes it: with its attributes, and without macros or a body."""
    policy = _policy(cursor)
    _set_property(policy, _TERSE_OUTPUT, 1)
    text = _text(_printed(cursor, policy))
    _free_policy(policy)
    return text


def integer_value(variable: Cursor) -> int | None:
    """The value of its initialiser, if that is an integer."""
    result, value = _evaluate(variable), None
    if result and _result_kind(result) == _INTEGER_RESULT:
        value = _as_integer(result) % 2**64 if _is_unsigned(result) else _as_integer(result)
    _free_result(result)
    return value


def _visit(unit: TranslationUnit, visit: Callable[[Cursor, Cursor, None], int]) -> None:
    conf.lib.clang_visitChildren(unit.cursor, callbacks["cursor_visit"](visit), None)


def top_level(unit: TranslationUnit, with_system: bool) -> list[Placed]:
    """The declarations and the definitions of macros."""
    found = []
    names: dict[int | None, str | None] = {None: None}
    system: dict[int | None, bool] = {}
    file, offset = c_void_p(), c_uint()
    outputs = byref(file), None, None, byref(offset)
    ignored = CursorKind.MACRO_INSTANTIATION.value, CursorKind.INCLUSION_DIRECTIVE.value

    def visit(cursor: Cursor, _parent: Cursor, _data: None) -> int:
        if (kind := cursor._kind_id) not in ignored:
            location = _location(cursor)
            _expansion(location, *outputs)
            handle = file.value
            if with_system or handle not in system:  # Only then can a file be partly the system's.
                system[handle] = bool(_is_in_system_header(location))
            if with_system or not system[handle]:
                cursor._tu = unit
                found.append((cursor, kind, handle, offset.value, system[handle]))
        return _VISIT_NEXT

    _visit(unit, visit)
    for cursor, _, handle, _, _ in found:  # Not in the callback, which would swallow an exception.
        if handle not in names:
            names[handle] = cursor.location.file.name
    return [
        Placed(c, kind, names[handle], at, is_system) for c, kind, handle, at, is_system in found
    ]


def enumerators_of_main_file(unit: TranslationUnit) -> list[Cursor]:
    found = []
    enum, enumerator = CursorKind.ENUM_DECL.value, CursorKind.ENUM_CONSTANT_DECL.value

    def visit(cursor: Cursor, _parent: Cursor, _data: None) -> int:
        if cursor._kind_id == enumerator:
            cursor._tu = unit
            found.append(cursor)
        elif cursor._kind_id == enum and _is_in_main_file(_location(cursor)):
            return _VISIT_CHILDREN
        return _VISIT_NEXT

    _visit(unit, visit)
    return found
