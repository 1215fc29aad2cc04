"""What a terminal does to `rtsstats run` has the effect that it has on the bare command."""

import fcntl
import os
import select
import signal
import subprocess
import termios

import pytest

from support.processes import PATIENCE, wait_for_state
from support.python import python_argv
from support.workload import executable


def answer(runner):
    assert select.select([runner.stdout], [], [], PATIENCE)[0], "the command is stuck"
    return runner.stdout.readline()


@pytest.mark.parametrize("way", ["plain", "threaded"])
def test_ctrl_z_and_fg(plain_cli, way):
    # As a shell starts a job. In a session of its own, it would ignore SIGTSTP.
    as_job = python_argv("os.setpgrp(); os.execv(sys.argv[1], sys.argv[1:])")
    argv = [*as_job, *plain_cli.argv, "run", executable(way)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(argv, **pipes) as runner:
        try:
            assert answer(runner) == "ready\n"
            for _ in range(2):
                os.killpg(runner.pid, signal.SIGTSTP)
                wait_for_state(runner.pid, "T")
                os.killpg(runner.pid, signal.SIGCONT)
                print("minor", file=runner.stdin, flush=True)
                assert answer(runner) == "ok\n"
        finally:
            os.killpg(runner.pid, signal.SIGKILL)


def test_a_hang_up_reaches_the_command_when_run_leads_the_session(plain_cli, spawn):
    terminal, line = os.openpty()
    argv = [*plain_cli.argv, "run", executable("plain")]
    runner = spawn(*argv, preexec_fn=lambda: fcntl.ioctl(line, termios.TIOCSCTTY, 0))
    assert answer(runner) == "ready\n"
    os.close(terminal)
    os.close(line)
    assert runner.wait(PATIENCE) == -signal.SIGHUP
