"""The target notices nothing, and a read costs no search."""

import re
from pathlib import Path

import pytest

from support.host import tool
from support.probe import Probe
from support.processes import is_idle, threads_of, wait_until

INTRUSIVE = (
    r"^(ptrace|t?g?kill|pidfd_send_signal|rt_\w*sigqueueinfo|process_vm_writev)\(|O_RDWR|O_WRONLY"
)


def context_switches(pid):
    statuses = [Path(f"/proc/{thread}/status").read_text() for thread in threads_of(pid)]
    return re.findall(r"ctxt_switches:\s+(\d+)", "".join(statuses))


def test_the_target_is_never_woken_or_made_to_collect(cli, workload, gc_log):
    target = workload("stripped", gc_log.flag, "-V0")  # Without its timer, nothing wakes it.
    target.do("major")
    wait_until(lambda: is_idle(target.pid))
    before = context_switches(target.pid)
    cli.output("watch", target.pid, "--count", 20, "--interval", 0.001)
    assert context_switches(target.pid) == before
    assert len(gc_log.rows()) == 1


@pytest.mark.parametrize("way", ["stripped", "threaded-dynamic"])
def test_the_command_never_traces_signals_or_writes(plain_cli, workload, tmp_path, way):
    target = workload(way)
    traced = plain_cli.under(tool("strace"), "-o", tmp_path / "calls")
    traced.output("watch", target.pid, "--count", 3, "--interval", 0.001)
    calls = (tmp_path / "calls").read_text()
    assert "process_vm_readv(" in calls
    assert not re.findall(INTRUSIVE, calls, re.MULTILINE)


@pytest.mark.parametrize("way", ["stripped", "threaded-dynamic"])
def test_only_opening_searches(children, plain_build, workload, tmp_path, way):
    target = workload(way)
    target.do("major")
    strace = [tool("strace"), "-o", tmp_path / "calls"]
    source = Probe(children, plain_build, target.pid, "gcs", under=strace)
    source.ask(100)
    assert list(source.runs()) == [(100, {"gcs": 1})]
    source.close()

    reading = (tmp_path / "calls").read_text().partition('read(0, "100')[2].partition("write(1,")[0]
    calls = re.findall(r"^(\w+)\(.* = (-?\d+)", reading, re.MULTILINE)
    sizes = [int(size) for name, size in calls if name == "process_vm_readv"]
    assert len(sizes) == 100
    assert max(sizes) < 2048
    # Now and then, one byte of the maps shows that the process is the same.
    others = {call for call in calls if call[0] not in {"process_vm_readv", "clock_gettime"}}
    assert others <= {("pread64", "1")}
