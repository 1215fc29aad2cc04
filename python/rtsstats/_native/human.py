"""Sizes, times and columns for people, as the command writes them."""

from collections.abc import Sequence

from ._ffi import lib
from .text import decode

#: One long cell must not push all the rows off the screen.
_MAX_WIDTH = 60


def size(number: float, plus: str = "") -> str:
    """A number of bytes. `plus` is the sign of one that is not negative."""
    cell = lib.rtssi_cell_bytes(abs(number))
    return ("-" if number < 0 else plus) + decode(cell.text)


def duration(ns: float) -> str:
    """A number of nanoseconds."""
    cell = lib.rtssi_cell_time(ns)
    return decode(cell.text)


def columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """The lines of a table. `sides` has a "<" or a ">" for each column."""
    widths = [min(max(map(len, column)), _MAX_WIDTH) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return [layout.format(*cells).rstrip() for cells in rows]
