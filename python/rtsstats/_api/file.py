"""Reading a saved file."""

import functools
import os

from .._native._ffi import lib
from .._native._holder import blank
from .._native.errors import last_error
from .._native.source import open_source
from .._native.text import encode_path
from .stats import Stats


def read_file(path: str | bytes | os.PathLike[str]) -> Stats:
    """The sample in a saved copy of a runtime's statistics file, as it stands.

    It has no `pid` and no time of its own, so it cannot be part of a `Delta`.

    Raises:
        BadDataError: The file is damaged or of another kind. The message has the byte offset.
        PermissionDeniedError: The caller may not read it.
        SystemCallError: It is missing or unreadable.
    """
    name = encode_path(path)
    stats = blank(Stats)
    reader, stats._runtime_version = open_source(functools.partial(lib.rtss_open_file, name))
    if lib.rtsspy_read(reader, stats._address):
        raise last_error()
    return stats
