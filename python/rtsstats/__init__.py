"""Read the GC statistics of a running program, with no flags and no restart.

The program may be in Haskell (GHC), Go, a JVM language or Poly/ML, or link the recorder.

>>> with rtsstats.attach(pid) as process:
...     before = process.read()
...     for stats in process.watch(0.5):
...         print(stats.gc.live_bytes, (stats - before).rate("allocated_bytes"))
"""

from . import _ffi, _layout, _text, abi, compat, cpython, isabelle, record, ticky
from ._compare.comparison import Change, Comparison, compare
from ._errors import (
    BadDataError,
    Error,
    InvalidError,
    NoProcessError,
    NoStatsError,
    PermissionDeniedError,
    SystemCallError,
)
from ._fields import GCDetails
from ._file import read_file
from ._load import Recording, load
from ._process import Process, attach
from ._run import RunResult, run
from ._self import get_rts_stats, get_rts_stats_enabled
from ._stats import Delta, Stats
from ._table import Table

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
