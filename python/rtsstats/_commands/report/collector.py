"""Findings on the collector's time: long pauses, and a large share of the time in GC."""

import numpy as np

from .finding import Finding, sentences
from .recording import Column, Recording
from .units import MIB, human

_LONG_SECONDS = 0.1
_HEAVY_SHARE, _LEAST_SECONDS = 0.3, 2
_ADVISED_NURSERY = 64 * MIB


def _rises(column: Column) -> Column:
    return np.diff(column, prepend=np.nan)


def pause_bounds(r: Recording) -> tuple[Column, Column]:
    """The least and the most seconds that the longest pause before each sample can have taken.

    A sample has the time of the last GC alone, and the total of all. The observer's figure is a
    maximum since it began, so it is news only where it rises.
    """
    gcs, total = _rises(r["gcs"]), _rises(r["gc_elapsed_ns"])
    total = np.where((gcs > 0) & (total >= 0), total, np.nan)
    last = np.where(gcs > 0, r["last_gc_elapsed_ns"], np.nan)
    # It also rises while a GC runs, so it is read only when one has ended, and at the end.
    at = np.append(np.flatnonzero(gcs[:-1] > 0), len(gcs) - 1)
    observed, news = r["observed_max_pause_ns"][at], np.full(len(gcs), np.nan)
    news[at] = np.where(np.diff(np.nan_to_num(observed), prepend=0) > 0, observed, np.nan)
    least = np.fmax(np.fmax(last, total / np.where(gcs > 0, gcs, np.nan)), news)
    most = np.fmax(np.where(np.isnan(last), total, total - last), least)
    return least / 1e9, most / 1e9


def long_pauses(r: Recording) -> Finding | None:
    """The longest pause, or the bounds on it."""
    least, most = pause_bounds(r)
    if not np.any(least > _LONG_SECONDS):
        return None
    at = int(np.nanargmax(least))
    gcs, majors = _rises(r["gcs"])[at], _rises(r["major_gcs"])[at]
    headline = f"The longest pause took about {human(least[at], 'seconds')}."
    reason = f"It was seen {human(r.seconds[at], 'seconds')} into the recording"
    reason += ", and there was a major GC then." if majors > 0 else "."
    if most[at] > 1.25 * least[at]:
        headline = (
            f"A pause took between {human(least[at], 'seconds')} and {human(most[at], 'seconds')}."
        )
        reason += f" The runtime kept only the total of the {gcs:,.0f} GCs between two samples."
    elif np.isnan(r["gc_elapsed_ns"][at]):
        reason += " The length is an estimate, from looking at the collector."
    count = np.count_nonzero(least > _LONG_SECONDS)
    many = f"At least {count:,} pauses took over {human(_LONG_SECONDS, 'seconds')}."
    more = "`rtsstats pauses` gives their distribution."
    return Finding("long_pauses", headline, sentences(reason, many if count > 1 else None, more))


def _rise(column: Column) -> float:
    known = column[~np.isnan(column)]
    return float(known[-1] - known[0]) if len(known) else np.nan


def _nursery_advice(r: Recording) -> str | None:
    """A GC copies at most the live data, so a nursery bounds what is copied for a byte allocated.

    The advice is given only if that bound is under half of what is copied now.
    """
    nursery, live = r.last.get("nursery_bytes"), r.latest("max_live_bytes")
    allocated, copied = _rise(r["allocated_bytes"]), _rise(r["copied_bytes"])
    if not nursery or not live or not allocated > 0 or not _rise(r["major_gcs"]) > 0:
        return None
    if nursery > _ADVISED_NURSERY / 4 or not live / _ADVISED_NURSERY < copied / allocated / 2:
        return None
    return (
        f"Little data stays live, so a larger nursery than {human(nursery)} (GHC's `+RTS -A64m`) "
        f"would at least halve the copying, for {human(_ADVISED_NURSERY)} on each processor."
    )


def gc_heavy(r: Recording) -> Finding | None:
    """The share of wall-clock time, by the runtime's own clock if it keeps one."""
    in_gc = _rise(r["gc_elapsed_ns"])
    span = np.fmax(in_gc + _rise(r["mutator_elapsed_ns"]), r.seconds[-1] * 1e9)
    if is_estimate := np.isnan(in_gc):
        in_gc, span = _rise(r["observed_gc_ns"]), _rise(r["observed_ns"])
    if not (span >= _LEAST_SECONDS * 1e9 and in_gc / span > _HEAVY_SHARE):
        return None
    gcs, majors = _rise(r["gcs"]), _rise(r["major_gcs"])
    counts = f"There were {gcs:,.0f} GCs in {human(r.seconds[-1], 'seconds')}"
    counts += "." if np.isnan(majors) else f", {majors:,.0f} of them major."
    reason = sentences(
        None if np.isnan(gcs) else counts,
        "The share is an estimate." if is_estimate else "The runtime timed them.",
        _nursery_advice(r),
    )
    return Finding("gc_heavy", f"GC takes {in_gc / span:.0%} of the time.", reason)
