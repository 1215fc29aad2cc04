"""The command lines of processes, as `rtsstats ps` reads them."""

import os
import re

from .._native._ffi import ffi, lib

_MAX_SHOWN = 300
#: A password in a URL, or the value of an option that is named as a secret.
_SECRET = re.compile(
    r"(://[^\s/:@]*:)\S*(?=@)"
    r"|((?:password|passwd|secret|token|credentials?|(?:api|access|secret|private)[-_.]?key)"
    r"(?:=| (?!-)))\S+",
    re.IGNORECASE,
)


def shown(command: str) -> str:
    """The start of a command line, fit for a label or a page that others will see."""
    return _SECRET.sub(r"\1\2***", command[: 10 * _MAX_SHOWN])[:_MAX_SHOWN]


def list_commands() -> dict[int, str]:
    """The command line of each other process, by pid."""
    listing = ffi.new("rtssi_listing *")
    commands = {}
    try:
        while (found := lib.rtssi_listing_next(listing)) > 0:
            commands[listing.pid] = ffi.string(listing.command).decode(errors="replace")
        if found < 0:
            raise OSError(ffi.errno, os.strerror(ffi.errno))
    finally:
        lib.rtssi_listing_close(listing)
    return commands
