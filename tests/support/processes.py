"""Child processes that do not outlive their test."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

#: Seconds to wait for something that should take a moment. Only a failing test waits this long.
PATIENCE = 60


class Children(contextlib.ExitStack):
    """Starts processes. On leaving, it kills each with its descendants and reaps it."""

    def spawn(self, *argv, **options):
        """A Popen with text pipes for input and output, unless the options say otherwise."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        argv = [str(word) for word in argv]
        child = subprocess.Popen(argv, start_new_session=True, **pipes | options)
        self.callback(_end, child)
        return child


def _end(child):
    # Once it is reaped, its id may belong to a stranger.
    if child.returncode is None:
        os.killpg(child.pid, signal.SIGKILL)
    with contextlib.suppress(BrokenPipeError), child:
        pass


def wait_until(condition, what="the condition"):
    """Poll until condition() is true, and return its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return value


def stat_of(pid):
    """The words of /proc/PID/stat that follow the name: the first is the state."""
    return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()


def wait_for_state(pid, state):
    """Wait until the kernel shows this letter: S for sleeping, T for stopped, Z for a zombie."""
    wait_until(lambda: stat_of(pid)[0] == state, f"process {pid} to reach state {state}")


def wait_for_exit(pid):
    """Wait until all of a child's threads have ended, which state Z does not tell. Reap nothing."""
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)


def threads_of(pid):
    return sorted(int(task.name) for task in Path(f"/proc/{pid}/task").iterdir())


def is_idle(pid):
    """Whether no thread of the process is running or waiting for a disk."""
    try:
        return all(stat_of(thread)[0] not in "RD" for thread in threads_of(pid))
    except (FileNotFoundError, ProcessLookupError):  # A thread has just ended.
        return False
