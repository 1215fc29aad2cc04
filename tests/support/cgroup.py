"""A real memory cgroup, below the one that the tests run in."""

import contextlib
import os
import re
import tempfile
from pathlib import Path

from .host import Missing
from .processes import wait_until


class Cgroup:
    """Start a command behind `wrapper` to put it inside. Get one from memory_cgroup()."""

    def __init__(self, folder):
        self.folder = folder
        self.is_v1 = (folder / "memory.limit_in_bytes").exists()
        self.wrapper = "sh", "-ec", 'echo $$ > "$0"; exec "$@"', folder / "cgroup.procs"

    def _file(self, in_1, in_2):
        return self.folder / (in_1 if self.is_v1 else in_2)

    def leave_free(self, size):
        """Set the limit to this many bytes above what its programs hold."""
        statistics = (self.folder / "memory.stat").read_text()
        cached = sum(map(int, re.findall(r"^(?:in)?active_file (\d+)", statistics, re.MULTILINE)))
        used = int(self._file("memory.usage_in_bytes", "memory.current").read_text())
        self._file("memory.limit_in_bytes", "memory.max").write_text(str(used - cached + size))

    def kills(self):
        """How many of its processes the kernel has killed for lack of memory."""
        events = self._file("memory.oom_control", "memory.events").read_text()
        return int(re.search(r"^oom_kill (\d+)", events, re.MULTILINE)[1])


def _own_folder():
    own = Path("/proc/self/cgroup").read_text()
    if in_1 := re.search(r"^\d+:memory:/(.*)", own, re.MULTILINE):
        return Path("/sys/fs/cgroup/memory", in_1[1])
    return Path("/sys/fs/cgroup", re.search(r"^0::/(.*)", own, re.MULTILINE)[1])


def _remove(folder):
    with contextlib.suppress(OSError):  # A process that was killed takes a moment to leave.
        os.rmdir(folder)
    return not folder.exists()


@contextlib.contextmanager
def memory_cgroup():
    """A new cgroup. Its processes must have ended when the block is left."""
    try:
        folder = Path(tempfile.mkdtemp(prefix="rtsstats-test-", dir=_own_folder()))
    except OSError as error:
        raise Missing(f"no cgroup can be made here: {error}") from None
    try:
        if not (folder / "memory.stat").exists():
            raise Missing("the tests' own cgroup does not pass its memory controller down")
        with contextlib.suppress(OSError):  # Swapping would hide a shortage.
            name = "memory.swappiness" if Cgroup(folder).is_v1 else "memory.swap.max"
            (folder / name).write_text("0")
        yield Cgroup(folder)
    finally:
        wait_until(lambda: _remove(folder), "the cgroup to empty")
