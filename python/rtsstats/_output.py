"""Writing what -o names."""

import os
import shutil
import sys
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """Replace a file only with all of the text. `-` is standard output, as for every command."""
    data = text.encode()
    if str(path) == "-":
        sys.stdout.buffer.write(data)
    elif path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        path.write_bytes(data)
    else:
        _replace(Path(os.path.realpath(path)), data)


def _replace(path: Path, data: bytes) -> None:
    fresh = path.with_name(f".rtsstats-{os.urandom(8).hex()}")
    try:
        with fresh.open("xb") as file:
            if path.exists():
                shutil.copymode(path, fresh)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(path)
    finally:
        fresh.unlink(missing_ok=True)
