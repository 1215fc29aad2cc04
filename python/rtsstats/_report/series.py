"""What is charted: values over time, derived from a recording's columns."""

from dataclasses import dataclass

import numpy as np

from .lines import TASKS, WORKERS
from .recording import Column, Recording


@dataclass
class Series:
    """Each value holds from its time to the next. NaN is a gap."""

    name: str
    seconds: Column
    values: Column

    def average(self) -> float | None:
        """Weighted by time, so that a stretch with few samples counts in full."""
        known = ~np.isnan(self.values[:-1])
        weights = np.diff(self.seconds)[known]
        return float(np.average(self.values[:-1][known], weights=weights)) if any(weights) else None


@dataclass
class Chart:
    """Series that share an axis. If they are levels over time, their averages mean something."""

    title: str
    unit: str
    series: list[Series]
    note: str = ""
    has_average: bool = True


def _ratio(name: str, seconds: Column, top: Column, bottom: Column, clock: Column) -> Series:
    """The rise of one counter over that of another, between the samples where `clock` moved.

    Most counters move only at a GC: between all samples, a rate would leap from zero to too much.
    """
    known = np.flatnonzero(~np.isnan(top + bottom + clock))
    at = known[np.diff(clock[known], prepend=-np.inf) > 0]
    rise, span = np.diff(top[at]), np.diff(bottom[at])
    values = rise / np.where((span > 0) & (rise >= 0), span, np.nan)
    return Series(name, seconds[at], np.append(values, values[-1:]))


def resident(r: Recording) -> Column:
    """RSS without the pages that the process has given back."""
    return r["process_rss_bytes"] - r["process_lazy_free_bytes"]


def _memory(r: Recording) -> Chart:
    used = r["heap_bytes"] - r["heap_free_last_gc_bytes"]
    lines = {
        "Live after a major GC": r["major_live_bytes"],
        "Live after any GC (estimate)": r["last_gc_live_bytes"],
        "Heap held by the runtime": r["heap_bytes"],
        "RSS": r["process_rss_bytes"],
        # Poly/ML's free space can exceed its heap.
        "Heap in use (estimate)": np.where(used >= 0, used, np.nan),
    }
    if np.any(r["process_lazy_free_bytes"] > 0):
        lines["RSS less pages given back"] = resident(r)
    # A far limit would flatten all else.
    if np.any(r["process_memory_limit_bytes"] < 4 * r["process_rss_bytes"]):
        lines["Memory limit"] = r["process_memory_limit_bytes"]
    return Chart("Memory", "bytes", [Series(name, r.seconds, v) for name, v in lines.items()])


def _collector(r: Recording) -> list[Chart]:
    t, gcs, allocated = r.seconds, r["gcs"], r["allocated_bytes"]
    in_gc, outside_gc = r["gc_elapsed_ns"] / 1e9, r["mutator_elapsed_ns"] / 1e9
    share = _ratio("Time in GC", t, 100 * in_gc, in_gc + outside_gc, outside_gc)
    counts = [Series("All GCs", t, gcs), Series("Major GCs", t, r["major_gcs"])]
    pauses = [
        Series("Pause of the last GC", t, r["last_gc_elapsed_ns"] / 1e9),
        _ratio("Mean pause", t, in_gc, gcs, in_gc),
    ]
    unseen = "A sample shows only the last GC before it, so a longer pause may be missing."
    return [
        Chart("Allocation rate", "bytes/s", [_ratio("Allocation", t, allocated, t, allocated)]),
        Chart("Collections so far", "", counts, has_average=False),
        Chart("Time in GC", "%", [share]),
        Chart("Pauses", "seconds", pauses, unseen, has_average=False),
    ]


def _threads(r: Recording) -> list[Chart]:
    def series(key: str, column: str) -> Series:
        return Series(key.replace("_", " ").capitalize(), r.seconds, r[column])

    threads = [series(name, name) for name in r.columns if name.startswith("threads_")]
    columns = [name for name in r.columns if name.startswith("user_counter_")]
    charts = [Chart("Threads", "", threads)]
    if not any(np.any(np.abs(r[name]) > 0) for name in columns):
        return charts
    if r.first.get("runtime") != "polyml" and not r.first.get("isabelle"):
        return [*charts, Chart("User counters", "", list(map(series, columns, columns)))]
    counters = list(map(series, TASKS + WORKERS, columns))
    note = "The user counters, as Isabelle uses them."
    tasks, workers = counters[: len(TASKS)], counters[len(TASKS) :]
    return [*charts, Chart("Tasks", "", tasks, note), Chart("Workers", "", workers, note)]


def charts_of(recording: Recording) -> list[Chart]:
    """The charts that have data."""
    charts = [_memory(recording), *_collector(recording), *_threads(recording)]
    for chart in charts:
        chart.series = [each for each in chart.series if not np.isnan(each.values).all()]
    return [chart for chart in charts if chart.series]
