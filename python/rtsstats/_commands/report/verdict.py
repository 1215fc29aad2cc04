"""The findings of a recording, with the most specific first."""

import numpy as np

from .collector import gc_heavy, long_pauses
from .evidence import (
    Evidence,
    evidence_of,
    heap_in_doubt,
    live_after_major_gcs,
    resident,
    without_exit,
)
from .finding import Finding, sentences
from .limits import forecast_of, near_limit
from .recording import Recording
from .suspects import in_pinned, in_threads, retainer_of, suspects_of, thread_counts
from .trend import Trend
from .units import MIB, human

MIN_SAMPLES, MIN_SECONDS, ALL_CLEAR_SECONDS = 5, 1, 10
#: A copying collector needs three times the live data. Beyond four times is more than it needs.
_ROOM_FACTOR, _ROOM_BYTES = 4, 32 * MIB
_BULK_OUTSIDE_BYTES = 256 * MIB


def _how_to_know(r: Recording, seconds: int = 30) -> str:
    if r.has_ended:
        return "Record the next run with `rtsstats run --interval 1 -o FILE`."
    longer = "Record for longer, until three major GCs have measured live data."
    if r.can_mark is False:
        return longer
    command = f"`rtsstats report --pid {r.first.get('pid') or 'PID'} --for {seconds} --live`"
    if r.can_mark:
        return f"To find out, run {command}, which pauses the program briefly to mark live data."
    return f"{longer} Where `rtsstats heap` works, {command} needs no major GC."


def _per_second(trend: Trend) -> str:
    return human(trend.rate, "bytes/s")


def _in_heap(r: Recording, e: Evidence) -> tuple[Trend, list[Finding]] | None:
    """Growth of live or old data, after the finding on pinned blocks if it lies there."""
    if e.live and e.live.grows:
        trend, suspects = e.live, suspects_of(r, live=e.is_marked)
        witness = "Marks show that it rose" if e.is_marked else "Major GCs show that it rose"
        retainer = retainer_of(r)
        finding = Finding(
            "live_growth",
            f"Live data grows by {_per_second(trend)}.",
            sentences(
                f"{witness} {trend}. That is a leak, or a cache that is still filling.",
                str(suspects or ""),
                retainer and f"It is held by: {retainer}",
            ),
            retainer=retainer,
        )
    elif e.old and e.old.grows and not (e.live and e.covers_recording):
        trend, suspects = e.old, suspects_of(r, live=False, within=e.old)
        finding = Finding(
            "old_growth",
            f"Old data grows by {_per_second(trend)}, and may be a leak or garbage.",
            sentences(
                f"It rose {trend}, and nothing has yet shown whether that data is live.",
                f"Earlier major GCs found live data level at {human(e.live.end.value)}."
                if e.live and e.live.is_level and e.live.stop <= trend.start
                else None,
                str(suspects or ""),
                _how_to_know(r),
            ),
        )
    else:
        return None
    finding.bytes_per_second = trend.rate
    finding.suspects = list(dict.fromkeys(row.name for row in suspects.chief)) if suspects else []
    pinned = in_pinned(r, trend, suspects)
    return trend, [pinned, finding] if pinned else [finding]


def _outside_heap(r: Recording, e: Evidence) -> Finding | None:
    where = (
        "Look at malloc, C libraries, mapped files, and C memory that heap objects keep, as a "
        "ForeignPtr does."
    )
    if e.outside and e.outside_grows:
        span = human(e.outside.end.seconds - e.outside.base.seconds, "seconds")
        return Finding(
            "outside_heap",
            f"Memory outside the heap grows by {_per_second(e.outside)}.",
            f"Resident memory rose by {human(e.outside.rise)} more than the heap in {span}. "
            + where,
            e.outside.rate,
        )
    if e.outside and e.outside.end.value > max(
        _BULK_OUTSIDE_BYTES, resident(r)[-1] / 2, heap_in_doubt(r)
    ):
        return Finding(
            "outside_heap",
            "Most of the memory is outside the heap.",
            f"That is {human(e.outside.end.value)} of {human(resident(r)[-1])} resident. {where}",
        )
    return None


