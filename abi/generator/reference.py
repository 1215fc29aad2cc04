"""docs/fields.md: the reference page."""

from . import tables
from .manifest import NOTICE, Manifest

INTRODUCTION = """\
# Fields

Every field of `rtss_stats` in ABI {version}. `rtsstats fields` prints the same list.

A source fills only what its runtime knows. The rest is absent: `RTSS_HAS` is false, and the value
is `None`, `null` or `-`. Where a name cannot hold a dot, as in CSV, `gc.` becomes `last_gc_`.
Times are `int64_t` nanoseconds. The operating system's fields are filled only on request.
"""


def page(manifest: Manifest) -> str:
    lines = [f"<!-- {NOTICE} -->", INTRODUCTION.format(version=manifest.abi_version)]
    for group in dict.fromkeys(field.group for field in manifest.fields):
        fields = [field for field in manifest.fields if field.group == group]
        lines += [
            f"## {group}\n",
            "| Field | Offset | Type | Unit | Kind | Since | Updated | Meaning |",
            "|---|--:|---|---|---|---|---|---|",
            *(
                f"| `{f.name}` | {f.offset} | {f.type} | {f.unit} | {f.kind} | {f.since} "
                f"| {f.updated} | {f.doc} |"
                for f in fields
            ),
            "",
        ]
    settable = ", ".join(f"`{field.name}`" for field in manifest.fields if field.settable)
    lines += [
        "## Settable fields\n",
        f"A runtime [records](recorder.md) these itself: {settable}.\n",
    ]
    lines += tables.reference(manifest)
    lines += ["## Constants\n", "| Name | Value | Meaning |", "|---|--:|---|"]
    lines += [f"| `{c.name}` | {c.value} | {c.doc} |" for c in manifest.constants]
    for name, codes in manifest.codes.items():
        lines += [f"\n## Codes: {name}\n", f"{codes.doc}\n"]
        lines += ["| Word | C name | Value | Meaning |", "|---|---|--:|---|"]
        lines += [f"| `{c.word}` | `{c.name}` | {c.value} | {c.doc} |" for c in codes.values]
    return "\n".join(lines) + "\n"
