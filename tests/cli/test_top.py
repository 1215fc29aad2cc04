"""rtsstats top, in a real pseudo-terminal. The list is always of a pid namespace of our own."""

import os
import re
import shlex
import signal

import pytest

from support import known_heaps
from support.command import NO_PROCESS, USAGE
from support.host import tool
from support.isolation import own_pids
from support.processes import wait_until
from support.terminal import Terminal

FAST = "--interval=0.1"
DOWN, ESCAPE = "\033[B", "\033"


@pytest.fixture
def machine(children, build):
    """top beside a busy program of about 9 MB, and an idle one of 40 MB that is near its limit."""

    def start(**settings):
        program = shlex.quote(str(known_heaps.executable("threaded-stripped")))
        script = f"""
            sleep 300 | {program} churn 100000 >/dev/null &
            sleep 300 | {program} list 1000000 +RTS -M90m -c >/dev/null &
            exec {build.command} top {FAST}
        """
        terminal = Terminal(children, *own_pids(), "sh", "-c", script, **settings)
        terminal.wait_for("2 processes")
        return terminal

    return start


def order(terminal):
    return re.findall(r"knownheaps (\w+)", "\n".join(terminal.lines()))


def test_the_list_is_sorted_by_key_and_opens_a_process(machine):
    terminal = machine()
    terminal.wait_for(
        r"ghc +0 B +~?38\.\d MiB +[\d.]+ MiB +\d+% +\d+ +~0 +- [▁-█]{12} knownheaps list"
    )
    terminal.wait_for(r"ghc +[\d.]+ [MG]iB .* ~\d+ +[~<>][\d.]+[um]?s .* knownheaps churn")
    for key, expected in [
        ("a", ["churn", "list"]),
        ("l", ["list", "churn"]),
        ("g", ["churn", "list"]),
    ]:
        terminal.type(key)
        wait_until(lambda: order(terminal) == expected)  # noqa: B023

    terminal.type(DOWN + "\r")
    assert "15.3 MiB" in terminal.wait_for("Main.Held")
    assert "90.0 MiB for the heap" in terminal.wait_for("Limit")
    assert "compacting" in terminal.wait_for("Runtime")
    terminal.wait_for("Threads, by what")
    terminal.type(ESCAPE)
    terminal.wait_for("2 processes")
    terminal.type("q")
    assert terminal.process.wait() == 0
    assert terminal.is_given_back()


def test_narrow_terminals_lose_columns_and_any_size_is_drawn(machine):
    terminal = machine(LC_ALL="C")
    assert "HEAP LATELY" in terminal.wait_for("COMMAND")
    assert terminal.raw.isascii()
    for size in (1, 1), (5, 2), (700, 200), (40, 10):
        terminal.resize(*size)
        terminal.type("\r" + ESCAPE)
    wait_until(lambda: terminal.lines()[1].split() == ["PID", "*HEAP", "GC%", "COMMAND"])


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_one_process_shows_what_grows_and_stays_when_it_ends(
    children, plain_cli, workload, no_colour
):
    target = workload("threaded")
    target.do("retain 2", "major")
    terminal = Terminal(children, *plain_cli.argv, "top", target.pid, FAST, NO_COLOR=no_colour)
    terminal.wait_for("list cell")
    target.do("retain 8", "major")
    terminal.wait_for(r"\+[4-8]\.\d+ MiB .*list cell")
    assert (b"\033[31m" in terminal.raw) == (not no_colour)
    target.finish()
    terminal.wait_for("These are its last figures")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGSEGV])
def test_every_end_gives_the_terminal_back(children, plain_cli, workload, ending):
    terminal = Terminal(
        children, tool("prlimit"), "--core=0", *plain_cli.argv, "top", workload().pid
    )
    terminal.wait_for("q quit")
    assert not terminal.is_given_back()
    terminal.process.send_signal(ending)
    assert terminal.process.wait() == -ending
    assert terminal.is_given_back()


def test_ctrl_z_and_fg(children, plain_cli, workload):
    script = f"set -m; {plain_cli.argv[0]} top {workload().pid}; echo stopped; read line; fg"
    terminal = Terminal(children, "sh", "-c", script)
    terminal.wait_for("q quit")
    terminal.type("\x1a")
    wait_until(lambda: terminal.is_given_back() and b"stopped" in terminal.raw)
    drawn = terminal.raw.count(b"q quit")
    terminal.type("\n")
    wait_until(lambda: not terminal.is_given_back() and terminal.raw.count(b"q quit") > drawn)
    terminal.type("q")
    assert terminal.process.wait() == 0
    assert terminal.is_given_back()


def test_started_in_the_background_it_restores_the_mode_that_fg_gave_it(
    children, plain_cli, workload
):
    top = f"{plain_cli.argv[0]} top {workload().pid}"
    until_stopped = "until grep -q 'State:.T' /proc/$!/status; do sleep 0.05; done"
    script = f"set -m; stty -echo; {top} & {until_stopped}; stty echo; fg"
    terminal = Terminal(children, "sh", "-c", script)
    terminal.wait_for("q quit")
    terminal.type("q")
    assert terminal.process.wait() == 0
    assert terminal.is_given_back()


def test_a_long_interval_misses_no_gc_of_a_quiet_program(children, plain_cli, workload):
    target = workload("threaded", "-T")
    target.do("retain 20", "major")
    terminal = Terminal(children, *plain_cli.argv, "top", target.pid, "--interval=2.2")
    terminal.wait_for("The last [12]")  # After an interval with no GC, it counts as quiet.
    target.do("major")
    terminal.wait_for(r"Pause +[\d.]+ms")


def test_a_chosen_row_that_is_near_its_limit_is_red(children, build):
    program = shlex.quote(str(known_heaps.executable("threaded-stripped")))
    script = f"""
        sleep 300 | {program} array 5000000 +RTS -M42m -c -T >/dev/null &
        exec {build.command} top {FAST}
    """
    terminal = Terminal(children, *own_pids(), "sh", "-c", script)
    terminal.wait_for(r" 9\d% ")
    assert (terminal.screen.buffer[2][0].fg, terminal.screen.buffer[2][0].reverse) == ("red", True)


def test_a_command_line_stays_text(children, plain_cli, workload):
    target = workload(under=["bash", "-c", 'exec -a "$0" "$1"', "a\033]0;b\007\nc"])
    terminal = Terminal(children, *plain_cli.argv, "top", target.pid)
    terminal.wait_for(re.escape("a?]0;b??c"))
    assert b"\007" not in terminal.raw


def test_it_traces_nothing(children, plain_cli, workload, tmp_path):
    strace = [tool("strace"), "-qq", "-e", "ptrace,kill,openat", "-o", tmp_path / "calls"]
    terminal = Terminal(children, *strace, *plain_cli.argv, "top", workload().pid)
    terminal.wait_for("Threads, by what")
    terminal.type("q")
    terminal.process.wait()
    calls = (tmp_path / "calls").read_text()
    assert "statm" in calls
    assert not re.search("ptrace|kill|smaps", calls)


def test_refusals(children, cli):
    assert "rtsstats watch" in cli.refusal(USAGE, "top", os.getpid())
    terminal = Terminal(children, *cli.argv, "top", 2**22)
    assert terminal.process.wait() == NO_PROCESS
    assert b"\033" not in terminal.raw + "".join(terminal.lines()).encode()
