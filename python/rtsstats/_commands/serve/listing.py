"""The processes of this machine, as `rtsstats ps` goes through them."""

import os

from ..._native._ffi import ffi, lib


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
