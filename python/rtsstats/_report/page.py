"""The HTML page, which has no script and loads nothing."""

from collections.abc import Iterator
from datetime import datetime, timezone
from html import escape

import numpy as np

from .._terminal import printable
from .plot import svg
from .recording import Recording
from .series import Chart, charts_of
from .units import human
from .verdict import Finding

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
table { border-collapse: collapse } td, th { text-align: right; padding: .1em 0 .1em 2em }
tr { border-bottom: 1px solid #ddd } tr > :first-child { text-align: left; padding: 0 }
</style>"""
_FLOORS = "Findings compare the least values of the first and last quarters of the recording."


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
        for series in chart.series:
            average = series.average() if chart.has_average else None
            most = human(np.nanmax(series.values), chart.unit)
            yield row(series.name, most, "-" if average is None else human(average, chart.unit))
    if not np.isnan(r["max_live_bytes"]).all():
        yield row(
            "Live after a major GC, since start-up", human(np.nanmax(r["max_live_bytes"])), "-"
        )
    yield "</table>"


def page(name: str, recording: Recording, findings: list[Finding]) -> str:
    """The whole document, for the recording in the file of this name."""
    title, charts = escape(printable(name)), charts_of(recording)
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    parts.append(f'<p class="note">{escape(printable(_about(recording)))}</p>')
    parts += (f'<p class="warning">{escape(each)}</p>' for each in recording.warnings)
    parts += (f'<p class="finding"><b>{f.headline}</b> {escape(f.reason)}</p>' for f in findings)
    parts.append(f'<p class="note">{_FLOORS}</p>')
    parts += _table(recording, charts)
    for chart in charts:
        parts.append(f"<h2>{chart.title}</h2>")
        if chart.note:
            parts.append(f'<p class="note">{chart.note}</p>')
        parts.append(svg(chart, recording.seconds[-1]))
    return "\n".join([*parts, "</html>\n"])
