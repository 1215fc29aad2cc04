"""Running a command for its final totals."""

import contextlib
import functools
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal, overload

from .._native.errors import InvalidError, NoStatsError, SystemCallError
from .._native.text import printable
from .._saved.reader import reading
from ..abi._descriptors import constant, fields
from .stats import Stats

_Argv = Sequence[str | os.PathLike[str]]
_Stream = int | IO[Any] | None
_OWN_FAILURE = 125
#: Before Python 3.12, sysconfig fails if two threads use it for the first time at once.
_SYSCONFIG_LOCK = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """What `run` returns: one process's totals, and how the command went.

    Attributes:
        stats: The totals. If `partial`, they date from before the program's end.
        name: As it was given to `run`.
        command: The process's command line. It is None if `name` alone identifies the result.
        exit_status: The process's own, or None if it was not seen to exit.
        args, returncode, stdout, stderr: The whole command's, as in `subprocess.CompletedProcess`.
    """

    __module__ = "rtsstats"

    stats: Stats
    returncode: int
    partial: bool
    name: str | None = None
    command: str | None = None
    exit_status: int | None = None
    args: _Argv = field(default=(), compare=False)
    stdout: Any = field(default=None, repr=False)
    stderr: Any = field(default=None, repr=False)

    def check_returncode(self) -> None:
        """Raise `subprocess.CalledProcessError` unless `returncode` is 0."""
        if self.returncode:
            raise subprocess.CalledProcessError(
                self.returncode, self.args, self.stdout, self.stderr
            )

    def as_dict(self) -> dict[str, Any]:
        """The object that `rtsstats run --append` writes as a line of JSON."""
        labels = "partial", "name", "command", "exit_status"
        return self.stats.as_dict() | {label: getattr(self, label) for label in labels}

    def __setstate__(self, state: dict[str, Any] | list[Any]) -> None:
        if isinstance(state, list):  # As release 1.0 pickled it.
            state = dict(zip(["stats", "returncode", "partial"], state, strict=True))
        vars(self).update(state)


def native_command() -> str:
    """The program `rtsstats` that was installed with this package."""
    with _SYSCONFIG_LOCK:
        schemes = sysconfig.get_default_scheme(), "posix_user"
        folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    path = os.pathsep.join([*folders, os.path.dirname(sys.executable), *os.get_exec_path()])
    if not (command := shutil.which("rtsstats", path=path)):
        raise SystemCallError("the program rtsstats is missing: install the package with pip")
    return command


_fields = functools.cache(fields)


def _stats_from(sample: dict[str, Any]) -> Stats:
    state = {"runtime_version": sample["runtime_version"]}
    for each in _fields():
        value = sample.get(each.flat_name)
        if isinstance(value, str):
            value = (
                int(value) if value.isdigit() else constant(f"RTSS_{each.codes}_{value}".upper())
            )
        state[each.name] = value
    stats = object.__new__(Stats)
    stats.__setstate__({name: value for name, value in state.items() if value is not None})
    return stats


def _kill(runner: subprocess.Popen[Any]) -> None:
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


def _run_to_end(
    command: list[Any], input: str | bytes | None, timeout: float | None, **options: Any
) -> tuple[int, Any, Any]:
    """The status and output, as from `subprocess.run`, which would kill only `rtsstats run`."""
    if input is not None:
        if options.get("stdin") is not None:
            raise InvalidError("give input or stdin, not both")
        options["stdin"] = subprocess.PIPE
    with subprocess.Popen(command, **options) as runner:
        try:
            stdout, stderr = runner.communicate(input, timeout)
        except BaseException:
            _kill(runner)
            raise
    return runner.returncode, stdout, stderr


def _no_stats(ended: subprocess.CompletedProcess[Any]) -> NoStatsError:
    cause = "its standard error has the cause"
    if said := ended.stderr and ended.stderr.strip():
        last_line = said.splitlines()[-1]
        cause = printable(os.fsdecode(last_line))
    return NoStatsError(
        f"{os.fspath(ended.args[0])} gave no statistics (exit status {ended.returncode}): {cause}"
    )


