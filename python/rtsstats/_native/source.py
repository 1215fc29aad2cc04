"""Opening a source, in this process or another."""

from collections.abc import Callable
from typing import Any

from ._ffi import ffi, lib
from .errors import InvalidError, SystemCallError, last_error
from .log import listening
from .text import c_string, decode

_RUNTIMES = {
    name.removeprefix("RTSS_RUNTIME_").lower(): getattr(lib, name)
    for name in dir(lib)
    if name.startswith("RTSS_RUNTIME_")
}


def open_source(
    opener: Callable[[Any, Any, Any], int],
    *,
    os_fields: bool = False,
    ghc_layout: str | None = None,
    runtime: str | None = None,
    recorder: str | None = None,
    every_gc: bool = False,
) -> tuple[Any, str | None]:
    """An rtsspy_reader and the runtime's version, from `opener(options, source, error)`."""
    if runtime is not None and runtime not in _RUNTIMES:
        raise InvalidError(f"unknown runtime {runtime!r}; use one of {', '.join(_RUNTIMES)}")
    names = c_string(ghc_layout), c_string(recorder)
    options = ffi.new("rtss_options *")
    options.size = ffi.sizeof("rtss_options")
    options.flags = lib.RTSS_OPEN_OS_FIELDS if os_fields else 0
    options.flags |= lib.RTSS_OPEN_EVERY_GC if every_gc else 0
    options.runtime = 0 if runtime is None else _RUNTIMES[runtime]
    options.ghc_layout, options.recorder = names
    source = ffi.new("rtss_source **")
    with listening(options):
        if opener(options, source, lib.rtsspy_error()) != lib.RTSS_OK:
            raise last_error()
        reader = lib.rtsspy_adopt(source[0])
        if not reader:
            raise SystemCallError("out of memory")
        version = lib.rtss_runtime_version(source[0])
        return ffi.gc(reader, lib.rtsspy_free), decode(version) if version else None
