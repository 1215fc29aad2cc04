"""rtsstats run --each, --name and --append."""

import csv
import fcntl
import json
import os
import re
import shutil
import subprocess

import pytest

from support.host import tool
from support.processes import PATIENCE, wait_until
from support.python import python_argv
from support.workload import built, executable

THRESHOLD, OWN_FAILURE = 122, 125
GATE = "--fail-if=allocated_bytes > 100MB"
BIG_THEN_SMALL = "echo allocate 200 | ./bench big; ./bench small"


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@pytest.fixture
def script(cli, tmp_path):
    """script(text, *options) runs a shell script that has ./bench, and adds its `results`."""
    (tmp_path / "bench").symlink_to(executable())

    def start(text, *options, command=cli):
        done = command("run", "-o", "out", *options, "sh", "-c", text, cwd=tmp_path, input="")
        done.results = lines_of(tmp_path / "out")
        return done

    return start


def test_every_process_is_reported_with_its_own_totals_and_judged(script):
    done = script(f"export GHCRTS=-t; {BIG_THEN_SMALL}", "--each", GATE)
    own = [int(n) for n in re.findall(r"<<ghc: (\d+) bytes", done.stderr)]
    assert [(r["command"], r["allocated_bytes"], r["exit_status"]) for r in done.results] == [
        ("./bench big", own[0], 0),
        ("./bench small", own[1], 0),
    ]
    assert done.returncode == THRESHOLD
    assert re.findall(r"rtsstats: (.*) \(pid \d+\): failed", done.stderr) == ["./bench big"]


def test_without_each_the_last_is_reported_and_all_are_judged(script, tmp_path):
    done = script(BIG_THEN_SMALL, GATE)
    assert (done.returncode, len(done.results)) == (THRESHOLD, 1)
    assert done.results[0]["allocated_bytes"] < 10**6
    assert re.findall(r"rtsstats: (.*) \(pid \d+\): failed", done.stderr) == ["./bench big"]
    (tmp_path / "other").symlink_to(executable())
    narrowed = script("echo allocate 200 | ./other; ./bench", GATE, "--process=bench")
    assert narrowed.returncode == 0
    assert script("echo exec true | ./other; ./bench", GATE).returncode == OWN_FAILURE


def test_the_table_has_a_line_each_and_commands_stay_text(cli):
    done = cli("run", "--each", executable(), "a\x1b[31m\nb", input="")
    heading, line = done.stderr.splitlines()
    assert (heading.split()[-1], line.endswith(" a?[31m?b")) == ("COMMAND", True)


