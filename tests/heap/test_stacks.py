"""The stacks of programs whose threads and waits are known."""

import collections
import contextlib
import os
import re
import socket
import time

import pytest

import rtsstats
from support.command import USAGE
from support.host import output_of, tool
from support.known_heaps import table
from support.processes import wait_until
from support.workload import built

WAYS = ["threaded", "threaded-stripped", "plain", "9.6-threaded", "9.6", "8.2-threaded", "8.2"]


class Waits:
    """Waits.hs, with the ids of its threads by their labels."""

    def __init__(self, spawn, way, *arguments):
        process = spawn(built("Waits.hs", way), *arguments or [0])
        self.pid, self.ids = process.pid, collections.defaultdict(list)
        for line in iter(process.stdout.readline, "ready\n"):
            _, thread, label = line.strip().split(" ", 2)
            self.ids[label].append(thread)

    def row(self, stacks, label):
        [thread, *_] = next(ids for name, ids in self.ids.items() if name.startswith(label))
        return next(row for row in stacks["rows"] if thread in row["threads"].split())

    def descriptor(self, label):
        return next(name.split()[-1] for name in self.ids if name.startswith(label))


@pytest.fixture
def hangs(spawn):
    def start(mode, *rts_flags):
        process = spawn(built("Hangs.hs", "threaded"), mode, "+RTS", *rts_flags)
        assert process.stdout.readline() == "ready\n"
        return process

    return start


def seconds_left(row):
    return float(re.search(r"([\d.]+) s left", row["waits_for"])[1])


def check_waits(waits, stacks, way):
    def row(label):
        return waits.row(stacks, label)

    transfer, audit = row("transfer"), row("audit")
    assert stacks["deadlocks"] == 1
    assert [each["deadlocked"] for each in stacks["rows"][:3]] == [1, 1, 0]
    assert (transfer["held_by"], audit["held_by"]) == (audit["threads"], transfer["threads"])
    assert f"thread {transfer['threads']} waits for {transfer['waits_for']}, " in stacks["note"]

    assert (row("stm")["count"], row("stm")["state"]) == (2, "stm")
    assert re.fullmatch(r"a change of TVars 0x\w+, 0x\w+", row("stm")["waits_for"])
    first, *others = waits.ids["chan"]
    [queued] = [each for each in stacks["rows"] if each["threads"].split() == others]
    assert (queued["held_by"], row("chan")["held_by"]) == (first, None)
    assert row("put")["waits_for"].startswith("room in MVar")
    assert row("deep")["waits_for"] == row("blackhole owner")["waits_for"]
    assert " x100000" in row("deep")["frames"]
    assert row("blackhole waiter")["held_by"] == row("blackhole owner")["threads"]
    assert row("sleeper")["state"] == "delay"
    for label in "handle fd", "wait fd":
        assert row(label)["state"] == "io"
        assert f"descriptor {waits.descriptor(label)}" in row(label)["waits_for"]
    if "threaded" in way:
        assert row("foreign")["state"] == "foreign"
        assert row("throwTo")["held_by"] == row("foreign")["threads"]


@pytest.mark.parametrize("way", WAYS)
def test_every_kind_of_wait(cli, spawn, way):
    waits = Waits(spawn, way)
    stacks = table(cli, "stacks", waits.pid)
    check_waits(waits, stacks, way)
    assert stacks["paused_ns"] == 0
    assert waits.row(stacks, "wait fd")["waits_for"].endswith("(a pipe)")
    assert waits.row(stacks, "audit")["label"] == ("audit" if way.startswith("9.6") else None)
    if way != "8.2-threaded":
        assert 2900 < seconds_left(waits.row(stacks, "sleeper")) <= 3000
    if way in ("threaded", "threaded-stripped", "9.6-threaded"):
        assert 1900 < seconds_left(waits.row(stacks, "timeout")) <= 2000
    if way in ("threaded", "plain"):
        assert waits.row(stacks, "transfer")["frames"] == "Main.transfer"
        assert waits.row(stacks, "deep")["frames"].startswith("Main.deep x100000")


def test_a_busy_collector_costs_no_row(plain_cli, spawn):
    waits = Waits(spawn, "threaded", 300, "busy", "+RTS", "-A256k")
    for _ in range(5):
        stacks = table(plain_cli, "stacks", waits.pid)
        check_waits(waits, stacks, "threaded")
        assert sum(row["count"] for row in stacks["rows"] if row["state"] == "delay") == 301


def test_from_a_core_file(cli, spawn, tmp_path):
    waits = Waits(spawn, "threaded")
    output_of(tool("gcore"), "-o", tmp_path / "core", waits.pid)
    stacks = table(cli, "stacks", "--core", tmp_path / f"core.{waits.pid}")
    check_waits(waits, stacks, "threaded")
    assert waits.row(stacks, "sleeper")["waits_for"] == "a delay"


def test_for_people(plain_cli, spawn):
    waits = Waits(spawn, "threaded")
    [transfer], [audit] = waits.ids["transfer"], waits.ids["audit"]
    text = plain_cli.output("stacks", waits.pid, "--thread", transfer)
    assert re.search(
        rf"\nDEADLOCK: Thread {transfer} waits for MVar 0x\w+, held by thread {audit}\n"
        r"    Main.transfer\n\n",
        text,
    )
    assert "stg_catch_frame" not in text
    assert "stg_catch_frame" in plain_cli.output("stacks", waits.pid, "--runtime-frames")
    assert "no thread 999" in plain_cli.refusal(USAGE, "stacks", waits.pid, "--thread", 999)


