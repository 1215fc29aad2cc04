"""What is charted: values over time, derived from a recording's columns."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..._api.table import Row
from ..._saved.isabelle import TASKS, WORKERS
from .judge import live_after_major_gcs, pause_bounds
from .recording import Column, Recording

_CHARTED_ROWS = 7
LIMITS = {"Heap limit": "heap_limit_bytes", "Memory limit": "process_memory_limit_bytes"}


@dataclass
class Series:
    """Each value holds from its time to the next, unless it is drawn as dots. NaN is a gap."""

    name: str
    seconds: Column
    values: Column
    style: Literal["steps", "dots", "limit", "area"] = "steps"

    def average(self) -> float | None:
        """Weighted by time, so that a stretch with few samples counts in full."""
        if self.style != "steps":
            return None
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
    #: The times of major GCs, to be marked along the axis.
    major_gcs: Column | None = None


def _ratio(name: str, seconds: Column, top: Column, bottom: Column, clock: Column) -> Series:
    """The rise of one counter over that of another, between the samples where `clock` moved.

    Most counters move only at a GC: between all samples, a rate would leap from zero to too much.
    """
    known = np.flatnonzero(~np.isnan(top + bottom + clock))
    at = known[np.diff(clock[known], prepend=-np.inf) > 0]
    rise, span = np.diff(top[at]), np.diff(bottom[at])
    values = rise / np.where((span > 0) & (rise >= 0), span, np.nan)
    return Series(name, seconds[at], np.append(values, values[-1:]))


def _held(values: Column) -> Column:
    """Each value until the next."""
    return values[np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))]


def _of_tables(name: str, points: list[tuple[float, float]]) -> Series:
    seconds, values = np.array(points, dtype=np.float64).reshape(-1, 2).T
    return Series(name, seconds, values, "dots")


def _memory(r: Recording) -> Chart:
    used = r["heap_bytes"] - r["heap_free_last_gc_bytes"]
    live = np.where(
        np.isnan(r["major_live_bytes"]), _held(live_after_major_gcs(r)), r["major_live_bytes"]
    )
    lines = {
        "Live after a major GC": live,
        "Live after any GC (estimate)": r["last_gc_live_bytes"],
        "Heap held by the runtime": r["heap_bytes"],
        "RSS": r["process_rss_bytes"],
        "Pinned and large objects": r["last_gc_large_objects_bytes"],
        # A runtime may count more free space than it has heap.
        "Heap in use (estimate)": np.where(used >= 0, used, np.nan),
    }
    if np.any(r["process_lazy_free_bytes"] > 0):
        lines["RSS less pages given back"] = r["process_rss_bytes"] - r["process_lazy_free_bytes"]
    lines["Metadata"] = r["metadata_bytes"]
    marks = [(at, t.total_bytes) for at, t in r.censuses(live=True) + r.tables_named("retainers")]
    chart = Chart("Memory", "bytes", [Series(name, r.seconds, v) for name, v in lines.items()])
    chart.series.append(_of_tables("Live, by a mark", sorted(marks)))
    highest = np.fmax.reduce(np.fmax(r["process_rss_bytes"], r["heap_bytes"]))
    for name, column in LIMITS.items():
        # A far limit would flatten all else. The list of settings has it.
        if np.any(r[column] < 8 * highest):
            chart.series.append(Series(name, r.seconds, r[column], "limit"))
    return chart


def _name_of(row: Row) -> str:
    """A row of a census for people: without its package, and with where it is from."""
    package, _, rest = str(row["name"]).partition(":")
    name = row.get("description") or (rest if package and "." in rest else row["name"])
    place = row["space"] or (not row.get("description") and (row["location"] or row["module"]))
    return f"{name} ({place})" if place else str(name)


def _constructors(r: Recording) -> list[Chart]:
    censuses = r.censuses(live=False)
    if len(censuses) < 2:
        return []
    sizes: dict[str, Column] = {}
    for index, (_, census) in enumerate(censuses):
        for row in census[: 4 * _CHARTED_ROWS]:
            name = _name_of(row)
            if name not in sizes:
                sizes[name] = np.zeros(len(censuses))
            sizes[name][index] += int(row["bytes"] or 0)
    largest = sorted(sizes, key=lambda name: -sizes[name].max())[:_CHARTED_ROWS]
    seconds, totals = np.array([(at, c.total_bytes) for at, c in censuses], dtype=np.float64).T
    series = [Series(name, seconds, sizes[name], "area") for name in largest]
    rest = np.maximum(totals - sum(each.values for each in series), 0)
    series.append(Series("All others", seconds, rest, "area"))
    note = f"From {len(censuses):,} censuses, which count garbage until a major GC removes it."
    return [Chart("The heap by constructor", "bytes", series, note)]


def _share_in_gc(r: Recording) -> Series:
    in_gc, outside_gc = r["gc_elapsed_ns"], r["mutator_elapsed_ns"]
    if not np.isnan(in_gc + outside_gc).all():
        return _ratio("Time in GC", r.seconds, 100 * in_gc, in_gc + outside_gc, outside_gc)
    # One second has a hundred looks at the collector. Fewer would give mostly noise.
    if not np.isnan(r["observed_ns"]).all():
        top, bottom = 100 * r["observed_gc_ns"], r["observed_ns"]
        return _ratio("Time in GC (estimate)", r.seconds, top, bottom, np.floor(r.seconds))
    return _ratio("Time in GC", r.seconds, 100 * in_gc, r["sampled_ns"], np.floor(r.seconds))


def _collector(r: Recording) -> list[Chart]:
    t, gcs, allocated = r.seconds, r["gcs"], r["allocated_bytes"]
    counts = [Series("All GCs", t, gcs), Series("Major GCs", t, r["major_gcs"])]
    least, most = pause_bounds(r)
    # The total of many minor GCs is a useless bound on any one of them.
    is_in_doubt = (most > 1.25 * least) & (np.diff(r["major_gcs"], prepend=np.nan) > 0)
    pauses = [
        Series("Longest pause, at least", t, least, "dots"),
        Series("Longest pause, at most", t, np.where(is_in_doubt, most, np.nan), "dots"),
    ]
    note = "Each dot is the longest pause since the sample before, as far as that is known."
    if np.isnan(r["gc_elapsed_ns"]).all():
        note = (
            "The runtime kept no times. Each dot is a pause longer than any that was seen before."
        )
    return [
        Chart("Allocation rate", "bytes/s", [_ratio("Allocation", t, allocated, t, allocated)]),
        Chart("Collections so far", "", counts, has_average=False),
        Chart("Time in GC", "%", [_share_in_gc(r)]),
        Chart("Pauses", "seconds", pauses, note),
    ]


def _threads(r: Recording) -> list[Chart]:
    def series(key: str, column: str) -> Series:
        return Series(key.replace("_", " ").capitalize(), r.seconds, r[column])

    threads = [series(name, name) for name in r.columns if name.startswith("threads_")]
    columns = [name for name in r.columns if name.startswith("user_counter_")]
    totals = [(at, table.total) for at, table in r.tables_named("threads")]
    threads.append(_of_tables("Threads counted", totals))
    charts = [Chart("Threads", "", threads)]
    if not any(np.any(np.abs(r[name]) > 0) for name in columns):
        return charts
    if TASKS[0] not in r.first:  # Only Isabelle's own lines say what the counters mean.
        return [*charts, Chart("User counters", "", list(map(series, columns, columns)))]
    counters = list(map(series, TASKS + WORKERS, columns))
    note = "The user counters, as Isabelle uses them."
    tasks, workers = counters[: len(TASKS)], counters[len(TASKS) :]
    return [*charts, Chart("Tasks", "", tasks, note), Chart("Workers", "", workers, note)]


def charts_of(recording: Recording) -> list[Chart]:
    """The charts that have data."""
    r = recording
    in_heap = [_memory(r), *_constructors(r)]
    for chart in in_heap:
        chart.major_gcs = r.seconds[np.diff(r["major_gcs"], prepend=np.nan) > 0]
    charts = [*in_heap, *_collector(r), *_threads(r)]
    for chart in charts:
        chart.series = [each for each in chart.series if not np.isnan(each.values).all()]
    return [chart for chart in charts if chart.series]
