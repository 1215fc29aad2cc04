"""--format prometheus and rtsstats serve, against promtool and a real Prometheus."""

import re
import signal
import socket
import subprocess
import sys

import pytest

import rtsstats
from rtsstats._native.metrics import METRICS
from support.command import NO_PROCESS, USAGE, Command
from support.host import ROOT, RTSSTATS, TESTS, output_of, tool
from support.isolation import own_pids
from support.linked import hooked_workload
from support.processes import PATIENCE, stat_of, threads_of, wait_until
from support.python import python_argv
from support.serving import Prometheus, Server, samples_in
from support.workload import executable

EXAMPLES = ROOT / "docs/examples"
# Every field that a recorder can have. Each line of input is a number of 3 ms pauses to record.
RECORDER = """
    recorder = rtsstats.record.Recorder("busy", export=True)
    for field in rtsstats.abi.fields():
        try:
            recorder.set(field.name, -5 if field.name == "user_counter_1" else 3)
        except rtsstats.Error:
            pass
    print()
    for line in sys.stdin:
        for _ in range(int(line)):
            recorder.record_gc(elapsed_ns=3_000_000, cpu_ns=1)
        print()
"""


@pytest.fixture
def ghc(workload):
    target = workload("threaded", "-T")
    target.do("retain 2", "major", "minor")
    return target


@pytest.fixture
def recorder(spawn):
    process = spawn(*python_argv(RECORDER))
    process.stdout.readline()
    return process


def collect(recorder, count):
    print(count, file=recorder.stdin, flush=True)
    recorder.stdout.readline()


@pytest.mark.parametrize("names", ["rtsstats", "ghc", "ekg"])
def test_c_and_python_agree_and_promtool_accepts_both(spawn, plain_cli, ghc, recorder, names):
    collect(recorder, 1)
    server = Server(spawn, ghc.pid, recorder.pid, "--names", names)
    for pid in (ghc.pid, recorder.pid):
        in_c = plain_cli.output("get", pid, "--format=prometheus", "--names", names)
        served = server.values(pid)
        # The parser gives a counter the suffix that its name lacks.
        printed = {s.name: s.value for s in samples_in(re.sub("# TYPE .*\n", "", in_c))}
        assert {
            n for n in served if not re.match("rtsstats_(up|info|gc_pause|observed_)", n)
        } == printed.keys()
        assert all(served[n] == value for n, value in printed.items() if "_process_" not in n)
        for text in (in_c, server.text()):
            done = subprocess.run(
                [tool("promtool"), "check", "metrics"], input=text, capture_output=True, text=True
            )
            # 3 is for names that parse, but break today's conventions.
            assert done.returncode in ((0, 3) if names == "ekg" else (0,)), done.stderr


def test_serve_samples_the_collector_of_a_program_without_timing(spawn, workload):
    target = workload("threaded")
    target.do("storm")
    server = Server(spawn, target.pid)
    wait_until(lambda: server.values(target.pid).get("rtsstats_observed_gc_seconds_total"))
    values = server.values(target.pid)
    assert values["rtsstats_observed_gc_seconds_total"] <= values["rtsstats_observed_seconds_total"]
    assert "rtsstats_gc_elapsed_seconds_total" not in values


def test_the_old_names_have_the_programs_own_figures(cli, ghc):
    text = "".join(
        cli.output("get", ghc.pid, "--format=prometheus", "--names", n) for n in ("ghc", "ekg")
    )
    values = {
        name: float(value) for name, value in re.findall(r"^(\w+)\{.*\} (.*)$", text, re.MULTILINE)
    }
    own = ghc.own_stats()
    assert (
        values["ghc_allocated_bytes_total"]
        == values["rts_gc_bytes_allocated"]
        == own["allocated_bytes"]
    )
    assert values["ghc_gc_cpu_seconds_total"] == own["gc_cpu_ns"] / 1e9
    assert values["rts_gc_gc_wall_ms"] == pytest.approx(own["gc_elapsed_ns"] / 1e6, abs=0.5)
    assert values["rts_gc_peak_megabytes_allocated"] == own["max_mem_in_use_bytes"] // 2**20
    assert "rts_gc_nm_sync_cpu_ms" not in values


