"""What a GHC runtime says of itself under +RTS -S: the truth that samples are held against."""

import re
from pathlib import Path
from typing import NamedTuple

from .processes import is_idle, wait_until

_ROW = re.compile(
    r"^ *(\d+) +(\d+) +(\d+) +([\d.]+) +([\d.]+) +([\d.]+) +([\d.]+) .*\(Gen: +(\d+)\)\n",
    re.MULTILINE,
)
#: The log rounds times to milliseconds.
ROUNDING_NS = 500_001


class Row(NamedTuple):
    allocated: int
    copied: int
    live: int
    cpu_ns: int
    elapsed_ns: int
    total_cpu_ns: int
    total_elapsed_ns: int
    gen: int


def flat(sample):
    """A sample in JSON, with names such as "gc.live_bytes" in place of the nested object."""
    last = {f"gc.{name}": value for name, value in (sample.get("gc") or {}).items()}
    return {name: value for name, value in sample.items() if name != "gc"} | last


class GcLog:
    """The file that a program's -S output goes to."""

    def __init__(self, path):
        self.path = Path(path)
        self.flag = f"-S{path}"

    def rows(self):
        return [
            Row(*map(int, row[:3]), *(round(float(s) * 1e9) for s in row[3:7]), int(row[7]))
            for row in _ROW.findall(self.path.read_text())
        ]

    def counts(self, oldest=1):
        """The counts and bytes that a sample must hold after each GC, from the first."""
        allocated = copied = majors = cumulative_live = max_live = 0
        for number, row in enumerate(self.rows(), 1):
            allocated += row.allocated
            copied += row.copied
            if row.gen == oldest:
                majors += 1
                cumulative_live += row.live
                max_live = max(max_live, row.live)
            yield {
                "gcs": number,
                "major_gcs": majors,
                "allocated_bytes": allocated,
                "copied_bytes": copied,
                "cumulative_live_bytes": cumulative_live,
                "max_live_bytes": max_live,
                "gc.number": number,
                "gc.gen": row.gen,
                "gc.major": int(row.gen == oldest),
                "gc.allocated_bytes": row.allocated,
                "gc.copied_bytes": row.copied,
                "gc.live_bytes": row.live,
            }

    def sample_at_rest(self, cli, pid, *options):
        """A flat sample that no GC overlapped or followed. An idle program may collect any time."""

        def attempt():
            before = self.rows()
            sample = cli.get(pid, *options)
            return is_idle(pid) and self.rows() == before and flat(sample)

        wait_until(lambda: is_idle(pid), f"process {pid} to rest")
        return wait_until(attempt, "a sample between GCs")

    def check(self, sample, oldest=1, ignore=()):
        """Hold a flat sample against the row of the same GC and the running totals."""
        assert sample["gcs"] > 0
        expected = list(self.counts(oldest))[sample["gcs"] - 1]
        names = expected.keys() - set(ignore)
        assert {name: sample[name] for name in names} == {name: expected[name] for name in names}

        row = self.rows()[sample["gcs"] - 1]
        assert abs(sample["gc.cpu_ns"] - row.cpu_ns) <= ROUNDING_NS
        assert abs(sample["gc.elapsed_ns"] - row.elapsed_ns) <= ROUNDING_NS
        assert abs(sample["cpu_ns"] - row.total_cpu_ns) <= ROUNDING_NS
        assert abs(sample["elapsed_ns"] - row.total_elapsed_ns) <= ROUNDING_NS
        assert abs(sample["gc.end_ns"] - row.total_elapsed_ns) <= ROUNDING_NS
