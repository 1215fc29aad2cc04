"""A source file, and what is found in it. Every position is an offset in its bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tree_sitter import Node, Parser

from ..._generated.gcstats import FIELDS

MAX_DEPTH = 2000
MAX_TOKENS = 150_000
TOKEN = re.compile(rb"\w+|\S")
BY_NAME = {each.name: each for each in FIELDS}
RENAMED = {
    "GCStats": "RTSStats",
    "getGCStats": "getRTSStats",
    "getGCStatsEnabled": "getRTSStatsEnabled",
}
OLD_NAMES = frozenset(BY_NAME) | frozenset(RENAMED)


class UncheckedError(Exception):
    """A file cannot be searched. The message gives the cause."""


@dataclass
class Use:
    """One mention of the old interface. `manual` says why it cannot be rewritten."""

    offset: int
    name: str
    replacement: str | None = None
    warning: str | None = None
    manual: str | None = None


@dataclass
class Source:
    """A file without its byte order mark, and the outcome for it."""

    path: Path
    data: bytes
    bom: bytes = b""
    uses: list[Use] = field(default_factory=list)
    rewritten: bytes | None = None
    problem: str | None = None

    def line_start(self, offset: int) -> int:
        """Where the line around an offset begins."""
        return self.data.rfind(b"\n", 0, offset) + 1

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column in characters, both from 1."""
        before = self.data[self.line_start(offset) : offset].decode(errors="replace")
        return self.data.count(b"\n", 0, offset) + 1, len(before) + 1


def parse(parser: Parser, code: bytes) -> list[Node]:
    """Every node of a file that parses, parents first."""
    # The parser takes up to a kilobyte for a token, and crashes if memory runs out.
    if any(islice(TOKEN.finditer(code), MAX_TOKENS, None)):
        raise UncheckedError(f"has more than {MAX_TOKENS:,} words and signs")
    root = parser.parse(code).root_node
    nodes = list(walk(root))
    if root.has_error:
        # The grammar of C cannot pair the braces of a guarded `extern "C"`, and loses nothing.
        faults = [n for n in nodes if n.is_error or (n.is_missing and n.type != "#endif")]
        if faults or b"__cplusplus" not in code:
            line = code.count(b"\n", 0, (faults or nodes)[0].start_byte) + 1
            raise UncheckedError(f"does not parse, from line {line}")
    return nodes


def walk(root: Node) -> Iterator[Node]:
    """A node and all below it, in the order of the text."""
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        if depth > MAX_DEPTH:
            raise UncheckedError(f"is nested more than {MAX_DEPTH:,} deep")
        yield node
        stack += [(child, depth + 1) for child in reversed(node.children)]


def ancestors(node: Node) -> Iterator[Node]:
    """The nodes around one, innermost first."""
    while node.parent is not None:
        node = node.parent
        yield node


def parent(node: Node) -> Node:
    """The node around one that is not the root."""
    return next(ancestors(node))


def child(node: Node | None, name: str) -> Node | None:
    """The child in a field of the grammar."""
    return node.child_by_field_name(name) if node else None


def children(node: Node | None, name: str) -> list[Node]:
    """The children in a field of the grammar, without their separators."""
    return [each for each in node.children_by_field_name(name) if each.is_named] if node else []


def text(node: Node | None) -> str:
    """The text of a node, or none."""
    return (node.text or b"").decode(errors="surrogateescape") if node else ""


def successor(name: str) -> str:
    """What to write in place of an old name, where `s` is an RTSStats."""
    if name in RENAMED:
        return f"`{RENAMED[name]}`"
    old = BY_NAME[name]
    field = f"gcdetails_{old.source[3:]} (gc s)" if "." in old.source else f"{old.source} s"
    divide = " / 1e9" if old.is_double else f" `div` {old.divisor}" * (old.divisor > 1)
    return f"`fromIntegral ({field}){divide}`"


def advice(name: str) -> str | None:
    """What to beware of with an old field."""
    old = BY_NAME.get(name)
    return " ".join(filter(None, [old.warning, old.pitfall])) or None if old else None
