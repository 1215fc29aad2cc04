"""The commands that the native `rtsstats` hands to this package."""

import importlib
import os
import sys
import traceback

#: Each command's module, which has main(argv). The extra that it needs has the command's name.
_COMMANDS = {
    "abi": "rtsstats.abi._checker.cli",
    "compare": "rtsstats._commands.compare",
    "diff": "rtsstats._commands.heap_diff",  # The native command has taken the word "heap" off.
    "migrate": "rtsstats._commands.migrate",
    "report": "rtsstats._commands.report",
    "serve": "rtsstats._commands.serve",
}


def _run(command: str, arguments: list[str]) -> int:
    try:
        status: int = importlib.import_module(_COMMANDS[command]).main(arguments)
        sys.stdout.flush()
    except ModuleNotFoundError as error:
        remedy = f"in a clone of rtsstats, run `{sys.executable} -m pip install '.[{command}]'`"
        print(f"rtsstats: {command} needs the module {error.name}: {remedy}", file=sys.stderr)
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


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in _COMMANDS:
        print(f"Usage: python -m rtsstats {'|'.join(_COMMANDS)} ...", file=sys.stderr)
        print("The program `rtsstats` has these commands and the others.", file=sys.stderr)
        sys.exit(2)
    sys.exit(_run(sys.argv[1], sys.argv[2:]))
