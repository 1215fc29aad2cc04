"""The first inputs for heap.c and core.c."""

import struct

CODE, DATA, MALLOC, HEAP = 0x400000, 0x401000, 0x600000, 0x4200000000
GENERATIONS, OBJECTS = MALLOC + 512, HEAP + 0x4000

#: GHC's number for each closure type, and the counts of pointers and of other words.
INFO_TABLES = {
    "end": (7, 0, 0),
    "pair": (4, 2, 0),
    "thunk": (16, 1, 0),
    "caf": (28, 1, 0),
    "selector": (22, 0, 0),
    "pap": (25, 0, 0),
    "frame": (30, 1, 0),
    "stop": (36, 0, 0),
    "blackhole": (38, 1, 0),
    "bytes": (42, 0, 0),
    "array": (43, 0, 0),
    "weak": (49, 1, 4),
    "thread": (52, 0, 0),
    "stack": (53, 0, 0),
    **{f"other {number}": (number, 0, 0) for number in (8, 14, 23, 24, 26, 29, 31, 32, 54, 63, 64)},
}
INFO = {name: CODE + 32 * (i + 1) for i, name in enumerate(INFO_TABLES)}


def words(*values, size=0):
    return struct.pack(f"<{len(values)}Q", *values).ljust(size, b"\0")


def descriptor(block, used, flags):
    start = OBJECTS + 4096 * block
    return struct.pack(
        "<5QHHHHI12x", start, start + used, 0, 0, GENERATIONS + 232, 1, 0, 0, flags, 1
    )


def seed_heap(corpus):
    code = b"".join(
        struct.pack("<16x4I", *counts, kind, 0) for kind, *counts in INFO_TABLES.values()
    )
    end, caf, capability = DATA + 64, DATA + 96, DATA + 128 - 896
    thread, stack, pair, thunk, array, weak, selector = (
        OBJECTS + 8 * n for n in (0, 16, 46, 49, 52, 57, 63)
    )
    large, pinned = OBJECTS + 4096, OBJECTS + 8192
    objects = words(
        INFO["thread"], end, end, stack, 0, end, 1, 0, 0, capability, end, pinned, end, end, 0, 27
    )
    objects += words(
        INFO["stack"], 27, stack + 8 * 27, *[0] * 24, INFO["frame"], pair, INFO["stop"]
    )
    objects += words(INFO["pair"], thunk, array, INFO["thunk"], 0, caf)
    objects += words(INFO["array"], 2, 2, selector, large, INFO["weak"], end, pair, thunk, end, 0)
    objects += words(INFO["selector"], 0, pair)
    data = words(MALLOC, capability, size=64) + words(INFO["end"], size=32)
    data += words(INFO["caf"], thunk, 0, INFO["thunk"]) + words(thread)
    stable = words(*[end] * 63, weak)
    young, old = (
        words(*[0] * 13, threads, weaks, size=232) for threads, weaks in ((end, 0), (thread, weak))
    )
    parts = [
        (code, 1024),
        (data, 256),
        (stable + young + old, 1024),
        (descriptor(0, len(objects), 1) + descriptor(1, 32, 3) + descriptor(2, 24, 7), 256),
        (objects, 768),
        (words(INFO["pap"], 1 << 32, end, pair), 128),
        (words(INFO["bytes"], 4) + b"name", 128),
        (words(stack + 8 * 24, stack + 8 * 27, pair, 0), 0),
    ]
    (corpus / "small").write_bytes(b"".join(part.ljust(size, b"\0") for part, size in parts))


def note(kind, body):
    return struct.pack("<3I8s", 5, len(body), kind, b"CORE") + body + bytes(-len(body) % 4)


def seed_core(corpus):
    """Its one region of memory holds the file itself."""
    files = words(2, 4096, CODE, DATA, 0, DATA, DATA + 4096, 0) + b"/program\0/program\0"
    notes = (
        note(3, bytes(136))
        + note(1, bytes(336))
        + note(6, words(9, CODE))
        + note(0x46494C45, files)
    )
    size = 64 + 2 * 56 + len(notes)
    header = struct.pack(
        "<16sHHIQQQI6H", b"\x7fELF\2\1\1", 4, 62, 1, 0, 64, 0, 0, 64, 56, 2, 0, 0, 0
    )
    header += struct.pack("<2I6Q", 4, 0, size - len(notes), 0, 0, len(notes), 0, 0)
    header += struct.pack("<2I6Q", 1, 5, 0, CODE, 0, size, 4096, 0)
    (corpus / "small").write_bytes(header + notes)
