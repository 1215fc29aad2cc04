"""Where memory grows, in plain words.

Memory swings with every GC, so a trend is judged by floors: the least value of a stretch of time.
"""

from dataclasses import dataclass

import numpy as np

from .recording import Column, Recording
from .series import resident
from .units import human

MIN_SAMPLES, MIN_SECONDS = 20, 2
_MIN_MAJOR_GCS = 3
_NOISE_BYTES, _NOISE_SHARE = 2 * 2**20, 0.02
_UNKNOWN = "Cannot tell yet."


@dataclass
class Finding:
    """A headline, and the figures behind it."""

    headline: str
    reason: str


@dataclass
class _Trend:
    """The floors of the first, third and last quarters, and the peak."""

    start: float
    middle: float
    end: float
    peak: float

    def above(self, level: float, slack: float = 0) -> bool:
        return self.end - level > max(_NOISE_BYTES, _NOISE_SHARE * level) + slack

    def grows(self, slack: float = 0) -> bool:
        return self.above(max(self.start, self.middle), slack)

    def __str__(self) -> str:
        return f"from {human(self.start)} to {human(self.end)}"


def _trend(seconds: Column, values: Column) -> _Trend | None:
    known = ~np.isnan(values)
    part, values = seconds[known] / seconds[-1], values[known]
    stretches = [values[part < 0.25], values[(part >= 0.5) & (part < 0.75)], values[part >= 0.75]]
    if not len(stretches[1]) or not len(stretches[2]):
        return None
    start, middle, end = (float(np.min(each if len(each) else values[0])) for each in stretches)
    return _Trend(start, middle, end, float(np.max(values)))


def _live(r: Recording) -> _Trend | None:
    """The trend of live data, if major GCs have measured it often and lately enough."""
    values = r["major_live_bytes"]
    fresh = (np.diff(r["major_gcs"], prepend=-1) > 0) & ~np.isnan(values)
    part = r.seconds[fresh] / r.seconds[-1]
    if len(part) < _MIN_MAJOR_GCS or part[-1] < 0.5:
        return None
    # Between major GCs the figure is old, and they grow rare as a heap grows.
    held = values[fresh][np.maximum(np.cumsum(fresh) - 1, 0)]
    trend = _trend(r.seconds, held)
    if trend and part[-1] >= 0.75:
        trend.end = float(np.min(values[fresh][part >= 0.75]))
    return trend


def _outside(r: Recording) -> Column:
    """Resident memory beyond the heap.

    The count of pages given back can be about a second old for each GiB that is resident, so the
    heap is taken at its recent peak.
    """
    span = np.fmax.reduce(r["process_rss_bytes"] / 2**30, initial=1)
    _, starts, stretch = np.unique(r.seconds // span, return_index=True, return_inverse=True)
    peaks = np.fmax.reduceat(r["heap_bytes"], starts)
    recent = np.fmax(peaks, np.append(np.nan, peaks[:-1]))
    return np.asarray(np.maximum(resident(r) - recent[stretch], 0))


def _in_heap(live: _Trend | None, heap: _Trend | None) -> Finding | None:
    if live and live.grows():
        return Finding(
            "The growth is in live data.",
            f"Live data after major GCs rose {live}, and still rose in the second half. "
            "The program keeps references to ever more: a leak in the heap, or a growing cache.",
        )
    # A small rest of a large swing is not worth a finding.
    if not heap or not heap.above(heap.start, slack=(heap.peak - heap.end) / 10):
        return None
    if not live:
        return Finding(
            _UNKNOWN,
            f"The runtime's heap rose {heap}, but the recording has too few figures of live data "
            f"to say whether that is garbage. It takes {_MIN_MAJOR_GCS} major GCs that report it, "
            "one of them in the second half.",
        )
    if live.above(live.start):
        return Finding(
            "Live data grew, then levelled off.",
            f"It rose {live}, but not in the second half. The runtime's heap went {heap}.",
        )
    return Finding(
        "The growth is in memory that the runtime holds on to.",
        f"The runtime's heap rose {heap}, while live data went {live}. "
        "That is room for collecting, fragmentation or what a spike left, not a leak of live data.",
    )


def _unmeasured(r: Recording) -> Finding | None:
    """A leak can fill the room that a major GC left, so a level heap is no proof against one."""
    bound = _trend(r.seconds, r["last_gc_live_bytes"])
    if not bound or not bound.grows():
        return None
    return Finding(
        _UNKNOWN,
        f"The upper bound of live data rose {bound}, within a heap that did not grow. "
        "Only major GCs show whether that is garbage: record for longer.",
    )


def _beyond_heap(r: Recording, heap: _Trend | None) -> Finding | None:
    rss = _trend(r.seconds, np.fmin(resident(r), r["process_rss_bytes"]))
    if not rss or not rss.grows():
        return None
    # The pages of a growing heap become resident some time after the runtime takes them.
    slack = max(heap.peak - heap.middle, 0) / 2 if heap else 0
    outside = _trend(r.seconds, _outside(r))
    if outside and outside.grows(slack):
        return Finding(
            "The growth is outside the heap.",
            f"Resident memory beyond the runtime's heap rose {outside}. Look at malloc, "
            "C libraries, mapped files, and C memory that heap objects keep, as a ForeignPtr does.",
        )
    if not outside:
        lacks = "the heap's size or the count of pages given back"
        return Finding(_UNKNOWN, f"RSS rose {rss}, but the recording lacks {lacks}.")
    return None


def _spike(live: _Trend | None) -> Finding | None:
    if not live or live.peak < 2 * max(live.start, live.end) + _NOISE_BYTES:
        return None
    return Finding(
        "A spike was freed.",
        f"Live data reached {human(live.peak)} and fell back to {human(live.end)}. "
        "RSS can stay high after that, until the kernel needs the pages.",
    )


def findings_of(r: Recording) -> list[Finding]:
    """One or more findings: memory can grow in two places at once."""
    if len(r.seconds) < MIN_SAMPLES or r.seconds[-1] < MIN_SECONDS:
        return [Finding(_UNKNOWN, f"A trend takes {MIN_SAMPLES} samples and {MIN_SECONDS} s.")]
    live, heap = _live(r), _trend(r.seconds, r["heap_bytes"])
    in_heap = _in_heap(live, heap) or (None if live else _unmeasured(r))
    if found := [each for each in (in_heap, _beyond_heap(r, heap), _spike(live)) if each]:
        return found
    trends = {"Live data": live, "The runtime's heap": heap, "RSS": _trend(r.seconds, resident(r))}
    if not live and not heap:
        return [Finding(_UNKNOWN, "The second half has too few figures of the heap.")]
    reason = " ".join(f"{name} went {trend}." for name, trend in trends.items() if trend)
    unseen = "" if trends["RSS"] else " Memory outside the heap was not recorded."
    return [Finding("No lasting growth.", reason + unseen)]
