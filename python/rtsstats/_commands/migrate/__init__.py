"""`rtsstats migrate`: find the callers of getGCStats, and rewrite those in Haskell."""

import argparse
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from ..._native.text import printable
from ..arguments import Parser
from ..terminal import say
from . import c, files, python, report
from .haskell.project import Project
from .source import Source, UncheckedError

ENDING_SIGNALS = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM}


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="rtsstats migrate",
        description="List the uses of GCStats in Haskell, C and Python, with their replacements.",
        epilog="Examples:\n  rtsstats migrate src\n  rtsstats migrate --write src\n\n"
        "Exit status: 0 no use remains; 1 uses remain; 2 something could not be checked.",
    )
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file or a folder")
    parser.add_format()
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--diff", action="store_true", help="show the rewrite of Haskell files")
    action.add_argument("--write", action="store_true", help="make that rewrite")
    arguments = parser.parse_intermixed_args(argv)
    if arguments.diff and arguments.format == "json":
        parser.error("--diff prints a patch, so it cannot be combined with --format json")
    return arguments


def _each(label: str, sources: list[Source], step: Callable[[Source], object]) -> None:
    """Take a step for each file. One that fails is marked, and the others go on."""
    for source in report.progress(label, [each for each in sources if not each.problem]):
        try:
            step(source)
        except (OSError, UncheckedError) as error:  # noqa: PERF203
            source.problem = files.cause(error)
        except RecursionError:
            source.problem = "is nested too deeply"


def _search(sources: list[Source]) -> list[list[Source]]:
    """Fill in every file's outcome. Returns the rewritten ones, grouped as they must be written."""
    project, c_project = Project(), c.Project()

    def read(source: Source) -> None:
        files.read(source)
        language = files.language(source.path)
        if language == "haskell":
            project.add(source)
        elif language == "c" and c.MENTION.search(source.data):
            c_project.add(source)
        elif language == "python" and python.MENTION.search(source.data):
            source.uses = list(python.Script(source).uses())
        else:
            source.data = b""

    _each("reading", sources, read)
    _each("checking", c_project.sources(), c_project.check)
    _each("checking", project.in_import_order(), project.check)
    return project.groups()


def _write(groups: list[list[Source]]) -> list[Source]:
    """The files that were rewritten. A signal takes effect only once all have had their turn."""
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        written = [each for group in groups for each in files.write(group)]
        if signal.sigpending() & ENDING_SIGNALS:
            total = sum(map(len, groups))
            say(f"interrupted, after rewriting {len(written)} of {total} files")
        return written
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = _arguments(argv)
    sources = files.find(arguments.paths)
    groups = _search(sources)
    ready = _write(groups) if arguments.write else [each for group in groups for each in group]
    done = {each.path for each in ready}
    written = ready if arguments.write else []
    left = [each for each in sources if each.uses and not (written and each.path in done)]

    if arguments.format == "json":
        print(report.document(sources, written, left))
    elif arguments.diff:
        patches = map(report.diff, ready)
        sys.stdout.buffer.writelines(
            map(report.for_terminal, patches) if sys.stdout.isatty() else patches
        )
        for line in report.table([each for each in left if each.path not in done]):
            print(line, file=sys.stderr)
    else:
        for source in written:
            print(printable(f"rewrote {source.path}"))
            source.uses = [use for use in source.uses if use.warning]
        for line in report.table(written + left):
            print(line)
    sys.stdout.flush()

    problems = [each for each in sources if each.problem]
    for source in problems:
        say(f"{source.path}: {source.problem}")
    count = sum(len(each.uses) for each in left)
    summary = f"uses left: {count}, in {len(left)} of {len(sources)} files"
    say(summary + (f"; --write rewrites {len(ready)}" if ready and not written else ""))
    return 2 if problems else int(count > 0)
