"""Copying a recorder's shared memory, and passing bytes off as one."""

import fcntl
import os
from pathlib import Path

SEALS = fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SEAL


def segment_of(pid, name="rtsstats"):
    files = Path(f"/proc/{pid}/fd").iterdir()
    [file] = [file for file in files if os.readlink(file).startswith(f"/memfd:{name} ")]
    return file.read_bytes()


def hold(spawn, build, content, length, name="rtsstats", seals=SEALS):
    """The pid of a process that holds a segment of this length, which starts with content(pid)."""
    file = os.memfd_create(name, os.MFD_ALLOW_SEALING)
    holder = spawn(build.program("hold_mapped"), file, pass_fds=[file])
    assert holder.stdout.readline() == "ready\n"
    os.write(file, content(holder.pid))
    os.ftruncate(file, length)
    fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
    os.close(file)
    return holder.pid
