"""The command line of `rtsstats abi`."""

import argparse
import contextlib
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._arguments import Parser
from ..._output import check_writable, write_whole
from ..._terminal import printable, say
from . import baseline, targets
from .check import Request, Verdict, check, dump
from .findings import read_waivers
from .model import CheckError

FORMAT_VERSION = 1
DESCRIPTION = "Check that a C header, or a library, stays compatible with an earlier release."
EXAMPLES = """\
Examples:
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


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="rtsstats abi", description=DESCRIPTION, epilog=EXAMPLES)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    dumper = commands.add_parser("dump", help="write a baseline of a header", epilog=EXAMPLES)
    dumper.add_argument("headers", nargs="+", type=Path, metavar="HEADER")
    dumper.add_argument(
        "-o", "--output", type=Path, default="-", metavar="FILE", help="write to FILE"
    )
    _add_header_options(dumper)
    dumper.set_defaults(run=_dump)

    checker = commands.add_parser("check", help="compare two headers or baselines", epilog=EXAMPLES)
    checker.add_argument("old", type=Path, metavar="OLD")
    checker.add_argument("new", type=Path, metavar="NEW")
    _add_header_options(checker)
    checker.add_argument(
        "--waivers", type=Path, metavar="FILE", help="lines of a finding's id and a reason"
    )
    checker.set_defaults(run=_check)

    ghc = commands.add_parser(
        "ghc", help="show what moved between two GHC versions", epilog=EXAMPLES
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
    checker.add_format()
    ghc.add_format()
    return parser


def _request(args: argparse.Namespace) -> Request:
    return Request(args.targets, args.includes, args.defines, args.only, args.library)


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
    text = baseline.dumps(dump(args.headers, _request(args)))
    with _writing(args.output):
        write_whole(args.output, text)
    return 0


def _check(args: argparse.Namespace) -> int:
    waivers = read_waivers(args.waivers) if args.waivers else {}
    verdict = check(args.old, args.new, _request(args), waivers)
    if args.format == "json":
        print(json.dumps(_as_json(verdict)))
    else:
        _print_table(verdict)
    for unused in verdict.unused_waivers:
        say(f"no finding has the waived id {unused}")
    return 1 if verdict.breaks else 0


def _as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "compatible": not verdict.breaks,
        "targets": verdict.targets,
        "checked": verdict.checked,
        "unchecked": verdict.unchecked,
        "findings": [
            {
                "id": f.id,
                "breaks": f.breaks,
                "targets": [t for t in targets.TARGETS if t in f.targets],
                "message": f.sentence,
                "waiver": f.waiver,
            }
            for f in verdict.findings
        ],
    }


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _print_table(verdict: Verdict) -> None:
    for finding in verdict.findings:
        waived = "" if finding.waiver is None else f" Waived: {finding.waiver}"
        print(printable(f"[{finding.id}] {finding.sentence}{waived}"))
    outcome = _count(len(verdict.breaks), "break") if verdict.breaks else "Compatible"
    if waivers := len(verdict.findings) - len(verdict.breaks):
        outcome += f", with {_count(waivers, 'finding')} waived"
    if verdict.unchecked:
        print(printable(f"Not checked: {'; '.join(verdict.unchecked)}."))
    checked = ", ".join(_count(number, kind) for kind, number in verdict.checked.items())
    print(printable(f"{outcome}. Checked {checked} on {', '.join(verdict.targets)}."))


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
        changes = _count(len(result["differences"]), "change")
        print(f"{changes} from layout {result['old_layout']} to {result['new_layout']}.")
    return 1 if result.get("entries") else 0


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
