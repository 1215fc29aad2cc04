"""The four calls of Isabelle's ML_Statistics, for any runtime that rtsstats reads.

Properties are a dict in Isabelle's order. Their values are text, in Isabelle's number forms, and a
key whose value the runtime does not know is left out.
"""

import contextlib

from . import cpython
from ._api.process import attach
from ._api.self import get_rts_stats
from ._api.stats import Stats
from ._native import _collector
from ._native._ffi import ffi, lib
from ._native.checks import check_number
from ._native.errors import NoProcessError
from ._native.text import decode

__all__ = ["get", "get_external", "monitor", "set"]


def _line(stats: Stats) -> str:
    data = ffi.new("char[]", lib.RTSSI_TEXT_CAPACITY)
    text = ffi.new("rtssi_text *", {"data": data, "capacity": len(data)})
    lib.rtssi_format_isabelle(text, ffi.new("rtssi_sample *", {"stats": stats._c}))
    return decode(data).rstrip("\n")


def _properties(stats: Stats) -> dict[str, str]:
    return dict(pair.split("=") for pair in _line(stats).split(","))


def set(
    tasks_ready: int,
    tasks_pending: int,
    tasks_running: int,
    tasks_passive: int,
    tasks_urgent: int,
    workers_total: int,
    workers_active: int,
    workers_waiting: int,
) -> None:
    """Publish this process's counts of tasks and workers, as user counters 0 to 7.

    They go to the recorder of `rtsstats.cpython`, which this enables and exports.
    """
    counts = [check_number(name, count, lowest=-(2**63)) for name, count in dict(locals()).items()]
    cpython.enable()
    for index, count in enumerate(counts):
        _collector.set_user_counter(index, count)
    _collector.update()


def get() -> dict[str, str]:
    """The properties of this process: CPython's collector, and what `set` has published."""
    cpython.enable(export=False)
    _collector.update()
    return _properties(get_rts_stats("cpython"))


def get_external(pid: int) -> dict[str, str]:
    """The properties of another process. The errors are those of `rtsstats.attach`."""
    with attach(pid) as process:
        return _properties(process.read())


def monitor(pid: int, delay: float = 0.5) -> None:
    """Print a line of properties every `delay` seconds, and return once the process has gone.

    As in Isabelle, a process that has gone already is no error, and nor is a closed pipe.
    """
    with contextlib.suppress(NoProcessError, BrokenPipeError), attach(pid) as process:
        for stats in process.watch(delay):
            print(_line(stats), flush=True)
