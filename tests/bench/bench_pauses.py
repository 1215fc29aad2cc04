"""Sampling the collector."""

import os
import signal
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.bench_watch import WORK, cpu_ms
from bench.measure import Figure, median_ms, ms_of
from support.build import built
from support.clocked import error_of_share, start_clocked
from support.command import Command
from support.workload import Workload

WATCHERS = [("watch", "--no-os-fields", 0.005), ("pauses", "--for=3600", None)]


def figures(children):
    target = Workload.start(children, "threaded")
    target.do("retain 1", "major")
    for name, option, goal in WATCHERS:
        watcher = children.spawn(built().command, name, target.pid, option, "-o", os.devnull)

        def work_ms(sign, watcher=watcher):
            watcher.send_signal(sign)
            return ms_of(target.do, WORK)

        turns = (partial(work_ms, sign) for sign in (signal.SIGCONT, signal.SIGSTOP))
        watched, alone = median_ms(*turns, turns=41)
        yield Figure(f"A busy GHC program under `{name}`", watched, "unwatched", alone, None, "ms")

        watcher.send_signal(signal.SIGCONT)
        before = cpu_ms(watcher.pid)
        passed = ms_of(time.sleep, 5)
        used = cpu_ms(watcher.pid) - before
        yield Figure(f"The CPU time of `{name}`", used, "the time that passed", passed, goal, "ms")
        watcher.kill()

    with tempfile.TemporaryDirectory() as folder:
        parallel = start_clocked(children, Path(folder, "clock"), "threaded", "-A16m", "-N2", "-G1")
        parallel.do("retain 4", "storm")
        errors = [error_of_share(Command(built().command), parallel) for _ in range(9)]
        parallel.do("rest")
    error = 100 * statistics.median(errors)
    yield Figure("The error of the share, with a parallel GC", error, "the goal", 3, 1, "points")
