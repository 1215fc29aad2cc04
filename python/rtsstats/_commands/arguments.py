"""The command lines of the commands that this package carries out."""

import argparse
import sys
from typing import Any, NoReturn

from .terminal import say


class Parser(argparse.ArgumentParser):
    """It refuses as the native commands do: in one line, with status 2, and no abbreviations."""

    def __init__(self, **settings: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        say(f"{message}; see `{self.prog} --help`")
        sys.exit(2)

    def add_format(self) -> None:
        """Add --format, for a command whose output is a table or JSON."""
        self.add_argument(
            "--format",
            type=str.lower,
            choices=["table", "json"],
            default="table",
            metavar="FORMAT",
            help="table (the default) or json",
        )
