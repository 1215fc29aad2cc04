"""The command line of `rtsstats abi`."""

import argparse
import contextlib
import gc
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._commands.arguments import Parser
from ..._commands.output import check_writable, write_whole
from ..._commands.terminal import say
from . import baseline, git, report, targets, waivers
from .check import Request, check, dump
from .model import CheckError
from .report import FORMAT_VERSION, count
from .sources import Source

DESCRIPTION = "Check that a C header, or a library, stays compatible with an earlier release."
EXAMPLES = """\
Examples:
  rtsstats abi check --git v1.2 include/mylib.h
  rtsstats abi check old/include new/include --fail-on binary
  rtsstats abi dump include/mylib.h --library build/libmylib.so -o abi-1.0.json
  rtsstats abi check abi-1.0.json include/mylib.h --library build/libmylib.so
  rtsstats abi ghc 9.4 9.6
  rtsstats abi ghc --verify

Exit status: 0 compatible; 1 a break; 2 the check could not be made.
"""


def _targets(words: str) -> list[str]:
    names = [targets.named(word.strip()) or "" for word in words.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(f"{words!r} is not among {', '.join(targets.TARGETS)}")
    return names


def _add_header_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-I",
        dest="includes",
        action="append",
        default=[],
        metavar="DIR",
        help="look for includes here",
    )
    parser.add_argument(
        "-D",
        dest="defines",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="define a macro",
    )
    parser.add_argument(
        "-include",
        dest="preludes",
        action="append",
        default=[],
        metavar="FILE",
        help="include this before the headers",
    )
    parser.add_argument(
        "--only",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="only these names (or patterns such as 'foo_*') and the types that they use",
    )
    parser.add_argument(
        "--target",
        dest="targets",
        action="extend",
        type=_targets,
        default=[],
        metavar="LIST",
        help=f"some of {','.join(targets.TARGETS)} (all)",
    )
    parser.add_argument("--library", type=Path, metavar="SO", help="also this library's symbols")
    parser.add_argument(
        "--exclude",
        dest="excluded",
        action="append",
        default=[],
        metavar="PATTERN",
        help="leave out these headers of a folder",
    )


def _add_sides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old", type=Path, metavar="OLD", help="a header, a folder of headers or a baseline"
    )
    new = parser.add_argument("new", type=Path, metavar="NEW", help="the same; none with --git")
    new.required = False  # With nargs="?", no option could stand between OLD and NEW.
    parser.add_argument(
        "--git", metavar="REV", help="compare one path as it was at this revision with today's"
    )
    for side in "old", "new":
        parser.add_argument(
            f"--{side}-include",
            action="append",
            default=[],
            metavar="DIR",
            help=f"as -I, for the {side} side only",
        )
    parser.add_argument("--old-library", type=Path, metavar="SO", help="the old side's library")
    parser.add_argument(
        "--compare-defines",
        action="store_true",
        help="let the two sides differ in -D, which then applies to the new side only",
    )


def _add_verdict_options(parser: argparse.ArgumentParser) -> None:
    level = parser.add_mutually_exclusive_group()
    level.add_argument(
        "--fail-on",
        type=str.lower,
        choices=["source", "binary"],
        metavar="WORD",
        help="the mildest break that fails: source (the default) or binary",
    )
    level.add_argument("--strict", action="store_true", help="fail on notes too")
    parser.add_argument(
        "--waivers", type=Path, metavar="FILE", help="lines of an id or a pattern, and a reason"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--suggest-waivers", action="store_true", help="print a waiver for each finding that fails"
    )
    output.add_argument(
        "--format",
        type=str.lower,
        choices=list(report.FORMATS),
        metavar="FORMAT",
        help="table (the default), json or markdown",
    )


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="rtsstats abi", description=DESCRIPTION, epilog=EXAMPLES)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, summary: str, description: str) -> Parser:
        return commands.add_parser(name, help=summary, description=description, epilog=EXAMPLES)

    dumper = add(
        "dump",
        "write a baseline of a header",
        "Print a baseline: what C headers, or one folder of them, promise on each target.",
    )
    dumper.add_argument(
        "headers", nargs="+", type=Path, metavar="HEADER", help="headers, or one folder of them"
    )
    dumper.add_argument(
        "-o", "--output", type=Path, default="-", metavar="FILE", help="write to FILE"
    )
    _add_header_options(dumper)
    dumper.set_defaults(run=_dump)

    checker = add(
        "check",
        "compare two headers, folders or baselines",
        "Exit 1 if programs that were built against the old release break with the new one.\n"
        "Each side is a header, a folder of headers or a baseline.",
    )
    _add_sides(checker)
    _add_header_options(checker)
    _add_verdict_options(checker)
    checker.set_defaults(run=_check)

    ghc = add(
        "ghc",
        "show what moved between two GHC versions",
        "Show what moved in the runtime's statistics between two versions of GHC.",
    )
    ghc.add_argument("versions", nargs="*", metavar="VERSION")
    ghc.add_argument(
        "--verify",
        nargs="?",
        const="ghc",
        metavar="GHC",
        help="hold our table against a compiler's headers",
    )
    ghc.set_defaults(run=_ghc)
    ghc.add_format()
    return parser


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CheckError(f"cannot write {path} ({error.strerror}): check -o") from error


