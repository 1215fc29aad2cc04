"""`rtsstats report`: one HTML page from a recording."""

import argparse
import os
from pathlib import Path

from .._arguments import Parser
from .._output import check_writable, write_whole
from .._terminal import say
from .page import page
from .recording import read
from .verdict import findings_of

_EXAMPLES = """Examples:
  rtsstats report recording.jsonl -o report.html
  rtsstats report several.csv --pid 4242 -o report.html"""


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="rtsstats report",
        description="Chart a recording on one HTML page, and say where memory grows.",
        epilog=_EXAMPLES,
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="JSON lines, CSV or Isabelle's lines"
    )
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True, help="the page")
    parser.add_argument("--pid", type=int, help="the process to chart, if the file has several")
    return parser.parse_args(argv)


def _cannot_write(path: Path, error: OSError) -> int:
    say(f"cannot write {path}: {error.strerror}")
    return 2


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = _arguments(argv)
    try:
        check_writable(arguments.output)
    except OSError as error:
        return _cannot_write(arguments.output, error)
    try:
        if os.path.exists(arguments.output) and arguments.file.samefile(arguments.output):
            raise ValueError("the page would replace the recording: give -o another name")
        recording = read(arguments.file, arguments.pid)
    except (OSError, ValueError) as error:
        say(f"{arguments.file}: {error.strerror if isinstance(error, OSError) else error}")
        return 2
    for warning in recording.warnings:
        say(f"{arguments.file}: {warning}")
    findings = findings_of(recording)
    try:
        write_whole(arguments.output, page(arguments.file.name, recording, findings))
    except BrokenPipeError:
        raise
    except OSError as error:
        return _cannot_write(arguments.output, error)
    for finding in findings:
        say(f"{finding.headline} {finding.reason}")
    return 0
