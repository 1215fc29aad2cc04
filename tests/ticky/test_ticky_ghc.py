"""Real programs built with -ticky."""

import functools
import hashlib
import json
import shutil
import struct

import pytest

from support.command import NO_STATS, USAGE
from support.host import CACHE, TESTS, locked, output_of, tool
from support.processes import is_idle, wait_until
from support.tamper import poke
from support.ticky import globals_in, rows_in, shown
from support.workload import compiler, release

SOURCE = TESTS / "workloads/Ticky.hs"
WAYS = {
    "plain": [],
    "dynamic": ["-dynamic", "-ticky-allocd", "-ticky-dyn-thunk", "-ticky-LNE"],
    "8.2": [],
    "wasteful": ["-DWASTEFUL"],
}


@functools.cache
def program(way):
    ghc = compiler("8.2" if way == "8.2" else "plain")
    flags = ["-O", "-ticky", "-rtsopts", *WAYS[way]]
    recipe = repr((SOURCE.read_text(), flags, str(ghc), ghc.stat().st_mtime))
    folder = CACHE / "workloads" / f"ticky-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    with locked(folder):
        if not (folder / "program").exists():
            output_of(ghc, *flags, SOURCE, "-outputdir", folder, "-o", folder / "new")
            (folder / "new").replace(folder / "program")
    return folder / "program"


@pytest.fixture
def resting(spawn):
    def start(way, *rts_flags):
        child = spawn(program(way), "+RTS", *rts_flags)
        assert child.stdout.readline()
        wait_until(lambda: is_idle(child.pid), "the program to rest")
        return child

    return start


@pytest.mark.parametrize(
    ("way", "flags"), [("plain", []), ("plain", ["-Z"]), ("dynamic", []), ("8.2", [])]
)
def test_a_live_read_equals_the_report_at_exit(cli, resting, saved, way, flags):
    path = saved("")
    child = resting(way, f"-r{path}", *flags)
    rows, found = shown(cli, "--pid", child.pid)
    child.stdin.close()
    assert child.wait() == 0
    text = path.read_text("latin-1")
    assert any("grower" in row.name and row.alloc > 0 for row in rows)
    assert rows == sorted(rows_in(text))
    final = globals_in(text)
    found = {name: n for name, n in found.items() if "TAGGED" not in name}  # Only in the summary.
    assert found.keys() == final.keys()
    # These move on as the runtime wakes the program and ends it.
    moving = ("HEAP_CHK", "STK_CHK", "ALLOC_PAP", "ALLOC_PRIM", "RET_UNBOXED_TUP")
    if way != "8.2" and release() >= (9, 2):  # Its hand-written code counts far more.
        moving += ("ALLOC_HEAP", "ALLOC_RTS", "ALLOC_STACK", "ALLOC_TSO", "CATCHF", "ENT_", "GC_")
        moving += ("SLOW_CALL", "UNKNOWN_CALL", "UPD_")
    for name, value in found.items():
        assert value == final[name] or (name.startswith(moving) and value < final[name]), name


def test_diff_puts_the_changed_function_first(cli, saved):
    paths = [saved(""), saved("")]
    for way, path in zip(("plain", "wasteful"), paths, strict=True):
        output_of(program(way), "+RTS", f"-r{path}", input="")
    before, after = (rows_in(path.read_text()) for path in paths)
    [was], [now] = ([row for row in rows if "steady" in row.name] for rows in (before, after))
    assert was.name != now.name
    changes = json.loads(cli.output("ticky", "diff", *paths, "--format", "json"))["counters"]
    assert "grower" in changes[0]["name"]
    assert changes[0]["alloc_change"] == 200 * 36 * 24  # Calls, more cells, and a cell's bytes.
    assert not any("steady" in change["name"] for change in changes)


@pytest.mark.parametrize("fault", ["circle", "outside"])
def test_a_damaged_list_is_an_error(cli, resting, fault):
    child = resting("plain")
    symbols = output_of(tool("nm"), program("plain")).splitlines()
    [head] = [int(s.split()[0], 16) for s in symbols if s.endswith(" ticky_entry_ctrs")]
    link = 56 if release() < (9, 4) else 72  # In StgEntCounter.
    nodes = []
    with open(f"/proc/{child.pid}/mem", "rb", buffering=0) as memory:
        for _ in range(3):
            memory.seek(nodes[-1] + link if nodes else head)
            nodes += struct.unpack("Q", memory.read(8))
    poke(child, nodes[2] + link, struct.pack("Q", nodes[1] if fault == "circle" else 8))
    assert fault in cli.refusal(USAGE, "ticky", "show", "--pid", child.pid)


@pytest.mark.parametrize(
    ("flags", "is_zeroed"),
    [
        (["-lT"], True),
        (["-la"], True),
        (["-l"], False),
        (["-la-T"], False),
        (["-lT", "-l-a"], False),
    ],
)
def test_counters_that_the_eventlog_zeroes_are_refused(
    plain_cli, spawn, tmp_path, flags, is_zeroed
):
    image = program("plain").read_bytes()
    if release() < (9, 2):  # That brought the samples, and kept the counters' layout.
        image = image.replace(b"%d.%d.%d\0" % release(), b"9.2.8\0")
    (tmp_path / "program").write_bytes(image)
    (tmp_path / "program").chmod(0o755)
    child = spawn(tmp_path / "program", "+RTS", *flags, cwd=tmp_path)
    assert child.stdout.readline()
    done = plain_cli("ticky", "show", "--pid", child.pid)
    assert (done.returncode, "zeroes" in done.stderr) == (NO_STATS if is_zeroed else 0, is_zeroed)


def test_a_newline_in_the_programs_path(plain_cli, spawn, tmp_path):
    child = spawn(shutil.copy(program("plain"), tmp_path / "two\nlines"))
    assert child.stdout.readline()
    assert "grower" in plain_cli.output("ticky", "show", "--pid", child.pid)


def test_a_program_without_ticky_is_told_how_to_get_it(cli, workload):
    assert "-ticky" in cli.refusal(NO_STATS, "ticky", "show", "--pid", workload("plain").pid)
