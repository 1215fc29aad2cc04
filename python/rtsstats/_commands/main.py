"""The script `rtsstats-python`, to which the native `rtsstats` hands the commands in Python."""

import importlib
import os
import sys
import traceback

from .._native.errors import Error, NoProcessError, NoStatsError, PermissionDeniedError
from .terminal import say

#: Each command's module, which has main(argv). Any extra that it needs has the command's name.
_COMMANDS = {
    "abi": "rtsstats.abi._checker.cli",
    "compare": "rtsstats._commands.compare",
    "diff": "rtsstats._commands.heap_diff",  # The native command has taken the word "heap" off.
    "migrate": "rtsstats._commands.migrate",
    "report": "rtsstats._commands.report",
    "serve": "rtsstats._commands.serve",
}
_STATUSES: dict[type, int] = {NoProcessError: 3, PermissionDeniedError: 4, NoStatsError: 5}


def run(command: str, arguments: list[str]) -> int:
    """Carry out a command, and return its exit status."""
    try:
        status: int = importlib.import_module(_COMMANDS[command]).main(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except Error as error:
        say(str(error))
        is_about_a_file = error.__cause__ is not None and isinstance(error, OSError)
        return 2 if is_about_a_file else _STATUSES.get(type(error), 2)
    except ModuleNotFoundError as error:
        remedy = f"in a clone of rtsstats, run `{sys.executable} -m pip install '.[{command}]'`"
        say(f"{command} needs the module {error.name}: {remedy}")
        return 2
    except BrokenPipeError:
        # The verdict is lost with the reader. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:  # Python would exit with 1, which is a verdict.
        traceback.print_exc()
        return 2
    return status


def main() -> int:
    """Carry out the command line."""
    if len(sys.argv) < 2 or sys.argv[1] not in _COMMANDS:
        say(f"this script has only {', '.join(_COMMANDS)}: run `rtsstats --help`")
        return 2
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would take memory for each core.
    return run(sys.argv[1], sys.argv[2:])
