"""Busy targets are killed, stopped or replaced at random moments while they are read.

FAULT_ROUNDS sets how often each fault is tried.
"""

import os
import random
import signal
import sys
import threading
import time

import pytest

import rtsstats
from support.polyml import Poly
from support.processes import PATIENCE, Children, wait_for_state
from support.workload import Workload

ROUNDS = int(os.environ.get("FAULT_ROUNDS", "10"))
RECORDER = """
import os, signal
from rtsstats.record import Recorder
signal.signal(signal.SIGUSR1, lambda *_: os.execvp("sleep", ["sleep", "600"]))
with Recorder("busy", export=True) as recorder:
    recorder.record_gc(gen=0, allocated_bytes=4096)
    print("ready", flush=True)
    while True:
        recorder.record_gc(gen=0, allocated_bytes=4096)
"""


def start(runtime, children, home):
    if runtime == "recorder":
        return Workload(children.spawn(sys.executable, "-c", RECORDER))
    if runtime == "ghc":
        target, work = Workload.start(children, "threaded", "-T", "-A64k"), "allocate 10000000"
    else:
        target, work = Poly.start(children, home), "storm"
    target.do("major")
    print(work, file=target.process.stdin, flush=True)
    return target


def checked_samples(process, pid):
    gcs = 1
    while True:
        stats = process.read()
        assert stats.pid == pid
        assert gcs <= stats.gcs < 2**32
        if stats.runtime not in ("ghc", "polyml"):
            assert stats.allocated_bytes == 4096 * stats.gcs
        gcs = stats.gcs
        yield stats


def read_for(seconds, samples):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        next(samples)


@pytest.mark.parametrize(
    ("runtime", "fault"),
    [
        *((r, f) for r in ("ghc", "polyml", "recorder") for f in ("SIGKILL", "SIGSTOP")),
        ("recorder", "SIGUSR1"),
    ],
)
def test_no_hang_false_sample_or_leaked_descriptor(runtime, fault, tmp_path):
    moments = random.Random(f"{runtime} {fault}")
    descriptors = len(os.listdir("/proc/self/fd"))
    for _ in range(ROUNDS):
        with Children() as children:
            pid = start(runtime, children, tmp_path).pid
            with rtsstats.attach(pid) as process:
                samples = checked_samples(process, pid)
                next(samples)
                strike = threading.Timer(
                    moments.uniform(0, 0.02), os.kill, (pid, signal.Signals[fault])
                )
                strike.start()
                children.callback(strike.join)
                if fault == "SIGSTOP":
                    read_for(0.025, samples)
                    wait_for_state(pid, "T")
                    next(samples)
                else:
                    with pytest.raises(rtsstats.NoProcessError):
                        read_for(PATIENCE, samples)
    assert len(os.listdir("/proc/self/fd")) <= descriptors
