"""Reading this process."""

import functools
from typing import Any

from .._native._ffi import ffi, lib
from .._native._holder import blank
from .._native.errors import last_error
from .._native.source import open_source
from .stats import Stats

# Looked up once, for get_rts_stats().
_read = lib.rtsspy_read


# The cache takes no lock, which a GC callback that reads statistics could deadlock on.
@functools.lru_cache(maxsize=16)
def _source(recorder: str | None) -> tuple[Any, str | None]:
    return open_source(lib.rtss_open_self, recorder=recorder)


def get_rts_stats(recorder: str | None = None) -> Stats:
    """A sample of this process: of the GHC runtime that it has loaded, or else its first recorder.

    It keeps to the runtime that it finds until that ends. Any thread may call it, and so may a
    recorder's callback or one in `gc.callbacks`.

    Args:
        recorder: The name of the recorder to read instead, such as "cpython".

    Raises:
        NoStatsError: There is no such runtime.
    """
    while True:
        stats = blank(Stats)
        reader, stats._runtime_version = _source(recorder)
        if not (status := _read(reader, stats._address)):
            return stats
        _forget_if_ended(status)


def get_rts_stats_enabled(recorder: str | None = None) -> bool:
    """Whether the runtime that `get_rts_stats` reads keeps times, as GHC does with +RTS -T.

    Counts and bytes are kept either way. Raises `NoStatsError` if there is no such runtime.
    """
    enabled = ffi.new("int *")
    while (status := lib.rtsspy_timing_enabled(_source(recorder)[0], enabled)) != lib.RTSS_OK:
        _forget_if_ended(status)
    return bool(enabled[0])


def _forget_if_ended(status: int) -> None:
    if status != lib.RTSS_ERR_NO_PROCESS:
        raise last_error()
    _source.cache_clear()
