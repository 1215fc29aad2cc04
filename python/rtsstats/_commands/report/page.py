"""The HTML page, which has no script and loads nothing."""

from collections.abc import Iterator
from datetime import datetime, timezone
from html import escape

import numpy as np

from ..._native.text import printable
from .finding import ALL_CLEARS, Finding
from .plot import svg
from .recording import Recording
from .series import LIMITS, Chart, charts_of
from .units import human

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.4 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em;
       margin: 1em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em; margin: 0 } h2 { font-size: 1.1em; margin: 1em 0 0 }
svg { width: 100%; height: auto } .note { color: #555; margin: .2em 0 }
.finding, .warning { background: #eef4fa; border-left: 4px solid #1f77b4; padding: .6em 1em }
.warning { background: #fdf3e4; border-color: #d97a00 }
.finding.clear { background: #edf7ed; border-color: #2ca02c }
.finding.trouble { background: #fcefee; border-color: #d62728 }
table { border-collapse: collapse; margin-top: 1em }
td, th { text-align: right; padding: .1em 0 .1em 2em }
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


def _finding(finding: Finding) -> str:
    mood = " clear" if finding.id in ALL_CLEARS else "" if finding.id == "unknown" else " trouble"
    pieces = _text(finding.reason).split("`")
    pieces[1::2] = [f"<code>{piece}</code>" for piece in pieces[1::2]]
    return f'<p class="finding{mood}"><b>{_text(finding.headline)}</b> {"".join(pieces)}</p>'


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


def page(name: str, recording: Recording, findings: list[Finding]) -> str:
    """The whole document. Its title is the program, or else `name`."""
    samples = recording.first, recording.last
    program = next((s[key] for key in ("command", "name") for s in samples if s.get(key)), name)
    title, charts = _text(str(program)), charts_of(recording)
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    notes = filter(None, [_about(recording), _settings(recording)])
    parts += (f'<p class="note">{_text(note)}</p>' for note in notes)
    parts += (f'<p class="warning">{_text(each)}</p>' for each in recording.warnings)
    parts += map(_finding, findings)
    for chart in charts:
        parts.append(f"<h2>{chart.title}</h2>")
        if chart.note:
            parts.append(f'<p class="note">{chart.note}</p>')
        parts.append(svg(chart, recording.seconds[-1]))
    return "\n".join([*parts, *_table(recording, charts), "</html>\n"])
