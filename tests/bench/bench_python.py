"""Python reading and recording itself."""

import gc

import rtsstats
from bench.measure import Figure, in_turns, statement


def figures(_children):
    collect = statement("gc.collect(0)", gc=gc)
    [bare_collection] = in_turns(collect, turns=10)
    rtsstats.cpython.enable()
    try:
        text = "s = rtsstats.get_rts_stats(); s.gcs; s.major_gcs; s.gc_elapsed_ns"
        measures = statement(text, rtsstats=rtsstats), statement("gc.get_stats()", gc=gc), collect
        read, baseline, collection = in_turns(*measures, turns=30)
    finally:
        rtsstats.cpython.disable()
    yield Figure("`get_rts_stats()` and three fields", read, "`gc.get_stats()`", baseline, 1.2)
    what = "An empty collection after `cpython.enable()`"
    yield Figure(what, collection, "one before", bare_collection, None)
