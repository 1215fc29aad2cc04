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
import os, threading
from rtsstats.record import Recorder
def obey():
    _, *argv = input().split()
    os.execvp(argv[0], argv)
threading.Thread(target=obey).start()
with Recorder("busy", export=True) as recorder:
    recorder.record_gc(gen=0, allocated_bytes=4096)
    print("ready", flush=True)
    while True:
        recorder.record_gc(gen=0, allocated_bytes=4096)
"""
FAULTS = {
    "kill": lambda process: process.send_signal(signal.SIGKILL),
    "stop": lambda process: process.send_signal(signal.SIGSTOP),
    "exec": lambda process: print("exec sleep 600", file=process.stdin, flush=True),
}


def start(runtime, children, home):
    if runtime == "recorder":
        return Workload(children.spawn(sys.executable, "-c", RECORDER))
    if runtime == "ghc":
        target = Workload.start(children, "threaded", "-T", "-A64k")
    else:
        target = Poly.start(children, home)
    target.do("major", "storm")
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


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("runtime", ["ghc", "polyml", "recorder"])
def test_no_hang_false_sample_or_leaked_descriptor(runtime, fault, tmp_path):
    moments = random.Random(f"{runtime} {fault}")
    descriptors = len(os.listdir("/proc/self/fd"))
    for _ in range(ROUNDS):
        with Children() as children:
            target = start(runtime, children, tmp_path)
            pid = target.pid
            with rtsstats.attach(pid) as process:
                samples = checked_samples(process, pid)
                next(samples)
                strike = threading.Timer(moments.uniform(0, 0.02), FAULTS[fault], [target.process])
                strike.start()
                children.callback(strike.join)
                if fault == "stop":
                    read_for(0.025, samples)
                    wait_for_state(pid, "T")
                    next(samples)
                else:
                    with pytest.raises(rtsstats.NoProcessError):
                        read_for(PATIENCE, samples)
    assert len(os.listdir("/proc/self/fd")) <= descriptors
