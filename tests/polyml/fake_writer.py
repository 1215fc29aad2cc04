"""fake_writer.py SAVED: export a copy of a 5.9 file as Poly/ML would, and storm when told to."""

import mmap
import os
import re
import sys
from pathlib import Path

FULL_GCS, GC_STATE, SUMMED_SIZES = 7, 31, (10, 11, 12, 13)
RUNNING_ML, MAJOR_GC = 0, 2
SPACES, SPACE_BYTES = 8, 1 << 20


def value_of(data, entry_id):
    """The slice of a statistics file that holds a counter's or a size's value."""
    name = re.search(re.escape(bytes([0x44, 1, entry_id, 0x45])), data).end()
    length = name + data[name] + 2
    return slice(length + 1, length + 1 + data[length])


def put(data, where, number):
    data[where] = number.to_bytes(where.stop - where.start, "big", signed=True)


def collect(data, places, count):
    put(data, places[GC_STATE], MAJOR_GC)
    put(data, places[FULL_GCS], count)
    for spaces in range(SPACES + 1):
        for size in SUMMED_SIZES:
            put(data, places[size], spaces * SPACE_BYTES)
    put(data, places[GC_STATE], RUNNING_ML)


def main(saved):
    path = Path(f"poly-stats-{os.getpid()}")
    path.write_bytes(Path(saved).read_bytes())
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        places = {each: value_of(data, each) for each in (FULL_GCS, GC_STATE, *SUMMED_SIZES)}
        count = 1
        collect(data, places, count)
        print("ready", flush=True)
        input()
        while True:
            count += 1
            collect(data, places, count)
            sum(range(2000))


if __name__ == "__main__":
    main(*sys.argv[1:])
