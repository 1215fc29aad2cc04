"""Whatever happens to us, a program that we pause runs on, and has lost nothing."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.command import NO_PROCESS, NO_STATS, PERMISSION
from support.host import output_of, tool
from support.isolation import need_root, with_mounts
from support.known_heaps import table
from support.processes import stat_of, threads_of, wait_for_state, wait_until


def is_traced(pid):
    return "TracerPid:\t0\n" not in Path(f"/proc/{pid}/status").read_text()


def start_pause(cli, spawn, pid):
    """The command, at the moment when it has begun to trace the process, or has ended."""
    command = spawn(
        *cli.argv, "heap", pid, "--live", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    assert "pausing process" in command.stderr.readline()
    while not is_traced(pid) and command.poll() is None:
        pass
    return command


def test_it_resumes_and_loses_no_signal_when_we_are_killed(plain_cli, spawn, known_heap):
    target = known_heap("signals", 400_000, "threaded-stripped")
    chance = random.Random(1)
    sent = caught_in_pause = 0
    for _ in range(25):
        command = spawn(
            *plain_cli.argv,
            "heap",
            target.pid,
            "--live",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        command.stderr.readline()
        # Real-time signals are queued, so each must arrive.
        for _ in range(chance.randrange(1, 8)):
            os.kill(target.pid, 40)
            sent += 1
            time.sleep(chance.random() / 2000)
        caught_in_pause += is_traced(target.pid)
        command.kill()
        command.wait()
        wait_until(lambda: int(target.ask()) == sent, "every signal")  # noqa: B023
    assert caught_in_pause > 0
    assert not any(stat_of(thread)[0] in "tT" for thread in threads_of(target.pid))


def test_signals_during_whole_pauses_all_arrive(plain_cli, spawn, known_heap):
    target = known_heap("signals", 100_000, "threaded-stripped")
    sent = 0
    for _ in range(5):
        command = spawn(*plain_cli.argv, "heap", target.pid, "--live", stdout=subprocess.DEVNULL)
        while command.poll() is None:
            os.kill(target.pid, 40)
            sent += 1
            time.sleep(0.001)
        assert command.returncode == 0
    wait_until(lambda: int(target.ask()) == sent, "every signal")


WITH_ANOTHER_THREAD = """
import sys, threading, time, rtsstats
threading.Thread(target=time.sleep, args=[300]).start()
rtsstats.attach(int(sys.argv[1])).heap(live=True)
"""


@pytest.mark.parametrize("caller", ["command", "python"])
def test_ctrl_z_ends_the_pause(plain_cli, known_heap, caller):
    target = known_heap("list", 2_000_000)
    argv = {
        "command": [*plain_cli.argv, "heap", "--live"],
        "python": [sys.executable, "-c", WITH_ANOTHER_THREAD],
    }[caller]
    # In a session of its own, the command would ignore this signal.
    command = subprocess.Popen([*argv, str(target.pid)], stdout=subprocess.DEVNULL, process_group=0)
    try:
        while not is_traced(target.pid) and command.poll() is None:
            pass
        command.send_signal(signal.SIGTSTP)
        assert target.ask() == "ok"
    finally:
        command.kill()
        command.wait()


def test_a_program_that_was_stopped_stays_stopped(cli, known_heap):
    target = known_heap("mixed", 1000)
    target.process.send_signal(signal.SIGSTOP)
    wait_for_state(target.pid, "T")
    assert table(cli, "heap", target.pid, "--live")["total_bytes"] > 100_000
    wait_for_state(target.pid, "T")
    target.process.send_signal(signal.SIGCONT)
    assert target.ask() == "ok"


def test_a_program_that_is_killed_in_the_pause_reaches_its_parent(plain_cli, spawn, known_heap):
    target = known_heap("list", 3_000_000)
    command = start_pause(plain_cli, spawn, target.pid)
    target.process.kill()
    assert target.process.wait() == -signal.SIGKILL
    assert command.wait() == NO_PROCESS


def test_a_pause_that_would_be_too_long_is_refused(cli, known_heap):
    target = known_heap("list", 1_000_000)
    message = cli.refusal(NO_STATS, "heap", target.pid, "--live", "--max-pause", "0.001")
    assert "raise --max-pause" in message
    assert target.ask() == "ok"


def traced(cli, log, calls):
    return cli.under(tool("strace"), "-f", "-qq", "-e", "signal=none", "-e", calls, "-o", log)


def test_a_giant_array_is_copied_in_pieces(plain_cli, known_heap, tmp_path):
    """One read could not be ended at the deadline, and Linux would cut it short at 2 GiB."""
    target, log = known_heap("array", 5_000_000), tmp_path / "calls"
    census = table(traced(plain_cli, log, "process_vm_readv"), "heap", target.pid, "--live")
    assert census["rows"][0]["bytes"] == pytest.approx(8 * 5_000_000, rel=0.002)
    assert max(map(int, re.findall(r" = (\d+)$", log.read_text(), re.MULTILINE))) < 9 << 20


def test_the_nonmoving_collector_is_waited_for_with_no_pause(plain_cli, known_heap, tmp_path):
    target = known_heap("list", 3_000_000, "threaded-stripped", "--nonmoving-gc")
    target.ask()  # It answers while the collector goes on marking.
    census = table(traced(plain_cli, tmp_path / "calls", "ptrace"), "heap", target.pid, "--live")
    assert census["total_bytes"] >= 40 * 3_000_000
    assert (tmp_path / "calls").read_text().count(f"PTRACE_SEIZE, {target.pid},") == 1


def test_a_program_that_is_already_traced(plain_cli, spawn, known_heap):
    target = known_heap("mixed", 1000, "stripped", under=[tool("strace"), "-DD", "-o", os.devnull])
    done = plain_cli("heap", target.pid, "--retainers")
    assert (done.returncode, done.stdout) == (PERMISSION, "")
    assert "already traces it: detach that debugger" in done.stderr
    assert table(plain_cli, "heap", target.pid)["total_bytes"] > 100_000


def test_a_census_traces_nothing(plain_cli, known_heap, tmp_path):
    target = known_heap("mixed", 1000)
    watched = traced(plain_cli, tmp_path / "calls", "ptrace,kill,tgkill")
    for words in ["heap"], ["heap", "--exact"], ["threads"]:
        watched.output(*words, target.pid)
        assert (tmp_path / "calls").read_text() == ""
    watched.output("heap", "--live", target.pid)
    assert "PTRACE_SEIZE" in (tmp_path / "calls").read_text()


LIMIT = 400 << 20


def make_real_cgroup():
    """A memory cgroup below our own, or None where we may make none."""
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, names, path = line.split(":", 2)
        top, limit = (
            ("/memory", "memory.limit_in_bytes") if names == "memory" else ("", "memory.max")
        )
        folder = Path(f"/sys/fs/cgroup{top}{path}/rtsstats-test-{os.getpid()}")
        if not (folder.parent / limit).exists() or not os.access(folder.parent, os.W_OK):
            continue
        folder.mkdir()
        if (folder / limit).exists():
            (folder / limit).write_text(str(LIMIT))
            return folder
        folder.rmdir()
    return None


@pytest.fixture(params=["real where possible", "version 2 in files"])
def limited(request, tmp_path):
    """Wrappers that put the program and the command under one memory limit."""
    if folder := request.param == "real where possible" and make_real_cgroup():
        inside = ["sh", "-c", f'echo $$ >{folder}/cgroup.procs && exec "$@"', "sh"]
        yield inside, inside
        wait_until(lambda: not (folder / "cgroup.procs").read_text())
        folder.rmdir()
        return
    need_root("read a process from another mount namespace")
    for name, text in {
        "memory.max": LIMIT,
        "memory.current": 330 << 20,
        "memory.stat": f"active_file 1\ninactive_file {200 << 20}",
        "mountinfo": f"2 1 0:2 / {tmp_path} rw - cgroup2 cgroup2 rw",
        "cgroup": "0::/",
    }.items():
        (tmp_path / name).write_text(f"{text}\n")
    binds = [f"mount --bind {tmp_path}/{name} /proc/$$/{name}" for name in ("mountinfo", "cgroup")]
    yield [], with_mounts("\n".join(binds))


def test_under_a_memory_limit_we_refuse_rather_than_crowd_the_program_out(
    limited, plain_cli, known_heap
):
    target = known_heap("list", 1_500_000, under=limited[0])
    beside = plain_cli.under(*limited[1])
    large = known_heap("list", 4_000_000)
    message = beside.refusal(NO_STATS, "heap", large.pid, "--retainers")
    assert "outside its cgroup" in message
    assert table(beside, "heap", target.pid, "--exact")["total_bytes"] > 60_000_000
    assert table(beside, "heap", target.pid, "--live")["total_bytes"] > 60_000_000
    assert table(beside, "heap", target.pid, "--retainers")["total_bytes"] > 60_000_000
    assert table(plain_cli, "heap", large.pid, "--retainers")["total_bytes"] > 160_000_000
    assert target.ask() == "ok"


def test_the_memory_of_one_mark_is_room_for_the_next(limited, known_heap):
    """The room suffices for a mark, but would not if the last one's copy counted as used."""
    known_heap("list", 1_200_000, under=limited[0])
    target = known_heap("list", 2_100_000)
    script = f"import rtsstats; p = rtsstats.attach({target.pid}); p.retainers(); p.retainers()"
    output_of(*limited[1], sys.executable, "-c", script)
