"""Simulated heaps, for the shapes that take a real program days."""

import json
import random

import pytest

from support.patients import ALL_CLEARS
from support.reports import bounds_of, findings_of, part, recording_of

MIB, GIB, DAY = 2**20, 2**30, 86400
SAMPLES = 400


def recording(samples):
    head = {"format_version": 1, "pid": 7, "runtime": "ghc"}
    return recording_of("".join(json.dumps(head | s) + "\n" for s in samples))


def doubling_heap(live_at, garbage_per_day, days, **constants):
    """A copying collector that collects the old data when it has doubled."""
    majors = total = garbage = heap = 0
    measured = live_at(0)
    for step in range(SAMPLES):
        day = days * step / SAMPLES
        live = live_at(day)
        garbage += garbage_per_day * days / SAMPLES
        if live + garbage > 2 * measured:
            heap = max(heap, 2 * live + garbage)
            majors, total, measured, garbage = majors + 1, total + live, live, 0
        heap = max(heap, live + garbage)
        numbers = {
            "sampled_ns": day * DAY * 1e9,
            "gcs": 1000 * (step + 1),
            "major_gcs": majors,
            "cumulative_live_bytes": total,
            "major_live_bytes": measured,
            "last_gc_live_bytes": live + garbage,
            "heap_bytes": heap,
            "process_rss_bytes": heap + 10 * MIB,
            "process_lazy_free_bytes": 0,
        }
        yield {name: int(value) for name, value in numbers.items()} | constants


def ids(r):
    return {*findings_of(r)}


def windows(r, chance):
    for _ in range(40):
        start, stop = sorted(chance.sample(range(SAMPLES + 1), 2))
        yield part(r, start, stop)
    yield r


@pytest.mark.parametrize("seed", range(20))
def test_each_window_of_a_leak_has_the_truth_within_its_bounds(seed):
    chance = random.Random(seed)
    base, leak = (MIB * 10 ** chance.uniform(1, 3.5) for _ in range(2))
    garbage = chance.choice([0, leak, 100 * base])
    r = recording(doubling_heap(lambda day: base + leak * day, garbage, chance.uniform(2, 10)))
    for window in windows(r, chance):
        [(name, finding)] = findings_of(window).items()
        least, most = bounds_of(finding)
        assert least <= leak / DAY <= most, name


@pytest.mark.parametrize("seed", range(20))
def test_no_window_of_a_level_heap_is_called_a_leak(seed):
    chance = random.Random(seed)
    base = MIB * 10 ** chance.uniform(1, 3.5)
    garbage = base * 10 ** chance.uniform(-1, 2)
    r = recording(doubling_heap(lambda day: base * chance.uniform(1, 1.015), garbage, 5))
    for window in windows(r, chance):
        assert ids(window) <= {"steady", "old_growth", "unknown"}


@pytest.mark.parametrize(
    ("live_at", "expected"),
    [
        (lambda day: GIB, {"steady"}),
        (lambda day: GIB * (1 + min(day, 1)), {"levelled"}),
        (lambda day: GIB * (1 + min(day, 1) + day / 20), {"live_growth"}),
        (lambda day: GIB * (3 if 1 < day < 2 else 1), {"spike", "runtime_held"}),
        (lambda day: GIB * (1 + max(day - 4.5, 0)), {"unknown"}),
    ],
    ids=["level", "a cache fills", "a leak under a cache", "a spike", "a leak starts at the end"],
)
def test_a_shape(live_at, expected):
    assert ids(recording(doubling_heap(live_at, 20 * GIB, 5))) == expected


def test_the_time_to_a_cgroups_limit_counts_the_second_copy():
    def days_left(collector):
        limited = {"collector": collector, "process_memory_limit_bytes": 20 * GIB}
        r = recording(doubling_heap(lambda day: GIB * (1 + day), 0, 5, **limited))
        return findings_of(r)["live_growth"]["seconds_to_limit"] / DAY

    # Live data is 6 GiB now. Twice 10 GiB is the limit, less 4% for the runtime's own books.
    assert days_left("copying") == pytest.approx(10 / 1.04 - 6, rel=0.02)
    assert days_left("compacting") == pytest.approx(20 / 1.04 - 6, rel=0.02)


def each_second(fields_at):
    return recording({"sampled_ns": t * 10**9, "gcs": t + 1} | fields_at(t) for t in range(100))


def test_a_heap_that_grows_around_level_data():
    def fields_at(t):
        return {"major_gcs": t, "major_live_bytes": 5 * MIB, "heap_bytes": (20 + t) * MIB}

    assert ids(each_second(fields_at)) == {"runtime_held"}


def test_a_heap_that_starts_at_its_limit_is_not_near_it():
    sizes = {"gcs": 0, "heap_bytes": GIB, "heap_limit_bytes": GIB}
    assert ids(each_second(lambda t: sizes)) == {"unknown"}


def test_threads_that_the_samples_count():
    def fields_at(t):
        return {"major_gcs": t, "major_live_bytes": MIB, "threads_total": 10 * t}

    assert ids(each_second(fields_at)) == {"threads"}


@pytest.mark.parametrize("collector", ["nonmoving", None])
def test_a_total_that_the_source_does_not_trust_clears_nothing(collector):
    def fields_at(t):
        return {"major_gcs": t, "cumulative_live_bytes": t * MIB, "collector": collector}

    assert not ids(each_second(fields_at)) & set(ALL_CLEARS)


def test_a_spike_is_told_of_beside_growth():
    def fields_at(t):
        return {"major_gcs": t, "major_live_bytes": (10 + t // 2 + 174 * (40 < t < 50)) * MIB}

    [finding] = findings_of(each_second(fields_at)).values()
    assert finding["id"] == "live_growth"
    assert "A spike to 208 MiB" in finding["reason"]


@pytest.mark.parametrize("seed", range(40))
def test_a_leak_under_a_sawtooth_is_within_the_bounds(seed):
    chance = random.Random(seed)
    leak, batch = chance.choice([0, 2**17, MIB]), chance.uniform(1, 5) * MIB
    period, phase = chance.uniform(3, 45), chance.uniform(0, 45)

    def fields_at(t):
        return {
            "major_gcs": t,
            "major_live_bytes": int(MIB + leak * t + batch * ((t + phase) % period)),
        }

    [finding] = findings_of(each_second(fields_at)).values()
    least, most = bounds_of(finding)
    assert least <= leak <= most


def test_metaspace_meets_its_own_limit():
    def fields_at(t):
        sizes = {
            "metadata_bytes": t * MIB,
            "metadata_limit_bytes": 120 * MIB,
            "heap_limit_bytes": GIB,
        }
        return {"runtime": "jvm", "old_bytes": MIB, **sizes}

    found = findings_of(each_second(fields_at))
    assert found["outside_heap"]["headline"].startswith("Metaspace grows")
    assert "Metaspace's limit of 120 MiB" in found["near_limit"]["headline"]
    assert found["near_limit"]["seconds_to_limit"] == pytest.approx(21, rel=0.05)


@pytest.mark.parametrize(("limit", "is_heavy"), [(110 * MIB, True), (400 * MIB, False)])
def test_live_data_over_a_soft_limit_is_heavy_gc_and_no_death(limit, is_heavy):
    def fields_at(t):
        counters = {"major_gcs": t, "allocated_bytes": 4 * t * MIB, "process_cpu_ns": t * 6 * 10**8}
        return {
            "runtime": "go",
            "major_live_bytes": 120 * MIB,
            "heap_limit_bytes": limit,
            **counters,
        }

    assert ids(each_second(fields_at)) == {"steady", *["gc_heavy"] * is_heavy}
