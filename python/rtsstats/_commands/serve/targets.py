"""The processes that are served, as they come and go."""

import bisect
import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from ..._api.process import Process, attach_to_every_gc, observe
from ..._api.stats import Stats
from ..._native.errors import Error, NoProcessError
from ..listing import list_commands, shown
from ..terminal import say
from .descriptors import Descriptors
from .services import Labels, Match, first_match, labels_for

#: attach(), with the options that the user chose.
Opener = Callable[[int], Process]

PAUSE_BOUNDS = (1e-5, 1e-4, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
SEARCH_SECONDS = 1
#: With thousands of processes, searches come less often, so that they take only this of a core.
SEARCH_SHARE = 0.015
#: How long a matching process that could not be read is left alone, at most.
RETRY_SECONDS = 30


class Pauses:
    """A histogram of a recorder's pauses. It means something only while none has been missed."""

    def __init__(self, recorder: Process) -> None:
        self._recorder = recorder
        self._lock = threading.Lock()
        self._counts = [0] * (len(PAUSE_BOUNDS) + 1)
        self._total_ns = 0
        self._missed = 0
        self._has_begun = False
        self.poll()

    def poll(self) -> None:
        """Take in the collections since the last call."""
        with self._lock, contextlib.suppress(Error):
            # What had left the ring before we came is not part of this histogram.
            is_first, self._has_begun = not self._has_begun, True
            for gc, missed in self._recorder.collections(wait=False):
                self._missed += 0 if is_first else missed
                is_first = False
                if gc.elapsed_ns is None:
                    self._missed += 1
                else:
                    self._counts[bisect.bisect_left(PAUSE_BOUNDS, gc.elapsed_ns / 1e9)] += 1
                    self._total_ns += gc.elapsed_ns

    def state(self) -> tuple[list[int], float, int]:
        """The count in each bucket, the seconds in all, and how many pauses were not seen."""
        self.poll()
        with self._lock:
            return list(self._counts), self._total_ns / 1e9, self._missed


class Target:
    """One process."""

    def __init__(self, pid: int, command: str, labels: Labels, opener: Opener) -> None:
        self.pid = pid
        self.labels = labels
        #: The bytes of the largest rows of its census, by name and space. None before the first.
        self.heap_rows: dict[tuple[str, str], int] | None = None
        self.process = opener(pid)
        self.command = shown(command)
        self.has_ended = False
        self.pauses: Pauses | None = None
        with contextlib.suppress(Error):
            self.pauses = Pauses(attach_to_every_gc(self.process))

    def read(self) -> Stats | None:
        """A sample, or None if there is none to be had now."""
        try:
            return self.process.read()
        except Error as error:
            self.has_ended |= isinstance(error, NoProcessError)
            return None


class Targets:
    """One thread polls. Any may ask for `current`."""

    def __init__(
        self,
        pids: list[int],
        matches: list[Match],
        opener: Opener,
        descriptors: Descriptors,
    ) -> None:
        self._matches, self._opener, self._descriptors = matches, opener, descriptors
        commands = list_commands() if pids else {}
        #: Those that were named stay, so that their `up` can fall to 0.
        self._named = {
            pid: Target(pid, commands.get(pid, ""), labels_for(pid, None, ()), opener)
            for pid in dict.fromkeys(pids)
            if descriptors.has_room_for_target()
        }
        self._skipped_named = set(pids) - self._named.keys()
        self._skipped_matches: set[int] = set()
        self._has_told_of_shortage = False
        self._matched: dict[int, Target] = {}
        #: For a pid and its command line: when to try again, and the wait that led there.
        self._refused: dict[tuple[int, str], tuple[float, float]] = {}
        # Opening may wait for a process that is starting, and polling must go on meanwhile.
        self._searcher = ThreadPoolExecutor(1)
        self._search: Future[None] | None = None
        self._search_at = 0.0

    @property
    def current(self) -> list[Target]:
        """The named processes, and the matching ones that have not ended."""
        return [*self._named.values(), *(t for t in self._matched.values() if not t.has_ended)]

    @property
    def services(self) -> set[str]:
        """The names that the user gave to patterns."""
        return {match.service for match in self._matches if match.service}

    @property
    def skipped(self) -> list[int]:
        """The pids that are left out for lack of descriptors."""
        return sorted(self._skipped_named | self._skipped_matches)

    def poll(self) -> None:
        """Keep up with the recorders, and now and then look for new processes."""
        skipped = len(self.skipped)
        if skipped and not self._has_told_of_shortage:
            say(
                f"the limit of {self._descriptors.limit} open files leaves out {skipped} of the "
                "processes: raise it with `ulimit -n`, or with LimitNOFILE= under systemd"
            )
        self._has_told_of_shortage = skipped > 0
        for target in self.current:
            if target.pauses and not target.has_ended:
                target.pauses.poll()
        if self._search and self._search.done():
            self._search.result()
            self._search = None
        if self._matches and not self._search and time.monotonic() >= self._search_at:
            self._search_at = time.monotonic() + SEARCH_SECONDS
            self._search = self._searcher.submit(self._look)

    def wait(self, seconds: float, sample_hz: int) -> None:
        """Let some time pass, and sample the collectors meanwhile."""
        processes = [target.process for target in self.current if not target.has_ended]
        if processes and sample_hz:
            observe(processes, seconds, sample_hz)
        else:
            time.sleep(seconds)

    def _look(self) -> None:
        named = self._named.keys() | self._skipped_named
        cpu_before = time.thread_time()
        try:
            commands = list_commands()
        except OSError:  # There is no descriptor to spare now. The next search may have one.
            return
        wanted = {
            pid: match
            for pid, line in commands.items()
            if pid not in named and (match := first_match(self._matches, line))
        }
        rest = (time.thread_time() - cpu_before) / SEARCH_SHARE
        self._search_at = max(self._search_at, time.monotonic() + rest)
        self._refused = {
            key: when for key, when in self._refused.items() if key in commands.items()
        }
        # The dictionary is replaced and never changed, as other threads go through it.
        self._matched = {p: t for p, t in self._matched.items() if p in wanted and not t.has_ended}
        skipped = set()
        for pid in sorted(wanted.keys() - self._matched.keys()):
            if not self._descriptors.has_room_for_target():
                skipped.add(pid)
            elif target := self._open(pid, commands[pid], wanted[pid].service):
                self._matched = self._matched | {pid: target}
        self._skipped_matches = skipped

    def _open(self, pid: int, command: str, service: str | None) -> Target | None:
        retry_at, wait = self._refused.get((pid, command), (0, 0))
        if time.monotonic() < retry_at:
            return None
        try:
            in_use = (target.labels for target in self._matched.values())
            return Target(pid, command, labels_for(pid, service, in_use), self._opener)
        except Error as error:
            if not wait and not isinstance(error, NoProcessError):
                say(str(error))
            wait = min(2 * wait or SEARCH_SECONDS, RETRY_SECONDS)
            self._refused[pid, command] = time.monotonic() + wait, wait
            return None
