"""`rtsstats report`: findings and a page of charts, from a recording or a running process."""

import argparse
import io
import json
import os
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

from ..._api.process import attach
from ..._api.stats import FORMAT_VERSION
from ..._native.checks import check_room
from ..._native.errors import BadDataError, InvalidError, NoProcessError, file_error
from ..._native.text import printable
from ..._saved.reader import Reader
from ..arguments import Parser, seconds
from ..listing import command_of
from ..output import check_writable, is_standard_output, write_whole
from ..terminal import say
from .capture import Capture
from .finding import Finding
from .page import page
from .recording import Recording, read, read_from
from .verdict import findings_of

_DEFAULT_SECONDS, _DEFAULT_MAX_PAUSE = 30, 5
#: What importing matplotlib and drawing take.
_PAGE = "the page of -o, which can also be drawn later from a file of --save,", 40 * 2**20
_WIDTH = 96

_EXAMPLES = """Examples:
  rtsstats report --pid 4242
  rtsstats report --pid 4242 --for 15 --live -o report.html
  rtsstats report recording.jsonl -o report.html
  rtsstats report several.csv --pid 4242 --format json"""


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="rtsstats report",
        description="Say whether memory grows, where and how fast, and chart it on one HTML page.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, nargs="?", help="JSON lines, CSV or Isabelle's lines")
    add("--pid", type=int, help="the process to record now, or with FILE, the one to take from it")
    add("--for", dest="seconds", type=seconds, help="how long to record: by default 30 s")
    add("--live", action="store_true", help="mark live data at both ends; this pauses the process")
    add("--max-pause", metavar="SECONDS", type=seconds, help="for --live: by default 5")
    add("--save", metavar="FILE", type=Path, help="keep what was recorded, as JSON lines")
    add("-o", "--output", metavar="OUT", type=Path, help="also write the page")
    parser.add_format()
    given = parser.parse_args(argv)
    if given.file is None and given.pid is None:
        parser.error("give a recording, or --pid PID to record a process now")
    if given.file and (given.seconds or given.live or given.save):
        parser.error("--for, --live and --save record a process, so they take no FILE")
    if given.max_pause and not given.live:
        parser.error("--max-pause needs --live, which alone pauses the process")
    on_stdout = [path for path in (given.output, given.save) if path and is_standard_output(path)]
    if len(on_stdout) + (given.format == "json") > 1:
        parser.error("only one of -o, --save and --format json can have standard output")
    given.stdout_is_taken = bool(on_stdout)
    return given


def _check_outputs(given: argparse.Namespace) -> None:
    for path in filter(None, [given.output, given.save]):
        try:
            check_writable(path)
        except OSError as error:  # noqa: PERF203
            raise file_error("write", path, error) from error
    if given.output and (recording := given.file or given.save):
        is_same = os.path.realpath(recording) == os.path.realpath(given.output)
        if is_same or (
            recording.exists() and given.output.exists() and recording.samefile(given.output)
        ):
            raise InvalidError(
                f"{recording}: the page would replace the recording: give -o another name"
            )


def _write(path: Path, text: str) -> None:
    try:
        write_whole(path, text)
    except OSError as error:
        raise file_error("write", path, error) from error


def _record(given: argparse.Namespace) -> Recording:
    span = given.seconds or _DEFAULT_SECONDS
    max_pause = (given.max_pause or _DEFAULT_MAX_PAUSE) if given.live else None
    with attach(given.pid, os_fields=True) as process:
        pauses = f", with up to 3 pauses of at most {max_pause:g} s" if max_pause else ""
        say(f"recording process {given.pid} for {span:g} s{pauses}; Ctrl-C reports sooner")
        capture = Capture(process, command_of(given.pid), max_pause)
        capture.record(span)
    text = "".join(capture.lines)
    if given.save:
        _write(given.save, text)
    try:
        recording = read_from(Reader(io.StringIO(text), "the recording"), None)
    except BadDataError:
        if capture.has_ended:
            raise NoProcessError(f"process {given.pid} ended before it gave a sample") from None
        raise
    recording.warnings += capture.warnings
    if capture.has_ended:
        recording.warnings.append(f"the process ended after {recording.seconds[-1]:.1f} s")
    recording.has_ended = capture.has_ended
    recording.can_mark = bool(recording.can_mark)
    return recording


def _as_json(recording: Recording, findings: list[Finding]) -> str:
    about = {name: recording.first.get(name) for name in ("pid", "runtime", "runtime_version")}
    document = {
        "format_version": FORMAT_VERSION,
        **about,
        "seconds": recording.seconds[-1],
        "warnings": recording.warnings,
        "findings": list(map(asdict, findings)),
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def _as_text(findings: list[Finding]) -> str:
    wrapper = textwrap.TextWrapper(
        _WIDTH, "  ", "  ", break_long_words=False, break_on_hyphens=False
    )

    def paragraph(finding: Finding) -> str:
        # Each odd piece is a command, which must stay on one line to be copied.
        pieces = printable(finding.reason).split("`")
        pieces[1::2] = [piece.replace(" ", "\0") for piece in pieces[1::2]]
        reason = wrapper.fill("`".join(pieces)).replace("\0", " ")
        return f"{printable(finding.headline)} [{finding.id}]\n{reason}\n"

    return "\n".join(map(paragraph, findings))


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    given = _arguments(argv)
    _check_outputs(given)
    if given.output:
        check_room(*_PAGE)
    recording = read(given.file, given.pid) if given.file else _record(given)
    for warning in recording.warnings:
        say(f"{given.file}, {warning}" if given.file else warning)
    findings = findings_of(recording)
    if given.format == "json":
        _write(Path("-"), _as_json(recording, findings))
    elif given.stdout_is_taken:
        for finding in findings:
            say(f"{finding.headline} {finding.reason}")
    elif sys.stdout:
        _write(Path("-"), _as_text(findings))
    if given.output:
        check_room(*_PAGE)  # A program that leaks may have taken it meanwhile.
        name = given.file.name if given.file else f"Process {given.pid}"
        _write(given.output, page(name, recording, findings))
    return 0
