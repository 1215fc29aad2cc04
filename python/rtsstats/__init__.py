"""Read the GC statistics of a running program, with no flags and no restart.

The program may be in Haskell (GHC), Go, a JVM language or Poly/ML, or link the recorder.

>>> with rtsstats.attach(pid) as process:
...     before = process.read()
...     for stats in process.watch(0.5):
...         print(stats.gc.live_bytes, (stats - before).rate("allocated_bytes"))
"""

from . import abi, compat, cpython, isabelle, record, ticky
from ._api import layout as _layout
from ._api.compare.change import Change
from ._api.compare.comparison import Comparison, compare
from ._api.file import read_file
from ._api.process import Process, attach
from ._api.run import RunResult, run
from ._api.self import get_rts_stats, get_rts_stats_enabled
from ._api.stats import Delta, Stats
from ._api.table import Table
from ._generated.fields import GCDetails
from ._native import _ffi
from ._native import text as _text
from ._native.errors import (
    BadDataError,
    Error,
    InvalidError,
    NoProcessError,
    NoStatsError,
    PermissionDeniedError,
    SystemCallError,
)
from ._saved.load import Recording, load

__all__ = [
    "BadDataError",
    "Change",
    "Comparison",
    "Delta",
    "Error",
    "GCDetails",
    "InvalidError",
    "NoProcessError",
    "NoStatsError",
    "PermissionDeniedError",
    "Process",
    "Recording",
    "RunResult",
    "Stats",
    "SystemCallError",
    "Table",
    "abi",
    "attach",
    "compare",
    "compat",
    "cpython",
    "get_rts_stats",
    "get_rts_stats_enabled",
    "isabelle",
    "load",
    "read_file",
    "record",
    "run",
    "ticky",
]

__version__ = _text.decode(_ffi.lib.RTSSPY_VERSION)

_layout.check()
