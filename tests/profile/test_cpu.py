"""The CPU profiles of programs that know where their time goes."""

import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

import rtsstats
from support.command import NO_STATS, PERMISSION, USAGE
from support.host import ROOT, output_of, tool
from support.known_heaps import KnownHeap
from support.processes import threads_of, wait_until
from support.profiles import PARTS, clocks, stacks, start, totals, wrong_callers
from support.workload import built, executable


def profile_of(pid, samples):
    """The rows of one profile, which is made longer until it has this many samples."""
    with rtsstats.attach(pid) as process:
        seconds = samples / 80
        while (table := process.profile(seconds)).total_samples < samples:
            assert seconds < 60
            seconds *= 2
    assert sum(row["samples"] for row in table) == table.total_samples
    assert sum(row["share"] for row in table) == pytest.approx(1)
    return table.rows


def share(rows, test):
    return sum(value for frames, value in stacks(rows, "share").items() if test(frames))


def test_the_split_of_time_is_the_one_that_the_program_measures(children):
    target = start(children, "split")
    before = clocks(target)
    sums = totals(profile_of(target.pid, 300))
    spent = [new - old for old, new in zip(before, clocks(target), strict=True)]
    count = sum(sums[part] for part in PARTS)
    assert count > 150
    for part, ns in zip(PARTS, spent, strict=True):
        truth = ns / sum(spent)
        deviation = (truth * (1 - truth) / count) ** 0.5
        assert sums[part] / count == pytest.approx(truth, abs=4.5 * deviation), part


@pytest.mark.parametrize("way", ["threaded", "threaded-dynamic", "9.6-named", "8.2-named"])
def test_no_leaf_gets_the_wrong_caller(children, way):
    in_leaves, wrong = wrong_callers(profile_of(start(children, "leaves", way).pid, 50))
    assert (in_leaves > 15, wrong) == (True, 0)


def test_frequent_system_calls_do_not_draw_the_samples(children):
    """This mode has a short GC every 50 microseconds or so, with a few system calls in each."""
    rows = profile_of(start(children, "leaves").pid, 100)
    assert share(rows, lambda frames: frames[0] in ("[GC]", "[scheduler]")) < 0.35


def test_c_code_has_its_haskell_callers(children):
    rows = profile_of(start(children, "foreign").pid, 60)
    for caller in "Main.callUnsafe", "Main.callSafe":
        expected = caller, "Main.callBoth"
        assert share(rows, lambda f, e=expected: f[0][:3] == "[C:" and f[1:3] == e) > 0.15


@pytest.mark.parametrize("way", ["threaded", "stripped"])
def test_the_collector_has_the_share_that_the_runtime_measures(children, way):
    target = start(children, "collect", way, "-T")
    with rtsstats.attach(target.pid) as process:
        wait_until(lambda: process.read().gcs)
        before, rows, after = process.read(), profile_of(target.pid, 100), process.read()
    truth = (after.gc_cpu_ns - before.gc_cpu_ns) / (after.cpu_ns - before.cpu_ns)
    assert truth > 0.25
    assert share(rows, lambda frames: frames == ("[GC]",)) == pytest.approx(truth, abs=0.22)


def test_recursion_of_any_depth_makes_few_short_stacks(children):
    rows = profile_of(start(children, "deep").pid, 60)
    assert max(map(len, stacks(rows))) < 10
    assert any(frames[-1] == "[more frames]" and "Main.ping" in frames for frames in stacks(rows))


def test_a_stripped_program_has_modules_or_the_names_of_its_copy(children, cli, tmp_path):
    program = built("Profiled.hs", "threaded")
    output_of(tool("strip"), program, "-o", tmp_path / "stripped")
    target = children.spawn(tmp_path / "stripped", "split", 0)
    target.stdout.readline()
    plain = cli.output("profile", target.pid, "--for=0.5")
    assert "Main" in plain
    assert "Main.shared" not in plain
    assert "--symbols" in plain
    assert "Main.shared" in cli.output("profile", target.pid, "--for=0.5", "--symbols", program)


def test_an_idle_program_is_not_woken(workload, cli):
    target = workload("plain", "-V0")
    status = Path(f"/proc/{target.pid}/status")
    wait_until(lambda: "State:\tS" in status.read_text())
    before = status.read_text().split("voluntary_ctxt")[1:]
    done = cli("profile", target.pid, "--for=0.2")
    assert "No thread was running" in done.stdout
    assert "stopped for some microseconds" in done.stderr
    assert status.read_text().split("voluntary_ctxt")[1:] == before


@pytest.fixture(params=["in a process", "in a thread"])
def tracing(request, plain_build, plain_cli):
    """The command, with each of the two places where it can trace from."""
    yama = plain_build.program("own_children_only", "-shared", "-fPIC")
    return plain_cli.under("env", f"LD_PRELOAD={yama if request.param == 'in a thread' else ''}")


