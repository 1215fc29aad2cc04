"""Process.collections(), and choosing a recorder."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import rtsstats
from rtsstats.record import Recorder
from support.processes import PATIENCE

RING = 1024


@pytest.fixture
def recorder():
    with Recorder("ring", export=True) as recorder:
        yield recorder


@pytest.fixture
def process(recorder):
    with rtsstats.attach(os.getpid(), recorder=recorder.name) as process:
        yield process


def test_draining_gives_each_collection_once(recorder, process):
    assert list(process.collections(wait=False)) == []
    for _ in range(2):
        recorded = [recorder.record_gc(live_bytes=n) for n in range(3)]
        assert list(process.collections(wait=False)) == [(gc, 0) for gc in recorded]


def test_a_slow_reader_is_told_how_many_it_missed(recorder, process):
    for _ in range(RING + 5):
        recorder.record_gc()
    seen = [(gc.number, missed) for gc, missed in process.collections(wait=False)]
    assert seen == [(6, 5), *((number, 0) for number in range(7, RING + 6))]


@pytest.mark.parametrize("closed", ["recorder", "process"])
def test_waiting_ends_with_either_side(recorder, process, closed):
    collections = process.collections()
    with ThreadPoolExecutor(1) as pool:
        first, rest = pool.submit(next, collections), pool.submit(list, collections)
        try:
            gc = recorder.record_gc(major=True)
            assert first.result(PATIENCE) == (gc, 0)
        finally:
            {"recorder": recorder, "process": process}[closed].close()
        assert rest.result(PATIENCE) == []


def test_a_closed_process_is_refused(process):
    process.close()
    with pytest.raises(rtsstats.InvalidError, match="closed"):
        process.collections()


def test_ghc_holds_only_its_last(workload):
    target = workload("threaded", "-T")
    target.do("major", "major", "major")
    with rtsstats.attach(target.pid) as process:
        [(gc, missed)] = process.collections(wait=False)
    assert (gc.number, missed) == (target.own_stats()["gcs"], gc.number - 1)


def test_a_recorder_is_chosen_by_name(recorder):
    with Recorder("later", version="2.0", export=True):
        assert rtsstats.attach(os.getpid()).runtime_version == recorder.name
        assert rtsstats.attach(os.getpid(), recorder="later").runtime_version == "later 2.0"
        with pytest.raises(rtsstats.NoStatsError, match="nowhere"):
            rtsstats.attach(os.getpid(), recorder="nowhere")
