"""The workload with a clock linked around each GC, which is the truth for sampled pauses."""

import itertools
import json
import math
import os

from .host import TESTS
from .linked import linked
from .workload import Workload


def start_clocked(children, path, way, *flags):
    """A workload whose gcs() are pairs of a start and an end. It keeps them in the file `path`."""
    sources = TESTS / "workloads/Workload.hs", TESTS / "workloads/gc_clock.c"
    program = linked(way, sources, "-optl-Wl,--wrap=stat_startGC,--wrap=stat_endGC")
    environment = os.environ | {"GC_CLOCK": str(path)}
    target = Workload.start(children, way, *flags, program=program, env=environment)

    def gcs():
        times = itertools.takewhile(bool, memoryview(path.read_bytes()).cast("q"))
        return list(zip(times, times, strict=False))

    target.gcs = gcs
    return target


def share_between(gcs, start, span):
    return sum(max(0, min(end, start + span) - max(begin, start)) for begin, end in gcs) / span


def error_of_share(cli, target):
    """How far `pauses` is off. It is infinite with no share, or too little GC to judge by."""
    table = json.loads(cli.output("pauses", target.pid, "--for", 0.4, "--format=json"))
    truth = share_between(target.gcs(), table["sampled_unix_ns"], table["span_ns"])
    return abs(table["gc_share"] - truth) if table["gc_share"] and truth > 0.04 else math.inf
