"""A core file gives what its process gave."""

import os
import resource
import shutil
import signal
import warnings
from pathlib import Path

import pytest

from support.command import NO_STATS, USAGE
from support.host import output_of, tool
from support.known_heaps import executable, row, table

N = 20_000


def gcore(target, folder):
    output_of(tool("gcore"), "-o", folder / "core", target.pid)
    return folder / f"core.{target.pid}"


def crash(target, folder):
    """The kernel's core, which lands in the process's folder."""
    pattern = Path("/proc/sys/kernel/core_pattern").read_text()
    if (
        not pattern.startswith("core")
        or resource.getrlimit(resource.RLIMIT_CORE)[1] != resource.RLIM_INFINITY
    ):
        warnings.warn(
            "this machine keeps no cores here, so gcore stands in for the kernel", stacklevel=1
        )
        return gcore(target, folder)
    resource.prlimit(target.pid, resource.RLIMIT_CORE, (resource.RLIM_INFINITY,) * 2)
    target.process.send_signal(signal.SIGABRT)
    target.process.wait()
    [core] = folder.glob("core*")
    return core


@pytest.mark.parametrize("way", ["threaded-stripped", "dynamic", "9.6-threaded"])
@pytest.mark.parametrize("take", [gcore, crash])
def test_a_core_equals_its_process(cli, known_heap, tmp_path, way, take):
    target = known_heap("mixed", N, way, cwd=tmp_path)
    questions = [["heap"], ["heap", "--live"], ["heap", "--retainers"], ["threads"]]
    running = [table(cli, *words, target.pid)["rows"][:4] for words in questions]
    sample = cli.get(target.pid)
    core = take(target, tmp_path)
    for words, rows in zip(questions, running, strict=True):
        saved = table(cli, *words, "--core", core)
        for ours, theirs in zip(saved["rows"], rows, strict=False):
            assert ours | {"share": None} == theirs | {"share": None}
        assert len(saved["rows"]) >= len(rows) > 0
        assert (saved["pid"], saved["sampled_unix_ns"]) == (target.pid, None)
    saved = table(cli, "get", "--core", core)
    for name in "pid", "gcs", "allocated_bytes", "runtime_version", "nursery_bytes":
        assert saved[name] == sample[name]
    assert saved["process_rss_bytes"] is saved["sampled_unix_ns"] is None


def test_a_program_that_has_moved_or_changed(cli, known_heap, tmp_path):
    program = Path(shutil.copy(executable("stripped"), tmp_path / "service"))
    target = known_heap("mixed", N, under=["sh", "-c", f'shift; exec {program} "$@"', "sh"])
    core = gcore(target, tmp_path)
    program.unlink()
    assert "say where it is with --exe" in cli.refusal(USAGE, "heap", "--core", core)
    wrong = cli.refusal(USAGE, "heap", "--core", core, "--exe", executable("threaded-stripped"))
    assert "is not the program" in wrong
    assert (
        row(table(cli, "heap", "--core", core, "--exe", executable("stripped")), ".Order")[0] == N
    )
    assert "no next major GC" in cli.refusal(
        USAGE, "heap", "--core", core, "--exe", executable("stripped"), "--after-major-gc"
    )


def test_files_that_are_no_whole_core(cli, known_heap, spawn, tmp_path):
    core = gcore(known_heap("mixed", N), tmp_path)
    assert "is the input" in cli.refusal(USAGE, "heap", "--core", core, "-o", core)
    os.truncate(core, core.stat().st_size // 2)
    assert "is cut off" in cli.refusal(USAGE, "get", "--core", core)
    assert "not a core file" in cli.refusal(USAGE, "threads", "--core", executable("stripped"))
    other = gcore(spawn("sleep", "60"), tmp_path)
    assert "(sleep) has no runtime" in cli.refusal(NO_STATS, "heap", "--core", other)


def test_a_crash_in_the_middle_of_a_gc(cli, children, tmp_path):
    script = [
        "-ex",
        "break performMajorGC",
        "-ex",
        "run",
        "-ex",
        "break traverseWeakPtrList",
        "-ex",
        "continue",
        "-ex",
        "gcore core",
    ]
    output_of(
        tool("gdb"),
        "-batch",
        "-nx",
        *script,
        "--args",
        executable("plain"),
        "mixed",
        N,
        cwd=tmp_path,
    )
    for words in ["heap"], ["heap", "--live"], ["threads"]:
        assert "in the middle of a GC" in cli.refusal(USAGE, *words, "--core", tmp_path / "core")
    assert table(cli, "get", "--core", tmp_path / "core")["gcs"] > 0
