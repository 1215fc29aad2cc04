"""Numbers that must fit the library's types, and work that must fit in memory."""

import errno
import operator

from ._ffi import ffi, lib
from .errors import InvalidError, error_for
from .text import encode

INT64_MAX = 2**63 - 1


def check_number(name: str, value: int, lowest: int = 0, highest: int = INT64_MAX) -> int:
    """An integer within its range. `name` is for the error."""
    number = operator.index(value)
    if not lowest <= number <= highest:
        raise InvalidError(f"{name} must be from {lowest} to {highest}, not {number}")
    return int(number)


def check_room(what: str, need: int) -> None:
    """Refuse work that takes `need` bytes, if that could get another program killed."""
    refusal = ffi.new("rtssi_room_refusal *")
    if not lib.rtssi_has_room(encode(what), need, refusal):
        raise error_for(lib.RTSS_ERR_SYSTEM, errno.ENOMEM, ffi.string(refusal.text))


def check_pid(pid: int) -> int:
    """A pid that C can be given. The library judges it."""
    pid = operator.index(pid)
    if pid.bit_length() > 63:
        raise InvalidError(f"{pid} is not a process id")
    return pid
