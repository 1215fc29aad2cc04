"""`rtsstats report`: one HTML page from a recording."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from .._terminal import say
from .page import page
from .recording import read
from .verdict import findings_of

_EXAMPLES = """Examples:
  rtsstats report recording.jsonl -o report.html
  rtsstats report several.csv --pid 4242 -o report.html"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{message}: see `rtsstats report --help`")
        sys.exit(2)


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="rtsstats report",
        description="Chart a recording on one HTML page, and say where memory grows.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="JSON lines, CSV or Isabelle's lines"
    )
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True, help="the page")
    parser.add_argument("--pid", type=int, help="the process to chart, if the file has several")
    return parser.parse_args(argv)


def _write(path: Path, text: str) -> None:
    """Replace a file only with a whole page. A pipe or a device cannot be replaced."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    path = Path(os.path.realpath(path))
    fresh = path.with_name(f".rtsstats-{os.urandom(8).hex()}")
    try:
        with fresh.open("x", encoding="utf-8") as file:
            if path.exists():
                shutil.copymode(path, fresh)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(path)
    finally:
        fresh.unlink(missing_ok=True)


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = _arguments(argv)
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
        _write(arguments.output, page(arguments.file.name, recording, findings))
    except OSError as error:
        say(f"cannot write {arguments.output}: {error.strerror}")
        return 2
    for finding in findings:
        say(f"{finding.headline} {finding.reason}")
    return 0
