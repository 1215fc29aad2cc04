"""Ticky reports and eventlogs as GHC writes them, made and read without the library."""

import json
import re
import struct
from typing import NamedTuple

from .host import TESTS

REPORTS = sorted(TESTS.glob("fixtures/ticky/*.ticky"))
PLAIN = TESTS / "fixtures/ticky/ghc-9.0.2-plain.ticky"
FUSED = TESTS / "fixtures/ticky/ghc-9.0.2-fused.ticky"
#: GHC's formats for a row: up to 9.0, and since.
WIDTHS = {"old": "%11d%11d%11d %3d %-20.20s %s\n", "new": "%11d%12d%12d %3d %-60.60s %s\n"}


class Row(NamedTuple):
    entries: int
    alloc: int
    allocd: int = 0
    arity: int = 1
    arg_kinds: str = "I"
    name: str = "f{v r1} (Main) (fun)"


def table(rows, widths="old"):
    return "".join(WIDTHS[widths] % row for row in rows)


def report(rows, widths="old"):
    """A real report, with these rows and their total in place of its own."""
    head, rest = PLAIN.read_text("latin-1").split("-" * 80 + "\n")
    total = f"{sum(row.alloc for row in rows):11} ALLOC_HEAP_tot"
    tail = re.sub(r" *\d+ ALLOC_HEAP_tot", total, rest[rest.index("\n***") :])
    return head + "-" * 80 + "\n" + table(rows, widths) + tail


def rows_in(text):
    """The rows of a report, none of whose numbers is wider than its column."""
    number, kinds = (12, 60) if "Entries       Alloc" in text else (11, 20)
    columns = rf"(.{{11}})(.{{{number}}})(.{{{number}}})(.{{4}}) (.{{{kinds}}}) (.*)"
    lines = text.split("-" * 80 + "\n")[1].split("\n\n")[0].split("\n")
    cells = [re.fullmatch(columns, line).groups() for line in lines]
    return [Row(*map(int, row[:4]), row[4].strip(), row[5]) for row in cells]


def globals_in(text):
    lines = re.findall(r"^ *(\d+) ([\w!]+)( requires.*)?$", text.rpartition("***")[2], re.MULTILINE)
    return {name.replace("!", ""): None if invalid else int(n) for n, name, invalid in lines}


def shown(cli, *arguments):
    """The rows, sorted, and the globals that `ticky show` gives."""
    found = json.loads(cli.output("ticky", "show", *arguments, "--format", "json"))
    return sorted(Row(*map(c.get, Row._fields)) for c in found["counters"]), found["globals"]


def definition(number, row, extra=b""):
    text = f"{row.arg_kinds}\0{row.name}\0".encode()
    payload = struct.pack(">QH", number, row.arity) + text + extra
    return struct.pack(">HQH", 210, 1, len(payload)) + payload


def sample(number, row):
    return struct.pack(">HQ4Q", 211, 2, number, *row[:3])


def eventlog(*events):
    """Beside the ticky events it declares 0, of four bytes, and 19, of any size."""
    sizes = {0: 4, 19: -1, 210: -1, 211: 32, 212: 0}
    types = (b"etb\0" + struct.pack(">HhIcI", *t, 1, b"x", 0) + b"ete\0" for t in sizes.items())
    return b"".join([b"hdrbhetb", *types, b"hetehdredatb", *events, b"\xff\xff"])


def eventlog_of(rows):
    return eventlog(*(definition(i, row) + sample(i, row) for i, row in enumerate(rows)))
