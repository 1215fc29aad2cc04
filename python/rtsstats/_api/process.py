"""Reading another process."""

import functools
import os
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from .._generated.fields import GCDetails
from .._native._ffi import ffi, lib
from .._native._holder import blank
from .._native.checks import check_pid, check_room
from .._native.errors import InvalidError, NoProcessError, last_error
from .._native.source import open_source
from .latch import Latch
from .stats import Stats
from .table import Table, nanoseconds, read_table

# Looked up once, for Process.read().
_read = lib.rtsspy_read

# A runtime never waits for a reader, so it cannot wake one. At this pace a recorder's ring keeps
# up with 100,000 collections a second.
_POLL_SECONDS = 0.01
# Once collections have been missed, the pace is this until none has come for a second.
_BUSY_POLL_SECONDS = 0.0001
# A signal that another thread has caught is handled only between two calls of the library.
_SLICE_SECONDS = 0.25
DEFAULT_SAMPLE_HZ, MAX_SAMPLE_HZ = 100, 10_000


class Process:
    """A process whose runtime can be read, as `attach` returns it.

    Any thread or signal handler may read, watch or close it at any time, and a forked child gets
    a copy of its own. As a context manager it closes itself.
    """

    __module__ = "rtsstats"
    __slots__ = ("__weakref__", "_closed", "_pid", "_reader", "_runtime", "_runtime_version")

    def __init__(self, pid: int, reader: Any, runtime_version: str | None) -> None:
        self._reader = reader
        self._closed = Latch()
        self._pid = pid
        self._runtime_version = runtime_version
        self._runtime = str(self.read().runtime)

    @property
    def pid(self) -> int:
        """The process's id."""
        return self._pid

    @property
    def runtime(self) -> str:
        """The kind of runtime that is read, such as "ghc"."""
        return self._runtime

    @property
    def runtime_version(self) -> str | None:
        """The runtime's version, such as "9.6.4", or None where it is not known."""
        return self._runtime_version

    def read(self) -> Stats:
        """Take a sample. The process is never stopped, written to or made to collect.

        Raises `NoProcessError` once the process has ended, and `InvalidError` after `close`.
        """
        stats = blank(Stats)
        if _read(self._reader, stats._address):
            raise last_error()
        stats._runtime_version = self._runtime_version
        return stats

    def watch(
        self, interval: float = 0.5, *, sample_hz: int = DEFAULT_SAMPLE_HZ
    ) -> Iterator[Stats]:
        """Yield a sample now and one every `interval` seconds, until the process ends or `close`.

        The times are fixed at the first sample, so they do not drift. Those that pass while the
        caller is busy are skipped. While it waits, it looks at the collector `sample_hz` times a
        second, which fills the `observed_` fields. 0 turns that off.
        """
        if not 0 < interval <= threading.TIMEOUT_MAX:
            raise InvalidError(f"the interval must be a positive number of seconds, not {interval}")
        if not isinstance(sample_hz, int) or not 0 <= sample_hz <= MAX_SAMPLE_HZ:
            raise InvalidError(f"sample_hz must be from 0 to {MAX_SAMPLE_HZ}, not {sample_hz!r}")
        if self._closed.is_set:
            raise InvalidError("this Process is closed; attach again to watch it")
        return self._samples(interval, sample_hz)

    def _samples(self, interval: float, sample_hz: int) -> Iterator[Stats]:
        start = time.monotonic()
        while True:
            if sample_hz:
                observe([self], 0, sample_hz)
            try:
                stats = self.read()
            except NoProcessError:
                return
            except InvalidError:
                if self._closed.is_set:
                    return
                raise
            yield stats
            now = time.monotonic()
            due = now + interval - (now - start) % interval
            while not self._closed.is_set and (left := due - time.monotonic()) > 0:
                if sample_hz and stats.observed_ns is not None:
                    observe([self], min(left, _SLICE_SECONDS), sample_hz)
                else:
                    self._closed.wait(left)

    def collections(self, *, wait: bool = True) -> Iterator[tuple[GCDetails, int]]:
        """Yield `(gc, missed)` for each collection in order, until the process ends or `close`.

        It starts with the oldest that the runtime still holds: a recorder keeps its last 1,024,
        and GHC only its last. `missed` is how many came between this one and the one before, or
        the runtime's start. A `Process` gives each collection once, so a second call carries on
        from the first. With `wait=False` it also ends as soon as it has caught up.
        """
        if self._closed.is_set:
            raise InvalidError("this Process is closed; attach again to read its collections")
        return self._collections(wait)

    def _collections(self, wait: bool) -> Iterator[tuple[GCDetails, int]]:
        missed = ffi.new("uint64_t *")
        has_missed, busy_until = False, 0.0
        while True:
            gc = blank(GCDetails)
            status = lib.rtsspy_read_gc(self._reader, ffi.addressof(gc._c, "gc"), missed)
            if status == lib.RTSS_OK:
                # The first count is of those from before this call.
                has_missed |= busy_until > 0 and missed[0] > 0
                busy_until = time.monotonic() + 1
                yield gc, missed[0]
            elif status == lib.RTSS_ERR_ABSENT:
                is_busy = has_missed and time.monotonic() < busy_until
                if not wait or self._closed.wait(_BUSY_POLL_SECONDS if is_busy else _POLL_SECONDS):
                    return
            elif status == lib.RTSS_ERR_NO_PROCESS or self._closed.is_set:
                return
            else:
                raise last_error()

    def pauses(self, seconds: float = 10) -> Table:
        """Watch the collector, and give the share of time in GC and the lengths of the pauses.

        The table covers less time if the process ends, or if this thread handles SIGINT.
        Meanwhile, other calls on this `Process` wait, and so does `os.fork`.
        """
        span_ns = nanoseconds(seconds, "the time")
        return read_table(self._reader, "pauses", timeout=None, span_ns=span_ns)

    def heap(
        self,
        *,
        exact: bool = False,
        after_major_gc: bool = False,
        live: bool = False,
        max_pause: float = 5,
        timeout: float | None = 30,
        symbols: str | os.PathLike[str] | None = None,
    ) -> Table:
        """Take a census of the heap, by constructor. It counts garbage too, unless it is `live`.

        Args:
            exact: Walk all of a large heap, in place of a sample.
            after_major_gc: First wait for the next major GC, which clears the garbage.
            live: Count only what is reachable. This alone pauses the process.
            max_pause: Raise `NoStatsError` rather than pause for more than this many seconds.
            timeout: For how many seconds to wait for the collector, or None for no limit.
            symbols: An unstripped copy of the program, or its debug file, to take names from.
        """
        flags = (
            lib.RTSS_TABLE_EXACT * bool(exact)
            | lib.RTSS_TABLE_AFTER_MAJOR_GC * bool(after_major_gc)
            | lib.RTSS_TABLE_LIVE * bool(live)
        )
        pause_ns = nanoseconds(max_pause, "max_pause")
        return read_table(
            self._reader,
            "heap",
            timeout=timeout,
            flags=flags,
            max_pause_ns=pause_ns,
            symbols=symbols,
        )

    def retainers(
        self,
        of: str | None = None,
        *,
        values: bool = False,
        max_pause: float = 5,
        timeout: float | None = 30,
        symbols: str | os.PathLike[str] | None = None,
    ) -> Table:
        """Find what keeps live data alive, or with `of`, the objects of one constructor.

        This pauses the process. `values` adds a few of the strings under each path, which may be
        secrets. The other arguments are those of `heap`.
        """
        pause_ns = nanoseconds(max_pause, "max_pause")
        return read_table(
            self._reader,
            "retainers",
            flags=lib.RTSS_TABLE_VALUES * bool(values),
            timeout=timeout,
            of=of,
            max_pause_ns=pause_ns,
            symbols=symbols,
        )

    def threads(self, *, timeout: float | None = 30) -> Table:
        """Count the runtime's threads by state and label. The process is not paused."""
        return read_table(self._reader, "threads", timeout=timeout)

    def stacks(
        self,
        thread: int | None = None,
        *,
        running: bool = False,
        runtime_frames: bool = False,
        timeout: float | None = 30,
        symbols: str | os.PathLike[str] | None = None,
    ) -> Table:
        """Find where each thread is, what it waits for and who holds that.

        Args:
            thread: The id of the one thread to give.
            running: Take the running threads too. This alone pauses the process.
            runtime_frames: Give the runtime's own frames too.
            timeout: As for `heap`, as is `symbols`.
        """
        flags = lib.RTSS_TABLE_RUNNING * bool(running)
        flags |= lib.RTSS_TABLE_RUNTIME_FRAMES * bool(runtime_frames)
        return read_table(
            self._reader,
            "stacks",
            timeout=timeout,
            flags=flags,
            thread_id=thread or 0,
            symbols=symbols,
        )

    def profile(
        self,
        seconds: float = 10,
        allocation: bool = False,
        *,
        symbols: str | os.PathLike[str] | None = None,
    ) -> Table:
        """Find where the CPU time goes. Each sample stops one thread for some microseconds.

        Args:
            seconds: For how long to sample. It ends early as `pauses` does.
            allocation: Find which code allocates instead. This stops nothing.
            symbols: As for `heap`.
        """
        name = "allocation_profile" if allocation else "cpu_profile"
        span_ns = nanoseconds(seconds, "the time")
        return read_table(self._reader, name, timeout=None, span_ns=span_ns, symbols=symbols)

    def _timing_enabled(self) -> bool:
        enabled = ffi.new("int *")
        if lib.rtsspy_timing_enabled(self._reader, enabled) != lib.RTSS_OK:
            raise last_error()
        return bool(enabled[0])

    def close(self) -> None:
        """Let go of the process, once any read under way has ended. Closing twice is harmless."""
        self._closed.set()
        lib.rtsspy_close(self._reader)

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        runtime = " ".join(filter(None, [self._runtime, self._runtime_version]))
        state = ", closed" if self._closed.is_set else ""
        return f"<rtsstats.Process {self._pid}, {runtime}{state}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Process cannot be pickled or copied; pass its pid and attach again")


