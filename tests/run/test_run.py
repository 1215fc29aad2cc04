"""rtsstats run."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest

import rtsstats
from support.host import ROOT, TESTS, cached_program, output_of, tool
from support.isolation import unprivileged
from support.processes import PATIENCE, wait_for_state, wait_until
from support.python import python_argv
from support.workload import WAYS, executable

THRESHOLD, OWN_FAILURE = 122, 125
PANDOCS = ["2.2.2", "2.9.2.1", "2.19.2", "3.1.3", "3.1.12.3", "3.12.1"]
WORK = "retain 4\nmajor\nallocate 8\n"


@pytest.fixture
def run(cli, tmp_path):
    """run(*words, input=...) gives the finished process, with the last sample as `sample`."""

    def start(*words, command=cli, **options):
        done = command("run", "-o", tmp_path / "out", *words, **{"input": ""} | options)
        lines = (tmp_path / "out").read_text().splitlines() if (tmp_path / "out").exists() else []
        done.samples = [json.loads(line) for line in lines]
        done.sample = done.samples[-1] if lines else None
        return done

    return start


def assert_equals_own_report(plain_cli, tmp_path, argv, text):
    env = os.environ | {"GHCRTS": "-s"}
    done = plain_cli("run", "-o", tmp_path / "out", "--", *argv, input=text, env=env)
    sample = json.loads((tmp_path / "out").read_text())
    report = done.stderr.replace(",", "")
    labels = {
        "allocated_bytes": "allocated",
        "copied_bytes": "copied",
        "max_live_bytes": "maximum residency",
    }
    expected = {
        name: int(re.search(rf"(\d+) bytes {label}", report)[1]) for name, label in labels.items()
    }
    expected |= {"gcs": sum(map(int, re.findall(r"(\d+) colls", report))), "partial": False}
    assert {name: sample[name] for name in expected} == expected


@pytest.mark.parametrize("version", PANDOCS)
def test_pandoc_equals_its_exit_report(plain_cli, tmp_path, version):
    assert_equals_own_report(
        plain_cli, tmp_path, [cached_program("pandoc", version)], "*a* b\n\n" * 500
    )


@pytest.mark.parametrize("way", WAYS)
def test_the_workload_equals_its_exit_report(plain_cli, tmp_path, way):
    assert_equals_own_report(plain_cli, tmp_path, [executable(way)], WORK)


def test_shellcheck_and_ghc_behind_its_script(plain_cli, tmp_path):
    assert_equals_own_report(plain_cli, tmp_path, [tool("shellcheck"), "-"], "#!/bin/sh\necho $x\n")
    assert_equals_own_report(plain_cli, tmp_path, [tool("ghc"), "-e", "1"], "")


@pytest.mark.parametrize("flags", ["", "-threaded", "-dynamic", "8.2"])
def test_a_bare_exit_just_after_a_major_gc_is_partial(plain_cli, tmp_path, flags):
    ghc = [cached_program("ghc", "8.2.2")] if flags == "8.2" else [tool("ghc"), *flags.split()]
    output_of(
        *ghc, TESTS / "workloads/Abrupt.hs", "-outputdir", tmp_path, "-o", tmp_path / "abrupt"
    )
    done = plain_cli("run", "--fail-if=gcs > 99", tmp_path / "abrupt")
    assert (done.returncode, "Partial totals" in done.stderr) == (OWN_FAILURE, True)


def test_streams_and_status_are_the_commands_and_the_process_is_named(run):
    done = run("sh", "-c", f"{executable()}; echo oops >&2; exit 7", input="minor\n")
    assert (done.returncode, done.stdout) == (7, "ready\nok\n")
    assert done.stderr == f"oops\nrtsstats: reporting workload (pid {done.sample['pid']})\n"
    assert (done.sample["gcs"], done.sample["cpu_ns"]) == (2, None)


def test_the_command_inherits_what_run_did(cli):
    inherited = ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
    assert cli("run", *inherited).stdout == output_of(*inherited)


def test_of_several_the_last_to_end_is_reported_unless_one_is_named(run, tmp_path):
    for name in ("cabal", "other", "started"):
        shutil.copy(executable(), tmp_path / name)
    script = "./other <<< major; ./cabal <<< 'spawn ./started'"
    done = run("bash", "-c", script, cwd=tmp_path)
    assert re.search("reporting started .* one of 3", done.stderr)
    assert run("--process=other", "bash", "-c", script, cwd=tmp_path).sample["major_gcs"] == 2


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        (["--fail-if", "allocated_bytes > 2GiB", "--fail-if", "gcs<1"], 0, ""),
        (
            ["--fail-if", "gcs<1", "--fail-if", " allocated_bytes>=11.5 mib "],
            THRESHOLD,
            "failed:  allocated_bytes",
        ),
        (["--fail-if", "gc_cpu_ns > 1min"], OWN_FAILURE, "--timing"),
        (["--timing", "--fail-if", "gc_cpu_ns > 1min"], 0, ""),
        (["--timing", "--fail-if", "gc_cpu_ns > 0.001ms"], THRESHOLD, "failed"),
        (["--no-os-fields", "--fail-if", "process_rss_bytes > 1"], OWN_FAILURE, "leave out"),
        (["--fail-if", "code_bytes > 1"], OWN_FAILURE, "lacks"),
        (["--fail-if", "allocated_bytes > 2G"], OWN_FAILURE, "unit"),
        (["--fail-if", "gcs > 2MB"], OWN_FAILURE, "unit"),
        (["--fail-if", "allocated"], OWN_FAILURE, "rtsstats fields"),
        (["--process", "nobody"], OWN_FAILURE, "named nobody"),
        (["-o", "/dev/full"], OWN_FAILURE, "No space"),
    ],
)
def test_conditions_and_failures(run, options, status, said):
    done = run(*options, "--", executable(), input=WORK)
    assert (done.returncode, said in done.stderr) == (status, True), done.stderr


def test_a_command_without_statistics_destroys_no_file(cli, tmp_path):
    (tmp_path / "kept").write_text("precious")
    for command, status in (
        ("true", OWN_FAILURE),
        ("false", 1),
        (tmp_path / "kept", 126),
        ("no-such", 127),
    ):
        done = cli("run", "-o", tmp_path / "kept", command)
        assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert (tmp_path / "kept").read_text() == "precious"


def test_signals_reach_the_command_and_a_killed_one_is_partial(spawn, plain_cli, tmp_path):
    out = tmp_path / "out"
    runner = spawn(*plain_cli.argv, "run", "--interval=0.01", "-o", out, executable("plain"))
    print("major", file=runner.stdin, flush=True)
    assert [runner.stdout.readline(), runner.stdout.readline()] == ["ready\n", "ok\n"]
    wait_until(lambda: out.exists() and out.read_text().count("\n") >= 3)
    pid = json.loads(out.read_text().splitlines()[0])["pid"]
    os.kill(pid, signal.SIGSTOP)
    wait_for_state(pid, "t")
    os.kill(pid, signal.SIGCONT)
    print("minor", file=runner.stdin, flush=True)
    assert runner.stdout.readline() == "ok\n"
    runner.terminate()
    assert runner.wait(PATIENCE) == -signal.SIGTERM
    last = json.loads(out.read_text().splitlines()[-1])
    assert (last["gcs"], last["partial"]) == (2, True)


def test_the_last_line_of_a_recording_is_final(run):
    done = run("--interval=0.002", executable(), input="allocate 300\n")
    assert [sample["partial"] for sample in done.samples] == [True] * (len(done.samples) - 1) + [
        False
    ]
    assert len(done.samples) > 2


def test_a_recording_has_only_the_reported_process(run, tmp_path):
    (tmp_path / "Main.hs").write_text("import Control.Concurrent\nmain = threadDelay 300000")
    script = f"echo allocate 300 | {executable()}; {tool('ghc')} -v0 Main.hs && ./Main; true"
    done = run("--interval=0.01", "sh", "-c", script, cwd=tmp_path)
    assert re.search(rf"starts again with Main \(pid {done.sample['pid']}\)", done.stderr)
    assert [each["pid"] for each in done.samples] == [done.sample["pid"]] * len(done.samples)
    assert len(done.samples) > 1
    assert "with ghc" not in done.stderr


@pytest.mark.parametrize("call", ["epoll_wait", "recv", "sigtimedwait"])
def test_a_signal_that_is_ignored_fails_no_call(cli, plain_build, call):
    program = plain_build.program("ignored_signals")
    assert cli("run", program, call).stdout == output_of(program, call)
    assert output_of(program, call) == "timed out, none blocked\n"
    assert cli("run", program, call, "handled").stdout == "interrupted, none blocked\n"


def test_where_tracing_is_forbidden_the_totals_are_partial(run, plain_cli):
    traced = plain_cli.under(tool("strace"), "-f", "-o", "/dev/null")
    done = run("--fail-if=gcs<0", executable(), command=traced, input="allocate 300\n")
    assert (done.returncode, done.sample["partial"]) == (OWN_FAILURE, True)
    assert "tracing is forbidden" in done.stderr


def test_it_needs_no_privilege(plain_build):
    with open(plain_build.command, "rb") as command:
        argv = [
            *unprivileged(),
            f"/proc/self/fd/{command.fileno()}",
            "run",
            tool("shellcheck"),
            "--version",
        ]
        done = subprocess.run(argv, pass_fds=[command.fileno()], capture_output=True, text=True)
    assert (done.returncode, "\nTotals\n" in done.stderr) == (0, True), done.stderr


def test_a_recorder_is_exported_and_read_after_its_end(run):
    program = """
        with rtsstats.record.Recorder("brief") as recorder:
            recorder.record_gc(allocated_bytes=4096)
    """
    sample = run(*python_argv(program)).sample
    assert (sample["runtime_version"], sample["allocated_bytes"], sample["partial"]) == (
        "brief",
        4096,
        False,
    )


def test_a_destroyed_recorder_is_kept_only_if_the_variable_is_1(plain_cli):
    program = python_argv('rtsstats.record.Recorder("brief").close()')
    for value, status in ("1", 0), ("0", OWN_FAILURE), ("", OWN_FAILURE):
        assert plain_cli("run", "env", f"RTSSTATS_KEEP={value}", *program).returncode == status


def test_a_build_that_fails_gives_no_totals(run, plain_cli, tmp_path):
    package = "cabal-version: 2.0\nname: app\nversion: 0\nbuild-type: Simple\nexecutable app\n"
    package += "  main-is: Main.hs\n  build-depends: base\n  default-language: Haskell2010\n"
    (tmp_path / "app.cabal").write_text(package)
    (tmp_path / "config").touch()  # With no repository in it, cabal stays off the network.
    env = os.environ | {"CABAL_DIR": str(tmp_path), "CABAL_CONFIG": str(tmp_path / "config")}

    def cabal_run(source):
        (tmp_path / "Main.hs").write_text(source)
        return run(tool("cabal"), "run", "--offline", command=plain_cli, cwd=tmp_path, env=env)

    broken = cabal_run("main = oops")
    assert (broken.returncode, broken.sample) == (1, None)
    assert "the build failed" in broken.stderr
    failing = cabal_run('main = fail "oops" :: IO ()')
    assert (failing.returncode, failing.sample["partial"]) == (1, False)
    assert "reporting app " in failing.stderr


def test_a_failure_of_the_command_is_named_when_a_condition_wins(run):
    script = f"{executable()} </dev/null; exit 3"
    done = run("--fail-if", "gcs > 0", "sh", "-c", script)
    assert (done.returncode, "failed too, with status 3" in done.stderr) == (THRESHOLD, True)


def test_timing_is_not_advised_to_a_program_that_ignored_it(run):
    done = run("--timing", "--fail-if", "cpu_ns > 1s", "env", "-u", "GHCRTS", executable())
    assert (done.returncode, "-with-rtsopts=-T" in done.stderr) == (OWN_FAILURE, True)


def test_polyml_is_read_although_it_removes_its_file(run, tmp_path):
    script = "PolyML.fullGC (); PolyML.fullGC ();"
    script += "print (Int.toString (#gcFullGCs (PolyML.Statistics.getLocalStats ())));"
    env = os.environ | {"HOME": str(tmp_path), "POLYSTATSDIR": str(tmp_path)}
    done = run(tool("poly"), "-q", "--exportstats", input=script, env=env)
    assert (done.sample["major_gcs"], done.sample["partial"]) == (int(done.stdout), False)


def test_from_python():
    options = {"input": b"major\nstats\n", "stdout": subprocess.DEVNULL}
    result = rtsstats.run([executable()], timing=True, runtime="ghc", **options)
    stats = result.stats
    assert (result.returncode, result.partial) == (0, False)
    assert (stats.runtime, stats.major_gcs, stats.gc.major) == ("ghc", 2, 1)
    with pytest.raises(rtsstats.NoStatsError, match="status 125"):
        rtsstats.run([executable()], recorder="other", input=b"")
    assert stats.gc_cpu_ns > 0
    with pytest.raises(rtsstats.NoStatsError, match="status 127"):
        rtsstats.run(["no-such-command"])


def test_the_examples_in_the_manual_run(plain_build, tmp_path, monkeypatch):
    page = (ROOT / "docs/run.md").read_text()
    folders = plain_build.command.parent, cached_program("pandoc", "3.12.1").parent
    monkeypatch.setenv("PATH", f"{folders[0]}:{folders[1]}:{os.environ['PATH']}")
    output_of("sh", "-ec", re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1], cwd=tmp_path)
    assert json.loads((tmp_path / "totals.json").read_text())["cpu_ns"] > 0
