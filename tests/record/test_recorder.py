"""The recorder from C: in one process, across processes, and under load."""

import os

import pytest

from support.build import C_FLAGS
from support.cases import cases_of
from support.host import BUILD, ROOT, TESTS, locked, output_of, tool

#: For a longer run: RTSSTATS_STORM_READS=100000000 make test ARGS='-k torn'
STORM_READS = int(os.environ.get("RTSSTATS_STORM_READS", "4000000"))


@pytest.mark.parametrize("case", cases_of("recorder"))
def test_recorder(build, case):
    output_of(build.program("recorder"), case)


@pytest.mark.parametrize("case", cases_of("export"))
def test_export(build, case):
    output_of(build.program("export"), case)


@pytest.mark.parametrize("case", cases_of("interrupted"))
def test_interrupted_writer(plain_build, case):
    output_of(plain_build.program("interrupted"), case)


@pytest.mark.parametrize("case", cases_of("recorder_footprint"))
def test_footprint(plain_build, case):
    output_of(plain_build.program("recorder_footprint"), case)


def test_no_sample_is_torn_across_threads_and_processes(plain_build):
    output_of(plain_build.program("storm", "-pthread"), STORM_READS)


def test_the_storm_is_clean_under_thread_sanitizer(tmp_path):
    folder = BUILD / "threads"
    with locked(folder):
        if not (folder / "build.ninja").exists():
            output_of(tool("meson"), "setup", "-Db_sanitize=thread", folder, ROOT)
        output_of(tool("ninja"), "-C", folder, "capi/librtsstats.a")
    flags = [*C_FLAGS, "-fsanitize=thread", f"-I{ROOT}/capi/include"]
    storm = tmp_path / "storm"
    output_of(
        tool("cc"), *flags, TESTS / "c_programs/storm.c", folder / "capi/librtsstats.a", "-o", storm
    )
    # Older sanitizers cannot cope with the address randomisation of newer kernels.
    output_of(tool("setarch"), "--addr-no-randomize", storm, 40_000)


def test_reading_an_exported_recorder_makes_no_system_call(plain_build, spawn, tmp_path):
    writer = spawn(plain_build.program("writer"))
    assert writer.stdout.readline() == "ready\n"
    trace = tmp_path / "trace"
    probe = [plain_build.program("probe"), writer.pid, "gcs"]
    printed = output_of(tool("strace"), "-o", trace, *probe, input="100000\n")
    assert printed.split() == ["gcs", "100000", "3", "end"]
    # Starting and opening make a few, and so does the occasional look at whether the target lives.
    calls = [line for line in trace.read_text().splitlines() if "clock_gettime" not in line]
    assert len(calls) < 2000
