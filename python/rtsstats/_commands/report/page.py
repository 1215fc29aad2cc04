"""The HTML page, which has no script and loads nothing."""

from collections.abc import Callable, Iterator
from datetime import datetime, timezone
from html import escape
from typing import Any

import numpy as np

from ..._api.table import Row
from ..._native.text import printable
from .plot import svg
from .recording import Recording
from .series import LIMITS, Chart, charts_of
from .units import human

_MOODS = {"steady": " clear", "levelled": " clear", "spike": " clear", "unknown": ""}
_ROWS = 12

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.4 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em;
       margin: 1em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em; margin: 0 } h2 { font-size: 1.1em; margin: 1em 0 0 }
.chart { overflow-x: auto } svg { width: 100%; min-width: 44em; height: auto }
.note { color: #555; margin: .2em 0 }
.finding, .warning { margin: .8em 0; background: #eef4fa; border-left: 4px solid #1f77b4;
                     padding: .6em 1em }
.warning { background: #fdf3e4; border-color: #d97a00 }
.finding.clear { background: #edf7ed; border-color: #2ca02c }
.finding.trouble { background: #fcefee; border-color: #d62728 }
dl { display: grid; grid-template-columns: auto 1fr; gap: .1em .8em; margin: .3em 0 0 }
dt { color: #555; white-space: nowrap } dd { margin: 0 }
table { border-collapse: collapse; margin-top: 1em }
td, th { text-align: right; padding: .1em 0 .1em 1em; vertical-align: top }
td + td { white-space: nowrap }
tr { border-bottom: 1px solid #ddd } tr > :first-child { text-align: left; padding: 0 }
</style>"""


def _text(text: str) -> str:
    return escape(printable(text))


def _settings(r: Recording) -> str:
    """The runtime's flags, as they took effect."""
    parts = [f"{r.last['collector']} collector"] if r.last.get("collector") else []
    parts += (
        f"{name}: {r.last[name]}" for name in ("generations", "processors") if r.last.get(name)
    )
    sizes = {name: r.latest(column) for name, column in LIMITS.items()}
    sizes = {"nursery": r.last.get("nursery_bytes")} | sizes
    parts += (f"{name.lower()}: {human(size)}" for name, size in sizes.items() if size)
    return ", ".join(parts)


def _finding(finding: dict[str, Any]) -> str:
    def line(text: str) -> str:
        label, _, rest = _text(text).partition(": ")
        pieces = rest.split("`")
        pieces[1::2] = [f"<code>{piece}</code>" for piece in pieces[1::2]]
        return f"<dt>{label}</dt><dd>{''.join(pieces)}</dd>"

    lines = "".join(map(line, finding["reason"].split("\n")))
    mood = _MOODS.get(finding["id"], " trouble")
    return f'<div class="finding{mood}"><b>{_text(finding["headline"])}</b><dl>{lines}</dl></div>'


def _rows(r: Recording, name: str, title: str, cells: Callable[[Row], list[str]]) -> Iterator[str]:
    """The first rows of the last table of this name."""
    for _, table in r.tables_named(name)[-1:]:
        yield f"<h2>{title}</h2><table>"
        for row in table[:_ROWS]:
            yield "<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in cells(row)) + "</tr>"
        yield "</table>"


def _code(r: Recording) -> Iterator[str]:
    def joined(row: Row, *names: str) -> str:
        return ", ".join(str(row[name]) for name in names if row.get(name))

    def share(row: Row) -> list[str]:
        return [joined(row, "frames"), f"{float(row.get('share') or 0):.0%}"]

    def holder(row: Row) -> list[str]:
        return [joined(row, "path", "code"), human(float(row["bytes"] or 0))]

    def stack(row: Row) -> list[str]:
        return [
            joined(row, "label", "waits_for" if row.get("waits_for") else "state", "frames"),
            joined(row, "count"),
        ]

    yield from _rows(r, "retainers", "What holds the live data", holder)
    yield from _rows(r, "stacks", "Where the threads are", stack)
    yield from _rows(r, "cpu_profile", "Where the time goes", share)
    yield from _rows(r, "allocation_profile", "What allocates", share)


def _about(r: Recording) -> str:
    runtime = " ".join(str(r.first.get(name) or "") for name in ("runtime", "runtime_version"))
    parts = [runtime.strip(), f"{len(r.seconds):,} samples over {human(r.seconds[-1], 'seconds')}"]
    if (pid := r.first.get("pid")) is not None:
        parts.insert(1, f"process {pid}")
    if (unix_ns := r.first.get("sampled_unix_ns")) is not None:
        parts.append(f"from {datetime.fromtimestamp(unix_ns / 1e9, timezone.utc):%F %T} UTC")
    return ", ".join(filter(None, parts))


def _table(r: Recording, charts: list[Chart]) -> Iterator[str]:
    row = "<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format
    yield "<table><tr><th>Figure</th><th>Maximum</th><th>Average over time</th></tr>"
    for chart in charts:
        for series in (each for each in chart.series if each.style != "area"):
            average = series.average() if chart.has_average else None
            most = human(np.nanmax(series.values), chart.unit)
            yield row(
                _text(series.name), most, "-" if average is None else human(average, chart.unit)
            )
    if not np.isnan(r["max_live_bytes"]).all():
        yield row(
            "Live after a major GC, since start-up", human(np.nanmax(r["max_live_bytes"])), "-"
        )
    yield "</table>"


def page(name: str, recording: Recording, report: dict[str, Any]) -> str:
    """The whole document, with the JSON of `report`. Its title is the program, or else `name`."""
    samples = recording.first, recording.last
    program = next((s[key] for key in ("command", "name") for s in samples if s.get(key)), name)
    title, charts = _text(str(program)), charts_of(recording)
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    notes = filter(None, [_about(recording), _settings(recording)])
    parts += (f'<p class="note">{_text(note)}</p>' for note in notes)
    parts += (f'<p class="warning">{_text(each)}</p>' for each in report["warnings"])
    parts += [*map(_finding, report["findings"]), *_code(recording)]
    for chart in charts:
        parts.append(f"<h2>{chart.title}</h2>")
        if chart.note:
            parts.append(f'<p class="note">{chart.note}</p>')
        parts.append(f'<div class="chart">{svg(chart, recording.seconds[-1])}</div>')
    return "\n".join([*parts, *_table(recording, charts), "</html>\n"])
