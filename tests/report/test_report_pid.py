"""`report --pid`, which records a running process."""

import json
import signal
import subprocess
import sys
import time

import pytest

import rtsstats
from support.command import NO_PROCESS, NO_STATS, USAGE, Command
from support.host import RTSSTATS
from support.processes import wait_until

COMMAND = Command(RTSSTATS)


def start(spawn, pid, *options):
    """Returns once it has attached."""
    argv = [RTSSTATS, "report", "--pid", pid, "--format=json", *options]
    report = spawn(*argv, stderr=subprocess.PIPE)
    assert f"recording process {pid}" in report.stderr.readline()
    return report


def findings(report):
    document = json.loads(report.stdout.read())
    assert report.wait() == 0
    return document["findings"]


def test_marks_confirm_a_leak_with_no_major_gc(workload, spawn, tmp_path):
    target, saved = workload("threaded", "-F1000"), tmp_path / "saved.jsonl"
    target.do("retain 1", "major")
    report = start(spawn, target.pid, "--for=2", "--live", "--save", saved)
    while report.poll() is None:
        target.do("retain 1", "minor")
        time.sleep(0.2)
    found = findings(report)
    assert found[0]["id"] == "live_growth"
    assert found[0]["suspects"][:2] == ["ghc-prim:GHC.Types.:", "ghc-prim:GHC.Types.I#"]
    assert "list" in found[0]["retainer"]
    assert len({sample["major_gcs"] for sample in rtsstats.load(saved)}) == 1
    assert json.loads(COMMAND.output("report", saved, "--format=json"))["findings"] == found


def test_without_live_nothing_pauses_and_the_command_is_given(workload, tmp_path):
    target, saved, page = workload("threaded"), tmp_path / "saved.jsonl", tmp_path / "page.html"
    target.do("retain 1", "major")
    done = COMMAND("report", "--pid", target.pid, "--for=1", "--save", saved, "-o", page)
    assert done.stdout.startswith("Cannot tell yet whether memory grows. [unknown]\n")
    assert f"`rtsstats report --pid {target.pid} --live`" in done.stdout
    paused = {(t.table, t.summary.get("paused_ns") or 0) for t in rtsstats.load(saved).tables}
    assert paused == {("heap", 0), ("threads", 0), ("stacks", 0)}
    assert "/workload</h1>" in page.read_text()


def test_a_refused_mark_is_a_warning(workload):
    target = workload("threaded")
    target.do("retain 64", "major")
    done = COMMAND("report", "--pid", target.pid, "--for=.2", "--live", "--max-pause=.001")
    assert (done.returncode, "live data was not marked" in done.stderr) == (0, True)


def test_a_runtime_without_tables(spawn):
    program = (
        "import gc, rtsstats\nrtsstats.cpython.enable()\ngc.collect()\nprint(flush=True)\ninput()"
    )
    target = spawn(sys.executable, "-c", program)
    target.stdout.readline()
    done = COMMAND("report", "--pid", target.pid, "--for=1", "--live")
    assert (done.returncode, "live data was not marked" in done.stderr) == (0, True)
    assert "[unknown]" in done.stdout
    assert "--live" not in done.stdout


@pytest.mark.parametrize("ending", ["ctrl-c", "death"])
def test_an_early_end_still_gives_findings(ending, workload, spawn):
    target = workload("threaded")
    target.do("major")
    report = start(spawn, target.pid, "--for=1000")
    wait_until(lambda: is_sampling(report.pid), "the first sample")
    if ending == "death":
        target.process.kill()
    else:
        report.send_signal(signal.SIGINT)
    assert findings(report)[0]["id"] == "unknown"
    assert ("the process ended" in report.stderr.read()) == (ending == "death")


def is_sampling(pid):
    """Between samples it wakes a hundred times a second to look at the collector."""

    def sleeps():
        with open(f"/proc/{pid}/status") as file:
            return next(int(line.split()[1]) for line in file if line.startswith("voluntary"))

    before = sleeps()
    time.sleep(0.5)
    return sleeps() > before + 20


def test_a_process_that_cannot_be_read(spawn):
    target = spawn("sleep", "100")
    assert COMMAND.refusal(NO_STATS, "report", "--pid", target.pid)
    target.kill()
    target.wait()
    assert COMMAND.refusal(NO_PROCESS, "report", "--pid", target.pid)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["file", "--live"], "take no FILE"),
        (["file", "--for=nan"], "from 0.000001 to 1000000"),
        (["file", "--max-pause=1"], "needs --live"),
        (["file", "-o", "-", "--format=json"], "only one of"),
    ],
)
def test_options_that_do_not_fit(options, message):
    assert message in COMMAND.refusal(USAGE, "report", *options)
