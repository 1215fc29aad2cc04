"""Messages from the commands that this package carries out."""

import sys


def printable(text: str) -> str:
    """Text from a file or its name, with escapes for control characters and stray bytes."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def say(message: str) -> None:
    """A line on standard error."""
    print(f"rtsstats: {printable(message)}", file=sys.stderr)
