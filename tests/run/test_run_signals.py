"""Each scenario is played with and without `rtsstats run`, and the command must see the same."""

import ctypes
import fcntl
import os
import select
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from support.host import ROOT, TESTS, output_of, tool
from support.processes import PATIENCE, stat_of, wait_until
from support.python import python_argv
from support.workload import executable

ROUNDS = 100
# Of pending signals the lowest comes first, so no other can still be on its way after this one.
LAST = signal.SIGRTMAX
CATCHABLE = sorted(signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, LAST})


@pytest.fixture(params=["bare", "run", "untraced run"])
def prefix(request, plain_cli):
    """What goes before the command. Under strace -D, `run` keeps its pid but may not trace."""
    run = [*plain_cli.argv, "run", "--"]
    if request.param == "untraced run":
        return [tool("strace"), "-DDD", "-f", "-qq", "-o/dev/null", "-etrace=none", *run]
    return run if request.param == "run" else []


@pytest.fixture
def job():
    """job(*argv) starts a process group as a shell does. Alone in a session, it could not stop."""
    started = []

    def start(*argv):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        started.append(subprocess.Popen(argv, preexec_fn=os.setpgrp, **pipes))  # noqa: PLW1509
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        with process:
            pass


def answer(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "the command is stuck"
    return process.stdout.readline().decode().strip()


def seen_since(process):
    """The signals that signal_log has got and not yet told."""
    os.kill(process.pid, LAST)
    return list(iter(lambda: answer(process), f"{LAST} 0"))


def stop_signal_of(process):
    waiting = os.WSTOPPED | os.WNOHANG
    return wait_until(lambda: os.waitid(os.P_PID, process.pid, waiting), "the stop").si_status


@pytest.mark.parametrize("way", ["handler", "sigwait", "leader"])
def test_every_signal_arrives_once(prefix, job, plain_build, way):
    process = job(*prefix, plain_build.program("signal_log"), way)
    answer(process)
    for number in [*CATCHABLE, *[signal.SIGINT, signal.SIGRTMIN] * ROUNDS]:
        for send in os.killpg, os.kill:
            send(process.pid, number)
            assert [answer(process), *seen_since(process)] == [f"{number:d} 0"], send


def test_real_time_signals_keep_their_count_and_values(prefix, job, plain_build):
    process = job(*prefix, plain_build.program("signal_log"), "handler")
    answer(process)
    for value in range(1, ROUNDS):
        os.killpg(process.pid, signal.SIGRTMIN)
        ctypes.CDLL(None).sigqueue(process.pid, signal.SIGRTMIN + 1, ctypes.c_void_p(value))
    expected = [f"{signal.SIGRTMIN:d} 0"] * (ROUNDS - 1)
    expected += [f"{signal.SIGRTMIN + 1} {value}" for value in range(1, ROUNDS)]
    assert sorted(seen_since(process), key=lambda line: line.split()[0]) == expected


def test_the_terminals_signals_arrive_once(prefix, spawn, plain_build):
    terminal, line = os.openpty()
    process = spawn(
        *prefix,
        plain_build.program("signal_log"),
        "handler",
        preexec_fn=lambda: fcntl.ioctl(line, termios.TIOCSCTTY, 0),
        text=False,
        bufsize=0,
    )
    answer(process)
    keys = {b"\x03": signal.SIGINT, b"\x1c": signal.SIGQUIT, b"\x1a": signal.SIGTSTP}
    for key in [*keys] * ROUNDS:
        os.write(terminal, key)
        assert [answer(process), *seen_since(process)] == [f"{keys[key]:d} 0"]
    os.close(terminal)
    os.close(line)
    hang_up = {answer(process), answer(process)}
    assert (hang_up, seen_since(process)) == ({f"{signal.SIGHUP:d} 0", f"{signal.SIGCONT:d} 0"}, [])


def test_ghc_cleans_up_after_sigint_to_its_group(plain_cli, job, tmp_path):
    program = tmp_path / "cleanup"
    output_of(tool("ghc"), TESTS / "workloads/Cleanup.hs", "-outputdir", tmp_path, "-o", program)
    for argv in [[program], *[[*plain_cli.argv, "run", program]] * ROUNDS]:
        process = job(*argv)
        assert answer(process) == "ready"
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[0], process.returncode) == (b"cleaned\n", -signal.SIGINT)


