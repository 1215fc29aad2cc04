"""Reading a GHC program by pid."""

import gc

import rtsstats
from bench.measure import Figure, in_turns, median_ms, peak_mb, process, statement, timings
from support.build import built
from support.host import TESTS, cached_program, tool
from support.processes import is_idle, wait_until
from support.workload import Workload


def c_read_ns(pid):
    """The library's read of the threaded workload, and the bare system call."""
    return timings(built().program("bench/read_ghc.c"), pid)


def figures(children):
    target = Workload.start(children, "threaded", "-T")
    target.do("retain 1", "major")
    c = c_read_ns(target.pid)
    yield Figure("`rtss_read` of GHC by pid", c["library"], "`process_vm_readv`", c["bare"], 1.5)

    with rtsstats.attach(target.pid) as attached:
        in_c, in_python, baseline = in_turns(
            lambda: c_read_ns(target.pid)["library"],
            statement("s = p.read(); s.gcs; s.allocated_bytes; s.gc.live_bytes", p=attached),
            statement("gc.get_stats()", gc=gc),
            turns=20,
        )
    what = "What `Process.read()` and three fields add to that"
    yield Figure(what, in_python - in_c, "`gc.get_stats()`", baseline, 1.2)

    pandoc = children.spawn(cached_program("pandoc", "3.12.1"))
    jvm = children.spawn(tool("java"), TESTS / "bench/Idle.java")
    jvm.stdout.readline()
    wait_until(lambda: is_idle(pandoc.pid))
    get, jstat = (built().command, "get", pandoc.pid), (tool("jstat"), "-gc", jvm.pid)
    what = "`rtsstats get` on pandoc 3.12.1"
    ours, theirs = median_ms(process(*get), process(*jstat), turns=21)
    yield Figure(what, ours, "`jstat -gc`", theirs, 1 / 50, "ms")
    yield Figure("Its peak memory", peak_mb(*get), "the goal", 4, 1, "MB")
