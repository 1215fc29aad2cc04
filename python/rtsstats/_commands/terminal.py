"""Messages from the commands that this package carries out."""

import sys

from .._native.text import printable


def say(message: str) -> None:
    """A line on standard error."""
    if sys.stderr:  # If it is closed, print() would write into the output instead.
        print(f"rtsstats: {printable(message)}", file=sys.stderr)
