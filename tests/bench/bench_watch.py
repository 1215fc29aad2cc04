"""What watching costs the target."""

import os
import signal
import time
from functools import partial
from pathlib import Path

from bench.measure import Figure, median_ms, ms_of
from support.build import built
from support.command import Command
from support.workload import Workload

WORK = "allocate 2000"


def figures(children):
    for mib in (1, 1024):
        target = Workload.start(children, "threaded", "-T")
        target.do(f"retain {mib}", "major")
        watch = (built().command, "watch", target.pid, "--interval=0.01", "-o", os.devnull)
        watcher = children.spawn(*watch)

        def work_ms(sign, target=target, watcher=watcher):
            watcher.send_signal(sign)
            return ms_of(target.do, WORK)

        turns = (partial(work_ms, sign) for sign in (signal.SIGCONT, signal.SIGSTOP))
        watched, alone = median_ms(*turns, turns=201)
        what = f"A busy GHC program that holds {mib:,} MiB"
        yield Figure(what, watched, "unwatched", alone, None, "ms")

        watcher.send_signal(signal.SIGCONT)
        before = cpu_ms(watcher.pid)
        passed = ms_of(time.sleep, 5)
        used = cpu_ms(watcher.pid) - before
        yield Figure("The watcher's CPU time", used, "the time that passed", passed, None, "ms")
        watcher.kill()
        if mib > 1:
            [walk] = median_ms(partial(ms_of, Path(f"/proc/{target.pid}/smaps_rollup").read_bytes))
            resident = Command(built().command).get(target.pid)["process_rss_bytes"] / 2**30
            what = f"One walk of its {resident:.1f} GiB of resident pages"
            yield Figure(what, walk, "a second", 1000, None, "ms")
        target.finish()


def cpu_ms(pid):
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6
