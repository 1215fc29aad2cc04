"""GHC's old getGCStats, deprecated. `rtsstats migrate` shows how to replace each use."""

import contextlib
import operator
import warnings
from collections.abc import Callable, Iterator

from ._api.process import attach
from ._api.self import get_rts_stats, get_rts_stats_enabled
from ._api.stats import Stats
from ._generated.gcstats import FIELDS, GCStats, OldField
from ._native.errors import NoStatsError

__all__ = ["GCStats", "getGCStats", "getGCStatsEnabled"]

GCStats.__module__ = __name__


def getGCStats(pid: int | None = None) -> GCStats:  # noqa: N802
    """The old record for a process, by default this one.

    Raises `NoStatsError` if its statistics are off, or if that cannot be told yet.
    """
    _warn("getGCStats", "rtsstats.get_rts_stats() or rtsstats.attach(pid).read()")
    with _runtime(pid) as (is_enabled, read):
        if not is_enabled():
            raise NoStatsError(
                "GC stats not enabled. Use `+RTS -T -RTS' to enable them, or for a recorder "
                "turn its timing on."
            )
        stats = read()
    return GCStats._make(_derive(stats, field) for field in FIELDS)


def getGCStatsEnabled(pid: int | None = None) -> bool:  # noqa: N802
    """Whether `getGCStats` would work. Raises `NoStatsError` if that cannot be told yet."""
    _warn("getGCStatsEnabled", "rtsstats.get_rts_stats_enabled(), or see if cpu_ns is None")
    with _runtime(pid) as (is_enabled, _):
        return is_enabled()


def _warn(name: str, replacement: str) -> None:
    warnings.warn(f"{name} is deprecated: use {replacement}", DeprecationWarning, stacklevel=3)


@contextlib.contextmanager
def _runtime(pid: int | None) -> Iterator[tuple[Callable[[], bool], Callable[[], Stats]]]:
    if pid is None:
        yield get_rts_stats_enabled, get_rts_stats
    else:
        with attach(pid) as process:
            yield process._timing_enabled, process.read


def _derive(stats: Stats, field: OldField) -> float | None:
    value: int | None = operator.attrgetter(field.source)(stats)
    if value is None:
        return None
    return value / field.divisor if field.is_double else value // field.divisor
