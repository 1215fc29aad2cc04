"""`rtsstats heap diff`: what grew between two censuses or two tables of retainers, and how fast."""

import argparse
import json
import math
from collections import deque
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .._api.stats import FORMAT_VERSION
from .._api.table import Table
from .._native.errors import BadDataError
from .._native.human import columns, size
from .._native.text import printable
from .._saved.reader import reading
from .arguments import Parser
from .output import write_whole
from .terminal import say

_DEFAULT_TOP = 20

_DESCRIPTION = """Show what grew between two tables that `rtsstats heap -o` saved, and how fast.
Both are censuses, or both are from --retainers.
Of a recording from `watch --heap`, OLD gives its first census and NEW its last."""

_EXAMPLES = """Examples:
  rtsstats heap diff before.json after.json
  rtsstats heap diff hour.jsonl hour.jsonl --format json"""

#: The columns that say what a row is, which a change repeats.
_NAMING = {
    "heap": ("name", "space", "module", "location", "applies", "description"),
    "retainers": ("path", "holds", "code", "made_by"),
}
_REST = "(smaller paths)"

_Row = dict[str, Any]


@dataclass(slots=True)
class Change:
    """How one row changed.

    `error_bytes` is None if the growth is exact. If the row was cut from a table, its bytes in
    that table and `count_growth` are None.
    """

    naming: _Row
    growth_bytes: int
    error_bytes: int | None
    bytes_per_second: float | None
    count_growth: int | None
    old_bytes: int | None
    new_bytes: int | None

    def as_row(self) -> _Row:
        """As in JSON."""
        row = asdict(self)
        return {**row.pop("naming"), **row}


def seconds_between(old: Table, new: Table) -> float | None:
    """None unless both are of one process, and NEW is the later."""
    if (old.pid, old.process_start_ns) != (new.pid, new.process_start_ns):
        return None
    if old.sampled_unix_ns is None or new.sampled_unix_ns is None:
        return None
    seconds: float = (new.sampled_unix_ns - old.sampled_unix_ns) / 1e9
    return seconds if seconds > 0 else None


def _error(*errors: int | None) -> int | None:
    known = [error for error in errors if error is not None]
    return round(math.hypot(*known)) if known else None


def _largest_cut_row(table: Table) -> int:
    """The most bytes that a row can have if it was not saved. 0 if every row was."""
    rows: list[_Row] = list(table)
    sizes: list[int] = [row["bytes"] for row in rows if row.get("path") != _REST]
    unlisted: int = table.total_bytes - sum(sizes)
    return max(min([unlisted, *sizes]), 0)


def _stand_in(table: Table) -> _Row:
    """What a table says of a row that it lacks."""
    if half := (_largest_cut_row(table) + 1) // 2:
        return {"bytes": half, "error_bytes": half, "is_cut": True}
    return {}


def _sum(one: _Row, other: _Row) -> _Row:
    """Two rows of one name and space as one, which is then not of what either applies."""
    sums = {
        key: None if one.get(key) is None else one[key] + (other.get(key) or 0)
        for key in ("bytes", "count", "error_bytes")
    }
    return {"name": one["name"], "space": one["space"], **sums}


def _by_key(table: Table, columns: list[str]) -> dict[Any, _Row]:
    found: dict[Any, _Row] = {}
    rows: list[_Row] = list(table)
    for row in rows:
        key = tuple(row.get(column) for column in columns)
        is_repeat = key in found and table.table == "heap"
        found[key] = _sum(found[key], row) if is_repeat else row
    return found


def _key_columns(old: Table, new: Table) -> list[str]:
    if new.table == "retainers":
        return ["path"]
    # Release 1.1 saved neither `applies` nor `description`.
    know_applies = all(any(row.get("description") for row in table) for table in (old, new))
    return ["name", "space", *["applies"] * know_applies]


def changes(old: Table, new: Table) -> list[Change]:
    """The most growth comes first. A row that one table cut is given if it surely changed."""
    before, after = (_by_key(table, _key_columns(old, new)) for table in (old, new))
    lacking_before, lacking_after = _stand_in(old), _stand_in(new)
    seconds = seconds_between(old, new)
    found = []
    for key, row in (before | after).items():
        was, now = before.get(key, lacking_before), after.get(key, lacking_after)
        old_bytes, new_bytes = was.get("bytes") or 0, now.get("bytes") or 0
        growth, error = (
            new_bytes - old_bytes,
            _error(was.get("error_bytes"), now.get("error_bytes")),
        )
        counts = was.get("count", 0), now.get("count", 0)
        count_growth = None if None in counts else counts[1] - counts[0]
        is_cut = "is_cut" in was or "is_cut" in now
        if not (abs(growth) > (error or 0) if is_cut else growth or count_growth):
            continue
        found.append(
            Change(
                naming={column: row.get(column) for column in _NAMING[new.table]},
                growth_bytes=growth,
                error_bytes=error,
                bytes_per_second=growth / seconds if seconds else None,
                count_growth=None if is_cut else count_growth,
                old_bytes=None if "is_cut" in was else old_bytes,
                new_bytes=None if "is_cut" in now else new_bytes,
            )
        )
    return sorted(found, key=lambda each: -each.growth_bytes)


