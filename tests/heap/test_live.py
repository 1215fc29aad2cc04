"""A mark finds what the next major GC does, and says what holds it."""

from pathlib import Path

import pytest

from support.host import TESTS, cached_program, tool
from support.known_heaps import BIN, row, table
from support.pandoc import MARKDOWN, PANDOCS
from support.processes import is_idle, threads_of, wait_until

N = 100_000


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped", "8.2-threaded", "9.6-threaded"])
@pytest.mark.parametrize(
    ("mode", "count"),
    [
        ("mixed", 4 * N),
        ("slop", 4 * N),
        ("bytes", N),
        ("threads", 5000),
        ("weak", 4 * N),
        ("new-weak", 4 * N),
    ],
)
def test_at_rest_it_is_what_the_next_major_gc_finds(
    plain_cli, known_heap, gc_log, way, mode, count
):
    target = known_heap(mode, count, way, gc_log.flag)
    if mode != "new-weak":
        target.ask()  # The program's first answer allocates its buffers.
    wait_until(lambda: is_idle(target.pid))
    live = table(plain_cli, "heap", target.pid, "--live")["total_bytes"]
    target.ask()
    assert live == pytest.approx(gc_log.rows()[-1].live, rel=0.001)


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped", "8.2-threaded", "9.6-threaded"])
def test_a_busy_program(cli, known_heap, way):
    target = known_heap("churn", N, way)
    for _ in range(8):
        census = table(cli, "heap", target.pid, "--live")
        assert row(census, "Main.Session")[0] == pytest.approx(N, rel=0.001)
        assert row(census, BIN)[0] == pytest.approx(N, rel=0.001)


@pytest.mark.parametrize("version", PANDOCS)
def test_pandoc(plain_cli, stalled, gc_log, version):
    """The next major GC is the one that comes when the program has been idle for a while."""
    pandoc = stalled([cached_program("pandoc", version)], MARKDOWN * 10, GHCRTS="-S -I1.5")
    wait_until(lambda: is_idle(pandoc.pid))
    before = len(gc_log.rows())
    live = table(plain_cli, "heap", pandoc.pid, "--live")["total_bytes"]
    wait_until(lambda: len(gc_log.rows()) > before)
    # GHC does not count the pinned block that it is filling.
    assert live == pytest.approx(gc_log.rows()[before].live, rel=0.001, abs=4096)


def paths(cli, *arguments):
    retainers = table(cli, "heap", *arguments, "--retainers")
    return retainers, {each["path"]: each for each in retainers["rows"]}


@pytest.mark.parametrize("way", ["stripped", "8.2-threaded", "9.6-threaded"])
def test_retainers_are_short_paths_that_share_no_byte(cli, known_heap, way):
    target = known_heap("mixed", N, way)
    retainers, by_path = paths(cli, target.pid)
    first = retainers["rows"][0]
    label = ' "owner"' if way.startswith("9.6") else ""
    assert first["path"].startswith("thread ")
    assert first["path"].endswith(f"{label} > IORef > Map.Bin")
    assert first["count"] == N
    assert first["bytes"] == pytest.approx((48 + 16 + 40) * N, abs=200)  # The thunks share a few.
    assert first["holds"].startswith("thunk in Main")
    held = by_path["stable pointer > list"]
    assert (held["bytes"], held["holds"]) == ((24 + 16) * N // 4, "Main.Held")
    assert sum(each["bytes"] for each in retainers["rows"]) == retainers["total_bytes"]
    assert retainers["total_bytes"] == table(cli, "heap", target.pid, "--live")["total_bytes"]


@pytest.mark.parametrize("name", ["Cached", "Main.Cached", "main:Main.Cached"])
def test_the_paths_to_one_constructor(cli, known_heap, name):
    [only] = paths(cli, known_heap("mixed", N).pid, "--of", name)[0]["rows"]
    assert only["path"].endswith("IORef > list > Main.Cached")
    assert (only["bytes"], only["count"]) == (20 * N, N // 2)


def test_a_name_that_nothing_has_is_pointed_out(plain_cli, known_heap):
    retainers, _ = paths(plain_cli, known_heap("mixed", 10).pid, "--of", "ached")
    assert retainers["rows"] == []
    assert "No live object is named ached" in retainers["note"]


def test_a_weak_pointer_keeps_its_value_only_while_its_key_lives(cli, known_heap):
    target = known_heap("weak", N)
    assert row(table(cli, "heap", target.pid), "Main.Order")[0] == N
    census = table(cli, "heap", target.pid, "--live")
    assert (row(census, "Main.Held")[0], row(census, "Main.Order")[0]) == (N, 0)
    _, by_path = paths(cli, target.pid)
    assert by_path["weak pointer > list"]["holds"] == "Main.Held"


def test_a_long_chain_of_weak_pointers(cli, known_heap):
    target = known_heap("weak-chain", 20_000, "stripped", "-A64k")
    assert row(table(cli, "heap", target.pid, "--live"), "Main.Session")[0] == 20_001


def test_what_ghcs_own_linker_has_loaded(plain_cli, spawn, tmp_path):
    """The external interpreter is a static program that loads packages itself."""
    argv = "--interactive", "-v0", "-ignore-dot-ghci", "-fexternal-interpreter", "-fobject-code"
    ghci = spawn(tool("ghc"), *argv, "-outputdir", tmp_path, TESTS / "workloads/Loaded.hs")
    print("fill >> print 0", file=ghci.stdin, flush=True)
    assert ghci.stdout.readline() == "0\n"
    [interpreter] = [
        int(pid)
        for thread in threads_of(ghci.pid)
        for pid in Path(f"/proc/{ghci.pid}/task/{thread}/children").read_text().split()
    ]
    assert row(table(plain_cli, "heap", interpreter, "--live"), "Loaded.Kept")[0] == 30_000


def test_the_paths_to_threads(cli, known_heap):
    target = known_heap("threads", 500)
    retainers, _ = paths(cli, target.pid, "--of", "TSO")
    count, size = row(table(cli, "heap", target.pid, "--live"), "TSO")
    assert count >= 500
    assert sum(each["bytes"] for each in retainers["rows"]) == size
