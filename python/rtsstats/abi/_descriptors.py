"""The library's descriptor functions."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._native._ffi import ffi, lib
from .._native.errors import InvalidError
from .._native.text import code_word, decode, encode

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    """Describes one field of a sample.

    Attributes:
        name: Such as "gcs" or "gc.live_bytes".
        flat_name: The name without a dot: "gcs", "last_gc_live_bytes".
        offset: In bytes from the start of rtss_stats, for the fields of `gc` too.
        type: "uint64" or "int64".
        unit: "none", "count", "bytes", "ns" or "percent".
        kind: "counter", "gauge", "maximum" or "code".
        codes: For a code, the name of its set, such as "runtime".
        since: The ABI version that added it, as (major, minor).
        group: A heading for people.
        updated: When its value changes, for people.
        doc: What it means, for people.
    """

    name: str
    flat_name: str
    offset: int
    type: str
    unit: str
    kind: str
    codes: str | None
    since: tuple[int, int]
    group: str
    updated: str
    doc: str


Field.__module__ = "rtsstats.abi"


def fields() -> tuple[Field, ...]:
    """Every field that the library knows, in order of offset."""
    descriptors = itertools.takewhile(bool, map(lib.rtss_field_at, itertools.count()))
    return tuple(_describe(descriptor) for descriptor in descriptors)


def sizeof(name: str) -> int:
    """The size in bytes of a public struct or a member: "rtss_stats", "rtss_error.message"."""
    size: int = lib.rtss_sizeof(encode(name))
    if not size:
        raise InvalidError(f"unknown struct or member {name!r}; use a C name such as 'rtss_stats'")
    return size


def offsetof(name: str) -> int:
    """The offset of a member, such as "rtss_error.message", or of a field, such as "gcs"."""
    offset = ffi.new("size_t *")
    if lib.rtss_offsetof(encode(name), offset) != lib.RTSS_OK:
        raise InvalidError(f"unknown member {name!r}; use a field's name, or STRUCT.MEMBER")
    return int(offset[0])


def peek(buffer: "ReadableBuffer", name: str) -> int | None:
    """A field's value in bytes that hold an rtss_stats. A code is given as its number.

    It is None if the field is absent, or lies past the end of the buffer or the struct's size.
    """
    field = find(name)
    value = ffi.new("uint64_t *")
    with ffi.from_buffer(buffer) as data:
        status = lib.rtss_peek(data, len(data), field, value)
    if status == lib.RTSS_ERR_ABSENT:
        return None
    if status != lib.RTSS_OK:
        raise InvalidError("the buffer does not hold an rtss_stats; pass it from its first byte")
    return int(ffi.cast("int64_t", value[0]) if field.type == lib.RTSS_TYPE_INT64 else value[0])


def constant(name: str) -> int:
    """The value of a constant or code of types.h, such as "RTSS_TIME_RESOLUTION"."""
    value = ffi.new("int64_t *")
    if lib.rtss_constant(encode(name), value) != lib.RTSS_OK:
        raise InvalidError(f"unknown constant {name!r}; use a name from rtsstats/types.h")
    return int(value[0])


def find(name: str) -> Any:
    """The rtss_field with this name or flat name."""
    field = lib.rtss_field_find(encode(name))
    if not field:
        raise InvalidError(f"unknown field {name!r}; rtsstats.abi.fields() lists them")
    return field


def _describe(field: Any) -> Field:
    return Field(
        name=decode(field.name),
        flat_name=decode(field.flat_name),
        offset=field.offset,
        type=code_word("type", field.type),
        unit=code_word("unit", field.unit),
        kind=code_word("kind", field.kind),
        codes=decode(field.codes) if field.codes else None,
        since=divmod(field.since, 1 << 16),
        group=decode(field.group),
        updated=decode(field.updated),
        doc=decode(field.doc),
    )
