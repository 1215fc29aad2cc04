"""Running a command for its final totals."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ._errors import InvalidError, NoStatsError, SystemCallError
from ._stats import Stats
from .abi._descriptors import constant


class RunResult(NamedTuple):
    """What `run` returns. If `partial`, the statistics date from before the program's end."""

    stats: Stats
    returncode: int
    partial: bool


def native_command() -> str:
    """The program `rtsstats` that was installed with this package."""
    folders = [
        sysconfig.get_path("scripts", s) for s in (sysconfig.get_default_scheme(), "posix_user")
    ]
    path = os.pathsep.join([*folders, os.path.dirname(sys.executable), *os.get_exec_path()])
    if not (command := shutil.which("rtsstats", path=path)):
        raise SystemCallError("the program rtsstats is missing: install the package with pip")
    return command


def _stats_from(sample: dict[str, Any]) -> Stats:
    state = sample | {f"gc.{name}": value for name, value in sample["gc"].items()}
    for name in ("runtime", "consistency", "times_at", "gc_state"):
        if isinstance(word := state[name], str):
            state[name] = int(word) if word.isdigit() else constant(f"RTSS_{name}_{word}".upper())
    stats = object.__new__(Stats)
    stats.__setstate__({name: value for name, value in state.items() if value is not None})
    return stats


def run(
    argv: Sequence[str | os.PathLike[str]],
    *,
    timing: bool = False,
    process: str | None = None,
    **options: Any,
) -> RunResult:
    """Run a command to its end, as `rtsstats run` does, and return its final totals.

    Args:
        argv: The command and its arguments.
        timing: Turn GHC's timing on.
        process: The name of the process to report, where the command starts several.
        options: For `subprocess.run`, such as `cwd`, `env`, `input` or `stdout`.

    Raises:
        NoStatsError: The command could not be run, or none of its processes had statistics.
    """
    if isinstance(argv, str | bytes) or not argv:
        raise InvalidError("give the command as a list of words")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "totals.json")
        flags = ["--timing"] * timing + ([] if process is None else [f"--process={process}"])
        command = [native_command(), "run", *flags, "-o", output, "--", *argv]
        returncode = subprocess.run(command, **options).returncode
        if not output.exists():
            raise NoStatsError(
                f"{os.fspath(argv[0])} gave no statistics (exit status {returncode}): "
                "its standard error has the cause"
            )
        sample = json.loads(output.read_bytes())
    return RunResult(_stats_from(sample), returncode, sample["partial"])
