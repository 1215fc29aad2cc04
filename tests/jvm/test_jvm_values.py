"""What is read from a JVM, held against its own MXBeans and its log."""

import json
import re
import time

import pytest

from support import jvm
from support.command import NO_STATS
from support.host import output_of
from support.processes import wait_for_state

MIB = 1 << 20
NO_FILE = "-XX:+PerfDisableSharedMem"


def check_counts(sample, own):
    assert [sample["gcs"], sample["major_gcs"]] == [own["gcs"], own["fullGcs"]]
    assert sample["threads_total"] == own["threads"]
    assert sample["gc"]["number"] == own["gcs"]


@pytest.mark.parametrize("jdk", jvm.JDKS)
@pytest.mark.parametrize(
    ("collector", "flags"), [("Serial", []), ("Parallel", [NO_FILE]), ("G1", []), ("G1", [NO_FILE])]
)
def test_a_sample_agrees_with_the_mxbeans(plain_cli, start_jvm, jdk, collector, flags):
    target = start_jvm(f"-XX:+Use{collector}GC", *flags, jdk=jdk)
    target.do("retain 20", "churn 100")
    young = plain_cli.get(target.pid)
    check_counts(young, target.own_stats())
    assert (young["gc"]["major"], young["allocated_bytes"]) == (0, None)
    # After a young GC, G1's old regions may hold any amount of new humongous objects.
    assert (young["gc"]["live_bytes"] is None) == (collector == "G1")

    target.do("major")
    sample, own = plain_cli.get(target.pid), target.own_stats()
    check_counts(sample, own)
    assert sample["gc"]["major"] == 1
    assert 0 < sample["gc"]["elapsed_ns"] < sample["gc_elapsed_ns"]
    # The MXBeans have timers of their own, which a busy machine moves apart from the counters'.
    assert sample["gc_elapsed_ns"] / 1e6 == pytest.approx(own["milliseconds"], rel=0.5, abs=50)
    live = [sample["major_live_bytes"], sample["major_live_estimate_bytes"]]
    assert live == ([None, own["live"]] if collector == "G1" else [own["live"], None])
    assert sample["gc"]["live_bytes"] == own["live"] > 20 * 1000 * 1024
    # The MXBean leaves out the survivor space that is empty.
    assert 0 <= sample["heap_bytes"] - own["committed"] <= (0 if collector == "G1" else 6 * MIB)
    assert sample["heap_limit_bytes"] == jvm.HEAP_LIMIT
    assert sample["collector"] == ("g1" if collector == "G1" else "compacting")
    assert (sample["runtime"], sample["consistency"]) == ("jvm", "best_effort")
    banner = output_of("sh", "-c", '"$0" -version 2>&1', jvm.java(jdk))
    assert f'version "{sample["runtime_version"]}"' in banner


@pytest.mark.parametrize("jdk", ["system", "25.0.2"])
@pytest.mark.parametrize(("flag", "word"), [("Z", "zgc"), ("Shenandoah", "shenandoah")])
def test_a_concurrent_collector_has_no_counts(plain_cli, start_jvm, jdk, flag, word):
    target = start_jvm(f"-XX:+Use{flag}GC", "-Xlog:disable", jdk=jdk)
    target.do("retain 10", "major")
    sample = plain_cli.get(target.pid)
    assert (sample["collector"], sample["heap_limit_bytes"]) == (word, jvm.HEAP_LIMIT)
    assert sample["threads_total"] == target.own_stats()["threads"]
    assert 10 * MIB < sample["heap_bytes"] <= jvm.HEAP_LIMIT
    assert [sample[name] for name in ("gcs", "major_gcs", "major_live_bytes")] == [None] * 3
    assert (sample["gc_elapsed_ns"] is None) == (word == "shenandoah")
    assert "-Xlog:gc" in plain_cli.refusal(NO_STATS, "pauses", target.pid)


def test_a_humongous_object_is_not_taken_for_what_a_gc_left(probe, start_jvm):
    target = start_jvm("-XX:+UseG1GC", "-Xms128m", "-XX:MaxHeapFreeRatio=100")
    target.do("retain 5", "major")
    source = probe(target.pid, "major_live_bytes", "major_live_estimate_bytes", "old_bytes")
    live = target.own_stats()["live"]
    source.read()
    target.do("huge 20")
    sample = source.read()
    assert (sample["major_live_bytes"], sample["major_live_estimate_bytes"]) == (None, live)
    assert sample["old_bytes"] >= live + 20 * MIB


@pytest.mark.parametrize("collector", ["Serial", "Parallel"])
def test_live_data_outlasts_young_gcs_where_it_was_seen_or_recorded(
    plain_cli, probe, start_jvm, collector
):
    target = start_jvm(f"-XX:+Use{collector}GC", "-Xms128m")
    target.do("retain 5", "major")
    source, live = probe(target.pid, "major_live_bytes"), target.own_stats()["live"]
    source.read()
    target.do("retain 20", "churn 50")
    assert source.read()["major_live_bytes"] == live
    late = plain_cli.get(target.pid)["major_live_bytes"]
    assert late == (live if collector == "Parallel" else None)


def test_live_data_that_overflows_the_old_generation_is_absent(plain_cli, start_jvm):
    target = start_jvm("-XX:+UseSerialGC")
    target.do("retain 116", "major")
    sample = plain_cli.get(target.pid)
    assert target.own_stats()["live"] > sample["old_bytes"] + MIB
    assert (sample["major_live_bytes"], sample["gc"]["live_bytes"]) == (None, None)


@pytest.mark.parametrize("collector", ["Serial", "G1"])
def test_a_storm_never_shows_garbage_as_live_data(probe, start_jvm, collector):
    target = start_jvm(
        f"-XX:+Use{collector}GC", "-XX:MaxTenuringThreshold=0", "-XX:MarkSweepDeadRatio=0"
    )
    target.do("retain 8", "major")
    live = target.own_stats()["live"]
    target.do("storm")
    source = probe(target.pid, "gcs", "major_gcs", "gc.major", "gc.live_bytes", "gc_state")
    last, states = source.read(), set()
    while last["major_gcs"] < 15 or len(states) < 3:
        source.ask(20000)
        for _, sample in source.runs():
            assert sample["gcs"] >= last["gcs"]
            if sample["gc.major"] and sample["gc.live_bytes"]:
                assert sample["gc.live_bytes"] == pytest.approx(live, abs=2 * MIB)
            states.add(sample["gc_state"])
            last = sample


def test_pauses_agree_with_the_log(plain_cli, spawn, start_jvm, tmp_path):
    log = tmp_path / "gc.log"
    target = start_jvm("-XX:+UseSerialGC", f"-Xlog:gc:file={log}")
    target.do("retain 30")
    before = len(re.findall("Pause", log.read_text()))
    argv = "pauses", target.pid, "--for=600", "--format=json"
    watcher = spawn(*plain_cli.argv, *argv)
    wait_for_state(watcher.pid, "S")
    for _ in range(4):
        target.do("major")
        time.sleep(0.1)
    target.finish()
    table = json.loads(watcher.stdout.read())
    logged = [float(ms) for ms in re.findall(r"Pause.* ([\d.]+)ms", log.read_text())][before:]
    assert (table["method"], table["gcs"]) == ("timed", len(logged))
    longest_ns = table["max_ns"] or table["max_at_most_ns"]
    assert longest_ns / 1e6 == pytest.approx(max(logged), rel=0.5, abs=20)
    assert "process ended" in table["note"]
