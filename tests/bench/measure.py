"""What the benchmarks share."""

import statistics
import subprocess
import time
import timeit
from dataclasses import dataclass

from support.host import output_of, tool


@dataclass
class Figure:
    """One measurement beside its baseline. The goal is for `ours / baseline`, if there is one."""

    what: str
    ours: float
    against: str
    baseline: float
    at_most: float | None
    unit: str = "ns"

    def row(self):
        ratio = self.ours / self.baseline
        verdict = "-"
        if self.at_most is not None:
            verdict = f"{self.at_most:.3g}: {'met' if ratio <= self.at_most else '**missed**'}"
        ours, baseline = (f"{_digits(n)} {self.unit}" for n in (self.ours, self.baseline))
        return f"| {self.what} | {ours} | {self.against} | {baseline} | {ratio:.3g} | {verdict} |"


def _digits(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def timings(*argv, **options):
    """The nanoseconds by name that a program using timing.h prints."""
    lines = output_of(*argv, **options).splitlines()
    return {name: float(ns) for name, ns in map(str.split, lines)}


def statement_ns(statement, **names):
    """One execution of a Python statement, from the fastest of several runs."""
    calls = 20_000
    return min(timeit.repeat(statement, globals=names, number=calls, repeat=25)) / calls * 1e9


def wall_ms(*argv, runs=11):
    """The median time of a whole process."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([*map(str, argv)], capture_output=True, check=True)
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times)


def peak_mb(*argv):
    """The peak resident memory of a whole process."""
    argv = [tool("time"), "--format=%M", *map(str, argv)]
    done = subprocess.run(argv, capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6
