"""Reading at full speed while the target collects thousands of times a second."""

import itertools
import struct

import pytest

from support.tamper import address_of, poke

STORM = "-A32k"
COUNTERS = [
    *("gcs", "major_gcs", "allocated_bytes", "copied_bytes", "cumulative_live_bytes"),
    *("cpu_ns", "gc_cpu_ns", "mutator_cpu_ns", "elapsed_ns", "gc_elapsed_ns", "mutator_elapsed_ns"),
]
LAST_GC = ["gc.gen", "gc.major", "gc.allocated_bytes", "gc.copied_bytes", "gc.live_bytes"]
FIELDS = ["consistency", "major_live_bytes", "gc.elapsed_ns", *COUNTERS, *LAST_GC]


def weather(target, source, samples, consistency):
    """Each change seen in so many samples of this consistency, over 1,000 GCs or more."""
    target.do("major", "storm")
    seen, numbers = [], set()
    while samples > 0 or len(numbers) < 1000:
        source.ask(50_000)
        runs = list(source.runs())
        wanted = sum(length for length, sample in runs if sample["consistency"] == consistency)
        assert wanted > 0
        samples -= wanted
        seen += [sample for _, sample in runs]
        numbers |= {sample["gcs"] for _, sample in runs}
    target.do("rest")
    return seen


def assert_no_counter_falls(samples):
    for before, after in itertools.pairwise(samples):
        assert not [name for name in COUNTERS if after[name] < before[name]], (before, after)


def test_no_exact_sample_is_torn(build, probe, workload, gc_log):
    target = workload("threaded-stripped", STORM, gc_log.flag)
    count = 100_000 if build.sanitized else 1_000_000
    samples = weather(target, probe(target.pid, *FIELDS), count, "exact")
    assert_no_counter_falls(samples)

    truth = list(gc_log.counts())
    live_after_major = [row.live for row in gc_log.rows() if row.gen == 1]
    exact = [sample for sample in samples if sample["consistency"] == "exact"]
    for sample in exact:
        expected = truth[sample["gcs"] - 1]
        assert all(sample[name] == expected[name] for name in expected.keys() & FIELDS), expected
        assert sample["major_live_bytes"] in (None, live_after_major[sample["major_gcs"] - 1])
    # The log's times are too coarse, but the total must rise by just the last GC's time.
    for before, after in itertools.pairwise(exact):
        if after["gcs"] == before["gcs"] + 1:
            assert after["gc_elapsed_ns"] - before["gc_elapsed_ns"] == after["gc.elapsed_ns"]


@pytest.mark.parametrize("way", ["stripped", "8.2-threaded"])
def test_without_the_lock_each_value_is_of_a_neighbouring_gc(probe, workload, gc_log, way):
    target = workload(way, STORM, gc_log.flag)
    samples = weather(target, probe(target.pid, *FIELDS), 100_000, "best_effort")
    assert_no_counter_falls(samples)

    truth = list(gc_log.counts())
    live_after_major = {row.live for row in gc_log.rows() if row.gen == 1}
    for sample in samples:
        assert sample["consistency"] == "best_effort"
        neighbours = truth[max(sample["gcs"] - 2, 0) : sample["gcs"] + 1]
        for name in neighbours[0].keys() & FIELDS:
            assert sample[name] in [gc[name] for gc in neighbours], (name, sample)
        assert sample["major_live_bytes"] is None or sample["major_live_bytes"] in live_after_major


def test_no_counter_falls_under_the_concurrent_collector(probe, workload):
    target = workload("threaded-stripped", STORM, "-T", "--nonmoving-gc")
    target.do("retain 2")
    assert_no_counter_falls(weather(target, probe(target.pid, *FIELDS), 50_000, "exact"))


def test_a_lock_that_is_never_released_gives_best_effort(probe, workload, gc_log):
    target = workload("threaded", gc_log.flag)
    target.do("major")
    source = probe(target.pid)
    lock = address_of("threaded", "stats_mutex")
    for word, consistency in [(1, "best_effort"), (0, "exact")]:
        poke(target, lock, struct.pack("i", word))
        sample = source.read()
        gc_log.check(sample)
        assert sample["consistency"] == consistency
