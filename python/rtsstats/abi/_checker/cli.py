"""The command line of `rtsstats abi`."""

import argparse
import io
import json
import os
import re
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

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


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, epilog=EXAMPLES, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise CheckError(f"{message}; see `{self.prog} --help`")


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
    parser = _Parser(prog="rtsstats abi", description=DESCRIPTION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    dumper = commands.add_parser("dump", help="write a baseline of a header")
    dumper.add_argument("headers", nargs="+", type=Path, metavar="HEADER")
    dumper.add_argument("-o", "--output", type=Path, metavar="FILE", help="(standard output)")
    _add_header_options(dumper)
    dumper.set_defaults(run=_dump)

    checker = commands.add_parser("check", help="compare two headers or baselines")
    checker.add_argument("old", type=Path, metavar="OLD")
    checker.add_argument("new", type=Path, metavar="NEW")
    _add_header_options(checker)
    checker.add_argument(
        "--waivers", type=Path, metavar="FILE", help="lines of a finding's id and a reason"
    )
    checker.set_defaults(run=_check)

    ghc = commands.add_parser("ghc", help="show what moved between two GHC versions")
    ghc.add_argument("versions", nargs="*", metavar="VERSION")
    ghc.add_argument(
        "--verify",
        nargs="?",
        const="ghc",
        metavar="GHC",
        help="hold our table against a compiler's headers",
    )
    ghc.set_defaults(run=_ghc)
    for command in (checker, ghc):
        command.add_argument("--format", type=str.lower, choices=["table", "json"], default="table")
    return parser


def _request(args: argparse.Namespace) -> Request:
    return Request(args.targets, args.includes, args.defines, args.only, args.library)


def _say(line: str, file: Any = None) -> None:
    """A baseline or a header may hold anything, so control characters are not passed on."""
    print(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", line), file=file)


def _dump(args: argparse.Namespace) -> int:
    if args.output and args.output.resolve() in map(Path.resolve, args.headers):
        raise CheckError(f"{args.output} is the header itself: give -o another file")
    text = baseline.dumps(dump(args.headers, _request(args)))
    if args.output is None or str(args.output) == "-":
        sys.stdout.write(text)
    elif args.output.exists() and not args.output.is_file():
        args.output.write_text(text, encoding="ascii")
    else:
        final = args.output.resolve()
        draft = final.with_name(f".{final.name}.{os.getpid()}")
        try:
            draft.write_text(text, encoding="ascii")
            draft.replace(final)
        except OSError as error:
            raise CheckError(f"cannot write {args.output} ({error.strerror}): check -o") from error
        finally:
            draft.unlink(missing_ok=True)
    return 0


def _check(args: argparse.Namespace) -> int:
    waivers = read_waivers(args.waivers) if args.waivers else {}
    verdict = check(args.old, args.new, _request(args), waivers)
    if args.format == "json":
        print(json.dumps(_as_json(verdict)))
    else:
        _print_table(verdict)
    for unused in verdict.unused_waivers:
        _say(f"rtsstats: no finding has the waived id {unused}", sys.stderr)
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
        _say(f"[{finding.id}] {finding.sentence}{waived}")
    outcome = _count(len(verdict.breaks), "break") if verdict.breaks else "Compatible"
    if waivers := len(verdict.findings) - len(verdict.breaks):
        outcome += f", with {_count(waivers, 'finding')} waived"
    if verdict.unchecked:
        _say(f"Not checked: {'; '.join(verdict.unchecked)}.")
    checked = ", ".join(_count(number, kind) for kind, number in verdict.checked.items())
    _say(f"{outcome}. Checked {checked} on {', '.join(verdict.targets)}.")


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
        result = {"old": old["name"], "new": new["name"], "differences": ghc.differences(old, new)}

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
        print(f"{changes} from layout {result['old']} to {result['new']}.")
    return 1 if result.get("entries") else 0


def main(argv: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A waiver's reason may not fit the locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _parser().parse_args(argv)
        return int(args.run(args))
    except (BrokenPipeError, ModuleNotFoundError):
        raise
    except (CheckError, OSError) as error:
        _say(f"rtsstats: {error}", sys.stderr)
    except RecursionError:
        _say(
            "rtsstats: a type is nested hundreds of levels deep: leave that header out", sys.stderr
        )
    except UnicodeError as error:
        _say(f"rtsstats: a path or a header's text is not UTF-8 ({error}): convert it", sys.stderr)
    except Exception:  # Python would exit with 1, which means a break.
        traceback.print_exc()
    return 2
