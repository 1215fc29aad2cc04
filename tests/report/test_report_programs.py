"""Reports on recordings of real programs."""

import json
import re

import pytest

from support import go, jvm
from support.polyml import FIXTURES
from support.workload import executable

MIB = 2**20
SINCE_START = "Live after a major GC, since start-up"
STEPS = 24
#: What the workload does at each step, and what the report must find.
PROGRAMS = {
    "heap leak": (lambda step: ["retain 1", "major"], "live_growth"),
    "malloc leak": (lambda step: ["malloc 2", "major"], "outside_heap"),
    "freed spike": (
        lambda step: [*{6: ["retain 40"], 9: ["release"]}.get(step, []), "major"],
        "spike",
    ),
    "steady": (lambda step: ["allocate 8", "major"], "steady"),
}


def stepped(cli, target, commands, steps=STEPS):
    """A sample after each step, as if each took a second."""
    samples = []
    for step in range(steps):
        target.do(*commands(step))
        samples.append(cli.get(target.pid) | {"sampled_ns": step * 10**9})
    return samples


def text_of(samples, **changed):
    return "".join(json.dumps(sample | changed) + "\n" for sample in samples)


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_verdict_on_a_haskell_program(name, workload, plain_cli, report):
    commands, expected = PROGRAMS[name]
    target = workload("threaded", "-T")
    target.do("retain 4")
    for _ in range(4):
        target.do(*commands(0))

    done = report(text_of(stepped(plain_cli, target, commands)))
    assert [each for each in done.ids if each not in ("long_pauses", "idle_gc")] == [expected], (
        done.findings
    )
    assert done.charts == [
        "Memory",
        "Allocation rate",
        "Collections so far",
        "Time in GC",
        "Pauses",
    ]
    most, unit = done.row(SINCE_START)[0].replace(",", "").split()
    size = {"KiB": 2**10, "MiB": MIB}[unit]
    assert float(most) * size == pytest.approx(target.own_stats()["max_live_bytes"], rel=0.01)


@pytest.mark.parametrize(("step", "expected"), [("retain 1", "live_growth"), ("churn 1", "steady")])
@pytest.mark.parametrize("runtime", [go, jvm], ids=["go", "jvm"])
def test_other_runtimes_are_judged_by_their_fields(
    runtime, step, expected, children, plain_cli, report
):
    target = runtime.start(children)
    samples = stepped(plain_cli, target, lambda _: [step, "major"], 12)
    # A JVM's compiler threads take memory outside the heap whenever they choose.
    assert report(text_of(samples, process_rss_bytes=None)).ids[0] == expected


def test_a_heap_that_fills_its_untouched_room_is_no_leak_outside_it(children, plain_cli, report):
    target = jvm.start(children, "-XX:+UseZGC", "-Xms512m", "-Xmx512m")
    samples = stepped(plain_cli, target, lambda _: ["churn 10"])
    assert samples[-1]["process_rss_bytes"] > samples[0]["process_rss_bytes"] + 40 * MIB
    assert report(text_of(samples)).ids == ["unknown"]


def test_a_leak_between_two_major_gcs_in_a_level_heap(workload, plain_cli, report):
    target = workload("threaded", "-F100")
    target.do("retain 8", "major")
    samples = stepped(plain_cli, target, lambda step: ["retain 1", "minor"])
    assert samples[0]["major_gcs"] == samples[-1]["major_gcs"]
    # As in an old service, whose last major GC left room for all of that.
    level = {name: samples[-1][name] for name in ("heap_bytes", "process_rss_bytes")}
    done = report(text_of(samples, **level))
    assert done.ids == ["old_growth"]
    assert done.findings[0]["bytes_per_second"] == pytest.approx(MIB, rel=0.05)


