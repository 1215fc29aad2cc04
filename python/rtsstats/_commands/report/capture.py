"""Recording a running process for `report --pid`, as the lines of a file."""

import contextlib
import json
import time
from collections.abc import Callable
from typing import Any

from ..._api.process import Process
from ..._api.table import Table
from ..._native.errors import Error, NoProcessError
from ..heap_diff import changes

_SAMPLES, _MIN_INTERVAL = 300, 0.1
_CENSUSES, _MIN_CENSUS_INTERVAL = 12, 2
#: The censuses between the two ends are only charted, so their largest rows are enough.
_CHARTED_ROWS = 30
#: A census that cannot be had in this many seconds is done without.
_PATIENCE = 5
#: Less growth than this is not worth the further pause that finds its retainer.
_RETAINER_BYTES = 2**20


class Capture:
    """Samples, with tables at both ends and censuses between them. A refused table is a warning."""

    def __init__(self, process: Process, command: str | None, max_pause: float | None) -> None:
        """Without `max_pause` the process is not marked, and so never paused."""
        self.lines: list[str] = []
        self.warnings: list[str] = []
        self.has_ended = False
        self._process, self._command, self._max_pause = process, command, max_pause
        self._has_censuses = self._threads_are_quick = False

    def record(self, seconds: float) -> None:
        """Ctrl-C ends the samples early, and the last tables are still taken."""
        first_mark = self._mark()
        self._has_censuses = self._census() is not None or first_mark is not None
        self._count_threads()
        with contextlib.suppress(KeyboardInterrupt):
            self._sample(seconds)
        if self.has_ended:
            return
        self._count_threads()
        self._census()
        if first_mark is not None and (last_mark := self._mark()) is not None:
            self._find_retainer(first_mark, last_mark)

    def _sample(self, seconds: float) -> None:
        last_census, start_ns = time.monotonic(), None
        census_interval = max(seconds / _CENSUSES, _MIN_CENSUS_INTERVAL)
        for stats in self._process.watch(max(seconds / _SAMPLES, _MIN_INTERVAL)):
            label = {"command": self._command} if start_ns is None else {}
            self._add(stats.as_dict() | label)
            now_ns = stats.sampled_ns or 0
            start_ns = start_ns or now_ns
            if now_ns - start_ns >= seconds * 1e9:
                return
            if self._has_censuses and time.monotonic() - last_census >= census_interval:
                self._census(_CHARTED_ROWS)
                if self._threads_are_quick:
                    self._count_threads()
                last_census = time.monotonic()
        self.has_ended = True

    def _count_threads(self) -> None:
        start = time.monotonic()
        self._table(lambda: self._process.threads(timeout=_PATIENCE))
        self._threads_are_quick = time.monotonic() - start < _MIN_INTERVAL

    def _census(self, rows: int | None = None) -> Table | None:
        return self._table(lambda: self._process.heap(timeout=_PATIENCE), rows=rows)

    def _mark(self) -> Table | None:
        if (limit := self._max_pause) is None:
            return None
        return self._table(
            lambda: self._process.heap(live=True, max_pause=limit), "live data was not marked"
        )

    def _find_retainer(self, first: Table, last: Table) -> None:
        limit = self._max_pause
        if not limit or last.total_bytes - first.total_bytes <= _RETAINER_BYTES:
            return
        # Most of a common constructor may belong to data that does not grow. So the suspect is one
        # that has grown both by many bytes and by much of its own size.
        grown = (row for row in changes(first, last) if row.growth_bytes > 0)
        suspect = max(grown, key=lambda row: row.growth_bytes**2 / (row.new_bytes or 1))
        self._table(
            lambda: self._process.retainers(suspect.name, max_pause=limit),
            "the retainer was not found",
        )

    def _table(
        self, make: Callable[[], Table], failure: str | None = None, rows: int | None = None
    ) -> Table | None:
        """Many runtimes have no tables, so only one that the user asked for has a `failure`."""
        try:
            table = make()
        except NoProcessError:
            self.has_ended = True
            return None
        except Error as error:
            if failure:
                self.warnings.append(f"{failure}: {error}")
            return None
        self._add(table.as_dict() | {"rows": table[:rows]})
        return table

    def _add(self, entry: dict[str, Any]) -> None:
        self.lines.append(json.dumps(entry, separators=(",", ":")) + "\n")
