"""Finding, reading and replacing source files."""

import codecs
import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from .source import Source, UncheckedError

MAX_BYTES = 2 * 2**20
MAX_FOLDERS = 200
LANGUAGES = {
    ".hs": "haskell",
    ".lhs": "haskell",
    ".hsc": "haskell",
    ".c": "c",
    ".h": "c",
    ".py": "python",
    ".pyi": "python",
}
BUILD_FOLDERS = {"dist", "dist-newstyle", "_darcs", "__pycache__", "node_modules"}
BUILD_MARKERS = {"pyvenv.cfg", "CACHEDIR.TAG", "meson-private", "CMakeCache.txt"}


def language(path: Path) -> str | None:
    """The language that a file's name stands for."""
    return LANGUAGES.get(path.suffix.lower())


def find(paths: list[Path]) -> list[Source]:
    """The files under some paths, not yet read. One with several names is listed once."""
    found: dict[str, Source] = {}
    for path in paths:
        for source in _under(path) if os.path.isdir(path) else [Source(path, b"")]:
            found.setdefault(os.path.realpath(source.path), source)
    return list(found.values())


def _under(top: Path) -> Iterator[Source]:
    errors: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=errors.append):
        if Path(folder) != top and BUILD_MARKERS.intersection(folders + names):
            folders.clear()
            continue
        if len(Path(folder).parts) - len(top.parts) > MAX_FOLDERS:
            folders.clear()
            yield Source(Path(folder), b"", problem=f"is more than {MAX_FOLDERS} folders deep")
            continue
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in BUILD_FOLDERS)
        paths = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (Source(path, b"") for path in paths if language(path))
    yield from (Source(Path(error.filename), b"", problem=error.strerror) for error in errors)


def read(source: Source) -> None:
    """Fill in a file's bytes."""
    if not stat.S_ISREG(source.path.stat().st_mode):
        raise UncheckedError("is not a regular file")
    if not language(source.path):
        raise UncheckedError(f"is not named like source: expected {', '.join(LANGUAGES)}")
    with source.path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UncheckedError(f"is larger than {MAX_BYTES >> 20} MiB")
    if b"\0" in data:
        raise UncheckedError("holds NUL bytes: save it as UTF-8")
    if b"\r" in data and b"\n" not in data:
        raise UncheckedError("ends its lines with CR alone: save it with LF or CRLF")
    source.data = data.removeprefix(codecs.BOM_UTF8)
    source.bom = data[: len(data) - len(source.data)]


def _write_beside(target: Path, data: bytes) -> Path:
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


def _stage(source: Source, data: bytes) -> Path:
    """Write some bytes beside a file's real name, ready to be renamed to it."""
    target = source.path.resolve()
    old = target.stat()
    if not old.st_mode & stat.S_IWUSR:
        raise UncheckedError("is read-only")
    if old.st_nlink > 1:
        raise UncheckedError("has other hard links, which would keep the old text")
    if target.read_bytes() != source.bom + source.data:
        raise UncheckedError("has changed since it was read")
    staged = _write_beside(target, source.bom + data)
    if (staged.stat().st_uid, staged.stat().st_gid) != (old.st_uid, old.st_gid):
        staged.unlink()
        raise UncheckedError("would lose its owner or group")
    return staged


def write(group: list[Source]) -> list[Source]:
    """Replace files that only build together, all or none. Returns those that have the new text."""
    new: dict[Path, Path] = {}
    old: dict[Path, Path] = {}
    replaced: list[Source] = []
    try:
        for source in group:
            new[source.path] = _stage(source, source.rewritten or source.data)
            old[source.path] = _stage(source, source.data)
        for source in group:
            new[source.path].replace(source.path.resolve())
            replaced.append(source)
    except (OSError, UncheckedError) as error:
        source.problem = f"cannot be written: {cause(error)}"
        return [each for each in replaced if not _restore(each, old.pop(each.path))]
    finally:
        for temporary in [*new.values(), *old.values()]:
            temporary.unlink(missing_ok=True)
    return replaced


def _restore(source: Source, copy: Path) -> bool:
    try:
        copy.replace(source.path.resolve())
    except OSError as error:
        source.problem = f"could not be put back ({cause(error)}): its old text is in {copy}"
        return False
    return True


def cause(error: Exception) -> str:
    """An error's message without the file's name."""
    return getattr(error, "strerror", None) or str(error)
