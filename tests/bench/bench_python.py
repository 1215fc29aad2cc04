"""Python reading and recording itself."""

import gc

import rtsstats
from bench.measure import Figure, statement_ns


def figures(_children):
    bare_collection = statement_ns("gc.collect(0)", gc=gc)
    rtsstats.cpython.enable()
    try:
        collection = statement_ns("gc.collect(0)", gc=gc)
        read = statement_ns(
            "s = rtsstats.get_rts_stats(); s.gcs; s.major_gcs; s.gc_elapsed_ns", rtsstats=rtsstats
        )
    finally:
        rtsstats.cpython.disable()
    baseline = statement_ns("gc.get_stats()", gc=gc)
    yield Figure("`get_rts_stats()` and three fields", read, "`gc.get_stats()`", baseline, 2)
    what = "An empty collection after `cpython.enable()`"
    yield Figure(what, collection, "one before", bare_collection, None)