def observe(processes: Sequence[Process], seconds: float, sample_hz: int) -> None:
    """Wait, and look at the processes' collectors. A signal or their closing may end it early."""
    readers = [process._reader for process in processes]
    lib.rtsspy_observe(readers, len(readers), round(seconds * 1e9), sample_hz)


def attach(
    pid: int,
    *,
    os_fields: bool = False,
    ghc_layout: str | None = None,
    runtime: str | None = None,
    recorder: str | None = None,
) -> Process:
    """Find the runtime in a running process. All searching happens here, so reads are cheap.

    Args:
        pid: The process. One that has only just started gets half a second to load its runtime.
        os_fields: Also fill the `process_` fields, which costs system calls at each read.
        ghc_layout: A layout ("9.6"), or a release that has it, for a GHC that is newer than the
            library or does not show its version.
        runtime: The runtime to read, such as "ghc", where a process has several.
        recorder: The name of the recorder to read, such as "cpython". The default is the first.

    Raises:
        NoProcessError: There is no such process.
        PermissionDeniedError: The caller may not read its memory.
        NoStatsError: It has no runtime that the library knows.
        BadDataError: Its executable or its statistics are damaged.
        InvalidError: An argument is wrong.
        SystemCallError: So little memory is left that a search could get a program killed.
    """
    pid = check_pid(pid)
    check_room("attaching", lib.RTSSI_ROOM_TO_READ)
    opener = functools.partial(lib.rtss_open_pid, pid)
    source = open_source(
        opener, os_fields=os_fields, ghc_layout=ghc_layout, runtime=runtime, recorder=recorder
    )
    return Process(pid, *source)


def attach_to_every_gc(process: Process) -> Process:
    """The same runtime through a source that holds many collections, or `NoStatsError`."""
    opener = functools.partial(lib.rtss_open_pid, process.pid)
    return Process(process.pid, *open_source(opener, runtime=process.runtime, every_gc=True))
