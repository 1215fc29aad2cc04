"""What a recording shows about memory, before any of it is put into words."""

from dataclasses import dataclass

import numpy as np

from .recording import Column, Recording
from .trend import AFTER_MAJOR_GCS, COARSE, MARKED, Trend, trend_of
from .units import MIB

_MIN_MAJOR_GCS = 3
#: Memory outside the heap creeps up in a healthy program too, as malloc's free lists fill.
_CREEP_BYTES, _CREEP_BYTES_PER_SECOND = 8 * MIB, MIB / 16


def without_exit(r: Recording) -> Recording:
    """Less the GC at a program's exit, which frees all that the program kept."""
    stop = len(r.seconds) - (r.last.get("partial") is False)  # Those are the totals of `run`.
    # `watch` may catch that GC too. So a fall counts only once the program has outlived it.
    if stop > 2 and r["last_gc_major"][stop - 1] == 1:
        majors, live = r["major_gcs"][:stop], r["last_gc_live_bytes"]
        since = int(np.argmax(majors == majors[-1]))
        if since >= stop - 2 and live[stop - 1] < live[since - 1] / 2:
            stop = since
    if stop in (0, len(r.seconds)):
        return r
    shorter = r.part(0, stop)
    shorter.tables = r.tables
    return shorter


def live_after_major_gcs(r: Recording) -> Column:
    """A value at each sample that follows major GCs: their mean, if there were several."""
    majors = np.diff(r["major_gcs"], prepend=np.nan)
    own = np.where(majors > 0, r["major_live_bytes"], np.nan)
    if np.isnan(own).all() and np.isnan(r["cumulative_live_bytes"]).all():
        return np.where(majors > 0, r["major_live_estimate_bytes"], np.nan)
    # A source that gives no figure even just after a major GC knows its total to be poor.
    was_due = (majors == 1) | ((majors > 0) & (r["last_gc_major"] == 1))
    if r.last.get("collector") == "nonmoving" or (was_due.any() and np.isnan(own).all()):
        return own
    total = np.diff(r["cumulative_live_bytes"], prepend=np.nan)
    mean = total / np.where((majors > 0) & (total > 0), majors, np.nan)
    return np.where(np.isnan(own), mean, own)


def old_data(r: Recording) -> Column:
    """Live data and the garbage that only a major GC would find."""
    used = r["heap_bytes"] - r["heap_free_last_gc_bytes"]
    choices = [r["last_gc_live_bytes"], r["old_bytes"], np.where(used >= 0, used, np.nan)]
    if r.last.get("collector") == "nonmoving":  # Its figure of live data lags by a cycle.
        del choices[0]
    known = next((each for each in choices if not np.isnan(each).all()), choices[0])
    return np.where(r["gcs"] == 0, np.nan, known)


def resident(r: Recording) -> Column:
    """RSS without the pages that the process has given back."""
    return r["process_rss_bytes"] - r["process_lazy_free_bytes"]


def heap_in_doubt(r: Recording) -> float:
    """The resident memory that may be the heap's, where nothing shows how full the heap is.

    A collector that maps its heap three times, as ZGC did, has each page counted as often.
    """
    return 3 * (r.latest("heap_bytes") or 0) if np.isnan(old_data(r)).all() else 0


