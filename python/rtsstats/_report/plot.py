"""A chart as SVG. Only numbers and our own words reach matplotlib."""

import io
from itertools import pairwise

import matplotlib
import numpy as np

from .recording import Column
from .series import Chart, Series
from .units import scale_for

#: About one for each pixel of a chart's width.
_BUCKETS = 1000


def thinned(series: Series) -> tuple[Column, Column]:
    """The ends, and the least and greatest value of each stretch of time, so that peaks survive."""
    seconds, values = series.seconds, series.values
    if len(values) <= 2 * _BUCKETS:
        return seconds, values
    edges = np.unique(np.searchsorted(seconds, np.linspace(seconds[0], seconds[-1], _BUCKETS)))
    keep = {0, len(values) - 1}
    for start, end in pairwise([*edges, len(values)]):
        bucket = values[start:end]
        if np.isnan(bucket).all():
            keep.add(start)
        else:
            keep |= {int(start + np.nanargmin(bucket)), int(start + np.nanargmax(bucket))}
    return seconds[sorted(keep)], values[sorted(keep)]


def svg(chart: Chart, duration: float) -> str:
    """An element for an HTML page."""
    # Imported here, because it takes half a second, which a refusal should not wait for.
    from matplotlib.figure import Figure

    step, time_unit = scale_for(duration, "seconds")
    size, unit = scale_for(max(np.nanmax(each.values) for each in chart.series), chart.unit)
    out = io.StringIO()
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rc("svg", fonttype="none", hashsalt="rtsstats")
        matplotlib.rc("font", size=9)
        figure = Figure(figsize=(10, 2.6))
        axes = figure.add_axes((0.08, 0.17, 0.68, 0.76))
        for series in chart.series:
            seconds, values = thinned(series)
            marker = "." if np.count_nonzero(~np.isnan(values)) == 1 else ""
            axes.step(seconds / step, values / size, where="post", label=series.name, marker=marker)
        # The first series matters most, so it lies on top.
        for depth, line in enumerate(axes.lines):
            line.set_zorder(10 - depth / 10)
        axes.set(xlabel=f"{time_unit} since the first sample", ylabel=unit)
        axes.set_xlim(0, duration / step or 1)
        axes.set_ylim(bottom=min(0, axes.dataLim.ymin))
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        figure.savefig(
            out, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    document = out.getvalue()
    return document[document.index("<svg") :]
