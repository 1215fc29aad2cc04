"""`rtsstats report FILE`, and the page. The native command has checked the options."""

import json
import os
import sys
from pathlib import Path

from ..._native.checks import check_room
from ..._native.errors import InvalidError, file_error
from ..arguments import Parser
from ..output import check_writable, is_standard_output, write_whole
from ..terminal import say
from .judge import judge
from .page import page
from .recording import read

#: What importing matplotlib and drawing take.
_PAGE = "the page of -o, which can also be drawn later from a file of --save,", 40 * 2**20


def _check_page(path: Path, recording: Path) -> None:
    try:
        check_writable(path)
    except OSError as error:
        raise file_error("write", path, error) from error
    is_same = os.path.realpath(recording) == os.path.realpath(path)
    if is_same or (recording.exists() and path.exists() and recording.samefile(path)):
        raise InvalidError(
            f"{recording}: the page would replace the recording: give -o another name"
        )
    check_room(*_PAGE)


def _write(path: Path, text: str) -> None:
    try:
        write_whole(path, text)
    except OSError as error:
        raise file_error("write", path, error) from error


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    parser = Parser(prog="rtsstats report")
    parser.add_argument("file", type=Path)
    parser.add_argument("--pid", type=int)
    parser.add_argument("-o", dest="page", type=Path)
    parser.add_argument("--findings", type=Path, help="what `report --pid` has already printed")
    parser.add_format()
    given = parser.parse_args(argv)
    if given.page:
        _check_page(given.page, given.file)

    recording = read(given.file, given.pid)
    if given.findings:
        document = given.findings.read_text(encoding="utf-8")
    else:
        for warning in recording.warnings:
            say(f"{given.file}, {warning}")
        text, document = judge(recording)
        if given.page and is_standard_output(given.page):
            print(text, end="", file=sys.stderr)
        elif sys.stdout:
            _write(Path("-"), document if given.format == "json" else text)
    if given.page:
        check_room(*_PAGE)  # A program that leaks may have taken it meanwhile.
        _write(given.page, page(given.file.name, recording, json.loads(document)))
    return 0