def test_no_stack_is_torn(hangs):
    """STACK_ROUNDS=2500 reads 50,000 stacks of the threads that wake."""
    seen = collections.Counter()
    with rtsstats.attach(hangs("churn", "-N2").pid) as process:
        for _ in range(int(os.environ.get("STACK_ROUNDS", "100"))):
            stacks = process.stacks()
            assert stacks.total == 220 + 5
            for row in (row for row in stacks if row["state"] == "mvar"):
                if found := re.findall(r"Main.(even|odd)Round(?: x(\d+))?", row["frames"] or ""):
                    seen[tuple(found)] += row["count"]
    assert len(seen) > 10
    assert all(len(kinds) == 1 for kinds in seen)
    # The depth of a round is odd or even with the round, so the two kinds never share a depth.
    assert len({(kind == "even") == (int(count) % 2 == 0) for [(kind, count)] in seen}) == 1


def test_handlers_are_apart_from_sleepers(plain_cli, hangs):
    rows = table(plain_cli, "stacks", hangs("stuck").pid)["rows"]
    by_state = {row["state"]: row for row in rows if row["count"] == 30}
    assert by_state["mvar"]["frames"].startswith("Main.handleRequest")
    assert by_state["mvar"]["waits_for"] == "30 different MVars"
    assert 800 < seconds_left(by_state["delay"]) <= 900


def test_a_stack_that_grows_shows_the_frame_that_repeats(plain_cli, hangs):
    target = hangs("grow")
    rows = table(plain_cli, "stacks", target.pid, "--running")["rows"]
    deepest = max(rows, key=lambda row: row["stack_bytes"])
    assert int(re.search(r"Main\.serve\w*\)? x(\d+)", deepest["frames"])[1]) > 1000


@pytest.mark.parametrize("mode", ["contended", "timed"])
def test_a_wait_that_will_end_is_no_deadlock(hangs, mode):
    with rtsstats.attach(hangs(mode, "-N2").pid) as process:
        tables = [process.stacks() for _ in range(40)]
    assert not any(stacks.deadlocks for stacks in tables)
    # A lock that changes hands all the time need not have a holder that is certain.
    column = "held_by" if mode == "timed" else "waits_for"
    assert any(row[column] and row["state"] == "mvar" for stacks in tables for row in stacks)


def test_a_loop_that_holds_up_a_gc(cli, hangs):
    target = hangs("spin", "-N2")
    wait_until(lambda: table(cli, "stacks", target.pid)["stalled_ns"])
    stacks = table(cli, "stacks", target.pid, "--running")
    first = stacks["rows"][0]
    assert (first["holds_up_gc"], first["frames"].split(" < ")[0]) == (1, "Main.waitFor")
    assert f"thread {first['threads']} does not stop: it is in Haskell code" in stacks["note"]
    assert sum(row["holds_up_gc"] for row in stacks["rows"]) == 1


@pytest.mark.parametrize("options", [[], ["--running"]])
def test_an_unsafe_call_that_holds_up_a_gc(plain_cli, spawn, options):
    target = spawn(built("Awkward.hs", "threaded-stripped"), "blocking", "+RTS", "-N2")
    target.stdout.readline()
    wait_until(lambda: table(plain_cli, "stacks", target.pid)["stalled_ns"])
    stacks = table(plain_cli, "stacks", target.pid, *options)
    assert "it is in an unsafe foreign call" in stacks["note"]


def test_a_web_service_under_load(plain_cli, spawn):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    service = spawn(built("Service.hs", "threaded"), port, "+RTS", "-N2")

    def ask(path):
        with contextlib.suppress(ConnectionRefusedError):
            connection = connections.enter_context(socket.create_connection(("127.0.0.1", port)))
            connection.sendall(f"GET /{path} HTTP/1.1\r\nHost: here\r\n\r\n".encode())
            return True

    def count(stacks, function):
        return sum(row["count"] for row in stacks["rows"] if function in (row["frames"] or ""))

    with contextlib.ExitStack() as connections:
        wait_until(lambda: ask("stm"))
        for _ in range(4):
            ask("lock")
        wait_until(lambda: count(table(plain_cli, "stacks", service.pid), "Main.withCache") == 4)
        spawn(tool("wrk"), "-t1", "-c20", "-d60", f"http://127.0.0.1:{port}/")
        time.sleep(0.3)
        for _ in range(10):
            stacks = table(plain_cli, "stacks", service.pid)
            [holder] = [r for r in stacks["rows"] if "Main.slowQuery" in (r["frames"] or "")]
            [waiters] = [r for r in stacks["rows"] if r["held_by"] == holder["threads"]]
            assert (holder["state"], waiters["count"], stacks["deadlocks"]) == ("delay", 3, 0)
            assert count(stacks, "Main.takeConnection") == 1
            waits = [row["waits_for"] or "" for row in stacks["rows"]]
            assert any(f"TCP listening on 127.0.0.1:{port}" in wait for wait in waits)
