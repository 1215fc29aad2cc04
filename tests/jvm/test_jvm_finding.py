"""Finding a JVM's counters wherever they are, and running Java programs."""

import json
import shutil
import struct
from pathlib import Path

import pytest

from support import isolation, jvm, workload
from support.command import NO_STATS, USAGE
from support.host import TESTS

SAVED = TESTS / "fixtures/jvm/17-parallel.hsperfdata"


def file_of(pid):
    maps = Path(f"/proc/{pid}/maps").read_text()
    [path] = [word for word in maps.split() if "hsperfdata" in word]
    return Path(path)


def test_a_jvm_in_a_container_is_read_by_its_outer_pid(cli, start_jvm):
    own_folder = (
        "mkdir -p /tmp/hsperfdata_root; mount -t tmpfs -o mode=755 none /tmp/hsperfdata_root"
    )
    container = *isolation.own_pids(), *isolation.with_mounts(own_folder)
    target = start_jvm(under=container)
    target.do("major")
    [pid] = Path(f"/proc/{target.pid}/task/{target.pid}/children").read_text().split()
    assert file_of(pid).name == "1"
    assert cli.get(pid)["gcs"] == target.own_stats()["gcs"] > 0


def test_a_jvm_whose_file_was_cleaned_away_is_still_read(cli, start_jvm):
    target = start_jvm()
    file_of(target.pid).unlink()
    target.do("major")
    assert cli.get(target.pid)["gcs"] == target.own_stats()["gcs"] > 0


def test_the_file_is_read_where_memory_may_not_be(plain_build, plain_cli, start_jvm):
    target = start_jvm()
    target.do("major")
    denied = plain_cli.under(plain_build.program("deny_vm_read"))
    assert denied.get(target.pid)["gcs"] == target.own_stats()["gcs"] > 0


def test_a_jvm_without_counters_is_refused_with_the_flag(cli, start_jvm):
    assert "-XX:-UsePerfData" in cli.refusal(NO_STATS, "get", start_jvm("-XX:-UsePerfData").pid)


@pytest.mark.parametrize("table", ["heap", "threads"])
def test_a_table_that_the_jvm_lacks_names_jcmd(plain_cli, start_jvm, table):
    assert "jcmd" in plain_cli.refusal(NO_STATS, table, start_jvm().pid)


def test_a_saved_file_gives_what_the_process_gave(cli, start_jvm, tmp_path):
    target = start_jvm("-XX:+UseParallelGC")
    target.do("retain 4", "major")
    copy = shutil.copy(file_of(target.pid), tmp_path)
    saved, live = cli.get(f"--file={copy}"), cli.get(target.pid)
    names = ["runtime", "runtime_version", "gcs", "gc", "major_live_bytes", "heap_bytes"]
    assert [saved[name] for name in names] == [live[name] for name in names]
    assert (saved["major_gcs"], saved["pid"]) == (1, None)


DAMAGE = {
    "within its header": lambda data: data[:20],
    "cut off": lambda data: data[:5000],
    "byte order": lambda data: data[:4] + b"\0" + data[5:],
    "not version 2": lambda data: data[:5] + b"\1" + data[6:],
    "wrong length": lambda data: data[:32] + struct.pack("<i", -8) + data[36:],
    "limit of 2 MiB": lambda data: data + bytes(2 << 20),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_refused_with_the_cause(cli, tmp_path, cause):
    (tmp_path / "copy").write_bytes(DAMAGE[cause](SAVED.read_bytes()))
    assert cause in cli.refusal(USAGE, "get", "--file", tmp_path / "copy")


@pytest.mark.parametrize(
    ("jdk", "flags"), [*((jdk, []) for jdk in jvm.JDKS), ("system", ["-XX:+PerfDisableSharedMem"])]
)
def test_run_gives_the_totals_of_a_java_program(plain_cli, jdk, flags):
    command = jvm.command("-XX:+UseSerialGC", *flags, jdk=jdk)
    done = plain_cli("run", "--quiet", "--format=json", *command, input="churn 50\nmajor\nstats\n")
    totals = json.loads(done.stderr)
    assert f"gcs = {totals['gcs']} fullGcs = {totals['major_gcs']} " in done.stdout
    assert (totals["runtime"], totals["partial"]) == ("jvm", False)


@pytest.mark.parametrize("flags", [[], ["-XX:-UsePerfData"]])
@pytest.mark.parametrize("options", [[], ["--each"]])
def test_run_judges_the_haskell_program_behind_a_java_wrapper(plain_cli, tmp_path, options, flags):
    out = tmp_path / "out.json"
    gate = "run", *options, "-o", out, "--fail-if=allocated_bytes > 100GiB"
    done = plain_cli(*gate, *jvm.command(*flags), workload.executable(), input="major\n")
    assert done.returncode == 0, done.stderr
    assert json.loads(out.read_text())["runtime"] == "ghc"
