"""`report --pid` on running programs with known faults, and the limits at which they really die."""

import json
import os
import re
import time

import pytest

from support import jvm, patients
from support.command import Command
from support.host import RTSSTATS, output_of, tool
from support.processes import wait_until
from support.reports import bounds_of
from support.serving import Server, samples_in

COMMAND = Command(RTSSTATS)
MIB = 2**20
BUSY = {"requests": 20, "body": 100}


def report_on(pid, *options):
    printed = COMMAND.output("report", "--pid", pid, "--format=json", *options)
    return {each["id"]: each for each in json.loads(printed)["findings"]}


def test_a_loop_that_keeps_all_other_threads_from_running_is_named(children):
    found = report_on(patients.start(children, BUSY | {"spin": 1}).pid, "--for=2.5", "--live")
    assert "spin" in found["cpu_bound"]["code"][0]
    assert "is stuck" in found["unknown"]["reason"]


@pytest.mark.parametrize("options", [[], ["--live"]], ids=["no pause", "live"])
def test_a_stall_ends_the_recording_and_is_no_all_clear(options, children):
    child = patients.start(children, {"spin": 1, "garbage": 10}, "-N2")
    found = report_on(child.pid, "--max-pause=.5", *options) if options else report_on(child.pid)
    assert [*found] == ["stalled", "unknown"]
    if options:
        assert found["stalled"]["code"][0].startswith("Main.")
        assert "spin" in found["stalled"]["code"][0]


def test_watch_and_the_alerts_metric_show_a_stall(children, spawn):
    child = patients.start(children, {"spin": 1, "garbage": 10}, "-N2")
    server = Server(spawn, child.pid)
    wait_until(lambda: " STALL " in COMMAND.output("watch", child.pid, "--count=2"))
    name = "rtsstats_observed_max_pause_seconds"
    wait_until(lambda: any(s.name == name and s.value > 2 for s in samples_in(server.text())))


def test_a_program_that_never_rests_is_cpu_bound_on_a_share_of_a_core(children):
    one_core = tool("taskset"), "--cpu-list", min(os.sched_getaffinity(0))
    child, _rival = (patients.start(children, {"compute": 1}, wrapper=one_core) for _ in range(2))
    finding = report_on(child.pid, "--for=4", "--live")["cpu_bound"]
    assert "It had work to do at all" in finding["reason"]
    assert finding["code"][0].startswith("Main.")


def test_a_deadlock_names_its_code(children):
    found = report_on(patients.start(children, BUSY | {"deadlock": 1}).pid)
    assert next(iter(found)) == "deadlock"
    assert "transfer" in " ".join(found["deadlock"]["code"])
    assert not patients.ALL_CLEARS & {*found}


@pytest.mark.parametrize("arrivals", [0, 1])
def test_handlers_that_hang_show_although_idle_gcs_move_what_they_wait_for(arrivals, children):
    child = patients.start(children, {"pool": 5, "clock": 1, "arrivals": arrivals}, "-I0.005")
    found = report_on(child.pid, "--for=3")
    assert "awaitConnection" in found["threads"]["code"][0]
    assert "is stuck" in found["unknown"]["reason"]


def test_the_stamp_of_progress_changes_only_for_threads_that_run(children):
    child = patients.start(children, {"pool": 5, "workers": 4, "jobs": 20}, "-I0.005")

    def stamps():
        time.sleep(0.5)
        rows = json.loads(COMMAND.output("stacks", child.pid, "--format=json"))["rows"]
        return [
            next(row["progress_stamp"] for row in rows if name in (row["frames"] or ""))
            for name in ("awaitConnection", "readChan")
        ]

    (waiter, worker), (same_waiter, same_worker) = stamps(), stamps()
    assert waiter == same_waiter
    assert worker != same_worker


@pytest.mark.parametrize("settings", [BUSY, {"jobs": 20}], ids=["spare", "with light work"])
def test_workers_at_a_queue_do_not_hang(settings, children):
    assert "threads" not in report_on(
        patients.start(children, settings | {"workers": 4}).pid, "--for=3"
    )


