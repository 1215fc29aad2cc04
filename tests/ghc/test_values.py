"""What each field holds, and when it is absent."""

import os
import struct

import pytest

from support.gclog import flat
from support.probe import RefusedError
from support.tamper import address_of, poke
from support.workload import release

MIB = 1 << 20
#: Keeps a workload from collecting of its own accord.
ROOMY = "-A64m"
#: getRTSStats takes these from the clocks; the struct, and so a sample, has them as of the last GC.
FROM_THE_CLOCKS = {"cpu_ns", "elapsed_ns", "mutator_cpu_ns", "mutator_elapsed_ns"}
NEVER_WRITTEN = {"nonmoving_gc_sync_cpu_ns", "gc.nonmoving_gc_sync_cpu_ns"}
#: Up to 9.0, GHC fills these from the wrong clock.
MISCOUNTED = {"nonmoving_gc_elapsed_ns", "nonmoving_gc_max_elapsed_ns"}


def present(sample, ending):
    return {name for name, value in sample.items() if name.endswith(ending) and value is not None}


@pytest.mark.parametrize("way", ["threaded-stripped", "8.2-threaded"])
def test_every_field_equals_the_programs_own_getrtsstats(probe, workload, way):
    target = workload(way, "-T", "-N2", ROOMY)
    target.do("retain 3", "major", "retain 1", "minor", "allocate 1", "major")
    sample = probe(target.pid).read()
    own = {name.replace("gcdetails_", "gc."): n for name, n in target.own_stats().items()}
    unsound = NEVER_WRITTEN | (MISCOUNTED if release(way) < (9, 2) else set())
    names = own.keys() - FROM_THE_CLOCKS - unsound
    assert len(names) > 20
    assert {name: sample[name] for name in names} == {name: own[name] for name in names}
    assert all(sample[name] is None for name in unsound)
    assert sample["heap_bytes"] == own["gc.mem_in_use_bytes"]


@pytest.mark.parametrize("way", ["stripped", "threaded-dynamic", "8.2"])
@pytest.mark.parametrize("flags", [(), ("-T",)])
def test_before_the_first_gc_there_is_no_last_gc(probe, workload, way, flags):
    target = workload(way, *flags)
    source = probe(target.pid)
    sample = source.read()
    assert sample["gcs"] == sample["major_gcs"] == sample["allocated_bytes"] == 0
    assert not [name for name in present(sample, "") if name.startswith("gc.")]
    for name in ["max_mem_in_use_bytes", "heap_bytes", "major_live_bytes", "elapsed_ns"]:
        assert sample[name] is None
    target.do("minor")
    assert source.read()["gc.number"] == 1


def test_without_timing_counts_are_real_and_times_absent(probe, workload):
    target = workload("threaded-stripped", ROOMY)
    target.do("retain 4", "major")
    sample = probe(target.pid).read()
    assert 4 * MIB < sample["gc.live_bytes"] < 4.2 * MIB
    assert sample["allocated_bytes"] > 4 * MIB
    own_clocks = {"sampled_ns", "sampled_unix_ns", "process_start_ns"}
    assert present(sample, "_ns") == own_clocks | {"init_cpu_ns", "init_elapsed_ns"}
    assert sample["init_elapsed_ns"] > 0


@pytest.mark.parametrize("command", [("get",), ("watch", "--count", "2", "--interval", "0.01")])
@pytest.mark.parametrize(("flags", "hints"), [((), 1), (("-T",), 0)])
def test_a_hint_says_once_how_to_get_the_times(cli, workload, command, flags, hints):
    target = workload("stripped", *flags)
    target.do("major")
    done = cli(*command, target.pid)
    assert done.returncode == 0
    assert done.stderr.count("GHCRTS=-T") == hints
    assert "GHCRTS" not in done.stdout


def test_the_hinted_remedy_works(cli, workload):
    target = workload("stripped", env=os.environ | {"GHCRTS": "-T"})
    target.do("major")
    assert cli.get(target.pid)["gc_elapsed_ns"] > 0


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped", "8.2"])
@pytest.mark.parametrize("clock", ["cpu_ns", "elapsed_ns"])
def test_mutator_time_is_what_init_and_gc_leave(probe, workload, way, clock):
    target = workload(way, "-T")
    target.do("retain 4", "allocate 50", "major")
    sample = probe(target.pid).read()
    init = sample[f"init_{clock}"]
    assert (init is None) == (way == "8.2")
    assert 0 < sample[f"mutator_{clock}"] == sample[clock] - (init or 0) - sample[f"gc_{clock}"]
    assert sample["times_at"] == "last_gc"


