"""Go's releases, and Go programs among other processes."""

import json

import pytest

from support import go, jvm, workload
from support.command import NO_STATS
from support.host import ROOT, TESTS, output_of
from support.isolation import own_pids
from support.serving import Server
from support.workload import Workload


def altered(folder, old, new):
    """A copy of the workload with one text in the place of another that is as long."""
    copy = folder / "altered"
    copy.write_bytes(go.executable().read_bytes().replace(old.encode(), new.encode()))
    copy.chmod(0o755)
    return copy


def relabelled(folder, version):
    return altered(folder, f"go{go.NEWEST}", f"go{version}")


@pytest.mark.parametrize("version", ["1.18.9", "1.99.0", "1.260."])
def test_an_unknown_release_is_refused_by_name(cli, spawn, tmp_path, version):
    target = Workload(spawn(relabelled(tmp_path, version)))
    assert f"built with Go {version}, and" in cli.refusal(NO_STATS, "get", target.pid)


def test_an_obfuscated_program_is_refused(cli, spawn, tmp_path):
    target = Workload(spawn(altered(tmp_path, "runtime.gcMarkT", "runtime.unknown")))
    assert "collector was not found" in cli.refusal(NO_STATS, "get", target.pid)


def test_without_the_scheduler_only_the_goroutines_are_absent(cli, spawn, tmp_path):
    target = Workload(spawn(altered(tmp_path, "runtime.gfget", "runtime.other")))
    target.do("major")
    sample = cli.get(target.pid)
    assert (sample["gcs"], sample["threads_total"]) == (target.own_stats()["NumGC"], None)


def test_the_script_derives_the_layout_that_is_stored():
    entry = output_of(go.go(), "run", ROOT / "abi/go-layout.go", env=go.environment())
    [(release, layout)] = json.loads(f"{{{entry}}}").items()
    assert json.loads((ROOT / "abi/go-layouts.json").read_text())[release] == layout


@pytest.mark.parametrize("table", ["heap", "threads"])
def test_a_table_that_go_lacks_names_pprof(plain_cli, start_go, table):
    assert "go tool pprof" in plain_cli.refusal(NO_STATS, table, start_go().pid)


@pytest.mark.parametrize("options", [[], ["--each"]])
def test_run_judges_a_go_program(plain_cli, tmp_path, options):
    out = tmp_path / "out.json"
    gate = "run", *options, "-o", out, "--fail-if=allocated_bytes > 50MiB"
    done = plain_cli(*gate, go.executable(), input="churn 60\nmajor\nstats\n")
    totals = json.loads(out.read_text())
    assert (done.returncode, totals["runtime"], totals["partial"]) == (122, "go", False)
    assert f"NumGC = {totals['gcs']} PauseTotalNs = {totals['gc_elapsed_ns']} " in done.stdout


@pytest.mark.parametrize("version", [go.NEWEST, "1.99.0"])
@pytest.mark.parametrize("options", [[], ["--each"]])
def test_run_judges_the_haskell_program_behind_a_go_wrapper(plain_cli, tmp_path, options, version):
    out = tmp_path / "out.json"
    gate = "run", *options, "-o", out, "--fail-if=allocated_bytes > 100GiB"
    done = plain_cli(*gate, relabelled(tmp_path, version), workload.executable(), input="major\n")
    assert done.returncode == 0, done.stderr
    assert json.loads(out.read_text())["runtime"] == "ghc"


def test_run_judges_a_go_program_beside_a_haskell_program(plain_cli, tmp_path):
    (tmp_path / "pack").symlink_to(go.executable())  # As one of Go's own tools is called.
    script = f"echo churn 60 | ./pack; {workload.executable()}"
    gate = "run", "--fail-if=allocated_bytes > 50MiB"
    assert plain_cli(*gate, "sh", "-c", script, input="", cwd=tmp_path).returncode == 122


def test_run_judges_the_program_that_go_run_builds(plain_cli, tmp_path):
    out = tmp_path / "out.json"
    command = go.go(), "run", TESTS / "workloads/workload.go"
    done = plain_cli("run", "-o", out, *command, input="major 7\n", env=go.environment())
    assert "reporting workload " in done.stderr
    assert json.loads(out.read_text())["gcs"] == 7


def test_serve_and_ps_take_go_and_the_jvm_like_any_runtime(children, plain_cli, start_go):
    targets = {"go": start_go(), "jvm": jvm.start(children)}
    text = Server(children.spawn, *(target.pid for target in targets.values())).text()
    assert all(f'runtime="{runtime}"' in text for runtime in targets)

    script = '"$@" | (read -r ready; "$0" ps --format=json)'
    for runtime, command in {"go": [go.executable()], "jvm": jvm.command()}.items():
        shell = children.spawn(*own_pids(), "sh", "-c", script, *plain_cli.argv, *command)
        assert json.loads(shell.stdout.readline())["runtime"] == runtime
