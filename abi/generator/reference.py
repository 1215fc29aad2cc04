"""docs/fields.md: the reference page."""

from . import tables
from .manifest import NOTICE, Field, Manifest

INTRODUCTION = """\
# Fields

Every field of `rtss_stats` in ABI {version}. `rtsstats fields` prints the same list.

A source fills only what its runtime knows. The rest is absent: `RTSS_HAS` is false, and the value
is `None`, `null` or `-`. Where a name cannot hold a dot, as in CSV, `gc.` becomes `last_gc_`.
The operating system's fields are filled only on request.

A unit follows the type, unless the name ends in that unit, as `heap_bytes` and `cpu_ns` do.
"""


def page(manifest: Manifest) -> str:
    lines = [f"<!-- {NOTICE} -->", INTRODUCTION.format(version=manifest.abi_version)]
    for group in dict.fromkeys(field.group for field in manifest.fields):
        fields = [field for field in manifest.fields if field.group == group]
        lines += [
            f"## {group}\n",
            "| Field | Offset | Type | Kind | Updated | Meaning |",
            "|---|--:|---|---|---|---|",
            *map(_row, fields),
            "",
        ]
    settable = ", ".join(f"`{field.name}`" for field in manifest.fields if field.settable)
    lines += [
        "## Settable fields\n",
        f"A runtime [records](recorder.md) these itself: {settable}.\n",
    ]
    lines += tables.reference(manifest)
    lines += ["## Constants\n", "| Name | Value | Meaning |", "|---|--:|---|"]
    lines += [f"| `{c.name}` | {c.value} | {_cell(c.doc)} |" for c in manifest.constants]
    for name, codes in manifest.codes.items():
        lines += [f"\n## Codes: {name}\n", f"{codes.doc}\n"]
        lines += ["| Word | C name | Value | Meaning |", "|---|---|--:|---|"]
        lines += [f"| `{c.word}` | `{c.name}` | {c.value} | {c.doc} |" for c in codes.values]
    return "\n".join(lines) + "\n"


def _row(field: Field) -> str:
    doc = field.doc if field.since == "1.0" else f"{field.doc} Since {field.since}."
    kind = tables.type_and_unit(field)
    return f"| `{field.name}` | {field.offset} | {kind} | {field.kind} | {field.updated} | {doc} |"


def _cell(text: str) -> str:
    return text.replace("|", r"\|")
