"""The least that passes for a Go program. A real one is too large a seed for the fuzz target."""

import json
import struct

from support.host import ROOT

BASE = 0x400000
CODE, TABLE, INFO, MODULE, SECTIONS, END = 0x100, 0x300, 0x400, 0x440, 0x540, 0x680
BSS, NOPTRBSS, BSS_END = (BASE + offset for offset in (0x1000, 0x2000, 0x8000))
X86_64, AARCH64 = 62, 183


def access(machine, place, address):
    """Machine code at `place` that takes the address."""
    if machine == X86_64:
        return struct.pack("<3si", b"\x48\x8d\x05", address - place - 7)
    pages = (address >> 12) - (place >> 12)
    adrp = 0x90000000 | (pages & 3) << 29 | pages >> 2 << 5
    return struct.pack("<II", adrp, 0x91000000 | (address & 0xFFF) << 10)


def functions(layout):
    """The addresses that each function uses."""

    def members(name, base):
        return [base + offset for offset in layout[name].values()]

    collector = members("memstats", NOPTRBSS) + members("gcController", NOPTRBSS + 0x3000)
    return {
        "runtime.gcMarkTermination": collector + members("work", BSS + 4),
        "runtime.gfget": members("sched", BSS + 0x200),
        "runtime.forEachGRace": [NOPTRBSS + 0x4000],
        "runtime.preemptall": [BSS + 0x400, BSS + 0x408],
    }


def program(machine, release="1.26"):
    layout = json.loads((ROOT / "abi/go-layouts.json").read_text())[release]
    code, names, index, records = b"", b"", b"", b""
    for name, addresses in functions(layout).items():
        index += struct.pack("<II", len(code), len(records))
        records += struct.pack("<II", len(code), len(names))
        names += name.encode() + b"\0"
        for address in addresses:
            code += access(machine, BASE + CODE + len(code), address)
        code += bytes(4)
    index += struct.pack("<II", len(code), 0)

    file = bytearray(END)

    def put(offset, form, *values):
        struct.pack_into(f"<{form}", file, offset, *values)

    put(0, "16sHHI3QI6H", b"\x7fELF\2\1\1", 2, machine, 1, 0, 64, SECTIONS, 0, 64, 56, 2, 64, 3, 2)
    put(64, "II6Q", 1, 5, 0, BASE, 0, INFO, INFO, 0)
    put(120, "II6Q", 1, 6, INFO, BASE + INFO, 0, END - INFO, BSS_END - BASE - INFO, 0)
    put(CODE, "512s128s64s64s", code, names, index, records)
    put(INFO, "15sB16x32p", b"\xff Go buildinf:\x08", 2, f"go{release}.0".encode())
    put(MODULE, "Q", BASE + TABLE - 72)
    for name, words in {
        "funcnametab": (BASE + TABLE, len(names)),
        "ftab": (BASE + TABLE + 128, len(index) // 8),
        "pclntable": (BASE + TABLE + 192, len(records)),
        "text": (BASE + CODE, BASE + TABLE),
        "noptrdata": (BASE + MODULE, BASE + SECTIONS),
        "bss": (BSS, NOPTRBSS),
        "noptrbss": (NOPTRBSS, BSS_END),
    }.items():
        put(MODULE + layout["moduledata"][name], "QQ", *words)
    section_names = SECTIONS + 3 * 64
    put(section_names, "16s16s", b".go.buildinfo", b".noptrdata")
    for i, (start, end) in enumerate([(INFO, MODULE), (MODULE, SECTIONS), (section_names, END)]):
        put(SECTIONS + 64 * i, "II4Q", 16 * i, 1, 0, BASE + start, start, end - start)
    return bytes(file)