def _result_from(sample: dict[str, Any], ended: subprocess.CompletedProcess[Any]) -> RunResult:
    return RunResult(
        stats=_stats_from(sample),
        partial=sample["partial"],
        name=sample["name"],
        command=sample["command"],
        exit_status=sample["exit_status"],
        args=ended.args,
        returncode=ended.returncode,
        stdout=ended.stdout,
        stderr=ended.stderr,
    )


@overload
def run(argv: _Argv, *, each: Literal[False] = False, **keywords: Any) -> RunResult: ...
@overload
def run(argv: _Argv, *, each: Literal[True], **keywords: Any) -> list[RunResult]: ...
@overload
def run(argv: _Argv, *, each: bool, **keywords: Any) -> RunResult | list[RunResult]: ...


def run(
    argv: _Argv,
    *,
    each: bool = False,
    name: str | None = None,
    timing: bool = False,
    process: str | None = None,
    runtime: str | None = None,
    recorder: str | None = None,
    ghc_layout: str | None = None,
    input: str | bytes | None = None,
    cwd: str | os.PathLike[str] | None = None,
    env: Mapping[str, str] | None = None,
    stdin: _Stream = None,
    stdout: _Stream = None,
    stderr: _Stream = None,
    capture_output: bool = False,
    timeout: float | None = None,
    check: bool = False,
    **popen_options: Any,
) -> RunResult | list[RunResult]:
    """Run a command to its end, as `rtsstats run` does, and return its final totals.

    As in `subprocess.run`, a timeout or an exception such as KeyboardInterrupt kills the command.

    Args:
        argv: The command and its arguments.
        each: Return a list, with a result for every process that has statistics.
        name: The name of the result, by which `compare` matches it.
        timing: Turn GHC's timing on.
        process: The name of the process to report, where the command starts several.
        runtime, recorder, ghc_layout: As for `attach`.
        input, cwd, env, stdin, stdout, stderr, capture_output, timeout, check: As for
            `subprocess.run`.
        popen_options: Its other keywords, such as text, but neither shell nor executable.

    Raises:
        NoStatsError: The command could not be run, or none of its processes had statistics.
        subprocess.TimeoutExpired, subprocess.CalledProcessError: As from `subprocess.run`.
    """
    if isinstance(argv, str | bytes) or not argv:
        raise InvalidError("give the command as a list of words")
    if popen_options.get("shell") or popen_options.get("executable"):
        raise InvalidError("shell and executable are not supported: give ['sh', '-c', ...]")
    if capture_output:
        if stdout is not None or stderr is not None:
            raise InvalidError("give capture_output, or stdout and stderr, not both")
        stdout = stderr = subprocess.PIPE
    popen_options |= {"cwd": cwd, "env": env, "stdin": stdin, "stdout": stdout, "stderr": stderr}
    chosen = {
        "name": name,
        "process": process,
        "runtime": runtime,
        "recorder": recorder,
        "ghc-layout": ghc_layout,
    }
    flags = [f"--{option}={value}" for option, value in chosen.items() if value is not None]
    flags += ["--timing"] * timing + ["--each"] * each
    flags += ["--quiet"] * (stderr is not None)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "totals.json")
        # --append is for the labels that it brings.
        command = [native_command(), "run", *flags, "--append", "-o", output, "--", *argv]
        try:
            ended = subprocess.CompletedProcess(
                argv, *_run_to_end(command, input, timeout, **popen_options)
            )
        except subprocess.TimeoutExpired as expired:
            raise subprocess.TimeoutExpired(
                argv, expired.timeout, expired.stdout, expired.stderr
            ) from None
        output.touch()
        with reading(output) as reader:
            results = [_result_from(sample, ended) for sample in reader.entries()]
    if check and (results or ended.returncode != _OWN_FAILURE):
        ended.check_returncode()
    if not results:
        raise _no_stats(ended)
    return results if each else results[0]
