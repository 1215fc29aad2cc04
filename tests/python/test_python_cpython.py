"""rtsstats.cpython, against gc.get_stats()."""

import gc
import os
import platform
import subprocess

import pytest

import rtsstats
from rtsstats import cpython
from support.python import python_argv, run_python


@pytest.fixture(autouse=True)
def _disable_afterwards():
    callbacks = gc.callbacks.copy()
    yield
    cpython.disable()
    gc.callbacks[:] = callbacks
    gc.enable()


def assert_counts_agree():
    gc.disable()
    stats, counts = rtsstats.get_rts_stats(), [each["collections"] for each in gc.get_stats()]
    assert (stats.gcs, stats.major_gcs) == (sum(counts), counts[2])
    gc.enable()
    return stats


def test_the_counts_include_earlier_and_automatic_collections():
    gc.collect()
    cpython.enable()
    before = assert_counts_agree()
    _garbage = [[] for _ in range(50_000)]
    gc.collect()
    delta = assert_counts_agree() - before
    assert delta.gcs > delta.major_gcs > 0


def test_only_what_cpython_knows_is_present():
    cpython.enable()
    before = rtsstats.get_rts_stats()
    gc.collect()
    stats = rtsstats.get_rts_stats()
    assert stats.runtime_version == f"cpython {platform.python_version()}"
    assert 0 < stats.gc.elapsed_ns <= stats.gc_elapsed_ns <= stats.elapsed_ns
    for sample in before, stats:
        fields = sample.as_dict(flat=True).items()
        sizes = [name for name, value in fields if name.endswith("_bytes") and value is not None]
        assert sizes == []


def test_enabling_twice_counts_once_and_disabling_leaves_nothing():
    callbacks = gc.callbacks.copy()
    cpython.enable()
    cpython.enable()
    gc.collect(0)
    assert_counts_agree()
    cpython.disable()
    assert gc.callbacks == callbacks
    with pytest.raises(rtsstats.NoStatsError):
        rtsstats.get_rts_stats()


def test_enabling_again_repairs_a_cleared_list():
    cpython.enable()
    gc.callbacks.clear()
    gc.collect(0)
    cpython.enable()
    assert_counts_agree()


@pytest.mark.parametrize("when", ["start", "stop"])
def test_enabling_from_another_callback(when):
    gc.callbacks.append(lambda phase, _: phase == when and cpython.enable())
    gc.collect(0)
    assert_counts_agree()


def test_enabling_from_a_finaliser():
    class Cycle:
        def __del__(self):
            cpython.enable()

    cycle = Cycle()
    cycle.itself = cycle
    del cycle
    gc.collect()
    assert assert_counts_agree().gc_elapsed_ns is None


def test_a_gc_callback_can_read_even_in_the_middle_of_a_read():
    program = """
        rtsstats.cpython.enable()
        seen = []
        gc.callbacks.append(lambda phase, _: seen.append(rtsstats.get_rts_stats().gcs))
        gc.set_threshold(1)
        samples = [rtsstats.get_rts_stats() for _ in range(200)]
        gc.disable()
        assert len(seen) > 20 and seen[1::2] == list(range(seen[1], seen[-1] + 1))
    """
    run_python(program)


def test_a_taken_name_is_refused():
    with rtsstats.record.Recorder("cpython"), pytest.raises(rtsstats.InvalidError, match="cpython"):
        cpython.enable()


def test_it_can_stay_private():
    cpython.enable(export=False)
    with pytest.raises(rtsstats.NoStatsError):
        rtsstats.attach(os.getpid(), recorder="cpython")
    assert_counts_agree()


def test_another_process_gets_each_collection(spawn):
    program = """
        gc.disable()
        rtsstats.cpython.enable()
        print(sum(each["collections"] for each in gc.get_stats()))
        input()
        for generation in 0, 2, 1:
            gc.collect(generation)
        os._exit(0)
    """
    child = spawn(*python_argv(program), stderr=subprocess.STDOUT)
    prior = int(child.stdout.readline())
    with rtsstats.attach(child.pid) as process:
        assert process.read().gcs == prior
        print(file=child.stdin, flush=True)
        seen = [(c.number - prior, c.gen, c.major, missed) for c, missed in process.collections()]
    assert seen == [(1, 0, 0, prior), (2, 2, 1, 0), (3, 1, 0, 0)]
