"""Publish CPython's own cycle collector, as the recorder "cpython".

>>> rtsstats.cpython.enable()  # and in a shell: rtsstats watch PID
"""

import os
import sys

from ._native import _collector
from ._native.errors import error_for, warn_not_exported

__all__ = ["disable", "enable"]


def enable(*, export: bool = True) -> None:
    """Record each collection from now on. A second call can only add the export.

    `gcs` and `major_gcs` equal the counts of `gc.get_stats()`, so they include earlier
    collections. The times count from this call. CPython knows no sizes, so those are absent.

    Args:
        export: Let other processes read it. If that fails there is a `RuntimeWarning`, and
            `get_rts_stats` still works.

    Raises:
        InvalidError: Another recorder has the name "cpython".
    """
    if failure := _collector.start(sys.version.split()[0]):
        raise error_for(*failure)
    if (export or os.environ.get("RTSSTATS_EXPORT") == "1") and (failure := _collector.export()):
        warn_not_exported("cpython", error_for(*failure), stacklevel=2)


def disable() -> None:
    """Stop, if enabled. To its readers the process has ended."""
    _collector.stop()
