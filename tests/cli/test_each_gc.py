"""watch --each-gc, and choosing among the runtimes of a process."""

import csv
import json
import sys

import pytest

from support.command import NO_STATS, USAGE
from support.host import TESTS
from support.linked import linked
from support.processes import PATIENCE

# Two recorders. Each input line is a number of GCs for the first, whose Nth has 8 * N bytes live.
WRITER = """
import ctypes as c, sys
library = c.CDLL(sys.argv[1])
recorders = [c.c_void_p(), c.c_void_p()]
for name, recorder in zip([b"first", b"second"], recorders):
    assert library.rtss_recorder_create(name, None, c.byref(recorder), None) == 0
    assert library.rtss_recorder_export(recorder, None) == 0
number = 0
print(flush=True)
for line in sys.stdin:
    for _ in range(int(line)):
        number += 1
        gc = (c.c_uint64 * 48)(1 << 2 | 1 << 6, 0, number % 2, 0, 0, 0, 8 * number)
        assert library.rtss_record_gc(recorders[0], gc) == 0
    print(flush=True)
"""


@pytest.fixture
def writer(spawn, plain_build):
    process = spawn(sys.executable, "-c", WRITER, plain_build.library)
    process.stdout.readline()
    return process


def collect(writer, count):
    print(count, file=writer.stdin, flush=True)
    writer.stdout.readline()


def test_the_last_collections_are_printed_after_the_process_has_ended(spawn, cli, writer):
    collect(writer, 1030)
    watch = spawn(*cli.argv, "watch", writer.pid, "--each-gc", "--format=json", "--interval=0.05")
    events = [json.loads(watch.stdout.readline()) for _ in range(1024)]
    collect(writer, 3)
    writer.kill()
    events += map(json.loads, watch.stdout)
    assert watch.wait(PATIENCE) == 0
    assert [(e["gc"]["number"], e["gc"]["live_bytes"]) for e in events] == [
        (n, 8 * n) for n in range(7, 1034)
    ]
    assert [e["missed"] for e in events] == [6] + [0] * 1026
    assert events[0]["gc"]["elapsed_ns"] is None


def test_the_table_and_csv_say_what_was_missed(cli, writer):
    collect(writer, 1030)
    table = cli.output("watch", writer.pid, "--each-gc", "--count=2").splitlines()
    assert table[1].split() == ["...", "6", "missed"]
    assert table[2].split() == ["7", "major", "-", "-", "-", "-", "56", "B", "-"]
    assert "<=64 B" in table[3]
    text = cli.output("watch", writer.pid, "--each-gc", "--count=1", "--format=csv")
    (row,) = csv.DictReader(text.splitlines())
    assert (row["missed"], row["last_gc_number"], row["last_gc_cpu_ns"]) == ("6", "7", "")


def test_plain_ghc_gives_its_last_collection_and_counts_the_rest(cli, workload, gc_log):
    target = workload("threaded", gc_log.flag)
    target.do("minor", "minor", "major")
    done = cli("watch", target.pid, "--each-gc", "--count=1", "--format=json")
    event, rows = json.loads(done.stdout), gc_log.rows()
    assert (event["missed"], event["gc"]["live_bytes"]) == (len(rows) - 1, rows[-1].live)
    assert "hook" in done.stderr


def test_a_recorder_is_chosen_by_name_or_else_the_first(cli, writer):
    assert cli.get(writer.pid)["runtime_version"] == "first"
    assert cli.get(writer.pid, "--recorder=second")["runtime_version"] == "second"
    assert "named third" in cli.refusal(NO_STATS, "get", writer.pid, "--recorder=third")
    assert "no ghc runtime" in cli.refusal(NO_STATS, "get", writer.pid, "--runtime=GHC")
    assert "both" in cli.refusal(USAGE, "get", writer.pid, "--runtime=ghc", "--recorder=first")


def test_only_the_hooks_recorder_stands_in_for_ghc(plain_cli, workload):
    program = linked("plain", (TESTS / "workloads/Workload.hs", TESTS / "workloads/guest.c"))
    target = workload("plain", program=program)
    target.do("minor", "minor")
    watch = "watch", target.pid, "--each-gc", "--count=1", "--format=json"
    own = plain_cli.get(target.pid)["gc"]["allocated_bytes"]
    assert json.loads(plain_cli.output(*watch))["gc"]["allocated_bytes"] == own
    assert json.loads(plain_cli.output(*watch, "--recorder=lua"))["gc"]["allocated_bytes"] == 7
