"""A comparison for people: as a table for a terminal, and as Markdown."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence

from ..._native._ffi import lib
from ..._native.human import columns, duration, size
from ..._native.text import printable
from ...abi._descriptors import find
from .change import Change

_HEADINGS = ["Benchmark", "Field", "Old", "New", "Change", "Runs", "Verdict"]
_SIDES = "<<>>>><"
_VERDICTS = {"regression": "REGRESSION", "unknown": "NOT JUDGED", "new": "no baseline", "ok": "ok"}


@functools.cache
def _unit_of(field: str) -> int:
    return int(find(field).unit)


def _amount(value: float | None, field: str) -> str:
    if value is None:
        return "-"
    writers: dict[int, Callable[[float], str]] = {
        lib.RTSS_UNIT_BYTES: size,
        lib.RTSS_UNIT_NS: duration,
    }
    write = writers.get(_unit_of(field))
    return write(value) if write else f"{value:,}"


def _percent(row: Change) -> str:
    if row.old is None or row.new is None:
        return "-"
    if row.old == row.new:
        return "0%"
    return "from 0" if row.percent is None else f"{row.percent:+,.2f}%"


def _cells(row: Change) -> list[str]:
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


def _headline(rows: Sequence[Change], problems: Sequence[str]) -> str:
    counts = Counter(row.verdict for row in rows)
    judged = counts["ok"] + counts["regression"]
    regressions = f"{counts['regression']:,} of {judged:,} figures grew by more than the limit."
    if problems:
        return "Some benchmarks cannot be judged." + f" {regressions}" * bool(counts["regression"])
    if counts["regression"]:
        return f"Failed: {regressions}"
    return "Passed: nothing grew by more than its limit." if judged else "No limit was set."


def table(rows: Sequence[Change], problems: Sequence[str], notes: Sequence[str]) -> str:
    """Lines for a terminal, with the verdict last."""
    lines = columns([[heading.upper() for heading in _HEADINGS], *map(_cells, rows)], _SIDES)
    remarks = map(printable, [*notes, *problems])
    return "\n".join([*lines, "", *remarks, _headline(rows, problems)])


def _code(text: str) -> str:
    """Only in a code span does GitHub leave @names, #numbers, addresses and emoji alone."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _markdown_row(row: Change) -> str:
    name, field, *figures, verdict = _cells(row)
    # A table is cut at each | that follows no backslash, even inside a code span. Renderers
    # disagree on one that follows two, so a space parts the name's own backslash from ours.
    name = _code(name.replace("\\|", "\\ |").replace("|", "\\|"))
    if row.verdict in ("regression", "unknown"):
        verdict = f"**{verdict}**"
    return f"| {' | '.join([name, _code(field), *figures, verdict])} |"


def markdown(rows: Sequence[Change], problems: Sequence[str], notes: Sequence[str]) -> str:
    """For a pull request or a job summary, with the verdict and the failures first."""
    rows = sorted(rows, key=lambda row: row.verdict not in ("regression", "unknown"))
    lines = [f"**{_headline(rows, problems)}**", "", f"| {' | '.join(_HEADINGS)} |"]
    lines += [f"|{'|'.join('--:' if side == '>' else '---' for side in _SIDES)}|"]
    lines += map(_markdown_row, rows)
    if remarks := [*problems, *notes]:
        lines += ["", *(f"- {_code(printable(remark))}" for remark in remarks)]
    return "\n".join(lines)