def test_a_dead_target_loses_its_series_and_the_server_goes_on(spawn, ghc, recorder):
    server = Server(spawn, ghc.pid, recorder.pid)
    ghc.finish()
    assert server.values(ghc.pid) == {"rtsstats_up": 0}
    assert server.values(recorder.pid)["rtsstats_up"] == 1
    server.process.terminate()
    assert server.process.wait(PATIENCE) == 0


def test_pauses_are_a_histogram_only_while_every_gc_is_seen(spawn, ghc, recorder):
    server = Server(spawn, ghc.pid, recorder.pid)
    collect(recorder, 900)
    buckets = {
        s.labels["le"]: s.value for s in samples_in(server.text()) if s.name.endswith("_bucket")
    }
    assert (buckets["0.0025"], buckets["0.005"], buckets["+Inf"]) == (0, 900, 900)
    assert not any("pause" in name for name in server.values(ghc.pid))

    server.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: all(stat_of(thread)[0] == "T" for thread in threads_of(server.process.pid)))
    collect(recorder, 3000)
    server.process.send_signal(signal.SIGCONT)
    values = server.values(recorder.pid)
    assert values["rtsstats_gc_pauses_missed_total"] > 1000
    assert "rtsstats_gc_pause_seconds_count" not in values


def test_only_the_hooks_recorder_stands_in_for_ghc(spawn, workload, tmp_path):
    hooked = workload("threaded", program=hooked_workload("threaded"))
    hooked.do("major")
    # The same program, but for its recorder's name.
    program = hooked_workload("threaded").read_bytes()
    (tmp_path / "other").write_bytes(program.replace(b"\0ghc\0", b"\0lua\0"))
    (tmp_path / "other").chmod(0o755)
    other = workload("threaded", program=tmp_path / "other")
    other.do("major")
    with rtsstats.attach(other.pid, recorder="lua") as process:
        assert process.read().gcs > 0
    server = Server(spawn, hooked.pid, other.pid)
    assert server.values(hooked.pid)["rtsstats_gc_pause_seconds_count"] > 0
    assert not any("pause" in name for name in server.values(other.pid))


def test_names_are_accepted_in_any_letter_case(spawn, ghc):
    assert "ghc_gcs_total" in Server(spawn, ghc.pid, "--names", "GHC").values(ghc.pid)


def test_secrets_in_a_command_line_are_not_served(spawn):
    line = "--db=pg://app:{0}@db/shop --api-key {0} DB_PASSWORD={0} --token-file t --port 80"
    target = spawn(executable(), *line.format("hun:ter2").split())
    assert f'{line.format("***")}"' in Server(spawn, target.pid).text()


def test_a_command_line_stays_text(spawn):
    hostile = 'a"b\\\n} 1\n<script>'
    target = spawn(executable(), hostile)
    samples = samples_in(Server(spawn, target.pid).text())
    assert [s.labels["command"] for s in samples if s.name == "rtsstats_info"] == [
        f"{executable()} {hostile}"
    ]


def test_match_follows_a_restart():
    executable()
    output_of(*own_pids(), sys.executable, TESTS / "serve/serve_restarts.py")


def test_what_cannot_be_served_is_one_line(ghc):
    command = Command(RTSSTATS, "serve")
    assert "no process" in command.refusal(NO_PROCESS, 2**31 - 1)
    assert "--match" in command.refusal(USAGE)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in command.refusal(USAGE, ghc.pid, "--port", taken.getsockname()[1])


def test_the_examples_use_our_names(spawn, ghc):
    known = {metric.name for metric in METRICS} | {
        s.name for s in samples_in(Server(spawn, ghc.pid).text())
    }
    for name in "alerts.yml", "dashboard.json":
        used = set(re.findall(r"rtsstats_\w+", (EXAMPLES / name).read_text()))
        assert used - known <= {"rtsstats_census_bytes"}


def test_a_real_prometheus_answers_a_rate_query(spawn, ghc, tmp_path):
    ghc.do("storm")
    prometheus = Prometheus(spawn, Server(spawn, ghc.pid), tmp_path)
    (series,) = wait_until(lambda: prometheus.query("rate(rtsstats_allocated_bytes_total[10s])"))
    assert series["metric"]["pid"] == str(ghc.pid)
    assert float(series["value"][1]) > 0