def _dump(args: argparse.Namespace) -> int:
    with _writing(args.output):
        check_writable(args.output)
    if args.output.resolve() in map(Path.resolve, args.headers):
        raise CheckError(f"{args.output} is the header itself: give -o another file")
    if args.library and args.output.resolve() == args.library.resolve():
        raise CheckError(f"{args.output} is the library itself: give -o another file")
    source = Source(args.headers, args.includes, args.defines, args.library, args.excluded)
    source.preludes = args.preludes
    text = baseline.dumps(dump(source, Request(args.targets, args.only)))
    with _writing(args.output):
        write_whole(args.output, text)
    return 0


def _sides(args: argparse.Namespace) -> tuple[Source, Source]:
    if args.git is not None and (args.new or baseline.is_baseline(args.old)):
        raise CheckError("--git takes one header or folder; see `rtsstats abi check --help`")
    if args.git is None and not args.new:
        raise CheckError(
            "the following arguments are required: NEW, or --git; see `rtsstats abi check --help`"
        )
    old_path, new_path = args.old, args.new or args.old
    if args.excluded and not (old_path.is_dir() or new_path.is_dir()):
        raise CheckError("--exclude leaves out headers of a folder: give a folder, or use --only")
    old_defines = [] if args.compare_defines else args.defines
    old_includes, new_includes = args.old_include + args.includes, args.new_include + args.includes
    return (
        Source([old_path], old_includes, old_defines, args.old_library, args.excluded),
        Source([new_path], new_includes, args.defines, args.library, args.excluded),
    )


def _check(args: argparse.Namespace) -> int:
    old, new = _sides(args)
    old.preludes = new.preludes = args.preludes
    request = Request(args.targets, args.only, args.compare_defines)
    request.fail_on = "note" if args.strict else args.fail_on or "source"
    if args.waivers:
        request.waivers = waivers.read(args.waivers)
    with contextlib.nullcontext(old) if args.git is None else git.checked_out(args.git, old) as old:
        verdict = check(old, new, request)
    write = report.as_waivers if args.suggest_waivers else report.FORMATS[args.format or "table"]
    for line in write(verdict):
        print(line)
    for unused in verdict.unused_waivers:
        say(f"no finding has the waived id {unused}")
    return 1 if verdict.failing else 0


def _print_differences(rows: list[dict[str, Any]]) -> None:
    for row in rows:
        was, now = row["from"], row["to"]
        places = {"added": f"at {now}", "removed": f"from {was}"}
        print(
            f"{row['name']:<50} {row['change']} {places.get(row['change'], f'from {was} to {now}')}"
        )


def _ghc(args: argparse.Namespace) -> int:
    from . import ghc

    if len(args.versions) != (0 if args.verify else 2):
        raise CheckError("give two GHC versions, or else --verify; see `rtsstats abi ghc --help`")
    if args.verify:
        result = ghc.verify(args.verify)
    else:
        old, new = map(ghc.layout_named, args.versions)
        result = {
            "old_layout": old["name"],
            "new_layout": new["name"],
            "differences": ghc.differences(old, new),
        }

    if args.format == "json":
        print(json.dumps({"format_version": FORMAT_VERSION, **result}))
    elif result.get("entries"):
        _print_differences(result["differences"])
        print(f"GHC {result['version']} is not as the table says. Add to abi/ghc-layouts.json:")
        print(baseline.lay_out(result["entries"]))
    elif args.verify:
        print(f"The headers of GHC {result['version']} agree with the layout {result['layout']}.")
    else:
        _print_differences(result["differences"])
        changes = count(len(result["differences"]), "change")
        print(f"{changes} from layout {result['old_layout']} to {result['new_layout']}.")
    return 1 if result.get("entries") else 0


@contextlib.contextmanager
def _without_collections() -> Iterator[None]:
    """Python's collector would spend a fifth of the time on objects that are all still in use."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collections()
def main(argv: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A waiver's reason may not fit the locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _parser().parse_args(argv)
        return int(args.run(args))
    except BrokenPipeError:
        raise
    except (CheckError, OSError) as error:
        say(str(error))
    except RecursionError:
        say("a type is nested hundreds of levels deep: leave that header out")
    except UnicodeError as error:
        say(f"a path or a header's text is not UTF-8 ({error}): convert it")
    return 2
