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
from support import go, jvm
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
#: Popen.send_signal() would first wait for the process, which no thread may do during a pause.
FAULTS = {
    "kill": lambda process: os.kill(process.pid, signal.SIGKILL),
    "stop": lambda process: os.kill(process.pid, signal.SIGSTOP),
    "exec": lambda process: print("exec sleep 600", file=process.stdin, flush=True),
}


def start(runtime, children, home):
    if runtime == "recorder":
        return Workload(children.spawn(sys.executable, "-c", RECORDER))
    if runtime == "ghc":
        target = Workload.start(children, "threaded", "-T", "-A64k")
    elif runtime in ("go", "jvm"):
        target = (go if runtime == "go" else jvm).start(children)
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
        if stats.runtime == "native":
            assert stats.allocated_bytes == 4096 * stats.gcs
        gcs = stats.gcs
        yield stats


def read_for(seconds, samples):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        next(samples)


CASES = [
    (runtime, fault) for runtime in ("ghc", "go", "jvm", "polyml", "recorder") for fault in FAULTS
]
CASES.remove(("jvm", "exec"))  # Java has no way to ask for one.


@pytest.mark.parametrize(("runtime", "fault"), CASES)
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


def checked_tables(process):
    """The program keeps a list of 2 MiB, which each table of its heap must show."""
    while True:
        assert process.threads().total >= 3
        for table in process.heap(), process.heap(live=True), process.retainers():
            assert 2_000_000 < table.total_bytes < 20_000_000
            yield table


@pytest.mark.parametrize("fault", FAULTS)
def test_no_hang_false_table_or_leaked_descriptor(fault):
    moments = random.Random(fault)
    descriptors = len(os.listdir("/proc/self/fd"))
    for _ in range(ROUNDS):
        with Children() as children:
            target = Workload.start(children, "threaded")
            target.do("retain 2", "major")
            with rtsstats.attach(target.pid) as process:
                tables = checked_tables(process)
                strike = threading.Timer(moments.uniform(0, 0.04), FAULTS[fault], [target.process])
                strike.start()
                children.callback(strike.join)
                if fault == "stop":
                    read_for(0.06, tables)
                    strike.join()
                    wait_for_state(target.pid, "T")
                    read_for(0.02, tables)
                else:
                    with pytest.raises(rtsstats.NoProcessError):
                        read_for(PATIENCE, tables)
            if fault == "exec":
                wait_for_state(target.pid, "S")
    assert len(os.listdir("/proc/self/fd")) <= descriptors
