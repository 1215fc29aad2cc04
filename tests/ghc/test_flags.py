"""The fields that come from GHC's flags and generations, with no -T."""

import pytest

from support.tamper import address_of, poke

MIB = 1 << 20
WAYS = ["stripped", "threaded-dynamic", "static", "8.2", "8.2-threaded", "9.6", "9.6-threaded"]
SETTINGS = ["heap_limit_bytes", "collector", "generations", "processors", "nursery_bytes"]
OLD = ["old_bytes", "next_major_gc_bytes", "major_live_estimate_bytes"]


def values(sample, names):
    return [sample[name] for name in names]


@pytest.mark.parametrize("way", [*WAYS, "debug", "profiled"])
def test_flags_read_back_before_the_first_gc(cli, workload, way):
    n = 1 if way in ("stripped", "8.2", "9.6") else 3
    target = workload(way, "-M300m", "-c", "-G3", "-A2m", *([f"-N{n}"] if n > 1 else []))
    sample = cli.get(target.pid)
    assert values(sample, SETTINGS) == [300 * MIB, "compacting", 3, n, n * 2 * MIB]
    assert (sample["gcs"], sample["gc_state"], sample["old_bytes"]) == (0, "mutator", 0)


@pytest.mark.parametrize("way", ["stripped", "threaded"])
@pytest.mark.parametrize(
    ("flag", "collector", "has_old"),
    [("-G2", "copying", True), ("-G1", "copying", False), ("-xn", "nonmoving", False)],
)
def test_collectors(plain_cli, workload, way, flag, collector, has_old):
    target = workload(way, flag)
    target.do("retain 2", "major")
    sample = plain_cli.get(target.pid)
    assert (sample["collector"], sample["heap_limit_bytes"]) == (collector, None)
    assert (sample["old_bytes"] is not None) == has_old


@pytest.mark.parametrize("way", ["threaded", "8.2-threaded", "9.6-threaded"])
def test_processors_follow_setnumcapabilities(probe, workload, way):
    target = workload(way, "-A1m")
    source = probe(target.pid)
    for now, most in [(2, 2), (6, 6), (3, 6), (1, 6), (4, 6)]:
        target.do(f"capabilities {now}")
        assert values(source.read(), ["processors", "nursery_bytes"]) == [now, most * MIB]


@pytest.mark.parametrize(
    ("way", "flag"), [*((way, "-F2") for way in WAYS), ("plain", "-F1.5"), ("threaded", "-c")]
)
def test_one_sample_estimates_live_data(plain_cli, workload, gc_log, way, flag):
    target = workload(way, flag, "-A1m", gc_log.flag)
    target.do("retain 40", "release", "retain 24", "major", "minor")
    sample = plain_cli.get(target.pid)
    live = [row.live for row in gc_log.rows() if row.gen == 1][-1]
    assert sample["major_live_bytes"] is None
    assert sample["major_live_estimate_bytes"] == pytest.approx(live, rel=0.05)
    assert 0.95 * live < sample["old_bytes"] < 1.25 * live  # It counts whole blocks.


@pytest.mark.parametrize(("flag", "mib"), [("-M40m", 24), ("-O100m", 24), ("-F2", 2)])
def test_a_poor_estimate_is_withheld(plain_cli, workload, flag, mib):
    target = workload("stripped", flag)
    target.do(f"retain {mib}", "major", "minor")
    sample = plain_cli.get(target.pid)
    assert sample["major_live_estimate_bytes"] is None
    assert sample["collector"] == ("compacting" if flag == "-M40m" else "copying")


def test_the_next_gc_is_major_once_old_data_passes_the_threshold(probe, workload):
    target = workload("stripped", "-A64m")
    source = probe(target.pid)
    outcomes = set()
    for _ in range(20):
        before = source.read()
        target.do("retain 1", "minor")
        is_due = before["old_bytes"] > before["next_major_gc_bytes"]
        assert source.read()["gc.major"] == is_due
        outcomes.add(is_due)
    assert outcomes == {True, False}


def test_generations_that_are_not_found_leave_the_rest(cli, workload):
    target = workload("stripped", "-G12", "-M64m")
    target.do("major")
    sample = cli.get(target.pid)
    assert values(sample, ["gcs", "generations", "heap_limit_bytes"]) == [1, 12, 64 * MIB]
    assert values(sample, [*OLD, "gc_state", "collector"]) == [None] * 5


def test_capabilities_that_go_bad_leave_the_rest(probe, workload):
    target = workload("threaded", "-N2")
    target.do("major")
    source = probe(target.pid)
    poke(target, address_of("threaded", "gc_threads"), (8).to_bytes(8, "little"))
    assert values(source.read(), ["gcs", *SETTINGS]) == [1, None, "copying", 2, None, None]


def test_the_peak_outlasts_the_memory(plain_cli, workload):
    target = workload("stripped", "--disable-delayed-os-memory-return")
    target.do("retain 40", "release", "major", "major")
    sample = plain_cli.get(target.pid)
    assert sample["process_peak_rss_bytes"] > 40 * MIB > sample["process_rss_bytes"]
