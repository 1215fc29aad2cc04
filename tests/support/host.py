"""Where things are on this machine, and what to do when they are not."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
ROOT = TESTS.parent
BUILD = Path(os.environ.get("RTSSTATS_BUILD", ROOT / "build"))
#: The command as pip installed it, which has the Python package beside it.
RTSSTATS = Path(sys.executable).with_name("rtsstats")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rtsstats-tests"
#: The headers and libraries that the wheel of a release is built against.
GLIBC_2_17 = CACHE / "sysroot_linux-64-2.17/x86_64-conda-linux-gnu/sysroot"


class Missing(Exception):  # noqa: N818 (it leads to a skip)
    """The machine lacks something. A test that raises this is skipped, except in CI."""


def tool(name):
    """The path of a program on PATH, or where Debian keeps it from users' PATH."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if path is None:
        raise Missing(f"{name} is not installed: see tests/packages.txt")
    return Path(path)


def cached_program(name, version, program=None):
    """The path of a conda-forge program that setup.sh has installed."""
    path = CACHE / f"{name}-{version}" / "bin" / (program or name)
    if not path.exists():
        raise Missing(f"{name} {version} is not installed: `make test` needs micromamba or conda")
    return path


def unpacked(name):
    """The folder of a wheel or of Debian packages that setup.sh has unpacked."""
    if not (CACHE / name / "spec").exists():
        raise Missing(f"{name} is not unpacked: see tests/packages.txt")
    return CACHE / name


def output_of(*argv, **options):
    """Run a command that must succeed, and return its standard output."""
    argv = [str(word) for word in argv]
    done = subprocess.run(argv, capture_output=True, text=True, check=False, **options)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(argv)}: exit {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def locked(folder):
    """Create a folder, and keep other test processes out of it meanwhile."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
