"""rtsstats.record."""

import copy
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rtsstats import InvalidError, get_rts_stats
from rtsstats.record import Recorder
from support.processes import wait_until
from support.python import run_python


@pytest.fixture
def recorder():
    with Recorder("test") as recorder:
        yield recorder


def test_keywords_become_totals_and_the_rest_stays_absent(recorder):
    recorder.init_done(cpu_ns=1, elapsed_ns=2)
    recorder.record_gc(major=True, live_bytes=10, allocated_bytes=0, elapsed_ns=3)
    gc = recorder.record_gc(
        major=False, live_bytes=99, allocated_bytes=5, elapsed_ns=4, copied_bytes=None
    )
    s = get_rts_stats()
    assert (s.gcs, s.major_gcs, s.max_live_bytes, s.allocated_bytes) == (2, 1, 10, 5)
    assert (s.init_cpu_ns, s.init_elapsed_ns, s.gc_elapsed_ns) == (1, 2, 7)
    assert (s.gc, gc.number, s.copied_bytes) == (gc, 2, None)


def test_a_block_is_timed(recorder):
    start = time.monotonic_ns()
    with recorder.collection(major=True) as gc:
        time.sleep(0.002)
        gc.synced()
        time.sleep(0.001)
        assert gc.live_bytes is None
        gc.live_bytes = 5
        gc.live_bytes += 1
    whole, last = time.monotonic_ns() - start, get_rts_stats().gc
    assert (last.major, last.live_bytes) == (1, 6)
    assert 1e6 <= last.elapsed_ns <= whole - last.sync_elapsed_ns <= whole - 2e6


def test_a_block_that_raises_is_recorded(recorder):
    with pytest.raises(InvalidError, match="cpu_ns"), recorder.collection() as gc:
        gc.cpu_ns = -1
    assert recorder.record_gc().number == 2


def test_collections_out_of_order_are_refused(recorder):
    with recorder.collection() as gc:
        gc.synced()
        for misuse in gc.synced, recorder.record_gc, recorder.collection().__enter__:
            with pytest.raises(InvalidError, match=r"already|under way"):
                misuse()
    with pytest.raises(InvalidError, match="over"):
        gc.live_bytes = 1
    with pytest.raises(InvalidError, match="start-up"):
        recorder.init_done()
    assert get_rts_stats().gcs == 1


def test_without_timing_there_are_only_counts():
    with Recorder("untimed", timing=False, prior_gcs=5, prior_major_gcs=2) as recorder:
        with recorder.collection(major=True):
            pass
        s = get_rts_stats()
        assert (recorder.timing, s.gcs, s.major_gcs, s.gc_elapsed_ns) == (False, 6, 3, None)


def test_the_callback_can_read_close_and_raise():
    def callback(gc):
        assert get_rts_stats().gc == gc
        recorder.close()
        raise KeyError(gc.number)

    with Recorder("called", callback=callback) as recorder, pytest.raises(KeyError, match="1"):
        recorder.record_gc()


def test_fields_by_name(recorder):
    assert recorder.get("threads_total") is None
    recorder.add("threads_total")
    recorder.set("user_counter_7", -(2**63))
    recorder.set("gc_state", "sharing")
    recorder.update(nursery_free_bytes=0)
    expected = {"threads_total": 1, "user_counter_7": -(2**63), "gc_state": "sharing"}
    assert {name: recorder.get(name) for name in expected} == expected
    stats = get_rts_stats()
    assert stats.as_dict().items() >= (expected | {"nursery_free_bytes": 0}).items()
    assert stats.mutator_elapsed_ns > 0


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("set('user_counter_8', 1)", InvalidError, "unknown field"),
        ("set('gcs', 1)", InvalidError, "not a settable"),
        ("get('gc.live_bytes')", InvalidError, "not a settable"),
        ("set('gc_percent', 101)", InvalidError, "range"),
        ("set('gc_state', 'busy')", InvalidError, "mutator"),
        ("set('heap_bytes', 2**64)", InvalidError, "heap_bytes"),
        ("set('heap_bytes', 1.5)", TypeError, "float"),
        ("add('threads_total', -1)", InvalidError, "range"),
        ("update(nursery_free_bytes=-1)", InvalidError, "nursery_free_bytes"),
        ("record_gc(live=1)", InvalidError, "live_bytes"),
        ("record_gc(number=1)", InvalidError, "number"),
        ("record_gc(_recorder=1)", InvalidError, "_recorder"),
        ("record_gc(major=2)", InvalidError, "major"),
        ("record_gc(live_bytes=-1)", InvalidError, "live_bytes"),
    ],
)
def test_a_bad_call_changes_nothing(recorder, call, error, cause):
    clocks = {"sampled_ns": 0, "sampled_unix_ns": 0}
    before = get_rts_stats().as_dict() | clocks
    with pytest.raises(error, match=cause):
        eval(f"recorder.{call}")
    assert get_rts_stats().as_dict() | clocks == before


@pytest.mark.parametrize("name", ["", "two words", "x" * 32, "nul\0", "test"])
def test_a_bad_or_taken_name_is_refused(recorder, name):
    with pytest.raises(InvalidError):
        Recorder(name)


def test_dropping_a_recorder_frees_its_name():
    Recorder("dropped")
    with Recorder("dropped") as recorder, pytest.raises(TypeError, match="copied"):
        copy.copy(recorder)


@pytest.mark.parametrize(
    "call",
    [
        "export()",
        "init_done()",
        "record_gc()",
        "collection().__enter__()",
        "set('heap_bytes', 1)",
        "add('heap_bytes')",
        "get('heap_bytes')",
        "update()",
    ],
)
def test_use_after_close_raises(recorder, call):
    recorder.close()
    with pytest.raises(InvalidError, match="closed"):
        eval(f"recorder.{call}")


def test_closing_under_busy_threads():
    def work(recorder):
        while True:
            recorder.record_gc()
            recorder.add("user_counter_0")

    with ThreadPoolExecutor(3) as pool:
        for _ in range(10):
            with Recorder("busy") as recorder:
                workers = [pool.submit(work, recorder) for _ in range(3)]
                recorder.export()
                wait_until(lambda: get_rts_stats().gcs > 10)
            assert all("closed" in str(worker.exception()) for worker in workers)


def test_export_is_off_until_asked_for(recorder, monkeypatch):
    assert not recorder.exported
    monkeypatch.setenv("RTSSTATS_EXPORT", "1")
    with Recorder("asked") as asked:
        assert asked.exported


@pytest.mark.parametrize(
    ("start", "variable"),
    [
        ("rtsstats.record.Recorder('r')", "1"),
        ("rtsstats.record.Recorder('r', export=True)", ""),
        ("rtsstats.cpython.enable()", ""),
    ],
)
def test_a_failed_export_warns_and_goes_on(start, variable):
    program = f"""
        import resource
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
        with warnings.catch_warnings(record=True) as caught:
            recorder = {start}
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        [warning] = caught
        print(rtsstats.get_rts_stats().runtime, warning.filename, repr(warning.message))
    """
    printed = run_python(program, env=os.environ | {"RTSSTATS_EXPORT": variable})
    assert printed.startswith("native <string> RuntimeWarning")
    assert "Too many open files" in printed
