"""The largest rows of each process's heap, for `serve --heap`."""

import threading
import time
from collections import Counter
from typing import NoReturn

from ..._native.errors import Error, NoProcessError
from ..terminal import say
from .targets import Target, Targets

ROWS = 10
MAX_NAME = 200
#: No process has its census more often than this.
ROUND_SECONDS = 15
#: We rest for this many times as long as a census took, so that all together cost 2% of a core.
REST = 49


def _take_census(target: Target) -> None:
    try:
        rows = list(target.process.heap(timeout=5))
    except NoProcessError:
        return
    except Error as error:
        if target.heap_rows != {}:
            say(str(error))
        rows = []
    sums: Counter[tuple[str, str]] = Counter()
    for row in rows:
        sums[str(row["name"])[:MAX_NAME], str(row["space"] or "")] += int(row["bytes"] or 0)
    target.heap_rows = dict(sums.most_common(ROWS))


def _go_round(targets: Targets) -> NoReturn:
    taken_at: dict[Target, float] = {}
    while True:
        taken_at = {target: taken_at.get(target, -ROUND_SECONDS) for target in targets.current}
        for target, last in taken_at.items():
            if time.monotonic() >= last + ROUND_SECONDS:
                taken_at[target], start = time.monotonic(), time.thread_time()
                _take_census(target)
                time.sleep(REST * (time.thread_time() - start))
        time.sleep(0.5)


def start_censuses(targets: Targets) -> None:
    """Keep each target's `heap_rows` fresh, from a thread of its own."""
    threading.Thread(target=_go_round, args=(targets,), daemon=True).start()