@pytest.mark.parametrize("stop", [signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN])
def test_a_command_that_stops_itself_stops_the_job(prefix, job, stop):
    process = job(
        *prefix, "sh", "-c", f"echo $$; while read -r _; do kill -{stop:d} $$; echo on; done"
    )
    command = int(answer(process))
    for send, pid in (os.killpg, process.pid), (os.kill, process.pid), (os.kill, command):
        process.stdin.write(b"\n")
        assert stop_signal_of(process) == stop
        send(pid, signal.SIGCONT)
        assert answer(process) == "on"
        wait_until(lambda: stat_of(process.pid)[0] not in "tT")
    process.stdin.write(b"\n")
    stop_signal_of(process)
    os.kill(command, signal.SIGKILL)
    assert process.wait(PATIENCE) == -signal.SIGKILL


def test_a_job_that_is_stopped_from_outside_goes_on(prefix, job):
    process = job(*prefix, "sh", "-c", "echo $$; exec cat")
    command = int(answer(process))
    for send, stop in (os.kill, signal.SIGTSTP), (os.killpg, signal.SIGSTOP):
        for resume in os.kill, os.killpg:
            send(process.pid, stop)
            assert stop_signal_of(process) == stop
            wait_until(lambda: stat_of(command)[0] in "tT")
            resume(process.pid, signal.SIGCONT)
            process.stdin.write(b"on\n")
            assert answer(process) == "on"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGALRM])
def test_a_fatal_signal_leaves_nothing_running(prefix, job, number):
    process = job(*prefix, "sh", "-c", "echo ready; exec sleep 600")
    answer(process)
    process.send_signal(number)
    assert (process.wait(PATIENCE), answer(process)) == (-number, "")


def test_a_signal_to_the_parent_does_not_come_back(prefix):
    script = "trap 'echo parent' USR1; \"$@\"; :"
    command = ["sh", "-c", "kill -USR1 $PPID; sleep 0.2; echo command"]
    assert output_of("sh", "-c", script, "sh", *prefix, *command).split() == ["command", "parent"]


def test_the_manual_names_the_call_that_tracing_interrupts(plain_cli):
    program = python_argv("""
        import ctypes, select, subprocess
        epoll, child = select.epoll(), subprocess.Popen(["sleep", "0.2"])
        print(ctypes.CDLL(None).epoll_wait(epoll.fileno(), bytes(64), 1, 1000))
    """)
    differs = plain_cli("run", *program).stdout != output_of(*program)
    assert not differs or "`epoll_wait`" in (ROOT / "docs/run.md").read_text()


@pytest.fixture(params=["full pipe", "FIFO with no reader"])
def start_with_stuck_output(request, spawn, plain_cli, tmp_path):
    def start(*command):
        options = {"text": False, "bufsize": 0}
        argv = [*plain_cli.argv, "run", "--interval=0.001", "--format=json"]
        if request.param != "full pipe":
            os.mkfifo(tmp_path / "fifo")
            return spawn(*argv, "-o", tmp_path / "fifo", *command, **options)
        return spawn(*argv, *command, stderr=subprocess.PIPE, pipesize=4096, **options)

    return start


def test_stuck_output_holds_neither_the_command_nor_its_children(start_with_stuck_output):
    # Each process needs its tracer to start and to end. The last outlives the command.
    loop = "for i in 1 2 3 4 5; do sleep 0.1; done"
    script = f"({loop}; echo work; sleep 0.3) | {executable()} >/dev/null 2>&1"
    script += f"; echo ended; ({loop}; echo left) &"
    process = start_with_stuck_output("sh", "-c", script)
    assert [answer(process), answer(process)] == ["ended", "left"]
    assert process.poll() is None
    process.terminate()
    assert process.wait(PATIENCE) == -signal.SIGTERM


def test_one_signal_ends_both_although_the_output_is_stuck(start_with_stuck_output):
    process = start_with_stuck_output(executable())
    assert answer(process) == "ready"
    process.stdin.write(b"allocate 500\n")
    assert answer(process) == "ok"
    process.terminate()
    assert process.wait(PATIENCE) == -signal.SIGTERM


def test_a_late_reader_gets_the_totals_and_the_number_of_lost_samples(spawn, plain_cli):
    argv = [*plain_cli.argv, "run", "--interval=0.0001", "--format=csv", executable()]
    process = spawn(*argv, stderr=subprocess.PIPE)
    assert process.stdout.readline() == "ready\n"

    def waits():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])

    wait_until(lambda: waits() > 5000)
    said = process.communicate("")[1]
    assert (process.returncode, said.endswith(",false\n")) == (0, True)
    assert "samples were dropped" in said
