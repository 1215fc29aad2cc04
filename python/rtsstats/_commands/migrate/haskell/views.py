"""Plain Haskell from literate, hsc2hs and CPP source.

What is not Haskell is overwritten, never cut out, so that an offset in a view is one in the file.
"""

import re
from typing import NamedTuple

from ..source import UncheckedError

MAX_CONDITIONALS = 64
MAX_VIEWS = 32
MAX_COMBINATIONS = 64
TOO_MANY_VIEWS = f"has more than {MAX_VIEWS} alternative CPP branches"
CPP = "if|ifdef|ifndef|elif|else|endif|define|undef|include|error|warning|line|pragma"
DIRECTIVE = re.compile(rf"^(?:#!|#[ \t]*({CPP})\b)(?:\\\r?\n|.)*".encode(), re.MULTILINE)
DEFINED = re.compile(rb"(!?)\s*defined\s*(?:\(\s*(\w+)\s*\)|\s(\w+))")
HSC_STATEMENT = re.compile(rb"#\s*\{?\s*(enum|let|def)\b")
HSC_DIRECTIVE = re.compile(rf"^([ \t]+)(#[ \t]*(?:{CPP})\b)".encode(), re.MULTILINE)
HSC_TOKEN = re.compile(
    rb"""--.*|\{-[\s\S]*?-\}|'\\?.'|"(?:\\[\s\S]|[^"\\\n])*"|##|(#[ \t]*[{a-z])"""
)
# The grammar lacks Safe Haskell's imports.
SAFE = re.compile(rb"(?<=\bimport )safe(?= )")


#: Whether each condition holds. A condition is its text, and how often macros changed before it.
Settings = dict[tuple[bytes, int], bool]


class Views(NamedTuple):
    """A file under several settings of CPP, and whether those are all that there can be."""

    codes: list[bytes]
    is_complete: bool


def _blank(code: bytes) -> bytes:
    return re.sub(rb"[^\r\n]", b" ", code)


def _unlit(data: bytes) -> bytes:
    lines, in_code = [], False
    for line in data.splitlines(keepends=True):
        in_code &= not line.startswith(b"\\end{code}")
        if in_code or DIRECTIVE.match(line):
            lines.append(line)
        else:
            lines.append(b" " + line[1:] if line.startswith(b">") else _blank(line))
        in_code |= line.strip() == b"\\begin{code}"
    return b"".join(lines)


def _construct_end(code: bytes, start: int, braced: bool) -> int:
    """An hsc2hs construct ends with its brace, or else at a stray bracket or the line's end."""
    depth = 0
    for token in re.compile(rb'"(?:\\.|[^"\\\n])*"|\\\r?\n|[][(){}]|\r?\n').finditer(code, start):
        depth += (token[0] in b"([{") - (token[0] in b")]}")
        if depth < 0 or (depth == 0 and token[0] in b"\r\n"):
            return token.start()
        if depth == 0 and braced:
            return token.end()
    return len(code)


def _unhsc(code: bytes) -> bytes:
    """Put a constructor, which can be a value, a pattern or a type, in each construct's place."""
    code = HSC_DIRECTIVE.sub(rb"\2\1", code)
    result, at = bytearray(code), 0
    while token := HSC_TOKEN.search(code, at):
        start, at = token.span()
        if directive := DIRECTIVE.match(code, start):
            at = directive.end()
        elif token[1]:
            at = _construct_end(code, start, braced=token[1].endswith(b"{"))
            result[start:at] = _blank(code[start:at])
            if not HSC_STATEMENT.match(code, start):
                result[start] = ord("X")
    return bytes(result)


def _condition(directive: re.Match[bytes]) -> tuple[bytes, bool]:
    """What a directive tests, with one spelling for `defined`, and the answer that it wants."""
    word, rest = directive[1], directive.string[directive.end(1) : directive.end()].strip()
    if word in {b"ifdef", b"ifndef"}:
        return b"defined " + rest, word == b"ifdef"
    if test := DEFINED.fullmatch(rest):
        return b"defined " + (test[2] or test[3]), not test[1]
    return rest, True


