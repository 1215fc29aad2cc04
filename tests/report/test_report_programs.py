"""Reports on recordings of real programs."""

import json
import signal

import pytest

from support.polyml import FIXTURES
from support.processes import wait_until
from support.workload import executable

SINCE_START = "Live after a major GC, since start-up"
STEPS = 24
#: What the workload does at each step, and what the report must find.
PROGRAMS = {
    "heap leak": (lambda step: ["retain 1", "major"], ["The growth is in live data."]),
    "malloc leak": (lambda step: ["malloc 2", "major"], ["The growth is outside the heap."]),
    "freed spike": (
        lambda step: [*{6: ["retain 40"], 9: ["release"]}.get(step, []), "major"],
        ["A spike was freed."],
    ),
    "steady": (lambda step: ["allocate 8", "major"], ["No lasting growth."]),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_verdict_on_a_haskell_program(name, workload, spawn, plain_build, report, tmp_path):
    commands, expected = PROGRAMS[name]
    target, file = workload("threaded", "-T"), tmp_path / "watched.jsonl"
    target.do("retain 4")
    for _ in range(4):
        target.do(*commands(0))
    watch = spawn(plain_build.command, "watch", target.pid, "--interval=0.03", "-o", file)

    def samples():
        return file.read_text().count("\n") if file.exists() else 0

    for step in range(STEPS):
        target.do(*commands(step))
        enough = samples() + 3
        wait_until(lambda enough=enough: samples() >= enough, "more samples")
    watch.send_signal(signal.SIGINT)
    assert watch.wait() == 0

    done = report(file.read_text())
    assert done.headlines == expected, done.messages
    assert done.charts == [
        "Memory",
        "Allocation rate",
        "Collections so far",
        "Time in GC",
        "Pauses",
    ]
    most, unit = done.row(SINCE_START)[0].replace(",", "").split()
    size = {"KiB": 2**10, "MiB": 2**20}[unit]
    assert float(most) * size == pytest.approx(target.own_stats()["max_live_bytes"], rel=0.01)


def test_a_leak_between_two_major_gcs_is_not_called_no_growth(workload, plain_cli, report):
    target = workload("threaded", "-T", "-F100")
    target.do("retain 8", "major")
    samples = []
    for second in range(STEPS):
        target.do("retain 1", "minor")
        samples.append(plain_cli.get(target.pid) | {"sampled_ns": second * 10**9})
    assert samples[0]["major_gcs"] == samples[-1]["major_gcs"]
    # As in an old service, whose last major GC left room for all of that.
    level = {name: samples[-1][name] for name in ("heap_bytes", "process_rss_bytes")}
    done = report("".join(json.dumps(sample | level) + "\n" for sample in samples))
    assert done.headlines == ["Cannot tell yet."]
    assert "upper bound of live data rose" in done.messages


@pytest.mark.parametrize("form", ["json", "csv", "isabelle"])
def test_each_format_of_a_program_without_timing(form, workload, plain_cli, report):
    target = workload("threaded")
    target.do("major", "major")
    done = report(
        plain_cli.output("watch", target.pid, "--interval=.01", "--count=3", "--format", form)
    )
    assert done.charts == ["Memory", "Collections so far"]
    assert done.row("Major GCs") == ("2", "-")
    assert done.headlines == ["Cannot tell yet."]


@pytest.mark.parametrize("form", ["json", "csv"])
def test_lines_of_collections_are_refused(form, workload, plain_cli, report):
    target = workload("threaded")
    target.do("major")
    done = report(plain_cli.output("watch", target.pid, "--each-gc", "--count=1", "--format", form))
    assert (done.status, done.page) == (2, None)
    assert "--each-gc" in done.messages


@pytest.mark.parametrize("name", ["run.jsonl", "run.csv"])
def test_a_recording_from_run(name, plain_cli, report, tmp_path):
    argv = ["run", "--interval=0.01", "-o", tmp_path / name, "--", executable()]
    assert plain_cli(*argv, input="retain 8\nmajor\n").returncode == 0
    most, unit = report((tmp_path / name).read_text()).row(SINCE_START)[0].split()
    assert (float(most), unit) == (pytest.approx(8, abs=0.2), "MiB")


def test_polyml_has_threads_tasks_and_workers(plain_cli, report):
    file = FIXTURES / "5.9.2-quiet.bin"
    sample = json.loads(plain_cli.output("get", "--file", file, "--format=json"))
    line = plain_cli.output("get", "--file", file, "--format=isabelle")
    for text in line, json.dumps(sample | {"sampled_ns": 1}):
        done = report(text)
        assert done.charts == ["Memory", "Collections so far", "Threads", "Tasks", "Workers"]
        assert done.row("Tasks passive")[0] == "255"
