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


def in_turns(*measures, turns, keep=min):
    """A figure from each function. They take turns, so that all meet the same load."""
    rounds = [[measure() for measure in measures] for _ in range(turns)]
    return [keep(figures) for figures in zip(*rounds, strict=True)]


def statement(text, **names):
    """A measure of the nanoseconds that a Python statement takes."""
    timer, calls = timeit.Timer(text, globals=names), 200
    return lambda: min(timer.repeat(200, calls)) / calls * 1e9


def ms_of(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - start) * 1e3


def process(*argv, **options):
    """A measure of the milliseconds that a whole process takes."""
    return lambda: ms_of(
        subprocess.run, [*map(str, argv)], capture_output=True, check=True, **options
    )


def median_ms(*measures, turns=11):
    return in_turns(*measures, turns=turns, keep=statistics.median)


def peak_mb(*argv):
    """The peak resident memory of a whole process."""
    argv = [tool("time"), "--format=%M", *map(str, argv)]
    done = subprocess.run(argv, capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6