def _beyond_heap(r: Recording) -> Column:
    """Resident memory less the heap. It is negative while much of the heap is untouched.

    The count of pages given back can be about a second old for each GiB that is resident, so the
    heap is taken at its recent peak.
    """
    span = np.fmax.reduce(r["process_rss_bytes"] / 2**30, initial=1)
    _, starts, stretch = np.unique(r.seconds // span, return_index=True, return_inverse=True)
    peaks = np.fmax.reduceat(r["heap_bytes"], starts)
    recent = np.fmax(peaks, np.append(np.nan, peaks[:-1]))
    return np.asarray(resident(r) - recent[stretch])


def _between_major_gcs(r: Recording, values: Column) -> Column:
    """The running sum of the changes in values, less those during a large major GC.

    Such a GC takes memory for its copy some samples before the runtime counts that memory.
    """
    steps = np.diff(values, prepend=np.nan)
    is_large = np.abs(np.diff(old_data(r), prepend=np.nan)) > COARSE.noise
    is_large |= np.abs(np.diff(r["heap_bytes"], prepend=np.nan)) > COARSE.noise
    ends_major = is_large & (np.diff(r["major_gcs"], prepend=np.nan) > 0)
    # A GC that is still running has filled the time since the sample before.
    in_gc, observed = (
        np.diff(r[name], prepend=np.nan) for name in ("observed_gc_ns", "observed_ns")
    )
    is_running = (in_gc > observed / 2) & (np.diff(r["gcs"], prepend=np.nan) == 0)
    # The samples in a GC have the count of GCs from before it.
    during = np.isin(r["gcs"], r["gcs"][np.roll(ends_major, -1) | is_running])
    return np.cumsum(np.where(ends_major | during | np.isnan(steps), 0, steps))


@dataclass
class Evidence:
    """Each trend is None if the recording lacks its figures.

    Attributes:
        live: Live data, from marks or from major GCs that are recent enough to speak for now.
        is_marked: Whether that is from marks.
        covers_recording: Whether it was measured often and lately enough for an all-clear.
        old: Old data, over the longest stretch in which live data was not measured.
        heap: What the runtime holds.
        outside: Resident memory beyond that.
    """

    live: Trend | None
    is_marked: bool
    covers_recording: bool
    old: Trend | None
    heap: Trend | None
    outside: Trend | None
    outside_grows: bool
    outside_is_level: bool


def _collected(r: Recording, measured: Column) -> Trend | None:
    known = np.flatnonzero(~np.isnan(measured))
    # A heap that doubles has its last major GC in the second half of any recording that has two.
    if not len(known) or r.seconds[known[-1]] < 0.4 * r.seconds[-1]:
        return None
    # Live data was at most the old data at first. So a GC that finds more proves that it grew.
    values, bound = measured.copy(), old_data(r)[0]
    if bound < values[known[0]] - AFTER_MAJOR_GCS.noise:
        values[0] = bound
    return trend_of(r.seconds, values, AFTER_MAJOR_GCS)


def _marked(r: Recording) -> Trend | None:
    marks = r.censuses(live=True)
    dates = [table.sampled_unix_ns for _, table in marks]
    if len(marks) < 2 or None in dates or dates != sorted(dates):
        return None
    seconds = np.array([marks[0][0] + (date - dates[0]) / 1e9 for date in dates])
    return trend_of(seconds, np.array([float(table.total_bytes) for _, table in marks]), MARKED)


def _unmeasured(r: Recording, measured: Column) -> Trend | None:
    cuts = np.union1d([0, len(r.seconds)], np.flatnonzero(~np.isnan(measured)))
    longest = np.argmax(r.seconds[cuts[1:] - 1] - r.seconds[cuts[:-1]])
    start, stop = cuts[longest : longest + 2]
    if r.seconds[stop - 1] - r.seconds[start] < r.seconds[-1] / 4:
        return None
    return trend_of(r.seconds[start:stop], old_data(r)[start:stop], MARKED)


def _outside(r: Recording, heap: Trend | None) -> tuple[Trend | None, bool, bool]:
    """Memory outside the heap, whether it grows, and whether it is level.

    It can only be inferred, so it grows if every view of it does.
    """
    beyond = _beyond_heap(r)
    if not (outside := trend_of(r.seconds, beyond, COARSE)):
        return None, False, True
    columns = [resident(r), _between_major_gcs(r, resident(r) - r["heap_bytes"])]
    margins = COARSE._replace(noise_share=0)
    views = [outside, *filter(None, (trend_of(r.seconds, each, margins) for each in columns))]
    is_level = any(view.is_level for view in views)

    # Data that fills untouched room makes RSS rise in a level heap. That may hide a leak outside
    # the heap too, so it is a reason to doubt growth, and none for an all-clear.
    if not np.isnan(filled := np.fmax.accumulate(old_data(r))).all():
        unfilled = _between_major_gcs(r, resident(r) - filled)
        views += filter(None, [trend_of(r.seconds, unfilled, margins)])
    # The pages of a growing heap become resident a little before or after the runtime counts them.
    slack = max(heap.rise, 0) / 4 if heap else 0
    slack += heap_in_doubt(r)

    def is_clear(view: Trend) -> bool:
        is_creep = view.rise < _CREEP_BYTES and view.rate < _CREEP_BYTES_PER_SECOND
        return view.grows and view.rise > slack and not is_creep

    return outside, all(map(is_clear, views)), is_level


def evidence_of(r: Recording) -> Evidence:
    """The trends of a recording that spans some time."""
    measured, span = live_after_major_gcs(r), r.seconds[-1]
    live, marked = _collected(r, measured), _marked(r)
    covers = bool(
        live
        and live.count >= _MIN_MAJOR_GCS
        and live.stop >= 0.75 * span
        and live.stop - live.start >= span / 2
    )
    # Two marks may have met a low and a high of a swing that many GCs show to be level.
    if live and marked and covers and live.is_level and marked.end.value <= live.peak:
        marked = None
    if marked:
        live, covers = marked, marked.stop >= 0.75 * span and marked.start <= span / 4

    heap = trend_of(r.seconds, r["heap_bytes"], COARSE)
    outside, outside_grows, outside_is_level = _outside(r, heap)
    return Evidence(
        live=live,
        is_marked=marked is not None,
        covers_recording=covers,
        old=_unmeasured(r, measured),
        heap=heap,
        outside=outside,
        outside_grows=outside_grows,
        outside_is_level=outside_is_level,
    )
