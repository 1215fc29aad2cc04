"""Reading another process."""

import operator
import threading
import time
from collections.abc import Iterator
from typing import Any, NoReturn

from ._errors import InvalidError, NoProcessError, SystemCallError, last_error
from ._ffi import ffi, lib
from ._stats import Stats
from ._text import decode, encode

# Looked up once, for Process.read().
_new = object.__new__
_read = lib.rtsspy_read

_RUNTIMES = {
    name.removeprefix("RTSS_RUNTIME_").lower(): getattr(lib, name)
    for name in dir(lib)
    if name.startswith("RTSS_RUNTIME_")
}


class Process:
    """A process whose runtime can be read, as `attach` returns it.

    Any thread may read, watch or close it at any time. As a context manager it closes itself.
    """

    __module__ = "rtsstats"
    __slots__ = ("__weakref__", "_closed", "_pid", "_reader", "_runtime", "_runtime_version")

    def __init__(self, pid: int, source: Any) -> None:
        reader = lib.rtsspy_adopt(source)
        if not reader:
            raise SystemCallError("out of memory")
        self._reader = ffi.gc(reader, lib.rtsspy_free)
        self._closed = threading.Event()
        self._pid = pid
        version = lib.rtss_runtime_version(source)
        self._runtime_version = decode(version) if version else None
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
        stats = _new(Stats)
        stats._c = struct = _read(self._reader)
        if not struct.size:
            raise last_error()
        stats._runtime_version = self._runtime_version
        return stats

    def watch(self, interval: float = 0.5) -> Iterator[Stats]:
        """Yield a sample now and one every `interval` seconds, until the process ends or `close`.

        The times are fixed at the first sample, so they do not drift. Those that pass while the
        caller is busy are skipped.
        """
        if not 0 < interval <= threading.TIMEOUT_MAX:
            raise InvalidError(f"the interval must be a positive number of seconds, not {interval}")
        if self._closed.is_set():
            raise InvalidError("this Process is closed; attach again to watch it")
        return self._samples(interval)

    def _samples(self, interval: float) -> Iterator[Stats]:
        start = time.monotonic()
        while True:
            try:
                stats = self.read()
            except NoProcessError:
                return
            except InvalidError:
                if self._closed.is_set():
                    return
                raise
            yield stats
            self._closed.wait(interval - (time.monotonic() - start) % interval)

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
        state = ", closed" if self._closed.is_set() else ""
        return f"<rtsstats.Process {self._pid}, {runtime}{state}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Process cannot be pickled or copied; pass its pid and attach again")


def attach(
    pid: int, *, os_fields: bool = False, ghc_layout: str | None = None, runtime: str | None = None
) -> Process:
    """Find the runtime in a running process. All searching happens here, so reads are cheap.

    Args:
        pid: The process. One that has only just started gets half a second to load its runtime.
        os_fields: Also fill the `process_` fields, which costs system calls at each read.
        ghc_layout: A layout ("9.6"), or a release that has it, for a GHC that is newer than the
            library or does not show its version.
        runtime: The runtime to read, such as "ghc", where a process has several.

    Raises:
        NoProcessError: There is no such process.
        PermissionDeniedError: The caller may not read its memory.
        NoStatsError: It has no runtime that the library knows.
        BadDataError: Its executable or its statistics are damaged.
        InvalidError: An argument is wrong.
    """
    pid = operator.index(pid)
    if pid.bit_length() > 63:
        raise InvalidError(f"{pid} is not a process id")
    if runtime is not None and runtime not in _RUNTIMES:
        raise InvalidError(f"unknown runtime {runtime!r}; use one of {', '.join(_RUNTIMES)}")
    # The options only point to the layout's name: this variable keeps it alive.
    layout = ffi.NULL if ghc_layout is None else ffi.new("char[]", encode(ghc_layout))
    options = ffi.new("rtss_options *")
    options.size = ffi.sizeof("rtss_options")
    options.flags = lib.RTSS_OS_FIELDS if os_fields else 0
    options.runtime = 0 if runtime is None else _RUNTIMES[runtime]
    options.ghc_layout = layout
    source = ffi.new("rtss_source **")
    if lib.rtss_open_pid(pid, options, source, lib.rtsspy_error()) != lib.RTSS_OK:
        raise last_error()
    return Process(pid, source[0])