def _runtime_held(r: Recording, e: Evidence) -> Finding | None:
    if not e.live or not e.heap or not e.live.is_level or not e.covers_recording:
        return None
    live = e.live.end.value
    needed = _ROOM_FACTOR * live + (r.last.get("nursery_bytes") or 0) + _ROOM_BYTES
    # What has gone back to the kernel is not held, whatever the runtime counts.
    if np.fmin(e.heap.end.value, resident(r)[-1]) <= needed:
        return None
    subject = "The growth is in" if e.heap.grows else "Most of the heap is"
    return Finding(
        "runtime_held",
        f"{subject} memory that the runtime holds on to.",
        f"The heap went {e.heap}, for {human(live)} of live data. That is room for collecting, "
        "fragmentation or what a spike left, and not a leak of live data.",
        e.heap.rate if e.heap.grows else None,
    )


def _doubt(r: Recording, e: Evidence) -> str | None:
    """Why there is no all-clear for a recording that shows no growth, and how to get one."""
    longer = max(60, 4 * round(r.seconds[-1]))
    again = f"Record for longer, such as with `rtsstats report --pid PID --for {longer}"
    again = again.replace("PID", str(r.first.get("pid") or "PID"))
    again += " --live`." if e.is_marked else "`."
    if r.has_ended:
        return f"The process ended before anything showed growth. {_how_to_know(r)}"
    if not e.live or not e.covers_recording:
        count = int(np.count_nonzero(~np.isnan(live_after_major_gcs(r))))
        times = {0: "never measured", 1: "measured only once"}.get(count, "measured too seldom")
        heap = f"The heap went {e.heap}, but a leak can fill a level heap." if e.heap else None
        return sentences(f"Live data was {times}.", heap, _how_to_know(r))
    if r.seconds[-1] < ALL_CLEAR_SECONDS:
        return f"Nothing grew, but an all-clear takes {ALL_CLEAR_SECONDS} s. {again}"
    if not e.live.is_level:
        return f"Live data went {e.live}, and is neither level nor clearly growing. {again}"
    if not e.outside_is_level:
        return f"Live data is level, but memory outside the heap may be growing. {again}"
    if (threads := thread_counts(r)) and threads.rise > threads.noise / 2:
        return f"Live data is level, but there are {threads.rise:,.0f} more threads. {again}"
    return None


def _all_clear(r: Recording, e: Evidence, live: Trend) -> Finding:
    witness = "Marks" if e.is_marked else "Major GCs"
    # The last step of a trend is a quarter of its time.
    slowest = 4 * (e.outside or live).margins.tolerance / (live.stop - live.start)
    reason = sentences(
        f"{witness} show that live data went {live}.",
        f"A leak of under about {human(slowest, 'bytes/s')} might not show in this time.",
        None if e.outside else "Memory outside the heap was not recorded.",
        "No GC ran, so the program may have been idle." if r["gcs"][-1] == r["gcs"][0] else None,
    )
    if live.peak > 2 * max(live.floors[0].value, live.end.value) + live.noise:
        return Finding("spike", f"A spike to {human(live.peak)} was freed.", reason)
    if live.rise > live.noise:
        return Finding("levelled", "Live data grew, then levelled off.", reason)
    return Finding("steady", "No lasting growth.", reason)


def _memory(r: Recording) -> list[Finding]:
    if len(r.seconds) < MIN_SAMPLES or r.seconds[-1] < MIN_SECONDS:
        reason = f"A trend takes {MIN_SAMPLES} samples and {MIN_SECONDS} s. {_how_to_know(r)}"
        limit = near_limit(forecast_of(r, 0, 0), None)
        return [Finding("unknown", "Cannot tell yet.", reason), *filter(None, [limit])]

    e = evidence_of(r)
    trend, in_heap = _in_heap(r, e) or (None, [])
    pinned = None if in_heap else in_pinned(r, None, None)
    threads, outside, held = in_threads(r), _outside_heap(r, e), _runtime_held(r, e)
    found = [each for each in (threads, pinned, *in_heap, outside, held) if each]

    outside_rate = sum(each.bytes_per_second or 0 for each in (outside, held) if each)
    forecast = forecast_of(r, trend.rate if trend else 0, outside_rate)
    growing = [each for each in found if each.bytes_per_second]
    for finding in growing:
        finding.seconds_to_limit = forecast.seconds if forecast else None
    counts = thread_counts(r)
    if not growing and not (counts and counts.grows):
        doubt = _doubt(r, e)
        if e.live and not doubt:
            found.append(_all_clear(r, e, e.live))
        else:
            found.append(Finding("unknown", "Cannot tell yet.", doubt or ""))
    return [*found, *filter(None, [near_limit(forecast, e)])]


def findings_of(recording: Recording) -> list[Finding]:
    """One or more findings on memory, and then any on the collector's time."""
    r = without_exit(recording)
    return [*_memory(r), *filter(None, [long_pauses(r), gc_heavy(r)])]
