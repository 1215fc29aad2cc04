"""An exception for each status of the library.

Each class gives the package as its module, so that tracebacks and pickles hold the public name.
"""

import errno
import os
import warnings

from ._ffi import ffi, lib


class Error(Exception):
    """The base of this package's errors. The message names the cause and the remedy."""

    __module__ = "rtsstats"


class InvalidError(Error, ValueError):
    """An argument is wrong, or the call is out of order."""

    __module__ = "rtsstats"


class NoProcessError(Error, ProcessLookupError):
    """The process does not exist, has ended or now runs another program."""

    __module__ = "rtsstats"
    errno = errno.ESRCH


class PermissionDeniedError(Error, PermissionError):
    """The system refused access."""

    __module__ = "rtsstats"
    errno = errno.EPERM


class NoStatsError(Error):
    """There are no statistics there: another runtime, an unknown version, or not exported."""

    __module__ = "rtsstats"


class BadDataError(Error):
    """A file or the target's memory is damaged or of a foreign format."""

    __module__ = "rtsstats"


class SystemCallError(Error, OSError):
    """A system call failed, or memory ran out."""

    __module__ = "rtsstats"


class _MissingFileError(SystemCallError, FileNotFoundError):
    """So that `except FileNotFoundError` works as it does around `open`."""


_CLASSES: dict[int, type[Error]] = {
    lib.RTSS_ERR_INVALID: InvalidError,
    lib.RTSS_ERR_NO_PROCESS: NoProcessError,
    lib.RTSS_ERR_PERMISSION: PermissionDeniedError,
    lib.RTSS_ERR_NO_STATS: NoStatsError,
    lib.RTSS_ERR_ABSENT: NoStatsError,
    lib.RTSS_ERR_BAD_DATA: BadDataError,
    lib.RTSS_ERR_SYSTEM: SystemCallError,
}


def last_error() -> Error:
    """The exception for this thread's last failed call that was given `rtsspy_error()`."""
    error = lib.rtsspy_error()
    return error_for(error.status, error.os_error, ffi.string(error.message))


def error_for(status: int, os_error: int, message: bytes) -> Error:
    """The exception for the members of an rtss_error."""
    is_missing = status == lib.RTSS_ERR_SYSTEM and os_error == errno.ENOENT
    kind = _MissingFileError if is_missing else _CLASSES.get(status, Error)
    error = kind(message.decode(errors="backslashreplace"))
    if os_error and isinstance(error, OSError):
        error.errno = os_error
    return error


def file_error(verb: str, path: str | os.PathLike[str], cause: OSError) -> OSError | Error:
    """The exception for a file that cannot be read or written."""
    if isinstance(cause, Error | BrokenPipeError):
        return cause
    status = lib.RTSS_ERR_PERMISSION if isinstance(cause, PermissionError) else lib.RTSS_ERR_SYSTEM
    message = f"cannot {verb} {os.fspath(path)}: {cause.strerror}"
    return error_for(status, cause.errno or 0, os.fsencode(message))


def warn_not_exported(name: str, error: Error, stacklevel: int) -> None:
    """Say that recording goes on in private. `stacklevel` is as the caller would give it."""
    message = f"other processes cannot read the recorder {name!r}: {error}"
    warnings.warn(message, RuntimeWarning, stacklevel=stacklevel + 1)
