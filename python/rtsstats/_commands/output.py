"""Writing what -o names, and replacing files safely."""

import contextlib
import errno
import fcntl
import os
import stat
import sys
from pathlib import Path

_MAX_LINKS = 40


def check_writable(path: Path) -> None:
    """Raise now the OSError that `write_whole` would, as far as it can be foreseen."""
    if (descriptor := _descriptor_named(path)) is not None:
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise _error(errno.EBADF)
    elif path.is_dir():
        raise _error(errno.EISDIR)
    elif path.exists() and not os.access(path, os.W_OK):
        raise _error(errno.EACCES)
    elif path.is_file() or not path.exists():
        stage(Path(os.path.realpath(path)), b"").unlink()


def write_whole(path: Path, text: str) -> None:
    """Replace a file only with all of the text. `-` is standard output, as for every command."""
    data = text.encode()
    if str(path) == "-":
        sys.stdout.buffer.write(data)
    elif (descriptor := _descriptor_named(path)) is not None:
        # Opening it again by name would empty a log that the shell has opened for appending.
        with open(descriptor, "wb", closefd=False) as file:
            file.write(data)
    elif path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        path.write_bytes(data)
    else:
        target = Path(os.path.realpath(path))
        fresh = stage(target, data)
        try:
            fresh.replace(target)
        finally:
            fresh.unlink(missing_ok=True)


def is_standard_output(path: Path) -> bool:
    """Whether this is `-`, /dev/stdout or the like."""
    with contextlib.suppress(OSError):  # `check_writable` says what is wrong with it.
        return _descriptor_named(path) == 1
    return False


def stage(target: Path, data: bytes) -> Path:
    """Write a file beside `target` that has its permissions and attributes, ready to rename."""
    fresh = target.with_name(f".rtsstats-{os.urandom(8).hex()}")
    file = fresh.open("xb")
    try:
        with file:
            if target.exists():
                _copy_attributes(target, file.fileno())
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        fresh.unlink()
        raise
    return fresh


def _copy_attributes(source: Path, descriptor: int) -> None:
    old = source.stat()
    for owner, group in (-1, old.st_gid), (old.st_uid, -1):
        with contextlib.suppress(PermissionError):  # Only root may give a file away.
            os.fchown(descriptor, owner, group)
    # An ACL is an extended attribute. The new file may have inherited one from its folder.
    wanted, inherited = _extended_attributes(source), _extended_attributes(descriptor)
    for name in inherited.keys() - wanted.keys():
        os.removexattr(descriptor, name)
    for name, value in wanted.items() - inherited.items():
        os.setxattr(descriptor, name, value)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _extended_attributes(file: Path | int) -> dict[str, bytes]:
    try:
        return {name: os.getxattr(file, name) for name in os.listxattr(file)}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}


def _descriptor_named(path: Path) -> int | None:
    """The descriptor of this process that `-`, /dev/stdout, /dev/fd/3 or the like stands for."""
    if str(path) == "-":
        return 1
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == f"/proc/{os.getpid()}/fd":
            return int(path.name)
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    raise _error(errno.ELOOP)


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
