"""When memory will reach the runtime's limit or the cgroup's."""

from dataclasses import dataclass

import numpy as np

from .evidence import Evidence, live_after_major_gcs, old_data, resident
from .finding import Finding, sentences
from .recording import Recording
from .units import human

_NEAR_SECONDS, _NEAR_SHARE = 86400, 0.9
_COMPACT = "A compacting collector (GHC's `+RTS -c`) needs no second copy, but pauses for longer."


@dataclass
class Forecast:
    """The memory that counts against a limit is `needed` now, and rises by `rate` a second."""

    name: str
    limit: float
    needed: float
    rate: float
    note: str = ""

    @property
    def seconds(self) -> float | None:
        return max(self.limit - self.needed, 0) / self.rate if self.rate > 0 else None


def _live_now(r: Recording, rate: float) -> float:
    """The last measure of live data, moved on at this rate, and at most the old data."""
    measured = live_after_major_gcs(r)
    measures = [(at, float(mark.total_bytes)) for at, mark in r.censuses(live=True)[-1:]]
    measures += [(r.seconds[at], measured[at]) for at in np.flatnonzero(~np.isnan(measured))[-1:]]
    bound = np.fmin(old_data(r)[-1], np.inf)
    if not measures:
        # The size of the heap is no stand-in: a runtime may take all of its limit at the start.
        return float(bound if np.isfinite(bound) else 0)
    at, value = max(measures)
    return float(min(value + rate * (r.seconds[-1] - at), max(bound, value)))


def _copies(r: Recording) -> bool:
    """Release 1.0 did not record the collector, but did record what it copied."""
    collector = r.last.get("collector")
    return collector == "copying" if collector else bool(r.latest("copied_bytes"))


def _copied_share(r: Recording) -> float:
    """The part of live data that a major GC copies. Large and pinned objects stay in place."""
    large, live = r.latest("last_gc_large_objects_bytes"), r.latest("last_gc_live_bytes")
    return (max(1 - large / live, 0) if large and live else 1) if _copies(r) else 0


def _heap_limit(r: Recording, limit: float, live: float, rate: float) -> Forecast:
    # A copying collector sets half of its limit aside, unless it turns to compacting first. It
    # does so only if the data that it would copy comes to 30% of the limit.
    if _copies(r) and _copied_share(r) < 0.6:
        note = "Half of that is set aside for a second copy of the live data, even if it is pinned."
        return Forecast("the heap's limit", limit, 2 * live, 2 * rate, note)
    return Forecast("the heap's limit", limit, live, rate)


def _cgroup_limit(
    r: Recording, limit: float, live: float, rate: float, outside_rate: float
) -> Forecast:
    rss = float(np.nan_to_num(np.fmin(resident(r), r["process_rss_bytes"])[-1]))
    outside = max(rss - (r.latest("heap_bytes") or rss), 0)
    old, copied = float(np.fmax(old_data(r)[-1], live)), _copied_share(r)
    # Data takes more memory than its size, since the ends of its blocks stay empty.
    packing = float(np.fmin(np.fmax(r["old_bytes"][-1] / max(old, 1), 1), 1.5))
    old, live, rate = old * packing, live * packing, rate * packing
    for_gc = Forecast(
        "the cgroup's limit",
        limit,
        outside + old + copied * live,
        outside_rate + (1 + copied) * rate,
    )
    if copied * live > limit / 20:
        for_gc.note = (
            f"That counts {human(copied * live)} for the second copy of the live data that a "
            f"major GC makes. {_COMPACT}"
        )
    if for_gc.needed >= limit:
        return for_gc
    # What the process holds already is enough for a GC, until the data outgrows it.
    held = Forecast(for_gc.name, limit, rss, outside_rate)
    return min(for_gc, held, key=_urgency)


def _urgency(forecast: Forecast) -> tuple[float, float]:
    seconds = forecast.seconds
    return np.inf if seconds is None else seconds, -forecast.needed / forecast.limit


def forecast_of(r: Recording, heap_rate: float, outside_rate: float) -> Forecast | None:
    """For the limit that comes first, if the process has one."""
    live, forecasts = _live_now(r, heap_rate), []
    if limit := r.latest("heap_limit_bytes"):
        forecasts.append(_heap_limit(r, limit, live, heap_rate))
    if limit := r.latest("process_memory_limit_bytes"):
        forecasts.append(_cgroup_limit(r, limit, live, heap_rate, outside_rate))
    near = [each for each in forecasts if _is_near(each)]
    return min(near or forecasts, key=_urgency, default=None)


def _is_near(forecast: Forecast) -> bool:
    return forecast.needed > _NEAR_SHARE * forecast.limit or _urgency(forecast)[0] < _NEAR_SECONDS


def near_limit(forecast: Forecast | None, evidence: Evidence | None) -> Finding | None:
    """A limit that is less than a day away, or nine tenths used."""
    if not forecast or not _is_near(forecast):
        return None
    limit = f"{forecast.name} of {human(forecast.limit)}"
    if forecast.needed >= forecast.limit:
        headline = f"The next major GC may pass {limit}."
    elif forecast.seconds is None:
        headline = f"Memory is near {limit}."
    else:
        headline = f"At this rate, {limit} is about {human(forecast.seconds, 'seconds')} away."
    is_measured = evidence and (evidence.live or evidence.outside_grows)
    reason = sentences(
        f"The process needs about {human(forecast.needed)} now.",
        forecast.note,
        None if is_measured else "This takes all old data to be live, which is the worst case.",
    )
    return Finding("near_limit", headline, reason, forecast.rate or None, forecast.seconds)
