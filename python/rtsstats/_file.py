"""Reading a saved file."""

import functools
import os

from ._ffi import lib
from ._source import open_source
from ._stats import Stats
from ._text import encode_path


def read_file(path: str | bytes | os.PathLike[str]) -> Stats:
    """The sample in a saved copy of a runtime's statistics file, as it stands.

    It has no `pid` and no time of its own, so it cannot be part of a `Delta`.

    Raises:
        BadDataError: The file is damaged or of another kind. The message has the byte offset.
        PermissionDeniedError: The caller may not read it.
        SystemCallError: It is missing or unreadable.
    """
    name = encode_path(path)
    stats = object.__new__(Stats)
    reader, stats._runtime_version = open_source(functools.partial(lib.rtss_open_file, name))
    stats._c = lib.rtsspy_read(reader)
    return stats
