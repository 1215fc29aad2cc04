"""What Python adds to a read, and the baseline that it is held against."""

import gc
import timeit

import rtsstats

CALLS = 20_000
REPEATS = 15


def best_ns(statement, **names):
    """The time of one execution, from the fastest of several runs."""
    runs = timeit.repeat(statement, globals=names, number=CALLS, repeat=REPEATS)
    return min(runs) / CALLS * 1e9


def read_and_three_fields_ns(pid):
    """Process.read(), two totals and a field of the last GC. The C read is included."""
    with rtsstats.attach(pid) as process:
        statement = "s = process.read(); s.gcs; s.allocated_bytes; s.gc.live_bytes"
        return best_ns(statement, process=process)


def gc_get_stats_ns():
    return best_ns("gc.get_stats()", gc=gc)