@pytest.mark.parametrize("rate", [0, 100])
def test_descriptors_that_leak_get_a_warning(rate, children):
    child = patients.start(children, {"descriptors": rate})
    report = json.loads(COMMAND.output("report", "--pid", child.pid, "--for=2", "--format=json"))
    assert any("file descriptors" in each for each in report["warnings"]) == (rate > 0)


def test_threads_that_pile_up_name_their_code(children):
    found = report_on(patients.start(children, BUSY | {"threads": 200}).pid, "--for=4")
    assert "awaitReply" in found["threads"]["code"][0]


def test_a_stack_that_grows_names_the_frame_that_repeats(children):
    found = report_on(patients.start(children, {"stack": 1}).pid, "--for=5", "--live")
    assert found["deep_stack"]["code"][0].startswith("Main.serveAgain")
    assert re.search(r" x\d{4,}", found["deep_stack"]["reason"])


def test_slices_get_their_holder_and_the_cure(children):
    child = patients.start(children, {"slices": 3200, "constant": 2000})
    found = report_on(child.pid, "--for=5", "--live")
    assert "Main.Leak" in found["slices"]["retainer"]
    assert "Data.ByteString.copy" in found["slices"]["reason"]


def test_the_advice_for_idle_gcs_cures_them(children):
    def found_with(flag):
        child = patients.start(children, {"constant": 200_000, "clock": 1}, flag)
        time.sleep(1)
        return report_on(child.pid, "--for=4")

    assert "`+RTS -I0`" in found_with("-I0.3")["idle_gc"]["reason"]
    assert "idle_gc" not in found_with("-I0")


def test_heavy_gc_names_what_allocates(children):
    found = report_on(patients.start(children, {"garbage": 20_000}).pid, "--for=2.5")
    assert "prepend" in " ".join(found["gc_heavy"]["code"])


def test_a_leak_outside_the_heap_shows_beside_one_inside(children):
    child = patients.start(children, {"malloc": 4096, "leak": 1024})
    found = report_on(child.pid, "--for=6", "--live")
    assert "Main.Leak" in found["live_growth"]["retainer"]
    assert found["outside_heap"]["bytes_per_second"] == pytest.approx(4 * MIB, rel=0.25)


def test_the_static_command_reports_by_itself_in_little_memory(children, plain_build, tmp_path):
    output_of(tool("ninja"), "-C", plain_build.folder, "capi/rtsstats-static")
    child = patients.start(children, BUSY | {"leak": 2048, "constant": 20_000})
    static, saved, peak = (
        plain_build.folder / "capi/rtsstats-static",
        tmp_path / "saved",
        tmp_path / "peak",
    )
    argv = [static, "report", f"--pid={child.pid}", "--for=3", "--format=json", f"--save={saved}"]
    own = json.loads(output_of(tool("time"), "--format=%M", "-o", peak, *argv, env={}))
    assert int(peak.read_text()) < 10_000
    assert json.loads(COMMAND.output("report", saved, "--format=json")) == own
    least, most = bounds_of(own["findings"][0])
    assert least <= 2 * MIB <= most


@pytest.mark.parametrize(
    ("settings", "flags", "cgroup_mib"),
    [({"strings": 4000}, ["-M160m"], None), ({"leak": 4000}, ["-c"], 60)],
    ids=["large objects under -M", "a cgroup"],
)
def test_the_forecast_comes_true(settings, flags, cgroup_mib):
    assert 0.6 <= patients.forecast_over_truth(BUSY | settings, flags, cgroup_mib, 3) <= 1.25


def test_metaspace_and_its_limit_are_those_of_the_jvm(children):
    target = jvm.start(children, "-XX:MaxMetaspaceSize=1g", "-XX:MaxMetaspaceSize=70M")
    target.do("major")
    sample = COMMAND.get(target.pid)
    names, values = map(str.split, output_of(tool("jstat"), "-gc", str(target.pid)).splitlines())
    assert sample["metadata_bytes"] == float(values[names.index("MC")]) * 1024
    assert sample["metadata_limit_bytes"] == 70 * MIB
