"""The cffi declarations and the typed field accessors of the Python package."""

import textwrap
from string import Template

from .manifest import NOTICE, Field, Manifest, Table

LINE_LENGTH = 100

CDEF = Template("""\
/* $notice */
$constants

typedef struct rtss_gc_details {
    uint64_t present;
$gc_members
} rtss_gc_details;

typedef struct rtss_stats {
    uint32_t size;
    uint32_t abi_version;
    uint64_t present[4];
$members
} rtss_stats;
""")

MODULE = Template('''\
# $notice
"""A typed property for each field."""

from .._native._holder import copy_as, read_int64, read_uint64
from .._native.view import Slot, View, field

#: For each table, the types of its summary values and those of its columns.
TABLES: dict[str, tuple[dict[str, type], dict[str, type]]] = {
$tables
}
#: For each table, the values that are never absent.
REQUIRED: dict[str, list[str]] = {
$required
}

#: The tables that can pause their target, each with the flags that make it do so.
PAUSING_FLAGS = {
$pausing
}


class GCDetails(View):
    """The last collection, as `Stats.gc`. A field that the runtime does not give is None."""

    __module__ = "rtsstats"
    __slots__ = ()
    _SLOTS = (
$gc_slots
    )
$gc_properties

class Fields(View):
    """The fields that a sample and a delta have in common."""

    __slots__ = ()
    _SLOTS = (
$slots_before_gc
        *GCDetails._SLOTS,
$slots_after_gc
    )

    @property
    @field(copy_as, GCDetails)
    def gc(self) -> GCDetails:  # type: ignore[empty-body]
        """The last collection. Before the first one, each of its fields is None."""
$properties''')

NUMBER = Template('''
    @property
    @field(read_$type, $offset)
    def $name(self) -> int | None:
        """$summary

$details
        """
''')

WORD = Template('''
    @property
    def $name(self) -> str | None:
        """$summary

$details
        """
        return self._word("$codes", read_$type($offset, self))
''')


def cdef(manifest: Manifest) -> str:
    before, after = _around_gc(manifest)
    words = manifest.gc_reserved_words
    reserved = [f"    uint64_t reserved[{words}];"] if words else []
    return CDEF.substitute(
        notice=NOTICE,
        constants="\n".join(f"#define {c.name} ..." for c in manifest.all_constants),
        gc_members="\n".join(_members(manifest.gc_fields) + reserved),
        members="\n".join([*_members(before), "    rtss_gc_details gc;", *_members(after)]),
    )


def fields(manifest: Manifest) -> str:
    before, after = _around_gc(manifest)
    return MODULE.substitute(
        notice=NOTICE,
        tables="\n".join(map(_table, manifest.tables)),
        pausing="\n".join(_pausing(manifest)),
        required="\n".join(map(_required, manifest.tables)),
        gc_slots=_slots(manifest.gc_fields),
        gc_properties="".join(_property(manifest, field) for field in manifest.gc_fields),
        slots_before_gc=_slots(before),
        slots_after_gc=_slots(after),
        properties="".join(_property(manifest, field) for field in manifest.top_fields),
    )


def _pausing(manifest: Manifest) -> list[str]:
    flags = {"always": 0} | {constant.name: constant.value for constant in manifest.constants}
    return [f'    "{t.name}": {flags[t.pauses]},' for t in manifest.tables if t.pauses != "never"]


def _table(table: Table) -> str:
    lines = [f'    "{table.name}": (']
    for columns in table.summary, table.columns:
        types = [{"text": "str", "double": "float"}.get(column.type, "int") for column in columns]
        entries = [
            f'            "{c.name}": {kind},' for c, kind in zip(columns, types, strict=True)
        ]
        lines += ["        {", *entries, "        },"]
    return "\n".join([*lines, "    ),"])


def _required(table: Table) -> str:
    names = [f'"{column.name}"' for column in table.summary + table.columns if column.required]
    return f'    "{table.name}": [{", ".join(names)}],'


def _around_gc(manifest: Manifest) -> tuple[list[Field], list[Field]]:
    before = [field for field in manifest.top_fields if field.offset < manifest.gc_offset]
    return before, manifest.top_fields[len(before) :]


def _members(fields: list[Field]) -> list[str]:
    return [f"    {field.type}_t {field.member};" for field in fields]


def _slots(fields: list[Field]) -> str:
    return "\n".join(f'        Slot("{f.name}", {f.offset}, "{f.type}"),' for f in fields)


def _property(manifest: Manifest, field: Field) -> str:
    details = f"A {field.kind}. Updated: {field.updated}. Since ABI {field.since}."
    if field.codes:
        words = ", ".join(f'"{code.word}"' for code in manifest.codes[field.codes].values)
        details = f"One of {words}. Later releases may add words."
    return (WORD if field.codes else NUMBER).substitute(
        name=field.member,
        type=field.type,
        offset=field.offset,
        codes=field.codes,
        summary=_wrap(f'"""{field.doc}').lstrip().removeprefix('"""'),
        details=_wrap(details),
    )


def _wrap(text: str) -> str:
    indent = " " * 8
    return textwrap.fill(text, LINE_LENGTH, initial_indent=indent, subsequent_indent=indent)
