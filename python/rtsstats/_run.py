"""Running a command for its final totals."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ._errors import InvalidError, NoStatsError, SystemCallError
from ._stats import Stats
from .abi._descriptors import constant, fields

_Stream = int | IO[Any] | None


@dataclass(frozen=True, slots=True, kw_only=True)
class RunResult:
    """What `run` returns. If `partial`, the statistics date from before the program's end."""

    __module__ = "rtsstats"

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
    for field in fields():
        if field.codes and isinstance(word := state.get(field.name), str):
            name = f"RTSS_{field.codes}_{word}".upper()
            state[field.name] = int(word) if word.isdigit() else constant(name)
    stats = object.__new__(Stats)
    stats.__setstate__({name: value for name, value in state.items() if value is not None})
    return stats


def _kill(runner: subprocess.Popen[bytes]) -> None:
    """Kill `rtsstats run` and its command, which would otherwise go on without it."""
    runner.send_signal(signal.SIGSTOP)
    if runner.returncode is not None:
        return
    try:
        # While it is stopped it starts no child and reaps none, so these pids stay its children's.
        os.waitid(os.P_PID, runner.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        for children in Path(f"/proc/{runner.pid}/task").glob("*/children"):
            for pid in children.read_text().split():
                with contextlib.suppress(PermissionError, ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
    finally:
        runner.kill()
        runner.wait()


def _run_to_end(command: list[Any], input: bytes | None, **options: Any) -> int:
    """The status that `subprocess.run` would give, which kills only the process that it starts."""
    if input is not None:
        if options["stdin"] is not None:
            raise InvalidError("give input or stdin, not both")
        options["stdin"] = subprocess.PIPE
    with subprocess.Popen(command, **options) as runner:
        try:
            runner.communicate(input)
        except BaseException:
            _kill(runner)
            raise
    return runner.returncode


def run(
    argv: Sequence[str | os.PathLike[str]],
    *,
    timing: bool = False,
    process: str | None = None,
    runtime: str | None = None,
    recorder: str | None = None,
    ghc_layout: str | None = None,
    cwd: str | os.PathLike[str] | None = None,
    env: Mapping[str, str] | None = None,
    input: bytes | None = None,
    stdin: _Stream = None,
    stdout: _Stream = None,
    stderr: _Stream = None,
) -> RunResult:
    """Run a command to its end, as `rtsstats run` does, and return its final totals.

    As in `subprocess.run`, an exception such as KeyboardInterrupt kills the command.

    Args:
        argv: The command and its arguments.
        timing: Turn GHC's timing on.
        process: The name of the process to report, where the command starts several.
        runtime, recorder, ghc_layout: As for `attach`.
        cwd, env, input, stdin, stdout, stderr: As for `subprocess.run`. The result holds no
            output, so give a file to keep it.

    Raises:
        NoStatsError: The command could not be run, or none of its processes had statistics.
    """
    if isinstance(argv, str | bytes) or not argv:
        raise InvalidError("give the command as a list of words")
    chosen = {
        "process": process,
        "runtime": runtime,
        "recorder": recorder,
        "ghc-layout": ghc_layout,
    }
    flags = [f"--{name}={value}" for name, value in chosen.items() if value is not None]
    flags += ["--timing"] * timing
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "totals.json")
        command = [native_command(), "run", *flags, "-o", output, "--", *argv]
        returncode = _run_to_end(
            command, input, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr
        )
        if not output.exists() or not output.stat().st_size:
            raise NoStatsError(
                f"{os.fspath(argv[0])} gave no statistics (exit status {returncode}): "
                "its standard error has the cause"
            )
        sample = json.loads(output.read_bytes())
    return RunResult(stats=_stats_from(sample), returncode=returncode, partial=sample["partial"])