def _notes(old: Table, new: Table) -> list[str]:
    notes = []
    if (old.pid, old.process_start_ns) != (new.pid, new.process_start_ns):
        notes.append(
            "The censuses are of two processes, so there is no rate, and thunks and "
            "functions match only if the program is the same build."
        )
    elif seconds_between(old, new) is None:
        notes.append("NEW was not taken after OLD, or one has no time, so there is no rate.")
    if new.table == "retainers":
        return notes
    if (old.method == "live") != (new.method == "live"):
        notes.append(
            "One census counts garbage and the other does not, so they differ even where "
            "nothing changed. Take both with --live."
        )
    elif new.method != "live":
        notes.append(
            "Both censuses count garbage, so growth may not be a leak. Take both with --live "
            "to be sure."
        )
    if _largest_cut_row(old) or _largest_cut_row(new):
        notes.append(
            "A census has only its largest rows, as --top and `watch --heap` save. The growth of a "
            "row that it lacks is an estimate, and is left out if it is within its error."
        )
    return notes


def _naming_cells(row: _Row) -> dict[str, str]:
    if "path" in row:
        return {"PATH": row["path"], "HOLDS": row["holds"] or "", "CODE": row["code"] or ""}
    place = row["space"] if row["description"] else row["location"] or row["module"] or row["space"]
    return {"DESCRIPTION": (row["description"] or row["name"]) + (f" ({place})" if place else "")}


def _cells(change: Change) -> dict[str, str]:
    rate, error = change.bytes_per_second, change.error_bytes
    return {
        "GROWTH": size(change.growth_bytes, "+"),
        "ERROR": "" if error is None else size(error),
        "PER SECOND": "" if rate is None else size(rate, "+"),
        "COUNT": "" if change.count_growth is None else f"{change.count_growth:+}",
        "NOW": "" if change.new_bytes is None else size(change.new_bytes),
        **{name: printable(text) for name, text in _naming_cells(change.naming).items()},
    }


def _as_table(summary: dict[str, Any], rows: list[Change], left_out: int) -> str:
    head = f"total: {size(summary['growth_bytes'], '+')}"
    if summary["error_bytes"] is not None:
        head += f" (error {size(summary['error_bytes'])})"
    if summary["seconds"]:
        rate = size(summary["bytes_per_second"], "+")
        head += f" in {summary['seconds']:,.1f} s, {rate} a second"
    cells = list(map(_cells, rows))
    names = [name for name in (cells[0] if cells else []) if any(row[name] for row in cells)]
    table = [names, *([row[name] or "-" for name in names] for row in cells)]
    sides = "".join("<" if name in _naming_cells(rows[0].naming) else ">" for name in names)
    lines = columns(table, sides) if cells else ["No row changed."]
    lines += [f"... and {left_out} more rows, which --top N shows"] * bool(left_out)
    return "\n\n".join(filter(None, [head, "\n".join(lines), summary["note"]]))


def _table(path: str, *, last: bool) -> Table:
    with reading(path) as reader:
        tables = (entry for entry in reader.entries(only_tables=True) if isinstance(entry, Table))
        ours = (table for table in tables if table.table in _NAMING)
        found = next(iter(deque(ours, maxlen=1)) if last else ours, None)
    for note in reader.notes:
        say(f"{path}, {note}")
    if found is None:
        raise BadDataError(f"{path} has no census: save one with `rtsstats heap PID -o FILE`")
    return found


def _top(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    parser = Parser(prog="rtsstats heap diff", description=_DESCRIPTION, epilog=_EXAMPLES)
    parser.add_argument("old", metavar="OLD", help="the earlier table")
    parser.add_argument("new", metavar="NEW", help="the later table")
    parser.add_argument(
        "--top", metavar="N", type=_top, help="how many rows to print: 20 of a table, else all"
    )
    parser.add_format()
    arguments = parser.parse_args(argv)
    old, new = _table(arguments.old, last=False), _table(arguments.new, last=True)
    if old.table != new.table:
        raise BadDataError(
            f"only one of {arguments.old} and {arguments.new} is from --retainers: "
            "save both in the same way"
        )

    seconds, growth = seconds_between(old, new), new.total_bytes - old.total_bytes
    summary = {
        "format_version": FORMAT_VERSION,
        "seconds": seconds,
        "growth_bytes": growth,
        "error_bytes": _error(*(getattr(table, "total_error_bytes", None) for table in (old, new))),
        "bytes_per_second": growth / seconds if seconds else None,
        "note": "\n".join(_notes(old, new)) or None,
    }
    rows = changes(old, new)
    if arguments.format == "json":
        text = json.dumps(
            summary | {"rows": list(map(Change.as_row, rows[: arguments.top]))},
            separators=(",", ":"),
        )
    else:
        shown = rows[: arguments.top or _DEFAULT_TOP]
        text = _as_table(summary, shown, len(rows) - len(shown))
    write_whole(Path("-"), text + "\n")
    return 0
