"""The recorder."""

import shutil
import tempfile

from bench.measure import Figure, timings
from support.build import built
from support.host import TESTS, output_of, tool


def get_rts_stats_ns():
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copy(TESTS / "bench/get_rts_stats.c", folder)
        flags = ["-no-hs-main", "-threaded", "-optc-O2", f"-I{TESTS}/bench"]
        output_of(tool("ghc"), *flags, source, "-o", f"{folder}/program")
        return timings(f"{folder}/program")["getRTSStats"]


def figures(_children):
    ns = timings(built().program("bench/recorder.c"))
    ghc = ("GHC's `getRTSStats`, most of it a CPU-clock call", get_rts_stats_ns())
    floor = ("a copy of the struct and a clock read", ns["copy_and_clock"])
    yield Figure("`rtss_read`, own recorder", ns["read_own"], *floor, 2)
    yield Figure("`rtss_read`, exported recorder", ns["read_exported"], *floor, 2)
    yield Figure("The same", ns["read_exported"], *ghc, 1 / 5)
    yield Figure("Recording a GC", ns["record_timed"], "its four clock calls", ns["clocks"], 1.3)
    yield Figure("The same with timing off", ns["record_untimed"], *ghc, 1 / 10)
    yield Figure("Raising a user counter", ns["counter"], "an atomic add", ns["atomic_add"], None)
    ns = timings(built().program("bench/recorder.c", built().library.parent / "librtsstats.a"))
    yield Figure(
        "The same, linked statically", ns["counter"], "an atomic add", ns["atomic_add"], 1.2
    )
