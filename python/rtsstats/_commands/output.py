"""Writing what -o names, by the rules of the native command."""

import os
import stat
import sys
from pathlib import Path

from .._native._ffi import ffi, lib


def check_writable(path: Path) -> None:
    """Raise now the OSError that `write_whole` would, as far as it can be foreseen."""
    if str(path) != "-" and not lib.rtssi_destination_is_writable(os.fsencode(path)):
        raise OSError(ffi.errno, os.strerror(ffi.errno))


def is_standard_output(path: Path) -> bool:
    """Whether this is `-`, /dev/stdout or the like."""
    return str(path) == "-" or bool(lib.rtssi_destination_descriptor(os.fsencode(path)) == 1)


def write_whole(path: Path, text: str) -> None:
    """Replace what a file holds. `-` is standard output."""
    data = text.encode()
    if str(path) == "-":
        sys.stdout.buffer.write(data)
        return
    inherited = lib.rtssi_destination_descriptor(os.fsencode(path))
    flags = os.O_WRONLY | os.O_CREAT | os.O_NOCTTY
    with open(os.dup(inherited) if inherited >= 0 else os.open(path, flags, 0o666), "wb") as file:
        is_replaced = inherited < 0 and stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        if is_replaced:  # A full disk then shows before the old text is touched.
            os.posix_fallocate(file.fileno(), 0, max(len(data), 1))
        file.write(data)
        if is_replaced:
            file.truncate()
