"""compat/c: old source and old object files, against GHC and against a recorder."""

import re
import subprocess

import pytest

from support.cases import cases_of
from support.host import ROOT, output_of, tool

INCLUDES = f"-I{ROOT}/compat/c/include", f"-I{ROOT}/capi/include"
# The members of GHC 8.0's C struct in order, under their Haskell names.
OLD_LAYOUT = """
    bytesAllocated numGcs numByteUsageSamples maxBytesUsed cumulativeBytesUsed bytesCopied
    currentBytesUsed currentBytesSlop maxBytesSlop peakMegabytesAllocated parTotBytesCopied
    parMaxBytesCopied mutatorCpuSeconds mutatorWallSeconds gcCpuSeconds gcWallSeconds cpuSeconds
    wallSeconds
"""
OLD_SOURCE = """
    #include "Rts.h"
    double gc_time(void) { GCStats s; ParGCStats p; (void)p; if (!getGCStatsEnabled()) return 0;
        getGCStats(&s); return s.gc_wall_seconds; }
"""


def static_libraries(build):
    return str(build.folder / "compat/c/librtsstats-gcstats.a"), str(build.static_library)


@pytest.mark.parametrize("case", cases_of("gcstats"))
def test_on_a_recorder(build, case):
    output_of(build.program("gcstats", INCLUDES[0], static_libraries(build)[0]), case)


@pytest.mark.parametrize("release", ["8.2", "today"])
def test_an_old_object_file_agrees_with_haskells_get_gc_stats(
    haskell, package, plain_build, release
):
    """That is the real one on GHC 8.2, and our package's on today's."""
    linked = [*static_libraries(plain_build)]
    if release == "today":
        linked.append(f"-i{package}/src:{package}/ghc-8.2")
    program = haskell(release, "Beside.hs", "old.c", "-threaded", *linked)
    *_, in_c, before, after, counts = output_of(
        program, "+RTS", "-T", "-N2", "-I0", "-A8m"
    ).splitlines()
    enabled, guard, *values = in_c.split()
    ours = dict(zip(OLD_LAYOUT.split(), map(float, values), strict=True))
    real, later = (
        {name: float(value) for name, value in re.findall(r"(\w+) = ([^,}]+)", shown)}
        for shown in (before, after)
    )
    assert (enabled, guard) == ("1", "42")

    gcs, major_gcs = map(int, re.findall(r"\d+", counts)[:2])
    init = max(map(int, re.findall(r"init_\w+ = (\d+)", counts)), default=0) / 1e9
    if release == "8.2":  # It reads the two 32-bit counts as one word.
        assert real["numGcs"] == gcs + (major_gcs << 32)
        real |= {"numGcs": gcs, "numByteUsageSamples": major_gcs}
    for name, value in ours.items():
        if not name.endswith("Seconds") or name.startswith("gc"):
            assert value == pytest.approx(real[name], rel=0, abs=1e-9), name
        else:  # These run on between the calls.
            assert real[name] - 1e-9 <= value <= later[name] + init + 1e-9, name
    assert ours["parTotBytesCopied"] > 0


def compile_old_source(*flags):
    rts = output_of(tool("ghc-pkg"), "field", "rts", "include-dirs", "--simple-output").split()[0]
    argv = ["cc", "-fsyntax-only", "-Wall", *INCLUDES, "-isystem", rts, *flags, "-xc", "-"]
    done = subprocess.run(argv, input=OLD_SOURCE, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_each_use_beside_rts_h_warns_and_names_its_replacement():
    warnings = compile_old_source("-include", "rtsstats/gcstats.h")
    assert dict(re.findall(r".(\w+). is deprecated: use (\w+)", warnings)) == {
        "GCStats": "rtss_stats",
        "ParGCStats": "rtss_stats",
        "getGCStatsEnabled": "rtss_timing_enabled",
        "getGCStats": "rtss_open_self",
        "gc_wall_seconds": "gc_elapsed_ns",
    }


def test_one_macro_silences_the_warnings():
    assert not compile_old_source(
        "-DRTSS_NO_DEPRECATION_WARNINGS", "-include", "rtsstats/gcstats.h"
    )
