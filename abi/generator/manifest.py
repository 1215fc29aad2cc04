"""Load the manifest and hold it to the ABI's rules."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

WORD = 8
HEADER_SIZE = 40
MAX_SIZE = 2048
GC_SIZE = 384
#: Keys beside the fields in JSON and CSV, and members of a sample in Python and the bindings.
TAKEN_NAMES = {
    *("format_version", "runtime_version", "partial", "missed", "gc"),
    *("size", "abi_version", "present", "reserved"),
    *("as_dict", "bytes", "gcstats", "get", "hash", "rate", "user_counter"),
    *("cell", "cells", "constant", "delta", "field", "fields", "rows", "summary", "values"),
}
NOTICE = "Generated from abi/ by `make generate`. Do not edit."


class ManifestError(Exception):
    """The manifest breaks a rule of the ABI."""


@dataclass(frozen=True)
class Field:
    """One value of a sample. `name` and `offset` are as seen from rtss_stats."""

    name: str
    offset: int
    type: str
    unit: str
    kind: str
    group: str
    since: str
    updated: str
    doc: str
    codes: str | None = None
    settable: bool = False

    @property
    def in_gc(self) -> bool:
        return self.name.startswith("gc.")

    @property
    def rises(self) -> bool:
        return self.kind in ("counter", "maximum")

    @property
    def member(self) -> str:
        """The name within its own struct."""
        return self.name.removeprefix("gc.")

    @property
    def flat_name(self) -> str:
        """The name for places that allow no dot."""
        return f"last_gc_{self.member}" if self.in_gc else self.name


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    doc: str
    word: str = ""


@dataclass(frozen=True)
class CodeSet:
    doc: str
    values: list[Constant]

    def c_name(self, word: str) -> str:
        return next(code.name for code in self.values if code.word == word)


@dataclass(frozen=True)
class Column:
    """A column of a table, or one of its summary values."""

    name: str
    type: str
    doc: str
    unit: str = "none"
    detail: bool = False
    #: A saved table that lacks it is damaged.
    required: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    since: str
    doc: str
    summary: list[Column]
    columns: list[Column]
    #: "never", "always", or the flag with which making it stops the target.
    pauses: str


@dataclass(frozen=True)
class Manifest:
    directory: Path
    abi_version: str
    gc_offset: int
    fields: list[Field]
    constants: list[Constant]
    codes: dict[str, CodeSet]
    #: The summary values that every table starts with.
    table_head: list[Column]
    tables: list[Table]

    @property
    def top_fields(self) -> list[Field]:
        return [field for field in self.fields if not field.in_gc]

    @property
    def gc_fields(self) -> list[Field]:
        return [field for field in self.fields if field.in_gc]

    @property
    def size(self) -> int:
        return max(self.fields[-1].offset + WORD, self.gc_offset + GC_SIZE)

    @property
    def gc_reserved_words(self) -> int:
        return GC_SIZE // WORD - 1 - len(self.gc_fields)

    @property
    def all_constants(self) -> list[Constant]:
        return self.constants + [code for codes in self.codes.values() for code in codes.values]


def pack_version(version: str) -> int:
    major, minor = version.split(".")
    return int(major) << 16 | int(minor)


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def load(path: Path) -> Manifest:
    try:
        manifest = _build(path.parent, read_toml(path))
        _check_offsets(manifest)
        for field in manifest.fields:
            _check_field(manifest, field)
    except (tomllib.TOMLDecodeError, KeyError, TypeError, ValueError) as error:
        raise ManifestError(f"malformed entry: {error}") from error
    return manifest


def _build(directory: Path, data: dict[str, Any]) -> Manifest:
    version, gc_offset = data["abi_version"], data["gc_offset"]
    fields = [Field(**entry) for entry in data["field"]]
    for entry in data["gc_field"]:
        placed = {"name": f"gc.{entry['name']}", "offset": gc_offset + entry["offset"]}
        fields.append(Field(**entry | placed, group="Last GC"))
    constants = [
        Constant("RTSS_ABI_VERSION", pack_version(version), f"ABI {version}: major << 16 | minor."),
        Constant("RTSS_GC_OFFSET", gc_offset, "The offset of gc in rtss_stats."),
        *(Constant(**entry) for entry in data["constant"]),
    ]
    codes = {name: _code_set(entry) for name, entry in data["codes"].items()}
    fields.sort(key=lambda field: field.offset)
    head = [Column(**entry) for entry in data["table_head"]["summary"]]
    tables = [_table(entry, head) for entry in data["table"]]
    return Manifest(directory, version, gc_offset, fields, constants, codes, head, tables)


def _table(entry: dict[str, Any], head: list[Column]) -> Table:
    summary = head + [Column(**column) for column in entry["summary"]]
    columns = [Column(**column) for column in entry["columns"]]
    names = ["format_version", "rows", *(column.name for column in summary + columns)]
    if len(set(names)) != len(names):
        raise ManifestError(f"the table {entry['name']} uses a name twice")
    if {column.name for column in summary} & {"as_dict", "count", "index", "summary"}:
        raise ManifestError(f"a summary value of {entry['name']} would hide a method in Python")
    return Table(entry["name"], entry["since"], entry["doc"], summary, columns, entry["pauses"])


def _code_set(entry: dict[str, Any]) -> CodeSet:
    named = ({"name": entry["prefix"] + code["word"].upper()} | code for code in entry["values"])
    return CodeSet(entry["doc"], [Constant(**code) for code in named])


def _check_offsets(manifest: Manifest) -> None:
    gc_words = range(manifest.gc_offset, manifest.gc_offset + GC_SIZE, WORD)
    top_words = [at for at in range(HEADER_SIZE, MAX_SIZE, WORD) if at not in gc_words]
    for fields, words in ((manifest.top_fields, top_words), (manifest.gc_fields, gc_words[1:])):
        for field, offset in zip(fields, words, strict=False):
            if field.offset != offset:
                raise ManifestError(f"{field.name} leaves a gap or overlaps another field")
    if manifest.size > MAX_SIZE or manifest.gc_reserved_words < 0:
        raise ManifestError("a struct has outgrown its presence mask")
    if len({field.flat_name for field in manifest.fields}) != len(manifest.fields):
        raise ManifestError("two fields have the same name")


def _check_field(manifest: Manifest, field: Field) -> None:
    def known(code_set: str, word: str) -> bool:
        return any(code.word == word for code in manifest.codes[code_set].values)

    rules = {
        "its type, unit or kind is unknown": field.type in {"uint64", "int64"}
        and known("unit", field.unit)
        and known("kind", field.kind),
        "its name is taken": field.member not in TAKEN_NAMES,
        "byte counts, and only they, end in _bytes": field.name.endswith("_bytes")
        == (field.unit == "bytes"),
        "times, and only they, end in _ns": field.name.endswith("_ns") == (field.unit == "ns"),
        "times are signed": field.unit != "ns" or field.type == "int64",
        "codes, and only they, name a set": (field.codes in manifest.codes)
        == (field.kind == "code"),
        "it is newer than abi_version": pack_version(field.since)
        <= pack_version(manifest.abi_version),
    }
    for rule, holds in rules.items():
        if not holds:
            raise ManifestError(f"{field.name}: {rule}")
