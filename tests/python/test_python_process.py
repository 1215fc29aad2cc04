"""rtsstats.attach() and Process, on a real GHC program."""

import copy
import errno
import itertools
import os
import shutil
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

import rtsstats
from rtsstats._api import process as _process
from support.host import output_of, tool
from support.processes import PATIENCE, wait_until
from support.workload import executable


@pytest.fixture
def target(workload):
    started = workload("threaded", "-T")
    started.do("retain 2", "major")
    return started


@pytest.fixture
def process(target):
    with rtsstats.attach(target.pid) as attached:
        yield attached


def test_it_names_the_runtime_as_the_program_does(target, process):
    info = output_of(executable("threaded"), "+RTS", "--info")
    assert (process.pid, process.runtime) == (target.pid, "ghc")
    assert f'("GHC version", "{process.runtime_version}")' in info
    assert repr(process) == f"<rtsstats.Process {target.pid}, ghc {process.runtime_version}>"


def test_a_file_without_a_runtime_is_searched_again_once_it_is_rewritten(spawn, tmp_path):
    program = tmp_path / "cat"
    shutil.copy(tool("cat"), program)
    other = spawn(program)
    with pytest.raises(rtsstats.NoStatsError):
        rtsstats.attach(other.pid)
    other.kill()
    other.wait()
    shutil.copy(executable(), program)  # The inode stays.
    with rtsstats.attach(spawn(program).pid) as attached:
        assert attached.runtime == "ghc"


def test_os_fields_come_only_on_request(target, process):
    assert process.read().process_rss_bytes is None
    with rtsstats.attach(target.pid, os_fields=True) as asked:
        assert asked.read().process_rss_bytes > 2 << 20


def test_layout_and_runtime_can_be_chosen(target, process):
    options = {"ghc_layout": process.runtime_version, "runtime": "ghc"}
    with rtsstats.attach(target.pid, **options) as chosen:
        assert chosen.read().allocated_bytes == process.read().allocated_bytes


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"ghc_layout": "nonsense"}, rtsstats.InvalidError, "nonsense"),
        ({"ghc_layout": "9.0\0"}, rtsstats.InvalidError, "NUL"),
        ({"ghc_layout": 9.10}, TypeError, "not float"),
        ({"runtime": "lisp"}, rtsstats.InvalidError, "'lisp'.*ghc"),
        ({"runtime": "polyml"}, rtsstats.NoStatsError, "(?i)poly"),
    ],
)
def test_a_wrong_option_is_refused(target, options, error, message):
    with pytest.raises(error, match=message):
        rtsstats.attach(target.pid, **options)


@pytest.mark.parametrize(
    ("pid", "error"),
    [("1", TypeError), (1.0, TypeError), (-1, rtsstats.Error), (2**64, ValueError)],
)
def test_what_is_not_a_pid_is_refused(pid, error):
    with pytest.raises(error):
        rtsstats.attach(pid)


def test_a_missing_process_is_a_process_lookup_error():
    beyond_any_pid = 2**22 + 1
    with pytest.raises(ProcessLookupError, match=str(beyond_any_pid)) as caught:
        rtsstats.attach(beyond_any_pid)
    assert isinstance(caught.value, rtsstats.NoProcessError)
    assert caught.value.errno == errno.ESRCH


def test_another_program_has_no_statistics(spawn):
    with pytest.raises(rtsstats.NoStatsError, match="GHC"):
        rtsstats.attach(spawn("cat").pid)


def test_a_refusal_by_the_system_is_a_permission_error(target):
    target.do("undumpable")
    child = os.fork()
    if child == 0:
        try:
            if os.getuid() == 0:
                os.setuid(65534)
            rtsstats.attach(target.pid)
        except PermissionError as error:
            os._exit(0 if isinstance(error, rtsstats.PermissionDeniedError) else 1)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0


def test_reading_a_process_that_has_ended_raises(target, process):
    target.finish()
    with pytest.raises(rtsstats.NoProcessError):
        process.read()


def test_use_after_close_raises_but_samples_live_on(target):
    with rtsstats.attach(target.pid) as process:
        stats = process.read()
    process.close()
    for use in (process.read, process.watch):
        with pytest.raises(rtsstats.InvalidError, match="closed"):
            use()
    assert repr(process).endswith(", closed>")
    del process
    assert stats.gc.live_bytes > 1 << 20


def test_closing_or_dropping_a_process_frees_its_descriptors(target):
    def open_files():
        return set(os.listdir("/proc/self/fd"))

    before = open_files()
    closed, dropped = (rtsstats.attach(target.pid, os_fields=True) for _ in range(2))
    assert open_files() - before
    closed.close()
    del dropped
    assert not open_files() - before


def test_a_process_cannot_be_copied(process):
    with pytest.raises(TypeError, match="attach again"):
        copy.copy(process)


def test_threads_share_a_process_that_is_closed_under_them(target, process):
    def read_until_closed(counts):
        with pytest.raises(rtsstats.InvalidError, match="closed"):
            counts.extend(process.read().gcs for _ in itertools.count())

    target.do("storm")
    seen = [[] for _ in range(4)]
    with ThreadPoolExecutor(len(seen)) as pool, process:
        readers = [pool.submit(read_until_closed, counts) for counts in seen]
        wait_until(lambda: all(len(c) > 2000 and c[-1] > c[0] for c in seen), "reads amid GCs")
    for reader, counts in zip(readers, seen, strict=True):
        reader.result()
        assert counts == sorted(counts)


def test_watch_follows_the_process_and_ends_with_it(target, process):
    samples = process.watch(0.001)
    first = next(samples)
    target.do("major")
    assert next(samples).major_gcs == first.major_gcs + 1
    target.finish()
    assert list(samples) == []


def test_close_wakes_a_watcher(process):
    samples = process.watch(100 * PATIENCE)
    next(samples)
    watcher = threading.Thread(target=list, args=[samples], daemon=True)
    watcher.start()
    process.close()
    watcher.join(PATIENCE)
    assert not watcher.is_alive()


def test_watch_does_not_drift_and_skips_missed_times(process, monkeypatch):
    clock = types.SimpleNamespace(now=100.0, monotonic=lambda: clock.now)

    def oversleep(seconds):
        clock.now += seconds + 0.125

    monkeypatch.setattr(_process, "time", clock)
    monkeypatch.setattr(process._closed, "wait", oversleep)
    times = []
    for work, _ in zip([0.25, 0.5, 2.5, 0.25, 0], process.watch(1, sample_hz=0), strict=False):
        times.append(clock.now)
        clock.now += work
    assert times == [100, 101.125, 102.125, 105.125, 106.125]


@pytest.mark.parametrize("interval", [0, -1, float("nan"), float("inf")])
def test_watch_refuses_a_bad_interval_at_once(process, interval):
    with pytest.raises(rtsstats.InvalidError, match="interval"):
        process.watch(interval)


@pytest.mark.parametrize("read", [rtsstats.read_file, rtsstats.ticky.read_file])
def test_a_file_that_cannot_be_opened_has_the_error_of_open(read, tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path / "missing", tmp_path / "file/below"):
        with pytest.raises(OSError, match=path.name) as theirs:
            path.read_bytes()
        with pytest.raises(rtsstats.SystemCallError) as ours:
            read(path)
        assert ours.value.errno == theirs.value.errno
        assert isinstance(ours.value, FileNotFoundError) == (path.name == "missing")
