"""The operating system's fields, and how seldom the costly one is taken."""

import pytest

from support.host import tool
from support.python import python_argv
from support.serving import Server

MIB = 1 << 20
#: It gives back 64 MiB lazily, as GHC does.
GIVER = """
import mmap, sys, rtsstats.record
recorder = rtsstats.record.Recorder("giver", export=True)
memory = mmap.mmap(-1, 64 << 20, mmap.MAP_PRIVATE)
for _ in range(64):
    memory.write(b"x" * (1 << 20))
memory.madvise(mmap.MADV_FREE)
print("ready", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def pid(spawn):
    giver = spawn(*python_argv(GIVER))
    assert giver.stdout.readline() == "ready\n"
    return giver.pid


def test_memory_that_was_given_back_is_resident_and_lazily_free(cli, pid):
    sample = cli.get(pid)
    # The kernel marks pages in batches, so it may not have counted the last few.
    assert 56 * MIB < sample["process_lazy_free_bytes"] <= 64 * MIB < sample["process_rss_bytes"]


@pytest.mark.parametrize(
    ("options", "walks"), [([], 1), (["--no-os-fields"], 0), (["--format=isabelle"], 0)]
)
def test_a_slow_walk_is_not_repeated_each_second(plain_cli, pid, tmp_path, options, walks):
    slow = ["-P", f"/proc/{pid}/smaps_rollup", "--inject=read:delay_exit=500ms:when=1"]
    traced = plain_cli.under(tool("strace"), *slow, "--trace=read,close", "-o", tmp_path / "calls")
    table = traced.output("watch", pid, f"--count={1 + 3 * walks}", *options)
    assert (tmp_path / "calls").read_text().count("close(") == walks
    assert ("MiB" in table) == bool(walks)


def test_serve_can_leave_them_out(spawn, pid):
    assert "rtsstats_process_rss_bytes" in Server(spawn, pid).text()
    assert "rtsstats_process_" not in Server(spawn, pid, "--no-os-fields").text()
