"""The time in GC and the pauses, held against a clock that is linked around each GC."""

import functools
import itertools
import json
import math
import os
import re
import signal
import statistics
import subprocess
from pathlib import Path

import pytest

import rtsstats
from support.clocked import error_of_share, share_between, start_clocked
from support.linked import hooked_workload
from support.processes import PATIENCE, Children, wait_until

WAYS = ["plain", "threaded", "8.2", "8.2-threaded", "9.6", "9.6-threaded"]
MS = 1_000_000
#: A busy machine can keep the watcher from looking, so accuracy is judged by a median.
TRIALS = 5


@pytest.fixture
def clocked(children, tmp_path):
    return functools.partial(start_clocked, children, tmp_path / "clock")


def percentile(times, percent):
    return sorted(times)[math.ceil(len(times) * percent / 100) - 1]


def pauses_of(cli, pid, seconds, *options):
    return json.loads(cli.output("pauses", pid, "--for", seconds, "--format=json", *options))


def start_pauses(spawn, cli, pid, *options):
    """A `pauses` that has begun to look, and goes on until finish()."""
    process = spawn(*cli.argv, "pauses", pid, "--for=600", "--format=json", *options)

    def naps():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.search(r"^voluntary_ctxt_switches:\s+(\d+)", status, re.MULTILINE)[1])

    wait_until(lambda: naps() > 200)
    return process


def finish(process):
    process.send_signal(signal.SIGINT)
    table = json.loads(process.stdout.read())
    assert process.wait(PATIENCE) == 0
    assert sum(row["count"] for row in table["rows"]) == table["gcs"]
    return table


@pytest.mark.parametrize(
    ("way", "flags"),
    [*((way, "-A4m") for way in WAYS), ("threaded", "-A2m -T"), ("8.2", "-A2m -T")],
)
def test_the_share_of_time_is_within_three_points(way, flags, clocked, plain_cli):
    """With -A2m, GCs come too often here to be sampled. `make bench` has a parallel GC."""
    target = clocked(way, *flags.split())
    target.do("retain 1", "storm")
    method = pauses_of(plain_cli, target.pid, 0.01)["method"]
    assert method == ("timed" if "-T" in flags else "sampled")
    assert statistics.median(error_of_share(plain_cli, target) for _ in range(TRIALS)) <= 0.03


@pytest.mark.parametrize(
    ("flags", "has_share"), [("-A32k", False), ("-A32k -T", True), ("-G1", True)]
)
def test_there_is_no_share_where_gcs_come_too_often(flags, has_share, workload, plain_cli):
    target = workload("plain", *flags.split())
    target.do("retain 4", "storm")
    assert (pauses_of(plain_cli, target.pid, 0.5)["gc_share"] is not None) == has_share
    watch = "watch", target.pid, "--count=2", "--interval=0.5"
    sample = json.loads(plain_cli.output(*watch, "--format=json").splitlines()[-1])
    assert (sample["observed_gc_ns"] is not None) == has_share
    titles, *_, row = plain_cli.output(*watch).splitlines()
    assert (row[titles.index("GC%") + 2] != "-") == has_share


def test_a_timer_signal_does_not_cut_the_table_short(workload):
    ticks = []
    earlier = signal.signal(signal.SIGUSR1, lambda *_: ticks.append(1))
    script = f"while kill -USR1 {os.getpid()}; do sleep 0.01; done"
    with rtsstats.attach(workload("plain").pid) as process, Children() as children:
        children.callback(signal.signal, signal.SIGUSR1, earlier)
        children.spawn("sh", "-c", script)
        wait_until(lambda: ticks)
        assert process.pauses(0.5).span_ns >= 500 * MS


@pytest.mark.parametrize("way", WAYS)
def test_a_long_pause_is_within_two_milliseconds_at_1_khz(way, clocked, plain_cli, spawn):
    target = clocked(way)
    target.do("retain 96")
    options = "--sample-hz=1000", "--interval=0.02", "--format=json", "--no-os-fields"

    def error():
        watch = spawn(*plain_cli.argv, "watch", target.pid, *options)
        samples = map(json.loads, watch.stdout)
        before = next(samples)["major_gcs"]
        target.do("major")
        next(sample for sample in samples if sample["major_gcs"] > before)
        observed = next(samples)["observed_max_pause_ns"]
        watch.kill()
        start, end = target.gcs()[-1]
        print(f"pause {observed} for {end - start}")
        assert end - start > 20 * MS
        return abs((observed or 0) - (end - start))

    assert statistics.median(error() for _ in range(TRIALS)) <= 2 * MS


def test_the_first_gc_of_a_program_is_seen(clocked, plain_cli, spawn):
    def error():
        target = clocked("plain", "-A256m")
        target.do("retain 96")
        watcher = start_pauses(spawn, plain_cli, target.pid)
        target.do("minor")
        [(start, end)] = target.gcs()
        return abs((finish(watcher)["max_ns"] or 0) - (end - start))

    assert statistics.median(error() for _ in range(TRIALS)) <= 2 * MS


def test_percentiles_are_of_all_gcs_and_not_of_the_long_ones(clocked, cli, spawn):
    target = clocked("threaded", "-A64k")
    target.do("retain 32", "major")
    before = len(target.gcs())
    watcher = start_pauses(spawn, cli, target.pid)
    target.do("allocate 200", "major")
    times = [end - start for start, end in target.gcs()[before:]]
    table = finish(watcher)

    assert 0 < table["seen"] < table["gcs"] == len(times)
    assert table["p50_ns"] is None
    assert percentile(times, 50) <= table["p50_at_most_ns"] < max(times)
    assert (table["max_ns"] or table["max_at_most_ns"]) >= 0.75 * max(times)
    assert "upper bound" in table["note"]


