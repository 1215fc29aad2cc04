"""Messages from the commands that this package carries out."""

import re
import sys

_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # C0 controls, DEL and C1 controls
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # bidirectional controls
    r"\u2028\u2029"  # the separators of lines and paragraphs
    r"\ud800-\udfff]"  # bytes that were not UTF-8
)


def printable(text: str) -> str:
    """Text from a target or a file, with "?" for each character that could mislead a terminal."""
    return _UNSAFE.sub("?", text)


def say(message: str) -> None:
    """A line on standard error."""
    if sys.stderr:  # If it is closed, print() would write into the output instead.
        print(f"rtsstats: {printable(message)}", file=sys.stderr)
