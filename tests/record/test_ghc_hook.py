"""The hook that exports a Haskell program's every GC, held against GHC's own account."""

import json
import os
import re
import subprocess

import pytest

from support.gclog import ROUNDING_NS, flat
from support.host import TESTS, output_of, tool
from support.installed import link_hook
from support.linked import HOOK, WRAP, hooked_workload, linked
from support.workload import release

RECORDER = ("--recorder", "ghc")
WORK = ("retain 6", "allocate 20", "major", "release", "allocate 20", "major", "minor")
WAYS = ["plain", "threaded", "threaded-dynamic", "8.2", "8.2-threaded"]
TOTALS = [
    *("gcs", "major_gcs", "allocated_bytes", "copied_bytes", "cumulative_live_bytes"),
    *("par_copied_bytes", "cumulative_par_max_copied_bytes"),
    *("cumulative_par_balanced_copied_bytes", "max_live_bytes", "max_large_objects_bytes"),
    *("max_compact_bytes", "max_slop_bytes", "max_mem_in_use_bytes"),
    *("init_cpu_ns", "init_elapsed_ns", "gc_cpu_ns", "gc_elapsed_ns"),
]


@pytest.fixture
def hooked(workload):
    return lambda way, *flags, **options: workload(
        way, *flags, program=hooked_workload(way), **options
    )


@pytest.mark.parametrize("way", WAYS)
def test_the_events_equal_the_log_row_for_row(way, hooked, gc_log, plain_cli, spawn):
    target = hooked(way, gc_log.flag, "-A1m")
    watch = spawn(*plain_cli.argv, "watch", target.pid, *RECORDER, "--each-gc", "--format=json")
    target.do("minor")
    first = watch.stdout.readline()
    target.do(*WORK)
    target.finish()
    events = [json.loads(line) for line in [first, *watch.stdout]]
    assert watch.wait() == 0

    rows = gc_log.rows()
    assert len(events) == len(rows) > 40
    for number, (event, row) in enumerate(zip(events, rows, strict=True), 1):
        gc = event["gc"]
        assert (gc["number"], event["missed"]) == (number, 0)
        assert (gc["gen"], gc["major"]) == (row.gen, row.gen)
        assert (gc["allocated_bytes"], gc["copied_bytes"], gc["live_bytes"]) == row[:3]
        assert abs(gc["cpu_ns"] - row.cpu_ns) <= ROUNDING_NS
        assert abs(gc["elapsed_ns"] - row.elapsed_ns) <= ROUNDING_NS
        assert abs(gc["end_ns"] - row.total_elapsed_ns) <= ROUNDING_NS
        assert (gc["sync_elapsed_ns"] is not None) == ("threaded" in way)


@pytest.mark.parametrize(
    ("way", "flag"), [("plain", "-G1"), ("plain", "-G3"), ("plain", "-c"), ("threaded", "-N2")]
)
def test_the_replayed_totals_and_maxima_are_ghcs_own(way, flag, hooked, plain_cli):
    target = hooked(way, "-T", flag)
    target.do(*WORK)
    sample = plain_cli.get(target.pid, *RECORDER)
    own = target.own_stats()
    assert {name: sample[name] for name in TOTALS} == {name: own[name] for name in TOTALS}
    assert (own["par_copied_bytes"] > 0) == (flag == "-N2")
    for clock in ("cpu_ns", "elapsed_ns"):
        assert sum(sample[f"{part}_{clock}"] for part in ("init", "mutator", "gc")) == sample[clock]


@pytest.mark.parametrize("way", ["plain", "8.2"])
def test_it_names_the_release_and_keeps_times_with_no_flag(way, hooked, plain_cli):
    target = hooked(way)
    target.do("retain 2", "major")
    sample = plain_cli.get(target.pid, *RECORDER)
    version = ".".join(map(str, release(way)))
    assert (sample["runtime_version"], sample["consistency"]) == (f"ghc {version}", "exact")
    assert sample["gc_elapsed_ns"] > 0
    assert (sample["init_cpu_ns"] is None) == (way == "8.2")
    assert plain_cli.get(target.pid)["runtime"] == "ghc"


def test_the_nonmoving_collectors_faults_are_absent(hooked, plain_cli):
    target = hooked("threaded", "-T", "--nonmoving-gc")
    target.do("retain 4", "major")
    while not (sample := flat(plain_cli.get(target.pid, *RECORDER)))["nonmoving_gc_cpu_ns"]:
        target.do("major")
    assert sample["nonmoving_gc_cpu_ns"] <= target.own_stats()["nonmoving_gc_cpu_ns"]
    for name in ("major_live_bytes", "nonmoving_gc_sync_cpu_ns"):
        assert sample[name] is None
    assert (sample["nonmoving_gc_elapsed_ns"] is None) == (release() < (9, 2))


@pytest.mark.parametrize("way", ["threaded", "8.2"])
def test_a_forked_child_carries_on_and_leaves_its_parent_alone(way, hooked, plain_cli):
    target = hooked(way)
    target.do("allocate 20", "major")
    before = plain_cli.get(target.pid, *RECORDER)
    child = int(target.do("fork"))
    target.do("major")
    after = plain_cli.get(child, *RECORDER)
    assert plain_cli.get(target.pid, *RECORDER)["gc"] == before["gc"]
    assert after["gcs"] == before["gcs"] + 1
    assert 0 < after["allocated_bytes"] - before["allocated_bytes"] < 2**20
    assert after["cpu_ns"] >= before["cpu_ns"]
    age_ns = int(float(output_of("cat", "/proc/uptime").split()[0]) * 1e9)
    age_ns -= before["process_start_ns"]
    assert before["gc"]["end_ns"] < after["gc"]["end_ns"] < age_ns + 20_000_000


def test_the_programs_own_hook_still_runs(workload, gc_log, plain_cli):
    sources = (TESTS / "workloads/Workload.hs", TESTS / "workloads/own_hook.c", HOOK)
    program = linked("plain", sources, WRAP, "-no-hs-main")
    target = workload("plain", gc_log.flag, program=program, stderr=subprocess.PIPE)
    target.do("retain 2", "major")
    assert plain_cli.get(target.pid, *RECORDER)["gcs"] == len(gc_log.rows())
    target.finish()
    assert list(map(int, target.process.stderr)) == [row.live for row in gc_log.rows()]


def test_a_program_that_cannot_export_says_so_and_runs_on(hooked):
    target = hooked("plain", under=[tool("prlimit"), "--fsize=1"], stderr=subprocess.PIPE)
    target.do("major")
    target.finish()
    assert re.fullmatch("rtsstats: .*export.*\n", target.process.stderr.read())


@pytest.mark.parametrize("builder", ["ghc", "cabal"])
def test_the_manuals_recipes(builder, installed, workload, plain_cli, tmp_path):
    target = workload(program=link_hook(builder, tmp_path, installed), env=os.environ | installed)
    target.do("major")
    assert plain_cli.get(target.pid, *RECORDER)["major_gcs"] == 1
