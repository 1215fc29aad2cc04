"""get_rts_stats() and get_rts_stats_enabled()."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import rtsstats
from rtsstats.record import Recorder
from support.host import TESTS, output_of, tool
from support.python import run_python

LOAD_HASKELL = """
    import ctypes
    library = ctypes.CDLL(sys.argv[1])
    library.hs_init_with_rtsopts(None, None)
    library.collect()
"""


@pytest.fixture(scope="module")
def haskell_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    flags = ["-Wall", "-Werror", "-dynamic", "-shared", "-fPIC", "-threaded", "-flink-rts"]
    source, library = TESTS / "workloads/Library.hs", folder / "library.so"
    output_of(tool("ghc"), *flags, source, "-outputdir", folder, "-o", library)
    return library


def test_a_loaded_haskell_library_gives_its_own_figures(haskell_library):
    program = """
    recorder = rtsstats.record.Recorder("other")
    own = (ctypes.c_longlong * 6)()
    library.ownStats(own)
    s = rtsstats.get_rts_stats()
    print(*own)
    print(s.gcs, s.major_gcs, s.allocated_bytes, s.max_live_bytes, s.gc_cpu_ns, s.gc.live_bytes)
    print(s.runtime, s.runtime_version, rtsstats.get_rts_stats_enabled(), s.pid == os.getpid())
    print(rtsstats.get_rts_stats("other").runtime)
    """
    env = os.environ | {"GHCRTS": "-T -I0"}
    own, ours, *rest = run_python(LOAD_HASKELL + program, haskell_library, env=env).splitlines()
    version = output_of(tool("ghc"), "--numeric-version").strip()
    assert ours == own
    assert own.startswith("3 1 ")
    assert rest == [f"ghc {version} True True", "native"]


def test_a_haskell_library_without_timing_still_counts(haskell_library):
    program = """
    s = rtsstats.get_rts_stats()
    print(rtsstats.get_rts_stats_enabled(), s.gcs, s.gc_cpu_ns)
    """
    env = os.environ | {"GHCRTS": "-I0"}
    assert run_python(LOAD_HASKELL + program, haskell_library, env=env) == "False 3 None\n"


def test_a_haskell_library_that_has_not_started_is_passed_over(haskell_library):
    program = """
        import ctypes
        ctypes.CDLL(sys.argv[1])
        rtsstats.cpython.enable()
        print(rtsstats.get_rts_stats().runtime)
    """
    assert run_python(program, haskell_library) == "native\n"


@pytest.mark.parametrize("function", [rtsstats.get_rts_stats, rtsstats.get_rts_stats_enabled])
def test_without_a_runtime_the_error_says_what_to_do(function):
    with pytest.raises(rtsstats.NoStatsError, match=r"rtsstats\.cpython\.enable\(\)"):
        function()


def test_it_moves_on_when_its_recorder_ends():
    with Recorder("first") as first, Recorder("second", timing=False):
        assert rtsstats.get_rts_stats().runtime_version == "first"
        assert rtsstats.get_rts_stats("second").runtime_version == "second"
        assert rtsstats.get_rts_stats_enabled() is True
        first.close()
        assert rtsstats.get_rts_stats_enabled() is False
    with Recorder("third"):
        assert rtsstats.get_rts_stats().runtime_version == "third"
        with pytest.raises(rtsstats.NoStatsError, match="second"):
            rtsstats.get_rts_stats("second")


def test_threads_get_whole_samples():
    def read(_):
        samples = (rtsstats.get_rts_stats() for _ in range(2000))
        return all(s.allocated_bytes == 7 * s.gcs for s in samples)

    with Recorder("shared") as recorder, ThreadPoolExecutor(3) as pool:
        recorder.record_gc(allocated_bytes=7)
        results = pool.map(read, range(3))
        for _ in range(500):
            recorder.record_gc(allocated_bytes=7)
        assert all(results)


def test_a_child_forked_among_busy_threads_reads_and_records_for_itself():
    run_python("""
        recorder = rtsstats.record.Recorder("forked", export=True)
        recorder.set("user_counter_0", 1)
        def busy():
            while True:
                recorder.add("user_counter_1")
                rtsstats.get_rts_stats()
        for _ in range(2):
            threading.Thread(target=busy, daemon=True).start()
        for _ in range(20):
            if (pid := os.fork()) == 0:
                recorder.add("user_counter_0")
                s = rtsstats.get_rts_stats()
                os._exit((s.pid, s.user_counter_0) != (os.getpid(), 2))
            assert os.waitpid(pid, 0)[1] == 0
        assert rtsstats.get_rts_stats().user_counter_0 == 1
    """)


def test_a_delta_across_two_recorders_is_refused():
    with Recorder("first"), Recorder("second") as second:
        before = rtsstats.get_rts_stats("first")
        second.record_gc(major=1)
        with pytest.raises(rtsstats.InvalidError, match="two runtimes"):
            rtsstats.get_rts_stats("second") - before
    with Recorder("first"), pytest.raises(rtsstats.InvalidError, match="two runtimes"):
        rtsstats.get_rts_stats("first") - before