@pytest.mark.parametrize("flag", ["-A1m", "-T"])
def test_a_gc_that_outlasts_the_watch_is_no_all_clear(flag, workload, plain_cli):
    target = workload("plain", flag)
    target.do("retain 96")
    with rtsstats.attach(target.pid) as process:
        target.stop_in_a_gc(process)
        table = process.pauses(0.2)
    assert (table.gcs, table.p50_ns) == (0, None)
    assert table.gc_share > 0.95
    assert table.max_ns >= 0.95 * table.span_ns
    assert "still running" in table.note
    row = plain_cli.output("watch", target.pid, "--count=2", "--interval=0.1").splitlines()[-1]
    assert re.search(r" (~99|99|100) +>[\d.]+m?s +\d+$", row)


@pytest.mark.parametrize("way", ["threaded", "9.6"])
def test_with_timing_a_major_gc_keeps_its_own_figure_in_a_storm(way, workload, gc_log):
    target = workload(way, gc_log.flag, "-A1m")
    target.do("retain 64", "major")
    with rtsstats.attach(target.pid) as process:
        samples = process.watch(0.01, sample_hz=1)
        next(samples)
        before = len(gc_log.rows())
        target.do("major", "minor", "minor", "minor")
        observed = next(samples).observed_max_pause_ns
    assert observed == pytest.approx(gc_log.rows()[before].elapsed_ns, abs=MS)


def test_a_recorder_gives_every_pause_exactly(workload, cli, spawn):
    target = workload("plain", "-A1m", program=hooked_workload("plain"))
    target.do("minor")
    with rtsstats.attach(target.pid, recorder="ghc") as process:
        list(process.collections(wait=False))
        watcher = start_pauses(spawn, cli, target.pid, "--recorder=ghc")
        target.do("retain 16", "allocate 200", "major")
        times = [gc.elapsed_ns for gc, _ in process.collections(wait=False)]
    table = finish(watcher)

    assert (table["method"], table["gcs"], table["seen"]) == ("timed", len(times), len(times))
    assert table["max_ns"] == max(times)
    for percent in (50, 99):
        assert table[f"p{percent}_ns"] == pytest.approx(percentile(times, percent), rel=0.004)
    assert table["gc_share"] * table["span_ns"] == pytest.approx(sum(times), rel=1e-5)
    for row in table["rows"]:
        assert row["count"] == sum(row["from_ns"] < ns <= row["to_ns"] for ns in times)


def test_the_end_of_the_process_ends_the_table(workload, cli, spawn):
    target = workload("plain")
    watcher = start_pauses(spawn, cli, target.pid)
    target.process.kill()
    table = json.loads(watcher.stdout.read())
    assert watcher.wait(PATIENCE) == 0
    assert (table["gcs"], table["max_ns"], table["rows"]) == (0, None, [])
    assert "process ended" in table["note"]


def test_sampling_can_be_turned_off(workload, cli):
    watch = "watch", workload("plain").pid, "--count=2", "--interval=0.05", "--format=json"
    assert json.loads(cli.output(*watch).splitlines()[-1])["observed_ns"] > 0
    assert json.loads(cli.output(*watch, "--sample-hz=0").splitlines()[-1])["observed_ns"] is None


def test_pythons_watch_samples_while_it_waits(clocked):
    target = clocked("threaded", "-A4m")
    target.do("storm")

    def error():
        with rtsstats.attach(target.pid) as process:
            first, last = itertools.islice(process.watch(0.4, sample_hz=5000), 2)
        truth = share_between(target.gcs(), first.sampled_unix_ns, last.observed_ns)
        return abs(last.observed_gc_ns / last.observed_ns - truth) if truth > 0.04 else math.inf

    assert statistics.median(error() for _ in range(TRIALS)) <= 0.03


def test_each_gc_misses_few_by_default(workload, plain_cli):
    target = workload("plain", "-A64m")
    target.do("storm")

    def missed():
        lines = plain_cli.output("watch", target.pid, "--each-gc", "--count=51", "--format=json")
        return sum(json.loads(line)["missed"] for line in lines.splitlines()[1:])

    assert statistics.median(missed() for _ in range(TRIALS)) <= 5


def test_watch_says_why_it_ended(workload, cli, spawn):
    target = workload("plain", "-M64m")
    target.do("retain 8", "major")
    watch = spawn(*cli.argv, "watch", target.pid, "--interval=0.02", stderr=subprocess.PIPE)
    watch.stdout.readline()
    target.process.kill()
    said = watch.communicate(timeout=PATIENCE)[1]
    assert f"the watch is over, as process {target.pid}" in said
    assert "its limit 64.0 MiB" in said


def test_get_opens_with_what_matters_and_leaves_out_absent_fields(workload, cli):
    target = workload("plain", "-M64m", "-A2m")
    target.do("retain 8", "major")
    opening, fields = cli.output("get", target.pid).split("\n\n", 1)
    assert re.search(r"^Runtime .*nursery 2.00 MiB$", opening, re.MULTILINE)
    assert re.search(r"^Live +8.\d\d MiB after the last major GC$", opening, re.MULTILINE)
    assert "64.0 MiB for the heap" in opening
    assert f"rtsstats pauses {target.pid}" in opening
    assert " gc_cpu_ns " not in fields
    assert " gc_cpu_ns " in cli.output("get", target.pid, "--all")
