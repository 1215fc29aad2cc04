"""Passing on what the library says during a call: notes as warnings, and steps to `logging`."""

import contextlib
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from ._ffi import ffi, lib
from .text import decode


@contextlib.contextmanager
def listening(options: Any, *, warns: bool = True) -> Iterator[None]:
    """Set the `log` of an options struct for the calls in this block.

    Without `warns`, notes are logged as the steps are.
    """
    # A program that has not imported logging has not asked for the steps.
    logging = sys.modules.get("logging")
    logger = logging and logging.getLogger("rtsstats")
    lines = ffi.new("rtsspy_lines *")
    lines.keeps_steps = bool(logging and logger and logger.isEnabledFor(logging.DEBUG))
    options.log, options.log_context = ffi.addressof(lib, "rtsspy_keep_line"), lines
    try:
        yield
    finally:
        for line in decode(lines.text).splitlines():
            if warns and int(line[0]) == lib.RTSS_LOG_NOTE:
                warnings.warn(line[1:], RuntimeWarning, stacklevel=5)
            elif logger:
                logger.debug("%s", line[1:])
