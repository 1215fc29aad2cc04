"""Apply edits without disturbing the offside rule."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ..source import Source, children
from .module import Module

# The nodes whose items line up, with the field that holds the items.
BLOCKS = {
    "do": "statement",
    "rec": "statement",
    "alternatives": "alternative",
    "local_binds": "decl",
    "multi_way_if": "match",
    "class_declarations": "declaration",
    "instance_declarations": "declaration",
}
INDENT = re.compile(rb"\n([ \t]*)(?=\S)")


class Edit(NamedTuple):
    """New text for a range of a file."""

    start: int
    end: int
    text: str


class LayoutError(Exception):
    """The edits cannot be made safely."""


def _splice(data: bytes, edits: Iterable[Edit], start: int, end: int) -> bytes:
    parts = []
    for edit in sorted(edits):
        if edit.start < start:
            raise LayoutError
        parts += [data[start : edit.start], edit.text.encode(errors="surrogateescape")]
        start = edit.end
    return b"".join([*parts, data[start:end]])


def _width(line: bytes) -> int:
    return len(line.rpartition(b"\n")[2].decode(errors="replace").expandtabs(8))


def _blocks(module: Module) -> Iterator[tuple[Node, list[Node]]]:
    for node in module.nodes:
        if node.type in BLOCKS and (items := children(node, BLOCKS[node.type])):
            yield node, items


def shape(module: Module) -> list[tuple[str, int]]:
    """The blocks of a module and their sizes, which a rewrite must keep."""
    return [(node.type, len(items)) for node, items in _blocks(module)]


def _indents(source: Source, module: Module, edits: list[Edit]) -> dict[int, Edit]:
    """Move the later lines of each block as far as the edits move its first token."""
    moved: dict[int, Edit] = {}
    quotes = [node for node in module.nodes if node.type == "quasiquote"]
    for block, items in _blocks(module):
        first = items[0].start_byte
        start = source.line_start(first)
        before = [each for each in edits if start <= each.start < first and each.end <= first]
        before += [each for each in moved.values() if start <= each.start < first]
        shift = _width(_splice(source.data, before, start, first)) - _width(
            source.data[start:first]
        )
        for line in INDENT.finditer(module.code, first, block.end_byte) if shift else []:
            at, end = line.span(1)
            if any(quote.start_byte < at < quote.end_byte for quote in quotes):
                raise LayoutError
            bird = source.data[at:end].startswith(b">")
            moved[at] = Edit(at + bird, end, " " * (_width(line[1]) + shift - bird))
    return moved


def apply(source: Source, modules: list[Module], edits: list[Edit]) -> bytes:
    """The edited file. CPP branches that need a line in different places overlap, and fail."""
    indents = {each for module in modules for each in _indents(source, module, edits).values()}
    return _splice(source.data, [*edits, *indents], 0, len(source.data))
