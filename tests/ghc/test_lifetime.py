"""Processes that are starting, stopped, dying, dead or no longer what they were."""

import itertools
import os
import signal
import sys
import time
from pathlib import Path

import pytest

from support.command import NO_PROCESS, NO_STATS
from support.gclog import flat
from support.host import TESTS, output_of
from support.isolation import own_pids, with_mounts
from support.probe import RefusedError
from support.processes import stat_of, threads_of, wait_for_exit, wait_for_state, wait_until
from support.workload import Workload, executable, parse_stats

#: Seconds that a new process has to load its runtime.
GRACE = 0.5
PF_KTHREAD = 0x00200000  # linux/sched.h


def kill(target):
    """Leave a zombie."""
    os.kill(target.pid, signal.SIGKILL)
    wait_for_exit(target.pid)


def assert_gone(source):
    for _ in range(2):
        with pytest.raises(RefusedError, match=r"^no_process"):
            source.read()


@pytest.mark.parametrize("way", ["static", "threaded-dynamic"])
@pytest.mark.parametrize("launcher", [(), ("sh", "-c", 'sleep 0.05; exec "$0"')])
def test_a_process_that_has_just_started(cli, spawn, way, launcher):
    program = executable(way)

    def attempt():
        started = time.monotonic()
        child = spawn(*launcher, program)
        reader = spawn(*cli.argv, "get", child.pid)
        Workload(child)
        # A machine too busy to start the target in time proves nothing.
        return time.monotonic() - started < GRACE / 2 and reader

    for _ in range(3):
        assert wait_until(attempt, "a prompt start").wait() == 0


@pytest.mark.parametrize(
    ("way", "flags", "processors"), [("stripped", [], 1), ("threaded-stripped", ["-N3"], 3)]
)
def test_a_process_that_starts_and_collects_during_the_search(
    build, plain_build, spawn, way, flags, processors
):
    stopper = plain_build.program("stop_at_start", "-shared", "-fPIC")
    env = os.environ | {"LD_PRELOAD": str(stopper)}
    child = spawn(executable(way), "+RTS", "-G3", *flags, env=env)
    wait_for_state(child.pid, "T")
    reader = spawn(build.program("overtaken"), child.pid)
    assert reader.stdout.readline() == "searching\n"
    child.send_signal(signal.SIGCONT)
    Workload(child).do("major")
    found = parse_stats(reader.communicate("\n")[0])
    assert found == {"generations": 3, "processors": processors, "has_state": 1}


def test_the_heap_of_a_runtime_that_is_starting_is_not_called_damaged(
    plain_cli, plain_build, spawn
):
    stopper = plain_build.program("stop_at_malloc", "-shared", "-fPIC")
    child = spawn(executable("threaded"), env=os.environ | {"LD_PRELOAD": str(stopper)})
    time.sleep(GRACE)
    while True:
        os.waitid(os.P_PID, child.pid, os.WSTOPPED)
        done = plain_cli("heap", child.pid, "--live")
        if done.returncode == 0:
            break
        assert (done.returncode, "starting" in done.stderr) == (NO_STATS, True), done.stderr
        child.send_signal(signal.SIGCONT)


def test_a_young_process_is_refused_only_after_its_grace(cli, spawn):
    started = time.monotonic()
    cli.refusal(NO_STATS, "get", spawn("cat").pid)
    assert time.monotonic() - started > GRACE - 2 / os.sysconf("SC_CLK_TCK")


def test_a_missing_pid(cli):
    never_given = int(Path("/proc/sys/kernel/pid_max").read_text())
    assert str(never_given) in cli.refusal(NO_PROCESS, "get", never_given)


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped"])
def test_a_zombie(cli, probe, workload, way):
    target = workload(way)
    source = probe(target.pid)
    kill(target)
    assert str(target.pid) in cli.refusal(NO_PROCESS, "get", target.pid)
    assert_gone(source)


def test_a_zombie_leader_with_live_threads_is_still_running(cli, probe, workload, gc_log):
    target = workload("threaded-dynamic", gc_log.flag)
    target.do("major")
    source = probe(target.pid)
    target.do("end-main-thread")
    wait_for_state(target.pid, "Z")
    for sample in [source.read(), flat(cli.get(target.pid))]:
        gc_log.check(sample)
        assert sample["pid"] == target.pid
    assert sample["process_rss_bytes"] > 0
    kill(target)
    assert_gone(source)


