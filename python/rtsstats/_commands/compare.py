"""`rtsstats compare`."""

import argparse
import gc
import json
from pathlib import Path

from .._api.compare.comparison import Comparison, compare_with_limits
from .._api.compare.limits import Limit, limit_of
from .._native.errors import InvalidError
from .arguments import Parser
from .output import write_whole
from .terminal import say

_DESCRIPTION = """Compare two files of results from `rtsstats run -o`, benchmark by benchmark.
Repeated runs count by their median.

Exit status: 0 passed; 1 a field grew by more than its limit; 2 something cannot be judged."""

_EXAMPLES = """Examples:
  rtsstats compare main.jsonl branch.jsonl --fail-above allocated_bytes=2%
  rtsstats compare main.jsonl branch.jsonl --fail-above copied_bytes=10MB --format markdown"""


def _limit(text: str) -> Limit:
    field, equals, amount = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form allocated_bytes=2%")
    try:
        return limit_of(field, amount)
    except InvalidError as error:
        raise argparse.ArgumentTypeError(error) from None


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = Parser(prog="rtsstats compare", description=_DESCRIPTION, epilog=_EXAMPLES)
    parser.add_argument("old", metavar="OLD", help="the baseline")
    parser.add_argument("new", metavar="NEW", help="the results to judge")
    parser.add_argument(
        "--fail-above",
        metavar="FIELD=LIMIT",
        type=_limit,
        action="append",
        default=[],
        help="exit 1 if the field grew by more, as in 2%% or 10MB; may be repeated",
    )
    parser.add_format("markdown")
    return parser.parse_args(argv)


def _text_of(comparison: Comparison, form: str) -> str:
    if form == "json":
        return json.dumps(comparison.as_dict(), separators=(",", ":"))
    return comparison.as_markdown() if form == "markdown" else str(comparison)


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = _arguments(argv)
    gc.disable()  # Nothing here makes a cycle, and looking for them slows a large comparison.
    comparison = compare_with_limits(arguments.old, arguments.new, arguments.fail_above)
    write_whole(Path("-"), _text_of(comparison, arguments.format) + "\n")
    if comparison.problems:  # The output has them all, but it may be going to a file.
        others = len(comparison.problems) - 1
        say(f"cannot judge {comparison.problems[0]}" + f" (and {others:,} more)" * bool(others))
    return comparison.status
