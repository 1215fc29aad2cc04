"""The command lines of the commands that this package carries out."""

import argparse
import sys
from typing import Any, NoReturn

from .._native._ffi import ffi, lib
from .._native.text import decode, encode
from .terminal import say


class Parser(argparse.ArgumentParser):
    """It refuses as the native commands do: in one line, with status 2, and no abbreviations."""

    def __init__(self, **settings: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        say(f"{message}; see `{self.prog} --help`")
        sys.exit(2)

    def add_format(self, *others: str) -> None:
        """Add --format, for a command whose output is a table, JSON or one of `others`."""
        self.add_argument(
            "--format",
            type=str.lower,
            choices=["table", "json", *others],
            default="table",
            metavar="FORMAT",
            help=f"table (the default) or {' or '.join(['json', *others])}",
        )


def seconds(text: str) -> float:
    """The type of an option that takes a time."""
    ns = ffi.new("int64_t *")
    if allowed := lib.rtssi_seconds_parse(encode(text), ns):
        raise argparse.ArgumentTypeError(f"it takes {decode(allowed)}, not {text!r}")
    return float(ns[0] / 1e9)
