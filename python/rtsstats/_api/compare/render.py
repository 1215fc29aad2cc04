"""A comparison for people: as a table for a terminal, and as Markdown."""

import functools
import re
from collections import Counter
from typing import TYPE_CHECKING

from ..._native._ffi import lib
from ..._native.text import decode, printable
from ...abi._descriptors import find

if TYPE_CHECKING:
    from .comparison import Change, Comparison

_HEADINGS = ["Benchmark", "Field", "Old", "New", "Change", "Runs", "Verdict"]
_IS_NUMBER = [False, False, True, True, True, True, False]
_VERDICTS = {"regression": "REGRESSION", "unknown": "NOT JUDGED", "new": "no baseline", "ok": "ok"}


@functools.cache
def _unit_of(field: str) -> int:
    return int(find(field).unit)


def _amount(value: float | None, field: str) -> str:
    if value is None:
        return "-"
    scale = {lib.RTSS_UNIT_BYTES: lib.rtssi_cell_bytes, lib.RTSS_UNIT_NS: lib.rtssi_cell_time}
    if (unit := _unit_of(field)) not in scale:
        return f"{value:,}"
    cell = scale[unit](value)
    return decode(cell.text)


def _percent(row: "Change") -> str:
    if row.old is None or row.new is None:
        return "-"
    if row.old == row.new:
        return "0%"
    return "from 0" if row.percent is None else f"{row.percent:+,.2f}%"


def _cells(row: "Change") -> list[str]:
    remarks = [_VERDICTS.get(row.verdict or ""), "within the spread" * row.within_spread]
    return [
        printable(row.name),
        row.field,
        _amount(row.old, row.field),
        _amount(row.new, row.field),
        _percent(row),
        f"{row.old_runs}/{row.new_runs}",
        ", ".join(filter(None, remarks)),
    ]


def _headline(comparison: "Comparison") -> str:
    counts = Counter(row.verdict for row in comparison.rows)
    judged = counts["ok"] + counts["regression"]
    regressions = f"{counts['regression']:,} of {judged:,} figures grew by more than the limit."
    if comparison.problems:
        return "Some benchmarks cannot be judged." + f" {regressions}" * bool(counts["regression"])
    if counts["regression"]:
        return f"Failed: {regressions}"
    return "Passed: nothing grew by more than its limit." if judged else "No limit was set."


def table(comparison: "Comparison") -> str:
    """Lines for a terminal, with the verdict last."""
    rows = [[heading.upper() for heading in _HEADINGS], *map(_cells, comparison.rows)]
    # One long command must not push all the rows off the screen.
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    layout = "  ".join(
        f"{{:{'>' if is_number else '<'}{width}}}"
        for is_number, width in zip(_IS_NUMBER, widths, strict=True)
    )
    lines = [layout.format(*cells).rstrip() for cells in rows]
    remarks = map(printable, [*comparison.notes, *comparison.problems])
    return "\n".join([*lines, "", *remarks, _headline(comparison)])


def _code(text: str) -> str:
    """Only in a code span does GitHub leave @names, #numbers, addresses and emoji alone."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _markdown_row(row: "Change") -> str:
    name, field, *figures, verdict = _cells(row)
    # A table is cut at each | that follows no backslash, even inside a code span. Renderers
    # disagree on one that follows two, so a space parts the name's own backslash from ours.
    name = _code(name.replace("\\|", "\\ |").replace("|", "\\|"))
    if row.verdict in ("regression", "unknown"):
        verdict = f"**{verdict}**"
    return f"| {' | '.join([name, _code(field), *figures, verdict])} |"


def markdown(comparison: "Comparison") -> str:
    """For a pull request or a job summary, with the verdict and the failures first."""
    rows = sorted(comparison.rows, key=lambda row: row.verdict not in ("regression", "unknown"))
    lines = [f"**{_headline(comparison)}**", "", f"| {' | '.join(_HEADINGS)} |"]
    lines += [f"|{'|'.join('--:' if is_number else '---' for is_number in _IS_NUMBER)}|"]
    lines += map(_markdown_row, rows)
    if remarks := [*comparison.problems, *comparison.notes]:
        lines += ["", *(f"- {_code(printable(remark))}" for remark in remarks)]
    return "\n".join(lines)