def _branches(code: bytes) -> list[tuple[bytes, Settings | None]]:
    """Cut code at its directives. Each piece has the settings that it needs, if any can give it."""
    pieces: list[tuple[bytes, Settings | None]] = []
    stack: list[list[tuple[tuple[bytes, int], bool]]] = []  # The tests of each open conditional.
    at = macro_changes = 0
    for directive in DIRECTIVE.finditer(code):
        tests = {test for conditional in stack for test in conditional}
        needs = dict(sorted(tests)) if len(dict(tests)) == len(tests) else None
        pieces += [(code[at : directive.start()], needs), (_blank(directive[0]), {})]
        at, word = directive.end(), directive[1] or b""
        macro_changes += word in {b"define", b"undef", b"include"}
        if word in {b"elif", b"else", b"endif"} and not stack:
            raise UncheckedError(f"does not parse: #{word.decode()} without #if")
        if word.startswith(b"if"):
            stack.append([])
        elif word == b"endif":
            stack.pop()
        elif word in {b"elif", b"else"}:
            failed, answer = stack[-1].pop()
            stack[-1].append((failed, not answer))
        if word.startswith((b"if", b"elif")):
            condition, answer = _condition(directive)
            stack[-1].append(((condition, macro_changes), answer))
        if len(stack) > MAX_CONDITIONALS:
            raise UncheckedError(f"has #if nested more than {MAX_CONDITIONALS} deep")
        if stack and len(stack[-1]) > MAX_VIEWS:
            raise UncheckedError(TOO_MANY_VIEWS)
    if stack:
        raise UncheckedError("does not parse: #if without #endif")
    return [*pieces, (code[at:], {})]


def plain(data: bytes, suffix: str) -> bytes:
    """The code with its CPP directives and nothing else that is foreign."""
    unwrap = {".lhs": _unlit, ".hsc": _unhsc}.get(suffix.lower(), bytes)
    return SAFE.sub(b"    ", unwrap(data))


def _allows(chosen: Settings, needs: Settings) -> bool:
    return all(chosen.get(key, answer) == answer for key, answer in needs.items())


def _all_settings(branches: list[Settings]) -> list[Settings] | None:
    """Every combination of the conditions that matter, or None if there are too many."""
    result: list[Settings] = []
    pending: list[Settings] = [{}]
    while pending:
        chosen = pending.pop()
        possible = (needs for needs in branches if _allows(chosen, needs))
        if undecided := next((k for needs in possible for k in needs if k not in chosen), None):
            pending += [chosen | {undecided: False}, chosen | {undecided: True}]
        else:
            result.append(chosen)
        if len(result) + len(pending) > MAX_COMBINATIONS:
            return None
    return result


def _covering_settings(branches: list[Settings]) -> list[Settings]:
    """Enough combinations for each branch to be in one."""
    result: list[Settings] = []
    unseen = branches
    while unseen:
        if len(result) == MAX_VIEWS:
            raise UncheckedError(TOO_MANY_VIEWS)
        chosen: Settings = {}
        for needs in unseen + branches:
            if _allows(chosen, needs):
                chosen |= needs
        unseen = [needs for needs in unseen if not needs.items() <= chosen.items()]
        result.append(chosen)
    return result


def views(code: bytes) -> Views:
    """The code under every setting of CPP or, if those are too many, with each branch once."""
    pieces = _branches(code)
    branches = [needs for _, needs in pieces if needs is not None]
    complete = _all_settings(branches)
    codes = [
        b"".join(
            piece if needs is not None and needs.items() <= chosen.items() else _blank(piece)
            for piece, needs in pieces
        )
        for chosen in complete or _covering_settings(branches)
    ]
    return Views(list(dict.fromkeys(codes)), complete is not None)