def test_many_major_gcs_between_samples_give_their_mean(workload, plain_cli, report):
    target = workload("threaded")
    samples = stepped(plain_cli, target, lambda step: ["retain 1", *["major"] * 8, "minor"], 8)
    assert {sample["major_live_bytes"] for sample in samples} == {None}
    done = report(text_of(samples))
    assert done.ids == ["live_growth"]
    assert done.findings[0]["bytes_per_second"] == pytest.approx(MIB, rel=0.15)


def test_the_forecast_of_a_heap_limit_comes_true(workload, plain_cli, report):
    target = workload("plain", "-M48m")
    done = report(text_of(stepped(plain_cli, target, lambda step: ["retain 1", "major"], 10)))
    assert done.ids == ["live_growth", "near_limit"]
    steps = 0
    with pytest.raises(AssertionError, match="has ended"):  # noqa: PT012
        while target.do("retain 1"):
            steps += 1
    assert done.findings[1]["seconds_to_limit"] == pytest.approx(steps, rel=0.15)
    assert "Heap limit" in done.page


def test_a_cgroup_needs_room_for_a_copy_and_compacting_saves_it(workload, plain_cli, report):
    peaks, findings = {}, {}
    for flags in (), ("-c",):
        target = workload("plain", "-F100", *flags)
        target.do("retain 1", "major", "retain 40", "minor")
        samples = stepped(plain_cli, target, lambda step: ["minor"], 5)
        findings[flags] = report(text_of(samples, process_memory_limit_bytes=80 * MIB)).findings[-1]
        target.do("major")
        peaks[flags] = plain_cli.get(target.pid)["process_peak_rss_bytes"]
    assert findings[()]["id"] == "near_limit"
    assert "+RTS -c" in findings[()]["reason"]
    needed = re.search(r"needs about (\S+) MiB", findings[()]["reason"])[1]
    assert float(needed) * MIB == pytest.approx(peaks[()], rel=0.1)
    assert findings["-c",]["id"] != "near_limit"
    assert peaks["-c",] < 0.75 * peaks[()]


def test_the_advised_nursery_halves_the_copying(workload, plain_cli, report):
    def record(*flags):
        target = workload("plain", *flags)
        samples = stepped(plain_cli, target, lambda step: ["retain 4", "release"] * 4, 6)
        # The share of time depends on the machine's load, and is not what the advice rests on.
        for step, sample in enumerate(samples):
            sample |= {"observed_ns": step * 10**9, "observed_gc_ns": step * 10**9 // 2}
        return samples[-1]["copied_bytes"], report(text_of(samples)).findings[-1]

    copied, finding = record()
    assert (finding["id"], finding["headline"]) == ("gc_heavy", "GC takes about 50% of the time.")
    copied_after, finding = record(re.search(r"\+RTS (-A\w+)", finding["reason"])[1])
    assert copied_after < copied / 2
    assert "-A" not in finding["reason"]


def test_the_censuses_of_watch_are_charted(workload, plain_cli, report):
    target = workload("threaded")
    target.do("retain 4", "major")
    argv = ["watch", target.pid, "--heap", "--count=2", "--interval=.01", "--format=json"]
    done = report(plain_cli.output(*argv) + plain_cli.output(*argv))
    assert "The heap by constructor" in done.charts
    assert ">list cell<" in done.page


@pytest.mark.parametrize("form", ["json", "csv", "isabelle"])
def test_each_format_of_a_program_without_timing(form, workload, plain_cli, report):
    target = workload("threaded")
    target.do("major", "major")
    done = report(
        plain_cli.output("watch", target.pid, "--interval=.01", "--count=3", "--format", form)
    )
    assert done.charts[:2] == ["Memory", "Collections so far"]
    assert done.row("Major GCs") == ("2", "-")
    assert done.headlines == ["Cannot tell yet whether memory grows."]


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
    done = report(line)
    assert done.charts == ["Memory", "Collections so far", "Threads", "Tasks", "Workers"]
    assert done.row("Tasks passive")[0] == "255"
    assert report(json.dumps(sample | {"sampled_ns": 1})).row("User counter 3")[0] == "255"