def test_no_system_call_fails(children, tracing):
    target = start(children, "poll", "plain", "-V0")
    assert "Main.shared" in tracing.output("profile", target.pid, "--for=1.5", "--format=folded")
    assert target.poll() is None


def test_no_signal_is_lost(children, tracing):
    target = KnownHeap(children, "signals", 1000, "threaded-stripped")
    sampler, sent = children.spawn(*tracing.argv, "profile", target.pid, "--for=0.5"), 0
    while sampler.poll() is None:
        os.kill(target.pid, 40)
        sent += 1
        time.sleep(0.0002)
    assert sampler.returncode == 0
    wait_until(lambda: int(target.ask()) == sent, "every signal")


def test_a_command_ends_as_it_would_have(tracing):
    done = tracing("profile", "--", built("Profiled.hs", "threaded"), "leaves", 60000)
    assert (done.returncode, "Main.rightLeaf" in done.stderr) == (0, True)


def test_an_hours_samples_stay_within_their_room(build):
    library = build.library.with_name("librtsstats.a")
    output_of(build.program("many_stacks", f"-I{ROOT}/capi/src", "-D_GNU_SOURCE", library))


def test_killing_the_sampler_leaves_the_program_running(children, cli):
    target = start(children, "split")
    moments = random.Random(1)
    for _ in range(20):
        sampler = children.spawn(*cli.argv, "profile", target.pid, stderr=subprocess.PIPE)
        sampler.stderr.readline()
        time.sleep(moments.uniform(0, 0.03))
        os.killpg(sampler.pid, signal.SIGKILL)
        assert sampler.stderr.read() == ""  # The tracer has the pipe too, until it ends.
    before = clocks(target)
    wait_until(lambda: clocks(target) != before)
    for thread in threads_of(target.pid):
        assert "TracerPid:\t0" in Path(f"/proc/{thread}/status").read_text()


def test_ctrl_c_and_the_end_of_the_process_give_what_was_seen(children, cli):
    target = start(children, "split")
    for victim, note in ("sampler", "was ended before"), ("target", "process ended before"):
        argv = *cli.argv, "profile", target.pid, "--for=100", "--format=json"
        sampler = children.spawn(*argv, stderr=subprocess.PIPE)
        sampler.stderr.readline()
        time.sleep(0.4)
        (sampler if victim == "sampler" else target).terminate()
        table = json.loads(sampler.stdout.read())
        assert (sampler.wait(), note in table["note"]) == (0, True)
        assert table["total_samples"] > 0


@pytest.mark.parametrize("kind", ["--for=60", "--allocation"])
def test_ctrl_c_is_not_lost_while_the_first_samples_are_named(children, plain_cli, kind):
    target, moments = start(children, "split"), random.Random(1)
    for _ in range(15):
        argv = *plain_cli.argv, "profile", target.pid, kind, "--format=json"
        sampler = children.spawn(*argv, stderr=subprocess.PIPE)
        sampler.stderr.readline()
        time.sleep(moments.uniform(0, 0.03))
        sampler.send_signal(signal.SIGINT)
        table = json.loads(sampler.stdout.read())
        assert ("was ended before" in table["note"], table["span_ns"] < 0.9e9) == (True, True)


def test_a_program_that_is_traced_already_is_refused(children, cli):
    strace = start(children, "split", under=[tool("strace"), "-f", "-e", "none", "-o", os.devnull])
    [pid] = Path(f"/proc/{strace.pid}/task/{strace.pid}/children").read_text().split()
    done = cli("profile", pid)
    assert (done.returncode, "already traces it" in done.stderr) == (PERMISSION, True)


def test_a_command_is_found_behind_a_script_and_keeps_its_output_and_status(cli):
    script = f"sleep 0.05; {built('Profiled.hs', 'plain')} leaves 60000; exit 7"
    done = cli("profile", "--", "sh", "-c", script)
    assert (done.returncode, done.stdout) == (7, "ready\n")
    assert "Main.rightLeaf" in done.stderr


def test_a_signal_reaches_the_command_and_the_profile_is_still_written(children, cli, tmp_path):
    argv = "profile", "-o", tmp_path / "out", "--", built("Profiled.hs", "plain"), "leaves", 0
    sampler = children.spawn(*cli.argv, *argv, stderr=subprocess.PIPE)
    sampler.stderr.readline()
    time.sleep(0.3)
    sampler.terminate()
    assert sampler.wait() == -signal.SIGTERM
    assert json.loads((tmp_path / "out").read_text())["table"] == "cpu_profile"


def test_wrong_uses_are_refused(cli):
    for words in [], ["--"], ["1", "--", "true"], [executable(), "x"]:
        assert "either one pid, or --" in cli.refusal(USAGE, "profile", *words)
    assert "-o FILE" in cli.refusal(USAGE, "profile", "--format=pprof", "--", "true")
    assert "no program that can be profiled" in cli.refusal(NO_STATS, "profile", "--", "true")
    assert cli("profile", "--", "/no/such/program").returncode == 127
