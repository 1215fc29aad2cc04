"""rtsstats.compat, and --format gcstats."""

import random
import re
import warnings

import pytest

import rtsstats
from rtsstats.compat import getGCStats, getGCStatsEnabled
from rtsstats.record import Recorder
from support.command import NO_STATS
from support.host import ROOT, output_of
from support.python import run_python

pytestmark = pytest.mark.filterwarnings("ignore:getGCStats.* is deprecated")


def test_by_pid_it_has_the_programs_own_figures_in_the_old_units(workload, plain_cli):
    target = workload("threaded", "-T")
    target.do("retain 3", "major", "minor")
    assert getGCStatsEnabled(target.pid)
    old = getGCStats(target.pid)
    shown = plain_cli.output("get", target.pid, "--format=gcstats")
    own = target.own_stats()
    assert (old.numGcs, old.numByteUsageSamples) == (own["gcs"], own["major_gcs"])
    assert old.currentBytesUsed == own["gcdetails_live_bytes"]
    assert old.peakMegabytesAllocated == own["max_mem_in_use_bytes"] // 2**20
    assert old.gcWallSeconds == own["gc_elapsed_ns"] / 1e9
    assert old._asdict() == {n: float(v) for n, v in re.findall(r"(\w+) = ([^,}]+)", shown)}


def test_without_the_flag_it_names_the_flag(workload, cli):
    target = workload("threaded")
    for call in (getGCStats, getGCStatsEnabled):
        with pytest.raises(rtsstats.NoStatsError, match="cannot tell yet"):
            call(target.pid)
    assert "first GC" in cli.refusal(NO_STATS, "get", target.pid, "--format=gcstats")
    target.do("major")
    assert getGCStatsEnabled(target.pid) is False
    with pytest.raises(rtsstats.NoStatsError, match=r"\+RTS -T"):
        getGCStats(target.pid)
    assert "+RTS -T" in cli.refusal(NO_STATS, "get", target.pid, "--format=gcstats")


def test_the_warning_points_at_the_caller(workload):
    target = workload("threaded", "-T")
    target.do("major")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        getGCStats(target.pid)
        getGCStatsEnabled(target.pid)
    assert [(w.category, w.filename) for w in caught] == [(DeprecationWarning, __file__)] * 2


def test_in_this_process_what_is_absent_is_none():
    program = """
        warnings.simplefilter("ignore")
        rtsstats.cpython.enable(export=False)
        gc.collect()
        old = rtsstats.compat.getGCStats()
        print(old.numByteUsageSamples == gc.get_stats()[2]["collections"], old.bytesCopied)
    """
    assert run_python(program) == "True None\n"


def test_the_text_is_what_ghc_8_2_shows(haskell, plain_cli):
    seeded = random.Random(5)
    times = [0, 1, 10**8 - 1, 10**8, 10**9, 10**16 - 10**7, 10**16, 5 * 10**18]
    times += [seeded.randrange(10 ** seeded.randint(1, 18)) for _ in range(25)]
    sizes = ["allocated", "copied", "live", "slop", "mem_in_use", "par_max_copied"]
    text = ""
    for ns in times:
        with Recorder("shown", export=True) as recorder:
            details = {f"{name}_bytes": seeded.randrange(2**50) for name in sizes}
            with recorder.collection(
                major=True, threads=2, cpu_ns=ns, elapsed_ns=ns // 3, **details
            ):
                pass
            pid = rtsstats.get_rts_stats("shown").pid
            text += plain_cli.output("get", pid, "--recorder=shown", "--format=gcstats")
        assert float(re.findall(r"gcCpuSeconds = ([^,]+)", text)[-1]) == float(ns) / 1e9
    assert output_of(haskell("8.2", "Echo.hs"), input=text) == text


def test_the_example_in_the_guide_runs(workload, capsys):
    target = workload("threaded", "-T")
    target.do("major")
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/gcstats.md").read_text(), re.DOTALL)
    exec(example[1], {"pid": target.pid})
    assert int(capsys.readouterr().out) == target.own_stats()["gcs"]