@pytest.mark.parametrize("way", ["stripped", "dynamic", "8.2"])
def test_sync_time_is_absent_when_not_threaded(probe, workload, way):
    target = workload(way, "-T")
    target.do("major")
    sample = probe(target.pid).read()
    assert sample["gc.elapsed_ns"] > 0
    assert sample["gc.sync_elapsed_ns"] is sample["gc_sync_elapsed_ns"] is None


@pytest.mark.parametrize("way", ["stripped", "8.2"])
def test_the_two_32_bit_counts_stay_apart(cli, workload, way):
    target = workload(way, ROOMY)
    target.do("minor", "major", "minor")
    sample = cli.get(target.pid)
    assert (sample["gcs"], sample["major_gcs"]) == (3, 1)


def test_counts_go_on_past_32_bits(probe, workload):
    target = workload("threaded", ROOMY)
    target.do("major")
    poke(target, address_of("threaded", "stats"), struct.pack("II", 0xFFFFFFFE, 0xFFFFFFFE))
    source = probe(target.pid)
    assert source.read()["gcs"] == 0xFFFFFFFE
    for rise, command in enumerate(["major", "minor", "major"], 1):
        target.do(command)
        sample = source.read()
        assert sample["gcs"] == sample["gc.number"] == 0xFFFFFFFE + rise
        assert sample["gc.major"] == (command == "major")
    assert sample["major_gcs"] == 1 << 32


@pytest.mark.parametrize("way", ["plain", "threaded"])
def test_a_counter_that_the_target_lowers_does_not_fall(probe, workload, way):
    target = workload(way, ROOMY)
    target.do("allocate 8", "minor", "minor", "minor")
    source = probe(target.pid)
    before = source.read()
    lowered = struct.pack("IIQ", before["gcs"] - 1, 0, before["allocated_bytes"] - MIB)
    poke(target, address_of(way, "stats"), lowered)
    try:
        after = source.read()
    except RefusedError as refusal:
        after = str(refusal).split()[0]
    assert after == "bad_data" or all(after[n] == before[n] for n in ["gcs", "allocated_bytes"])


class TestMajorLiveBytes:
    @pytest.fixture(params=["stripped", "threaded-dynamic", "8.2-threaded"])
    def target(self, request, workload, gc_log):
        return workload(request.param, gc_log.flag, ROOMY)

    @staticmethod
    def last_major(gc_log):
        return [row.live for row in gc_log.rows() if row.gen == 1][-1]

    def test_outlasts_minor_gcs(self, probe, target, gc_log):
        source = probe(target.pid)
        target.do("retain 4", "major")
        assert source.read()["major_live_bytes"] == self.last_major(gc_log)
        target.do("retain 1", "minor")
        sample = source.read()
        assert sample["gc.major"] == 0
        assert sample["gc.live_bytes"] > sample["major_live_bytes"] == self.last_major(gc_log)

    def test_is_known_after_one_unseen_major_gc(self, probe, target, gc_log):
        target.do("retain 4", "major", "major")
        source = probe(target.pid)
        source.read()
        target.do("release", "major", "minor")
        assert source.read()["major_live_bytes"] == self.last_major(gc_log) < MIB

    def test_is_absent_rather_than_stale(self, probe, target):
        source = probe(target.pid)
        target.do("retain 4", "major")
        source.read()
        target.do("retain 2", "major", "release", "major", "minor")
        sample = source.read()
        assert sample["gc.major"] == 0
        assert sample["major_live_bytes"] is None


@pytest.mark.parametrize("flag", ["-F0", "-m0"])
def test_a_factor_of_zero_does_not_hide_the_flags(plain_cli, workload, gc_log, flag):
    target = workload("stripped", gc_log.flag, flag)
    target.do("retain 2", "major")
    assert plain_cli.get(target.pid)["major_live_bytes"] == gc_log.rows()[-1].live


def test_the_table_marks_live_bytes_after_a_minor_gc_as_an_upper_bound(cli, workload):
    target = workload("stripped", ROOMY)

    def row():
        return cli.output("watch", target.pid, "--count", 1).splitlines()[-1]

    target.do("retain 4", "major")
    assert "<" not in row()
    target.do("minor")
    assert "<" in row()


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped"])
def test_a_forkprocess_child_does_not_claim_the_machines_uptime(cli, workload, way):
    target = workload(way, "-T", ROOMY)
    target.do("minor", "minor", "minor")
    child = int(target.do("fork"))
    target.do("retain 4", "major")
    sample = flat(cli.get(child))
    own = target.own_stats()
    assert sample["pid"] == child
    for name in ["gcs", "allocated_bytes", "max_live_bytes", "gc_cpu_ns"]:
        assert sample[name] == own[name]
    assert sample["elapsed_ns"] is sample["mutator_elapsed_ns"] is sample["gc.end_ns"] is None
    assert cli.get(target.pid)["gcs"] == 3