def test_a_thread_id_stands_for_its_process(cli, workload):
    target = workload("threaded-stripped")
    thread = next(thread for thread in threads_of(target.pid) if thread != target.pid)
    by_thread, by_pid = cli.get(thread), cli.get(target.pid)
    assert by_thread["pid"] == target.pid
    assert by_thread["process_start_ns"] == by_pid["process_start_ns"]


def test_a_kernel_thread(cli, spawn, tmp_path):
    pid = spawn("cat").pid
    stat = stat_of(pid)
    stat[6] = str(int(stat[6]) | PF_KTHREAD)
    (tmp_path / "stat").write_text(f"{pid} (kworker/0:1) {' '.join(stat)}\n")
    deceived = cli.under(*with_mounts(f"mount --bind '{tmp_path}/stat' /proc/{pid}/stat"))
    assert "kernel thread" in deceived.refusal(NO_STATS, "get", pid)


def test_a_stopped_process_is_read_and_stays_stopped(cli, workload, gc_log):
    target = workload("threaded-stripped", gc_log.flag)
    target.do("major")
    os.kill(target.pid, signal.SIGSTOP)
    wait_for_state(target.pid, "T")
    gc_log.check(flat(cli.get(target.pid)))
    assert stat_of(target.pid)[0] == "T"


def test_exec_of_another_program_ends_the_source(probe, workload):
    target = workload("stripped")
    source = probe(target.pid)
    assert target.do("exec cat /proc/self/comm -") == "cat"
    assert_gone(source)


@pytest.mark.parametrize("way", ["stripped", "threaded-dynamic"])
@pytest.mark.parametrize("wrapper", [(), ("setarch", "--addr-no-randomize")])
def test_exec_of_the_same_program_ends_the_source(cli, probe, workload, way, wrapper):
    target = workload(way, under=wrapper)
    target.do("major")
    source = probe(target.pid)
    source.read()
    assert target.do(f"exec {executable(way)}") == "ready"
    target.do("major", "major")
    assert_gone(source)
    assert cli.get(target.pid)["gcs"] == 2


def test_a_recycled_pid_ends_the_source(build):
    script = Path(__file__).with_name("recycle_pid.py")
    environment = os.environ | {"PYTHONPATH": str(TESTS)}
    answer = output_of(*own_pids(), sys.executable, script, build.variant, env=environment)
    assert answer.startswith("no_process")


def test_death_between_any_two_system_calls_of_a_get(plain_build, plain_cli, workload):
    statuses = set()
    # A young process that has died is retried until its grace is over, so let them age in a queue.
    queue = [workload("threaded-dynamic") for _ in range(25)]
    for call in itertools.count(1):
        queue.append(workload("threaded-dynamic"))
        target = queue.pop(0)
        target.do("minor", "major")
        killer = plain_cli.under(plain_build.program("kill_at"), call, target.pid)
        done = killer("get", target.pid, "--format", "json")
        statuses.add(done.returncode)
        if done.returncode == 0:
            assert '"gcs":2,' in done.stdout.replace(" ", "")
            assert '"process_rss_bytes":0,' not in done.stdout.replace(" ", "")
        else:
            assert (done.returncode, done.stdout) == (NO_PROCESS, ""), (call, done.stderr)
            assert done.stderr.count("\n") == 1
        if target.process.poll() is None:
            break
    assert statuses == {0, NO_PROCESS}


def test_death_in_a_storm_of_reads(probe, workload, gc_log):
    target = workload("threaded-stripped", "-A32k", gc_log.flag)
    target.do("major", "storm")
    source = probe(target.pid, "consistency", "gcs", "allocated_bytes")
    source.ask(10**12)
    runs = source.runs()
    samples = [next(runs)[1]]
    kill(target)
    with pytest.raises(RefusedError, match=r"^no_process"):
        samples.extend(sample for _, sample in runs)
    truth = list(gc_log.counts())
    for sample in samples:
        if sample["consistency"] == "exact":
            assert sample["allocated_bytes"] == truth[sample["gcs"] - 1]["allocated_bytes"]
