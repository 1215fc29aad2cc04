"""The columns of the tables, for table/table.c and for the reference page."""

from .c_tables import c_array, c_string
from .manifest import NOTICE, Column, Field, Manifest


def c_tables(manifest: Manifest) -> str:
    parts = [f"/* {NOTICE} */\n"]
    kinds = []
    for table in manifest.tables:
        array = f"{table.name}_columns"
        rows = [_row(manifest, column, is_summary=True) for column in table.summary]
        rows += [_row(manifest, column, is_summary=False) for column in table.columns]
        parts.append(c_array(f"static const rtss_column {array}", rows))
        kinds.append(f"{{{c_string(table.name)}, {array}, {len(table.summary)}, {len(rows)}}}")
    names = c_string(", ".join(table.name for table in manifest.tables))
    parts.append(c_array("static const table_kind kinds", kinds))
    parts.append(f"static const char kind_names[] = {names};\n")
    return "\n".join(parts)


def _row(manifest: Manifest, column: Column, *, is_summary: bool) -> str:
    flags = {"RTSS_COLUMN_SUMMARY": is_summary, "RTSS_COLUMN_DETAIL": column.detail}
    members = [
        "sizeof(rtss_column)",
        " | ".join(name for name, holds in flags.items() if holds) or "0",
        manifest.codes["type"].c_name(column.type),
        manifest.codes["unit"].c_name(column.unit),
        c_string(column.name),
        c_string(column.doc),
    ]
    return "{" + ", ".join(members) + "}"


def reference(manifest: Manifest) -> list[str]:
    """The lines of docs/fields.md that describe the tables."""
    lines = ["## Tables\n", "Every table has these summary values:\n"]
    lines += _described("Summary value", manifest.table_head)
    for table in manifest.tables:
        pauses = {"never": "never pauses the target", "always": "pauses the target"}.get(
            table.pauses, f"pauses the target only with `{table.pauses}`"
        )
        lines += [f"### The table `{table.name}`\n"]
        lines += [f"{table.doc} Making it {pauses}. Since {table.since}.\n"]
        lines += _described("Summary value", table.summary[len(manifest.table_head) :])
        lines += _described("Column", table.columns)
    return lines


def type_and_unit(value: Field | Column) -> str:
    """The type, and the unit too if there is one that the name does not end in."""
    is_plain = value.unit == "none" or value.name.endswith(value.unit)
    return value.type if is_plain else f"{value.type}, {value.unit}"


def _described(title: str, columns: list[Column]) -> list[str]:
    rows = [f"| `{c.name}` | {type_and_unit(c)} | {c.doc} |" for c in columns]
    return [f"| {title} | Type | Meaning |", "|---|---|---|", *rows, ""]
