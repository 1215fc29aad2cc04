"""--format isabelle, and watch as Isabelle's monitor."""

import re
import signal
import time

import pytest

from polyml.expected import SAVED, saved_bytes, saved_record
from support.polyml import COUNTERS, FIXTURES
from support.processes import PATIENCE, wait_for_exit

TASKS = ["tasks_ready", "tasks_pending", "tasks_running", "tasks_passive", "tasks_urgent"]
WORKERS = ["workers_total", "workers_active", "workers_waiting"]
COUNTS = {
    "full_GCs": "gcFullGCs",
    "partial_GCs": "gcPartialGCs",
    "share_passes": "gcSharePasses",
    "size_allocation": "sizeAllocation",
    "size_allocation_free": "sizeAllocationFree",
    "size_code": "sizeCode",
    "size_heap": "sizeHeap",
    "size_heap_free_last_full_GC": "sizeHeapFreeLastFullGC",
    "size_heap_free_last_GC": "sizeHeapFreeLastGC",
    "size_stacks": "sizeStacks",
    "threads_in_ML": "threadsInML",
    "threads_total": "threadsTotal",
    "threads_wait_condvar": "threadsWaitCondVar",
    "threads_wait_IO": "threadsWaitIO",
    "threads_wait_mutex": "threadsWaitMutex",
    "threads_wait_signal": "threadsWaitSignal",
}
TIMES = {
    "time_elapsed": ["timeNonGCReal_us"],
    "time_elapsed_GC": ["timeGCReal_us"],
    "time_CPU": ["timeNonGCUser_us", "timeNonGCSystem_us"],
    "time_GC": ["timeGCUser_us", "timeGCSystem_us"],
}
KEYS = ["now", *TASKS, "tasks_total", *WORKERS, *COUNTS, *TIMES, "GC_percent"]


def properties(line):
    assert re.fullmatch(r"now=\d+(\.\d{6})?(,\w+=-?\d+(\.\d{3})?)*\n", line)
    return dict(pair.split("=") for pair in line.strip().split(","))


def line_of(cli, *what):
    return properties(cli.output("get", *what, "--format=isabelle"))


@pytest.mark.parametrize("name", SAVED)
def test_the_line_of_a_saved_file(cli, name):
    record = saved_record(name)
    users = record["userCounters"]
    expected = dict(zip(TASKS + WORKERS, users, strict=True)) | {"tasks_total": sum(users[:5])}
    expected |= {key: record[member] for key, member in COUNTS.items() if member in record}
    for key, parts in TIMES.items():
        if parts[0] in record:
            seconds = sum(record[part] for part in parts) / 1e6
            expected[key] = f"{seconds:.3f}".removesuffix(".000")
    if "gcState" in record:
        expected["GC_percent"] = {"MLCode": 0, "MajorGC:75": 76}[record["gcState"]]

    line = line_of(cli, "--file", FIXTURES / f"{name}.bin")
    assert list(line.items())[1:] == [(key, str(expected[key])) for key in KEYS if key in expected]
    assert len(line) == (31 if name.startswith("5.9") else 25)


@pytest.mark.parametrize(
    ("microseconds", "text"),
    [(0, "0"), (400, "0"), (600, "0.001"), (500_000, "0.500"), (2_000_000, "2"), (1_999_600, "2")],
)
def test_only_a_fraction_of_zeros_is_dropped(cli, tmp_path, microseconds, text):
    def encoded(time_us):
        seconds, rest = (n.to_bytes(4, "big") for n in divmod(time_us, 10**6))
        return b"\x49\4" + seconds + b"\x4a\4" + rest

    old = encoded(saved_record("5.9.2-quiet")["timeGCReal_us"])
    (tmp_path / "saved").write_bytes(saved_bytes().replace(old, encoded(microseconds)))
    assert line_of(cli, "--file", tmp_path / "saved")["time_elapsed_GC"] == text


def test_ghc_fills_the_counts_the_times_and_the_heap(cli, workload, gc_log):
    target = workload("threaded", gc_log.flag)
    target.do("retain 8", "minor", "major", "minor")
    line, sample = line_of(cli, target.pid), cli.get(target.pid)
    sizes = ["size_allocation", "size_heap"]
    assert list(line) == ["now", "full_GCs", "partial_GCs", *sizes, *TIMES, "GC_percent"]
    assert (int(line["size_allocation"]), line["GC_percent"]) == (sample["nursery_bytes"], "0")
    assert int(line["full_GCs"]) == sample["major_gcs"]
    assert int(line["partial_GCs"]) == len(gc_log.rows()) - sample["major_gcs"]
    assert int(line["size_heap"]) == sample["gc"]["mem_in_use_bytes"]
    fields = ["mutator_elapsed_ns", "gc_elapsed_ns", "mutator_cpu_ns", "gc_cpu_ns"]
    seconds = [sample[field] / 1e9 for field in fields]
    assert [float(line[key]) for key in TIMES] == pytest.approx(seconds, abs=0.00051)


def test_a_recorder_fills_only_what_it_was_told(cli, spawn, plain_build):
    writer = spawn(plain_build.program("writer"))
    writer.stdout.readline()
    line = line_of(cli, writer.pid)
    told = {"workers_waiting": "-7", "full_GCs": "3", "partial_GCs": "0", "size_heap": "15"}
    assert {key: line[key] for key in line.keys() - {"now", *TIMES}} == told


@pytest.mark.parametrize("end", [None, signal.SIGTERM, signal.SIGKILL])
def test_the_monitor_ends_with_0_and_prints_nothing_for_a_dead_target(cli, poly, spawn, end):
    target, started = poly(), time.time()
    monitor = spawn(*cli.argv, "watch", target.pid, "--format=isabelle", "--interval=0.05")
    first = properties(monitor.stdout.readline())
    assert tuple(int(first[key]) for key in TASKS + WORKERS) == COUNTERS
    assert started <= float(first["now"]) <= time.time()

    if end:
        target.process.send_signal(end)
    else:
        target.process.stdin.close()
    wait_for_exit(target.pid)
    ended = time.time()
    assert monitor.wait(PATIENCE) == 0
    # It ends at its next sample. Counting those, unlike timing them, holds on a busy machine.
    assert sum(float(properties(line)["now"]) > ended for line in monitor.stdout) <= 1
