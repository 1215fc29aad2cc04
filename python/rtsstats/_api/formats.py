"""The command's formats, which are written once, in C."""

from typing import Any

from .._native._ffi import ffi, lib
from .stats import Stats

_uninitialised = ffi.new_allocator(should_clear_after_alloc=False)


def render(formatter: Any, stats: Stats) -> str:
    """What one of the rtssi_format_ functions makes of a sample."""
    data = _uninitialised("char[]", lib.RTSSI_TEXT_CAPACITY)
    text = ffi.new("rtssi_text *", {"data": data, "capacity": len(data)})
    formatter(text, ffi.new("rtssi_sample *", {"stats": stats._c}))
    return str(ffi.unpack(data, min(text.length, len(data) - 1)).decode())
