"""Give a dead workload's pid to a twin, and print what the old source then reads.

It must run in a pid namespace of its own, where it can choose the next pid.
"""

import functools
import os
import sys
from pathlib import Path

from support.build import built
from support.probe import Probe, RefusedError
from support.processes import Children
from support.workload import Workload

assert os.getpid() == 1
with Children() as children:
    # Without randomised addresses, the twins look alike to the byte.
    start = functools.partial(Workload.start, children, "stripped", under=["setarch", "-R"])
    first = start()
    source = Probe(children, built(sys.argv[1]), first.pid)
    source.read()
    first.finish()
    Path("/proc/sys/kernel/ns_last_pid").write_text(str(first.pid - 1))
    assert start().pid == first.pid
    try:
        print(source.read())
    except RefusedError as refusal:
        print(refusal)
