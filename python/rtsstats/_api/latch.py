"""A flag that threads can wait for, and that is safe in signal handlers and after a fork."""

import contextlib
import threading


class Latch:
    """Like `threading.Event`, but it is never cleared and `set` never waits.

    An Event's methods share a lock. A signal handler may interrupt the lock's holder, and a forked
    child may lack that thread, so either would wait for ever. Here each waiter has its own lock.
    """

    def __init__(self) -> None:
        self.is_set = False
        self._waiters: set[threading.Lock] = set()

    def set(self) -> None:
        """Raise the flag, and wake every waiter."""
        self.is_set = True
        with contextlib.suppress(KeyError):
            while True:
                self._waiters.pop().release()

    def wait(self, seconds: float) -> bool:
        """Sleep until the flag is set or the time has passed. Returns whether it is set."""
        waiter = threading.Lock()
        waiter.acquire()
        self._waiters.add(waiter)
        try:
            if not self.is_set:
                waiter.acquire(timeout=seconds)
        finally:
            self._waiters.discard(waiter)
        return self.is_set
