"""Numbers that must fit the library's types."""

import operator

from .errors import InvalidError

INT64_MAX = 2**63 - 1


def check_number(name: str, value: int, lowest: int = 0, highest: int = INT64_MAX) -> int:
    """An integer within its range. `name` is for the error."""
    number = operator.index(value)
    if not lowest <= number <= highest:
        raise InvalidError(f"{name} must be from {lowest} to {highest}, not {number}")
    return int(number)


def check_pid(pid: int) -> int:
    """A pid that C can be given. The library judges it."""
    pid = operator.index(pid)
    if pid.bit_length() > 63:
        raise InvalidError(f"{pid} is not a process id")
    return pid
