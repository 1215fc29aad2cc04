"""C code that Haskell calls reads the runtime that it runs in."""

import json

import pytest

from support.gclog import ROUNDING_NS
from support.host import TESTS, output_of
from support.linked import linked
from support.workload import compiler

WAYS = ["stripped", "threaded-stripped", "threaded-dynamic", "8.2-threaded"]


def reports(way, *flags):
    program = linked(way, (TESTS / "workloads/Self.hs", TESTS / "workloads/self.c"))
    return [json.loads(line) for line in output_of(program, "+RTS", *flags).splitlines()]


@pytest.mark.parametrize("way", WAYS)
def test_it_agrees_with_the_runtimes_log(way, gc_log):
    before, after = reports(way, gc_log.flag)
    assert (before["gcs"], before["timing"]) == (0, 1)
    assert "gc.live_bytes" not in before
    expected = list(gc_log.counts())[2]
    assert {name: after[name] for name in expected} == expected
    if not way.startswith("8.2"):  # Its getRTSStats() leaves start-up out, and cannot say how long.
        assert after["elapsed_ns"] >= gc_log.rows()[2].total_elapsed_ns - ROUNDING_NS
    assert after["version"] == output_of(compiler(way), "--numeric-version").strip()
    for clock in ("cpu_ns", "elapsed_ns"):
        parts = (after.get(f"{part}_{clock}", 0) for part in ("init", "mutator", "gc"))
        assert sum(parts) == after[clock]


@pytest.mark.parametrize("way", WAYS)
def test_without_the_flag_it_has_counts_and_no_gc_times(way):
    _, untimed = reports(way)
    _, timed = reports(way, "-T")
    assert (untimed["timing"], timed["timing"]) == (0, 1)
    assert (untimed["gcs"], untimed["major_gcs"]) == (3, 2)
    assert untimed["gc.live_bytes"] == timed["gc.live_bytes"]
    times = {"gc_cpu_ns", "gc.elapsed_ns", "mutator_cpu_ns"}
    assert (times & untimed.keys(), times & timed.keys()) == (set(), times)


@pytest.mark.parametrize("way", WAYS)
def test_it_has_its_flags_and_generations(way):
    n = 2 if "threaded" in way else 1
    _, sample = reports(way, "-M64m", "-A2m", "-G3", *(["-N2"] if n == 2 else []))
    names = ["heap_limit_bytes", "nursery_bytes", "generations", "processors"]
    assert [sample[name] for name in names] == [64 << 20, n * 2 << 20, 3, n]
    assert sample["old_bytes"] < sample["next_major_gc_bytes"] == 1 << 20
