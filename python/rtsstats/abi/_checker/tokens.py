"""C source as tokens, in which layout, comments and the names of parameters do not count.

A body is stored as its tokens with spaces between them, and with $1, $2 and so on for parameters.
"""

import re
from collections.abc import Iterator

from .model import Interface

#: A body that takes more tokens than this to expand is compared as it is written.
MAX_EXPANSION = 20_000
_MAX_NESTING = 100
_SPLICE = re.compile(r"\\[ \t]*\r?\n")
_TOKEN = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | (
        (?:u8|[uUL])? (?: "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
        | \.?\d (?:[eEpP][-+]|[\w.])* | [\w$]+
        | \.\.\. | <<=? | >>=? | -> | \+\+ | -- | && | \|\| | \#\# | [-+*/%&|^<>=!]= | \S
    )""",
    re.VERBOSE | re.DOTALL,
)
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class _TooLongError(Exception):
    """An expansion is past the limits."""


def split(source: str) -> list[str]:
    return [token for token in _TOKEN.findall(_SPLICE.sub("", source)) if token]


def as_body(tokens: list[str], parameters: list[str], *, is_macro: bool) -> str:
    """In a function, a member may have the name of a parameter. A macro replaces both."""
    numbers = {name: f"${i}" for i, name in enumerate(parameters, 1)}
    return " ".join(
        token if before in (".", "->") and not is_macro else numbers.get(token, token)
        for before, token in zip(["", *tokens], tokens, strict=False)
    )


def closing(tokens: list[str], start: int) -> int:
    """The index of the bracket that closes the one at `start`, or the length if none does."""
    depth = 0
    for i in range(start, len(tokens)):
        depth += _NESTING.get(tokens[i], 0)
        if depth == 0:
            return i
    return len(tokens)


def items(tokens: list[str], start: int) -> list[list[str]]:
    """What stands between the commas of the brackets that open at `start`."""
    found: list[list[str]] = [[]]
    depth = 0
    for token in tokens[start + 1 : closing(tokens, start)]:
        depth += _NESTING.get(token, 0)
        if token == "," and depth == 0:
            found.append([])
        else:
            found[-1].append(token)
    return found


def value_of(name: str, interface: Interface) -> int | None:
    """The value of an integer macro, an enumerator or a static const integer."""
    declaration = interface.get(f"constant {name}") or interface.get(f"variable {name}") or {}
    return declaration.get("value")


def expand(body: str, interface: Interface, *, with_values: bool) -> list[str]:
    """A body with the headers' own macros expanded, and perhaps their constants as numbers."""
    try:
        return list(_Expander(interface, with_values).expand(split(body), frozenset()))
    except _TooLongError:
        return split(body)


class _Expander:
    def __init__(self, interface: Interface, with_values: bool) -> None:
        self._interface, self._with_values = interface, with_values
        self._budget = MAX_EXPANSION

    def expand(self, tokens: list[str], active: frozenset[str]) -> Iterator[str]:
        self._budget -= len(tokens)
        if self._budget < 0 or len(active) > _MAX_NESTING:
            raise _TooLongError
        i = 0
        while i < len(tokens):
            name, i = tokens[i], i + 1
            macro = {} if name in active else self._interface.get(f"macro {name}", {})
            if "body" in macro and "arity" not in macro:
                yield from self.expand(split(macro["body"]), active | {name})
            elif "body" in macro and tokens[i : i + 1] == ["("]:
                body = self._filled(split(macro["body"]), macro["arity"], items(tokens, i), active)
                yield from self.expand(body, active | {name})
                i = closing(tokens, i) + 1
            elif self._with_values and (value := value_of(name, self._interface)) is not None:
                yield str(value)
            else:
                yield name

    def _filled(
        self, body: list[str], arity: int, arguments: list[list[str]], active: frozenset[str]
    ) -> list[str]:
        rest = [token for argument in arguments[arity:] for token in (",", *argument)]
        given = {f"${i}": a + rest * (i == arity) for i, a in enumerate(arguments[:arity], 1)}
        filled: list[str] = []
        for before, token, after in zip(["", *body], body, [*body[1:], ""], strict=False):
            part = given.get(token, [token])
            if token in given and not {before, after} & {"#", "##"}:
                part = list(self.expand(part, active | {f"argument {len(active)}"}))
            if before == "##" and filled and part and filled[-1] != ",":
                part = [filled.pop() + part[0], *part[1:]]
            filled += part * (token != "##")
        return filled
