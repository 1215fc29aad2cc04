"""A chart as SVG. A target's names reach matplotlib only as plain text in a legend."""

import io
import warnings
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..._native.text import printable
from .recording import Column
from .series import Chart, Series

_SCALES: dict[str, list[tuple[float, str]]] = {
    "bytes": [(1, "B"), (2**10, "KiB"), (2**20, "MiB"), (2**30, "GiB"), (2**40, "TiB")],
    "seconds": [(1e-6, "us"), (1e-3, "ms"), (1, "s"), (60, "min"), (3600, "h"), (86400, "days")],
}
_SCALES["bytes/s"] = [(size, f"{name}/s") for size, name in _SCALES["bytes"]]

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: About one for each pixel of a chart's width.
_BUCKETS = 1000
_LABEL_CHARACTERS = 44


def _axis_unit(value: float, unit: str) -> tuple[float, str]:
    """The divisor and the name for an axis that reaches this value."""
    scales = _SCALES.get(unit, [(1, unit)])
    return max((scale for scale in scales if 2 * scale[0] <= abs(value)), default=scales[0])


def thinned(series: Series) -> tuple[Column, Column]:
    """The ends, and the least and greatest value of each stretch of time, so that peaks survive."""
    seconds, values = series.seconds, series.values
    if len(values) <= 2 * _BUCKETS:
        return seconds, values
    edges = np.unique(np.searchsorted(seconds, np.linspace(seconds[0], seconds[-1], _BUCKETS)))
    keep = {0, len(values) - 1}
    # A gap is kept only where a whole stretch is one.
    low, high = (np.where(np.isnan(values), gap, values) for gap in (np.inf, -np.inf))
    for start, end in pairwise([*edges.tolist(), len(values)]):
        keep |= {start + int(low[start:end].argmin()), start + int(high[start:end].argmax())}
    return seconds[sorted(keep)], values[sorted(keep)]


def _label(name: str) -> str:
    shown = printable(name)
    return shown if len(shown) <= _LABEL_CHARACTERS else shown[: _LABEL_CHARACTERS - 1] + "…"


def _draw(axes: "Axes", chart: Chart, step: float, size: float) -> None:
    if areas := [each for each in chart.series if each.style == "area"]:
        layers, labels = [a.values / size for a in areas], [_label(a.name) for a in areas]
        axes.stackplot(areas[0].seconds / step, *layers, labels=labels, alpha=0.85)
    for depth, series in enumerate(chart.series):
        if series.style == "area":
            continue
        seconds, values = thinned(series)
        # The first series matters most, so it lies on top.
        [line] = axes.plot(seconds / step, values / size, label=series.name, zorder=10 - depth / 10)
        if series.style == "dots" or np.count_nonzero(~np.isnan(values)) == 1:
            is_few = np.count_nonzero(~np.isnan(values)) < 30
            line.set(linestyle="", marker="o", markersize=6 if is_few else 2, clip_on=False)
        else:
            line.set(drawstyle="steps-post", linestyle="--" if series.style == "limit" else "-")


def _mark_major_gcs(axes: "Axes", times: Column) -> None:
    """With more than the chart has pixels, one in each pixel is enough."""
    _, kept = np.unique(np.round(times / axes.get_xlim()[1] * _BUCKETS), return_index=True)
    # Many whole lines would hide the chart.
    height = 1 if len(kept) < 40 else 0.04
    # One line with gaps is far quicker to draw than many.
    xs, ys = np.repeat(times[kept], 3), np.tile([0, height, np.nan], len(kept))
    where = axes.get_xaxis_transform()
    axes.plot(xs, ys, ":", color="#555", linewidth=0.9, label="Major GC", transform=where)


def svg(chart: Chart, duration: float) -> str:
    """An element for an HTML page."""
    # Imported here, because it takes half a second, which a refusal should not wait for.
    import matplotlib
    from matplotlib.figure import Figure

    step, time_unit = _axis_unit(duration, "seconds")
    size, unit = _axis_unit(max(np.nanmax(each.values) for each in chart.series), chart.unit)
    out = io.StringIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, in its own fonts.
        matplotlib.rcdefaults()
        matplotlib.rc("svg", fonttype="none", hashsalt="rtsstats")
        matplotlib.rc("font", size=9)
        matplotlib.rc("text", parse_math=False)
        figure = Figure(figsize=(10, 2.6))
        axes = figure.add_axes((0.07, 0.17, 0.56, 0.76))
        _draw(axes, chart, step, size)
        axes.set(xlabel=f"{time_unit} since the first sample", ylabel=unit)
        axes.set_xlim(0, duration / step or 1)
        axes.set_ylim(min(0, axes.dataLim.ymin), 1.05 * max(axes.dataLim.ymax, 0) or 1)
        if chart.major_gcs is not None and len(chart.major_gcs):
            _mark_major_gcs(axes, chart.major_gcs / step)
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1.08), frameon=False)
        figure.savefig(
            out, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    document = out.getvalue()
    return document[document.index("<svg") :]