def test_build_tools_are_left_aside_unless_they_are_named(script, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("cabal", "bin/ghc-9.6.2", "bin/ghc-events"):
        shutil.copy(executable(), tmp_path / name)
    tools = "echo allocate 200 | bin/ghc-9.6.2; echo spawn bin/ghc-9.6.2 | ./cabal"
    done = script(f"{tools}; bin/ghc-events", "--each", GATE)
    assert (done.returncode, [r["command"] for r in done.results]) == (0, ["bin/ghc-events"])
    assert "ghc-9.6.2, cabal" in done.stderr
    assert script(tools, "--each", "--process=ghc-9.6.2", GATE).returncode == THRESHOLD
    only_tools = script(tools, "--each", GATE)
    assert (only_tools.returncode, "only build tools" in only_tools.stderr) == (OWN_FAILURE, True)


@pytest.mark.parametrize("name", ["stack", "bin/stack", "runghc", "happy"])
def test_a_benchmark_with_the_name_of_a_tool_is_judged(script, tmp_path, name):
    (tmp_path / "bin").mkdir()
    shutil.copy(executable(), tmp_path / name)
    work = "printf 'spawn true\\nallocate 200\\n'"
    assert script(f"{work} | ./{name}; ./bench", "--each", GATE).returncode == THRESHOLD


@pytest.mark.parametrize("way", ["plain", "threaded-stripped", "dynamic", "pie", "static"])
def test_a_program_that_exec_replaces_is_not_skipped(script, way):
    done = script(f"echo exec true | {executable(way)}; ./bench", "--each", GATE)
    assert (done.returncode, "by exec" in done.stderr) == (OWN_FAILURE, True)
    assert [(r["runtime"], r["partial"]) for r in done.results] == [("ghc", True), ("ghc", False)]


def test_a_recorder_that_exec_replaces_is_not_skipped(cli):
    program = """
        import time
        recorder = rtsstats.record.Recorder("brief")
        time.sleep(1)
        os.execvp("true", ["true"])
    """
    done = cli("run", "--each", *python_argv(program))
    assert (done.returncode, "by exec" in done.stderr) == (OWN_FAILURE, True)


def test_wrappers_that_exec_are_no_obstacle(script):
    done = script("exec env nice ./bench", "--each", GATE)
    assert (done.returncode, len(done.results), done.stderr) == (0, 1, "")


def test_a_program_that_outlives_the_command_is_not_skipped(script, tmp_path):
    os.mkfifo(tmp_path / "commands")
    os.mkfifo(tmp_path / "answers")
    with open(tmp_path / "commands", "rb+", buffering=0):  # It ends when this is closed.
        late = "./bench late <commands >answers 2>&1 & read ready <answers"
        done = script(f"./bench; {late}", "--each", GATE)
    assert (done.returncode, "still ran" in done.stderr) == (OWN_FAILURE, True)
    assert (done.results[1]["command"], done.results[1]["partial"]) == ("./bench late", True)


def test_a_program_that_starts_as_the_command_ends_is_not_skipped(script):
    done = script("./bench; echo allocate 200 | ./bench late &", "--each", GATE)
    assert done.returncode in (THRESHOLD, OWN_FAILURE)
    assert "./bench late" in done.stderr


def test_a_daemon_without_statistics_is_only_named(script, tmp_path):
    os.mkfifo(tmp_path / "commands")
    with open(tmp_path / "commands", "rb+", buffering=0):
        done = script("cat <commands >/dev/null 2>&1 & ./bench", "--each", GATE)
    assert (done.returncode, done.stderr.endswith("not judged: cat\n")) == (0, True)


def test_a_forked_worker_is_judged(script):
    done = script("echo fork | ./bench", "--each")
    assert [r["command"] for r in done.results] == ["./bench (forked)", "./bench"]
    assert done.results[0]["pid"] == int(done.stdout.split()[1])


@pytest.mark.parametrize("end", ["exit", "kill", "exec"])
def test_a_fork_that_does_not_shut_down_never_passes(plain_cli, end):
    argv = built("Forks.hs", "plain"), end
    done = plain_cli("run", "--each", GATE, *argv)
    assert done.returncode == THRESHOLD
    assert re.search(r"\(forked\) \(pid \d+\): failed: .* at least", done.stderr)
    assert plain_cli("run", "--fail-if=allocated_bytes > 9GB", *argv).returncode == OWN_FAILURE


def test_a_fork_that_only_starts_a_program_is_no_obstacle(script):
    done = script("printf 'storm\\nspawn true\\nspawn no-such\\n' | ./bench", "--each")
    assert (done.returncode, [r["command"] for r in done.results]) == (0, ["./bench"])


def test_a_killed_program_cannot_be_judged(script):
    killed = "mkfifo in out.fifo; ./bench <>in >out.fifo & read ready <out.fifo; kill -9 $!; wait"
    done = script(f"{killed}; ./bench", "--each", GATE)
    assert done.returncode == OWN_FAILURE
    assert {(r["exit_status"], r["partial"]) for r in done.results} == {(-9, True), (0, False)}


def test_a_program_that_was_stopped_and_continued_is_reported_once(script):
    paused = "./bench <in >out.fifo & exec 3>in 4<out.fifo; read ready <&4; kill -STOP $!"
    done = script(f"mkfifo in out.fifo; {paused}; kill -CONT $!; exec 3>&-; wait", "--each", GATE)
    assert (done.returncode, [r["command"] for r in done.results]) == (0, ["./bench"])


def test_each_is_refused_where_tracing_is_forbidden(script, plain_cli):
    traced = plain_cli.under(tool("strace"), "-f", "-o", "/dev/null")
    done = script("exec ./bench", "--each", command=traced)
    assert (done.returncode, "tracing is forbidden" in done.stderr) == (OWN_FAILURE, True)


@pytest.mark.parametrize("form", ["json", "csv"])
def test_parallel_jobs_append_whole_results(plain_cli, spawn, tmp_path, form):
    out = tmp_path / f"out.{form}"
    names = [f'job, "{n}"' for n in range(12)]
    argv = [*plain_cli.argv, "run", "--append", "-o", out]
    jobs = [spawn(*argv, f"--name={name}", executable("plain")) for name in names]
    for job in jobs:
        job.stdin.close()
    assert {job.wait(PATIENCE) for job in jobs} == {0}
    rows = lines_of(out) if form == "json" else csv.DictReader(out.read_text().splitlines())
    assert sorted(row["name"] for row in rows) == sorted(names)


def test_appending_waits_for_the_lock_and_mends_a_cut_line(plain_cli, spawn, tmp_path):
    out = tmp_path / "out"
    with out.open("w") as other:
        fcntl.lockf(other, fcntl.LOCK_EX)
        argv = *plain_cli.argv, "run", "--append", "-o", out, executable()
        job = spawn(*argv, stdin=subprocess.DEVNULL)
        with open("/proc/locks") as locks:
            wait_until(lambda: locks.seek(0) or re.search(rf"-> .* {job.pid} ", locks.read()))
        other.write('{"cut')
    assert job.wait(PATIENCE) == 0
    cut, whole = out.read_text().splitlines()
    assert (cut, json.loads(whole)["command"]) == ('{"cut', str(executable()))


@pytest.mark.parametrize("form", ["json", "csv"])
def test_appending_to_another_format_is_refused(script, tmp_path, form):
    (tmp_path / "other").write_text("format_version,gcs\n1,2\n")
    done = script("./bench", "--append", "-o", "other", "--format", form)
    assert (done.returncode, "cannot append" in done.stderr) == (OWN_FAILURE, True)
    assert (tmp_path / "other").read_text() == "format_version,gcs\n1,2\n"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--append"], "needs -o"),
        (["--each", "--interval=1"], "neither"),
        (["--name="], "1 to 1000"),
        (["--each", "--format=prometheus"], "json and csv"),
        (["--append", "-o", "/dev/null", "--format=table"], "json and csv"),
    ],
)
def test_options_that_do_not_go_together(cli, options, said):
    assert said in cli.refusal(OWN_FAILURE, "run", *options, "echo", "started")


def test_a_gate_on_the_sampled_peak_gets_a_warning(script):
    for each in [], ["--each"]:
        done = script("./bench; ./bench", *each, "--fail-if=max_live_bytes > 1GB")
        assert (done.returncode, done.stderr.count("only at major GCs")) == (0, 1)


def test_polyml_has_a_peak_though_it_has_shrunk(plain_cli, tmp_path):
    program = """
        val keep = ref (List.tabulate (100, fn i => Array.array (100000, i)));
        val () = keep := [];
        val () = app (fn _ => PolyML.fullGC ()) [1, 2, 3, 4];
        val () = print (TextIO.inputAll (TextIO.openIn "/proc/self/status"));
    """
    env = os.environ | {"HOME": str(tmp_path), "POLYSTATSDIR": str(tmp_path)}
    options = "-o", tmp_path / "out", "--each", "--fail-if=process_peak_rss_bytes > 80MB"
    done = plain_cli("run", *options, tool("poly"), "-q", "--exportstats", input=program, env=env)
    own = int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1]) * 1024
    assert done.returncode == THRESHOLD
    assert lines_of(tmp_path / "out")[0]["process_peak_rss_bytes"] == pytest.approx(own, rel=0.05)
