"""Building and driving tests/workloads/KnownHeaps.hs, and asking for its tables."""

import json

from .processes import is_idle, wait_until
from .workload import built

BIN, CONS, INT = "Data.Map.Internal.Bin", "GHC.Types.:", "GHC.Types.I#"


def executable(way):
    has_info_map = way == "9.6-threaded"
    return built("KnownHeaps.hs", way, *["-finfo-table-map"] * has_info_map)


class KnownHeap:
    """A running program that has built the heap of one mode."""

    def __init__(
        self, children, mode, count, way="threaded-stripped", *rts_flags, under=(), **options
    ):
        argv = [*under, executable(way), mode, count, "+RTS", *rts_flags]
        self.process = children.spawn(*argv, **options)
        self.pid = self.process.pid
        assert self.process.stdout.readline() == "ready\n"
        if mode != "churn":
            wait_until(lambda: is_idle(self.pid))

    def ask(self):
        """At rest it does a major GC. In the mode churn it answers with its count of steps."""
        print("gc", file=self.process.stdin, flush=True)
        return self.process.stdout.readline().split()[0]


def table(cli, *arguments):
    """The JSON object that a command prints."""
    return json.loads(cli.output(*arguments, "--format", "json"))


def row(census, name, space=None):
    """The count and the bytes of the row whose name ends in `name`; zeros if there is none."""
    rows = [r for r in census["rows"] if r["name"].endswith(name) and r["space"] == space]
    assert len(rows) <= 1
    return (rows[0]["count"], rows[0]["bytes"]) if rows else (0, 0)


def largest_thunk(census):
    return next(r for r in census["rows"] if r["name"].startswith("THUNK@"))
