"""Each package in dist/ installs outside the checkout and reads a running Haskell program.

`make dist` runs these tests. They take too long for `make test`.
"""

import json
import os
import shutil
import sys

import pytest

from support import arm, patients
from support.command import Command
from support.gclog import GcLog, flat
from support.host import GLIBC_2_17, ROOT, cached_program, output_of, tool
from support.installed import PIP, link_hook, new_environment
from support.known_heaps import BIN, KnownHeap, row, table

DIST = ROOT / "dist"
ENTRIES = 20_000
READ_HEAP = """
import sys, rtsstats
with rtsstats.attach(int(sys.argv[1])) as process:
    print(sum(row["count"] for row in process.heap().rows if row["name"].endswith(sys.argv[2])))
"""
COLLECT_IN_THREADS = """
import concurrent.futures, gc, sys, rtsstats

def collect():
    for _ in range(200):
        rtsstats.cpython.enable(export=False)
        gc.collect()

def restart():
    for _ in range(200):
        rtsstats.cpython.disable()
        rtsstats.cpython.enable(export=False)

gc.disable()
for jobs in ([collect, restart, restart, collect], [collect] * 4):
    rtsstats.cpython.disable()
    rtsstats.cpython.enable(export=False)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()
    assert len(gc.callbacks) == 1
assert rtsstats.get_rts_stats("cpython").major_gcs == gc.get_stats()[2]["collections"]
assert not sys._is_gil_enabled()
"""
#: shellcheck works through the script, and then waits for a FIFO that nobody writes to.
ON_AARCH64 = r"""
(echo '#!/bin/sh'; yes 'echo $unquoted' | head -n 12) >/tmp/script
mkfifo /tmp/next
GHCRTS=-S shellcheck /tmp/script /tmp/next >/dev/null 2>/tmp/log &
pid=$!
exec 3>/tmp/next
until [ "$(cut -d' ' -f3 /proc/$pid/stat)" = S ]; do sleep 0.1; done
section get; rtsstats get $pid --format json
section heap; rtsstats heap $pid --format json
section log; cat /tmp/log
"""


def package(pattern):
    [path] = DIST.glob(pattern)
    return path


def install_wheel(python, folder):
    """Install it where there is no compiler, nor any other program."""
    python = new_environment(python, folder)
    wheel = package("*-cp310-abi3-*manylinux_2_17_x86_64*.whl")
    env = os.environ | {"PATH": os.fspath(python.parent)}
    output_of(*PIP, "--python", python, "install", "--only-binary=:all:", wheel, env=env)
    return python


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def check_main_job(children, gc_log):
    """Hold `heap` against a heap that we know and `get` against +RTS -S, and then Python too."""

    def check(command, *python):
        target = KnownHeap(children, "slop", ENTRIES, "threaded-stripped", gc_log.flag)
        assert row(table(command, "heap", target.pid), BIN)[0] == ENTRIES
        gc_log.check(flat(command.get(target.pid)))
        if python:
            assert int(output_of(*python, "-c", READ_HEAP, target.pid, BIN)) == ENTRIES

    return check


def test_the_sdist_on_free_threaded_python(tmp_path, check_main_job):
    base = cached_program("python-freethreading", "3.14", "python3")
    # It needs its own pip, since an older one takes cffi's wheel for the ordinary CPython.
    output_of(base, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    output_of(python, "-m", "pip", "install", "--no-cache-dir", package("*.tar.gz"))
    check_main_job(Command(python.with_name("rtsstats")), python)
    output_of(python, "-W", "error", "-c", COLLECT_IN_THREADS)


def test_the_wheel_on_the_oldest_python(tmp_path, check_main_job):
    python = install_wheel(cached_program("python", "3.10"), tmp_path / "venv")
    check_main_job(Command(python.with_name("rtsstats")), python)


def test_the_wheels_command_on_glibc_2_17(tmp_path, check_main_job):
    python = install_wheel(sys.executable, tmp_path / "venv")
    libraries = GLIBC_2_17 / "lib64"
    # Run as a command, a loader this old leaves stdout null in a position-independent program.
    command = python.with_name("rtsstats")
    output_of(tool("patchelf"), "--set-interpreter", libraries / "ld-linux-x86-64.so.2", command)
    check_main_job(Command("env", f"LD_LIBRARY_PATH={libraries}", command), python)


@pytest.mark.parametrize("builder", ["ghc", "cabal"])
def test_the_wheels_hook_needs_the_package_only_to_build(builder, tmp_path, workload):
    python = install_wheel(sys.executable, tmp_path / "venv")
    path = f"{python.parent}:{os.environ['PATH']}"
    program = link_hook(builder, tmp_path, {"PATH": path}, after_pip=True)
    command = Command(shutil.copy(python.with_name("rtsstats"), tmp_path))
    shutil.rmtree(tmp_path / "venv")
    target = workload(program=program)
    target.do("major", "major")
    assert command.get(target.pid, "--recorder", "ghc")["major_gcs"] == 2


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_the_commands_need_no_library(processor):
    headers = output_of(tool("readelf"), "--program-headers", package(f"*-linux-{processor}"))
    assert "LOAD" in headers
    assert "INTERP" not in headers


def test_the_command_for_x86_64(tmp_path, check_main_job):
    check_main_job(Command(shutil.copy(package("*-linux-x86_64"), tmp_path / "rtsstats")))


def test_the_command_finds_a_leak_by_itself(tmp_path, children):
    alone = Command("env", "-i", shutil.copy(package("*-linux-x86_64"), tmp_path / "rtsstats"))
    target = patients.start(children, {"requests": 20, "body": 100, "leak": 2048})
    assert "Main.Leak" in alone.output("report", "--pid", target.pid, "--for=6", "--live")


def test_the_command_for_aarch64(tmp_path):
    sections = arm.run_script(ON_AARCH64, tmp_path, {"rtsstats": package("*-linux-aarch64")})
    log = GcLog(tmp_path / "gc.log")
    log.path.write_text(sections["log"])
    sample, census = flat(json.loads(sections["get"])), json.loads(sections["heap"])
    log.check(sample)
    # Since the last GC, the program has added only a few large objects, such as its buffers.
    assert 0 <= census["total_bytes"] - log.rows()[-1].live < 100_000
    assert any(each["name"].startswith("ShellCheck") for each in census["rows"])
