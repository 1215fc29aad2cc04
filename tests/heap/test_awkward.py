"""A pause harms no program, whatever its threads are doing. MARK_ROUNDS=2000 is the long trial."""

import json
import os
import select
import signal
import subprocess
import sys
import time

import pytest

import rtsstats
from support.command import NO_PROCESS, NO_STATS
from support.known_heaps import table
from support.processes import stat_of, threads_of, wait_until
from support.workload import built

ROUNDS = int(os.environ.get("MARK_ROUNDS", "30"))


@pytest.fixture
def awkward(spawn):
    def start(*arguments):
        process = spawn(built("Awkward.hs", "threaded-stripped"), *arguments)
        assert process.stdout.readline() == "ready\n"
        return process

    return start


@pytest.fixture(params=["in a process", "in a thread"])
def marker(request, plain_cli, plain_build):
    """The command, with each of the two places where it can trace from."""
    if request.param == "in a process":
        return plain_cli
    yama = plain_build.program("own_children_only", "-shared", "-fPIC")
    return plain_cli.under("env", f"LD_PRELOAD={yama}")


def has_output(process):
    return bool(select.select([process.stdout], [], [], 0)[0])


@pytest.mark.parametrize("mode", ["calls", "restless"])
def test_no_system_call_fails(marker, awkward, mode):
    target = awkward(mode)
    for _ in range(ROUNDS):
        assert table(marker, "heap", target.pid, "--live")["total_bytes"] > 0
    assert not has_output(target), target.stdout.readline()


def test_marks_do_not_put_off_a_timeout(awkward):
    target = awkward("timeout")
    start = time.monotonic()
    with rtsstats.attach(target.pid) as process:
        while not has_output(target):
            process.heap(live=True)
            assert time.monotonic() - start < 1.9
    assert target.stdout.readline() == "epoll 0\n"


def test_a_thread_that_stays_in_the_kernel_holds_up_nobody(marker, awkward, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    target = awkward("vfork", tmp_path / "fifo")
    wait_until(lambda: any(stat_of(thread)[0] == "D" for thread in threads_of(target.pid)))
    assert table(marker, "heap", target.pid, "--live")["paused_ns"] < 1e9
    (tmp_path / "fifo").write_text("")
    assert target.stdout.readline() == "0\n"


def test_a_thread_that_writes_to_a_disk_holds_up_nobody(plain_cli, awkward, tmp_path):
    target = awkward("fsync", tmp_path / "file")
    pauses = [table(plain_cli, "heap", target.pid, "--live")["paused_ns"] for _ in range(ROUNDS)]
    assert sorted(pauses)[ROUNDS // 2] < 20e6
    target.stdin.close()
    assert set(target.stdout) <= {"fsync 0\n"}


def test_an_exec_from_another_thread_leaves_nobody_waiting(marker, awkward):
    target = awkward("exec")
    for _ in range(2 * ROUNDS):
        done = marker("heap", target.pid, "--live")
        assert done.returncode in {0, NO_PROCESS, NO_STATS}, done.stderr
    target.stdin.close()
    assert target.wait(10) == 0


def test_a_thread_in_an_unsafe_call_is_marked_too(plain_cli, awkward):
    target = awkward("unsafe", "+RTS", "-N2")
    for _ in range(3):
        assert table(plain_cli, "heap", target.pid, "--live")["total_bytes"] > 0


def test_the_program_resumes_if_we_are_stopped(plain_cli, spawn, known_heap):
    target = known_heap("list", 3_000_000)
    argv = "heap", target.pid, "--live", "--max-pause", "600"
    command = spawn(*plain_cli.argv, *argv, stderr=subprocess.PIPE)
    command.stderr.readline()
    while stat_of(target.pid)[0] != "t":
        assert command.poll() is None
    os.killpg(command.pid, signal.SIGSTOP)
    assert target.ask() == "ok"
    os.killpg(command.pid, signal.SIGCONT)
    assert command.wait() == 0


def test_ctrl_c_ends_a_mark_in_python(spawn, workload):
    target = workload("plain")
    target.do("retain 96")
    with rtsstats.attach(target.pid) as process:
        target.stop_in_a_gc(process)
    mark = "import rtsstats, sys; p = rtsstats.attach(int(sys.argv[1])); print(flush=True); "
    mark += "p.heap(live=True, timeout=None)"
    python = spawn(sys.executable, "-c", mark, target.pid, stderr=subprocess.PIPE)
    python.stdout.readline()
    wait_until(lambda: len(threads_of(python.pid)) > 1)
    python.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in python.communicate(timeout=10)[1]


@pytest.mark.parametrize("flag", ["-A1m", "-T"])
def test_a_pause_includes_the_wait_for_threads_to_stop(plain_cli, awkward, flag):
    target = awkward("unsafe", "+RTS", "-N2", flag)
    pauses = table(plain_cli, "pauses", target.pid, "--for", 1)
    assert 200e6 < pauses["max_stopping_ns"] <= (pauses["max_ns"] or pauses["max_at_most_ns"])
    assert pauses["stopping_share"] > 0.5 > pauses["gc_share"]
    assert "unsafe foreign call" in pauses["note"]
    wait_until(lambda: plain_cli.get(target.pid)["gc_state"] == "stopping")
    watch = plain_cli.output("watch", target.pid, "--count=2", "--interval=0.7", "--format=json")
    assert json.loads(watch.splitlines()[-1])["observed_max_pause_ns"] > 200e6
