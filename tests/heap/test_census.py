"""A census equals what a program is known to hold, and what +RTS -hT finds."""

import collections
import csv
import os
import pty
import re
import subprocess
import time
from pathlib import Path

import pytest

from support.command import NO_STATS, USAGE
from support.host import TESTS, cached_program, tool
from support.known_heaps import BIN, largest_thunk, row, table
from support.pandoc import MARKDOWN, PANDOCS
from support.processes import is_idle, wait_until

N = 20_000
WAYS = ["stripped", "threaded-stripped", "dynamic", "8.2", "8.2-threaded", "9.6", "9.6-threaded"]


def check_mixed(census):
    assert row(census, "Main.Order") == (N, 32 * N)
    assert row(census, "Main.Cached") == (N // 2, 20 * N)
    assert row(census, "Main.Held") == (N // 4, 4 * N)
    assert row(census, BIN) == (N, 48 * N)
    assert (largest_thunk(census)["count"], largest_thunk(census)["bytes"]) == (N, 40 * N)
    assert census["total_bytes"] == sum(each["bytes"] for each in census["rows"])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("method", ["walk", "live"])
def test_each_way_of_building(cli, known_heap, way, method):
    target = known_heap("mixed", N, way)
    census = table(cli, "heap", target.pid, *["--live"] * (method == "live"))
    check_mixed(census)
    assert (census["method"], census["pid"]) == (method, target.pid)
    assert (census["paused_ns"] > 0) == (method == "live")


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped", "9.6-threaded"])
@pytest.mark.parametrize("flag", ["-c", "--nonmoving-gc", "-G1", "-G3", "-xb0x5000000000"])
def test_each_collector(plain_cli, known_heap, way, flag):
    target = known_heap("mixed", N, way, flag)
    check_mixed(table(plain_cli, "heap", target.pid))
    check_mixed(table(plain_cli, "heap", target.pid, "--live"))


@pytest.mark.parametrize("way", ["stripped", "8.2-threaded", "9.6-threaded"])
def test_the_gaps_that_updates_leave_are_passed_over(cli, known_heap, way):
    census = table(cli, "heap", known_heap("slop", N, way).pid)
    assert largest_thunk(census)["count"] == N // 2
    assert row(census, BIN)[0] == N
    assert N // 10 <= row(census, "ARR_WORDS")[0] < N // 10 + 50


@pytest.mark.parametrize("way", ["threaded-stripped", "8.2", "9.6"])
def test_pinned_large_and_compact_data_are_told_apart(cli, known_heap, way):
    target = known_heap("bytes", N, way)
    for census in table(cli, "heap", target.pid), table(cli, "heap", target.pid, "--live"):
        assert 20 * 3_000_016 <= row(census, "ARR_WORDS", "large")[1] < 20 * 3_000_016 + 100_000
        assert row(census, "ARR_WORDS", "pinned")[1] >= 116 * N
        assert row(census, "COMPACT_NFDATA", "compact")[0] == 1
        assert row(census, "COMPACT_NFDATA", "compact")[1] >= 48 * N // 10
        assert row(census, "Main.Session") == (0, 0)
    [pinned] = [each for each in census["rows"] if each["space"] == "pinned"]
    assert 120 * N // 25 <= pinned["payload_bytes"] < 140 * N // 25 + 2000


def test_a_sample_is_within_its_stated_error(plain_cli, known_heap):
    target = known_heap("big", 600_000)
    exact = table(plain_cli, "heap", target.pid, "--exact")
    samples = [table(plain_cli, "heap", target.pid) for _ in range(20)]
    assert (exact["method"], samples[0]["method"]) == ("walk", "sampled")
    assert "estimates" in samples[0]["note"]
    is_within = [
        abs(each["bytes"] - row(exact, each["name"], each["space"])[1]) <= each["error_bytes"]
        for sample in samples
        for each in sample["rows"][:8]
    ]
    assert sum(is_within) >= 0.9 * len(is_within)
    assert all(s["rows"][0]["error_bytes"] < 0.2 * s["rows"][0]["bytes"] for s in samples)

    screen, terminal = pty.openpty()
    subprocess.run(
        [*plain_cli.argv, "heap", str(target.pid), "--exact"],
        stderr=terminal,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    assert b"walked 64 of" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_a_busy_program_never_gives_a_census_from_the_middle_of_a_major_gc(plain_cli, known_heap):
    count = 100_000
    target = known_heap("churn", count, "threaded-stripped")
    deadline = time.monotonic() + 2
    while time.monotonic() < deadline:
        census = table(plain_cli, "heap", target.pid, "--exact")
        # A heap is collected when it has doubled. One that is half copied is far off.
        assert row(census, "Main.Session")[0] >= 0.98 * count
        assert census["total_bytes"] < 2.6 * 88 * count
        assert "--live" in census["note"]


def test_after_a_major_gc_the_garbage_is_gone(plain_cli, spawn, workload):
    target = workload("threaded")
    target.do("retain 40", "major", "release", "retain 4", "minor", "minor")
    before = table(plain_cli, "heap", target.pid)
    assert before["total_bytes"] > 43 << 20
    assert before["promoted_bytes"] == pytest.approx(4 << 20, rel=0.2)
    assert table(plain_cli, "heap", target.pid, "--live")["total_bytes"] < 5 << 20

    waiting = spawn(*plain_cli.argv, "heap", target.pid, "--after-major-gc", "--format", "csv")
    while waiting.poll() is None:
        target.do("major")
        time.sleep(0.1)
    assert 3 << 20 < int(next(csv.DictReader(waiting.stdout))["total_bytes"]) < 5 << 20


def last_profile(path):
    """The last census of +RTS -hT, with clean and dirty objects as one."""
    sizes = collections.Counter()
    sample = path.read_text().split("BEGIN_SAMPLE")[-1]
    for name, size in re.findall(r"^(\S+)\t(\d+)$", sample, re.MULTILINE):
        sizes[re.sub(r"(_CLEAN|_DIRTY|(?<=FROZEN)0)$", "", name)] += int(size)
    return sizes


def in_the_terms_of_a_profile(census):
    sizes = collections.Counter()
    for each in census["rows"]:
        is_constructor = each["closure_type"].startswith("CONSTR")
        sizes[each["name"] if is_constructor else each["closure_type"]] += each["bytes"]
    return sizes


@pytest.mark.parametrize("version", PANDOCS)
def test_pandoc_against_its_own_profile(plain_cli, stalled, tmp_path, monkeypatch, version):
    monkeypatch.chdir(tmp_path)
    # With -i0 each GC is followed by a profile. The last comes when the program has been idle.
    pandoc = stalled([cached_program("pandoc", version)], MARKDOWN, GHCRTS="-hT -i0 -I0.3 -A16m")

    def agree():
        ours = in_the_terms_of_a_profile(table(plain_cli, "heap", pandoc.pid, "--exact"))
        theirs = last_profile(tmp_path / "pandoc.hp")
        print(ours - theirs, theirs - ours)
        # The profile leaves out the pinned block that is being filled.
        bytes_agree = abs(ours.pop("ARR_WORDS") - theirs.pop("ARR_WORDS", 0)) <= 32 * 1024
        return bytes_agree and ours == theirs and len(theirs) > 40

    wait_until(agree, "the census to equal the profile")


@pytest.mark.parametrize(
    ("version", "flags"),
    [("3.7.0.2", ""), ("3.12.1", ""), ("3.12.1", "--nonmoving-dense-allocator-count=32")],
)
def test_the_segments_of_newer_releases(plain_cli, spawn, version, flags):
    """The mark follows pointers, so it does not depend on the sizes of the slots."""
    script = TESTS / "workloads/segments.lua"
    pandoc = spawn(cached_program("pandoc", version), "lua", script, "+RTS", "-xn", *flags.split())
    assert pandoc.stdout.readline() == "ready\n"
    live = table(plain_cli, "heap", pandoc.pid, "--live")
    census = table(plain_cli, "heap", pandoc.pid, "--exact")
    assert row(live, "ARR_WORDS")[1] > 20_000 * 200
    for name in "ARR_WORDS", "Text.Pandoc.Definition.Str":
        assert row(census, name)[1] >= 0.9 * row(live, name)[1] > 0


def test_a_heap_with_holes(cli, known_heap):
    """The debug runtime makes the megablocks that it frees unreadable."""
    target = known_heap("hole", 300_000, "9.6-debug")
    maps = Path(f"/proc/{target.pid}/maps").read_text()
    assert len(re.findall(r"^42\w{8}-\w+ rw", maps, re.MULTILINE)) > 1
    for method in "--exact", "--live":
        assert row(table(cli, "heap", target.pid, method), "Main.Order")[0] == 300_000
    assert table(cli, "threads", target.pid)["total"] == 1


def test_ghci(plain_cli, spawn):
    ghci = spawn(tool("ghc"), "--interactive", "-v0", "-ignore-dot-ghci", "+RTS", "-I0")
    lines = [
        "data Kept = Kept !Int",
        "let kept = map Kept [1 .. 30000]",
        "sum [n | Kept n <- kept]",
    ]
    print(*lines, "System.Mem.performMajorGC >> print 0", sep="\n", file=ghci.stdin, flush=True)
    assert [ghci.stdout.readline() for _ in range(2)] == ["450015000\n", "0\n"]
    wait_until(lambda: is_idle(ghci.pid))
    major_live = plain_cli.get(ghci.pid)["max_live_bytes"]
    for method in "--exact", "--live":
        census = table(plain_cli, "heap", ghci.pid, method)
        assert row(census, ".Kept")[0] == 30_000
        assert census["total_bytes"] == pytest.approx(major_live, rel=0.05)


def test_a_profiling_build_is_refused_by_name(cli, workload):
    assert "profiling build" in cli.refusal(NO_STATS, "heap", workload("profiled").pid)


@pytest.mark.parametrize(
    "words",
    [
        "--live --exact",
        "--of Bin",
        "--max-pause 1",
        "--exe x",
        "--core x",
        "--retainers --after-major-gc",
    ],
)
def test_options_that_do_not_go_together(plain_cli, words):
    plain_cli.refusal(USAGE, "heap", os.getpid(), *words.split())
