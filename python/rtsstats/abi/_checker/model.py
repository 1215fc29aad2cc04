"""What a header promises on one target.

An interface maps a key such as "struct stats" or "function stats_get" to a plain dict, so that it
is its own stored form. Types are text, with typedefs resolved and numbers named by their width.

    struct, union   size, align, members: [name, type, offset, size], and for a bit-field also its
                    first bit and its width. An incomplete one has none of these.
    enum            type
    typedef         type
    function        returns, parameters, and symbol (null if inline), convention, and arrays:
                    the types of parameters written as arrays, which C turns into pointers
    variable        type, symbol
    constant        value, and enum if it is an enumerator
    macro           nothing: it has no integer value
    symbol          size, for an object. The key is "symbol NAME@VERSION"
    library         soname

A struct, union or enum without a tag has "tagless", and the name of its typedef or its member.

Format 1 lacks the rest:

    body            of a macro, an inline function or a static variable: see tokens.py
    arity           how many parameters a macro has, and variadic if the last takes any number
    value           of a static const integer
    signatures      the names (with bounds, as in "out[32]"), attributes and byte_orders of the
                    parameters. The key is "" for the declaration itself, a member's name for a
                    callback in a struct, and a parameter's number for a callback in a function.
    byte_orders     "big" or "little", by member. The key is "" for the whole declaration.
    unnamed         a struct's unnamed bit-fields and unions, as members of type "bits" or "union"
    holds_own_size, versions, decorates     see evidence.py
"""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Declaration = dict[str, Any]
Interface = dict[str, Declaration]

TAGGED_TYPE = re.compile(r"\b(?:struct|union|enum) [\w.$]+")


class CheckError(Exception):
    """The check cannot be made. The message names the cause and the remedy."""


def require_file(path: Path, what: str, max_mib: int) -> None:
    if not path.is_file():
        raise CheckError(f"{path} is not a file: check the path")
    if path.stat().st_size > max_mib << 20:
        raise CheckError(f"{path} is above {max_mib} MiB, the limit for {what}: check the path")


class Member(NamedTuple):
    name: str
    type: str
    offset: int
    size: int
    first_bit: int | None = None
    bit_width: int | None = None

    @property
    def bits(self) -> range:
        start = 8 * self.offset + (self.first_bit or 0)
        return range(start, start + (8 * self.size if self.bit_width is None else self.bit_width))


@dataclass
class Baseline:
    """A header on several targets, and how it was read."""

    targets: dict[str, Interface]
    defines: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    #: The "library" and "symbol" entries, or None if no library was given.
    library: Interface | None = None
    #: The constants that the headers write between square brackets.
    array_sizes: list[str] = field(default_factory=list)
    #: The library's symbols that no header mentions, not even one beside those that were read.
    private_symbols: list[str] = field(default_factory=list)
    #: False for a baseline of format 1.
    has_details: bool = True

    # The rest is known only if it comes from headers, and is not stored.
    #: The files that were read.
    files: set[str] = field(default_factory=set)
    #: The types of declarations and members as the header writes them, with their typedefs.
    written_types: dict[str, str] = field(default_factory=dict)
    #: For a folder: each header's path inside it, and whether any target read that header.
    tree: dict[str, bool] = field(default_factory=dict)
    #: Whether the headers name an order of bytes for structs, and no struct was seen to have one.
    hides_byte_order: bool = False


def members_of(record: Declaration) -> list[Member]:
    return [Member(*member) for member in record.get("members", [])]


def types_in(declaration: Declaration) -> Iterator[str]:
    yield from (declaration[name] for name in ("type", "returns") if name in declaration)
    yield from declaration.get("parameters", [])
    yield from declaration.get("arrays", [])
    yield from (member.type for member in members_of(declaration))


def words_of(name: str) -> list[str]:
    """The words of a name, in capitals: kFruitCount has K, FRUIT and COUNT."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).upper().replace("_", " ").split()


def symbol_name(key: str) -> str:
    """The "f" of "symbol f@V1"."""
    return key.removeprefix("symbol ").partition("@")[0]


def is_chosen(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def narrow(interface: Interface, patterns: list[str]) -> Interface:
    """The declarations with these names, and the types, constants and macros that they use."""
    waiting = [key for key in interface if is_chosen(key.split(" ", 1)[1], patterns)]
    waiting += [key for key in interface if key in patterns]
    kept = set()
    while waiting:
        key = waiting.pop()
        if key in interface and key not in kept:
            kept.add(key)
            waiting += TAGGED_TYPE.findall(" ".join(types_in(interface[key])))
            words = interface[key].get("body", "").split()
            waiting += (f"{kind} {word}" for word in words for kind in ("macro", "constant"))
    return {key: d for key, d in interface.items() if key in kept or d.get("enum") in kept}
