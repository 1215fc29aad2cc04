"""A heap is untrusted input: damage gives an error, and names stay text."""

import random
import re
import struct
from pathlib import Path

import pytest

import rtsstats
from support.command import USAGE
from support.host import output_of, tool
from support.known_heaps import KnownHeap, executable, table
from support.tamper import poke

HEAP = 0x4200000000


def heap_of(target):
    end = int(
        re.search(rf"^{HEAP:x}-(\w+)", Path(f"/proc/{target.pid}/maps").read_text(), re.MULTILINE)[
            1
        ],
        16,
    )
    with open(f"/proc/{target.pid}/mem", "rb") as memory:
        memory.seek(HEAP)
        return memory.read(end - HEAP)


def objects_of(target, symbol):
    """The addresses of the words that point to an info table of the unstripped program."""
    info = int(
        re.search(rf"^(\w+) . {symbol}$", output_of(tool("nm"), executable("plain")), re.MULTILINE)[
            1
        ],
        16,
    )
    found = re.finditer(re.escape(struct.pack("<Q", info)), heap_of(target))
    return [HEAP + each.start() for each in found if each.start() % 8 == 0]


def test_a_list_of_threads_that_goes_round(cli, known_heap):
    target = known_heap("mixed", 100, "plain")
    for thread in objects_of(target, "stg_TSO_info"):
        poke(target, thread + 16, struct.pack("<Q", thread))
    assert "circle" in cli.refusal(USAGE, "threads", target.pid)
    assert "circle" in cli("heap", target.pid, "--live").stderr


def test_blocks_that_do_not_add_up_are_refused(cli, known_heap):
    """Here the descriptors say that most blocks are free, while the runtime still counts them."""
    target = known_heap("list", 100_000, "plain")
    for cell in {cell & ~4095 for cell in objects_of(target, "ghczmprim_GHCziTypes_ZC_con_info")}:
        descriptor = (cell & ~0xFFFFF) + (cell & 0xFF000) // 64
        poke(target, descriptor + 8, b"\xff" * 8)
    assert "where its runtime counts" in cli.refusal(USAGE, "heap", target.pid)
    assert "where its runtime counts" in cli("heap", target.pid, "--live").stderr


def test_a_wild_pointer(cli, known_heap):
    target = known_heap("mixed", 100, "plain")
    for variable in objects_of(target, "stg_MUT_VAR_CLEAN_info"):
        poke(target, variable + 8, struct.pack("<Q", 0xDEAD0000BEE0))
    done = cli("heap", target.pid, "--retainers")
    assert (done.returncode, done.stdout) == (USAGE, "")
    assert "leads to no object" in done.stderr


def test_python_gives_up_on_a_damaged_heap_that_is_slow_to_mark(known_heap):
    target = known_heap("mixed", 1_000_000, "plain")
    for variable in objects_of(target, "stg_MUT_VAR_CLEAN_info"):
        poke(target, variable + 8, struct.pack("<Q", 0xDEAD0000BEE0))
    refusal = pytest.raises(rtsstats.BadDataError, match="leads to no object")
    with rtsstats.attach(target.pid) as process, refusal:
        process.heap(live=True)


def test_bytes_that_are_no_objects_are_refused(cli, known_heap):
    target = known_heap("list", 100_000, "plain")
    for block in {cell & ~4095 for cell in objects_of(target, "ghczmprim_GHCziTypes_ZC_con_info")}:
        poke(target, block, b"\x55" * 4096)
    assert "did not parse as objects" in cli.refusal(USAGE, "heap", target.pid)


@pytest.mark.parametrize("seed", range(3))
def test_seeded_damage_gives_a_table_or_a_refusal(cli, known_heap, seed):
    chance = random.Random(seed)
    target = known_heap(["mixed", "threads", "slop"][seed], 300, "plain")
    heap = heap_of(target)
    words = [at for at in range(0, len(heap), 8) if at >> 20 > 0 and any(heap[at : at + 8])][
        :50_000
    ]
    statuses = set()
    for _ in range(10):
        for at in chance.sample(words, 30):
            other = chance.choice(words)
            poke(
                target,
                HEAP + at,
                chance.choice([heap[other : other + 8], chance.randbytes(8), b"\xff" * 8]),
            )
        for question in ["heap"], ["heap", "--retainers"], ["threads"]:
            statuses.add(cli(*question, target.pid).returncode)
    assert statuses == {0, USAGE}


def test_a_name_stays_text(cli, children, tmp_path):
    program = tmp_path / "renamed"
    program.write_bytes(
        executable("stripped")
        .read_bytes()
        .replace(b"main:Main.Order\0", b'=1+\x1b[2J"\xff,\nOrde\0')
    )
    program.chmod(0o755)
    target = KnownHeap(
        children, "mixed", 1000, under=["sh", "-c", f'shift; exec {program} "$@"', "sh"]
    )
    names = [each["name"] for each in table(cli, "heap", target.pid)["rows"]]
    assert '=1+?[2J"?,?Orde' in names
    assert "\x1b" not in cli.output("heap", target.pid) + cli.output(
        "heap", target.pid, "--retainers"
    )
    assert "\n\"'=1+" in cli.output("heap", target.pid, "--format", "csv")
