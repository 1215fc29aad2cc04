"""Plain Haskell from literate, hsc2hs and CPP source.

What is not Haskell is overwritten, never cut out, so that an offset in a view is one in the file.
"""

import re

from ..source import UncheckedError

MAX_CONDITIONALS = 64
MAX_VIEWS = 32
TOO_MANY_VIEWS = f"has more than {MAX_VIEWS} alternative CPP branches"
CPP = "if|ifdef|ifndef|elif|else|endif|define|undef|include|error|warning|line|pragma"
DIRECTIVE = re.compile(rf"^(?:#!|#[ \t]*({CPP})\b)(?:\\\r?\n|.)*".encode(), re.MULTILINE)
HSC_STATEMENT = re.compile(rb"#\s*\{?\s*(enum|let|def)\b")
HSC_DIRECTIVE = re.compile(rf"^([ \t]+)(#[ \t]*(?:{CPP})\b)".encode(), re.MULTILINE)
HSC_TOKEN = re.compile(
    rb"""--.*|\{-[\s\S]*?-\}|'\\?.'|"(?:\\[\s\S]|[^"\\\n])*"|##|(#[ \t]*[{a-z])"""
)
# The grammar lacks Safe Haskell's imports.
SAFE = re.compile(rb"(?<=\bimport )safe(?= )")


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


def _branches(code: bytes) -> list[tuple[bytes, dict[int, int]]]:
    """Cut code at its directives. Each piece has the branch that it needs of each conditional."""
    pieces: list[tuple[bytes, dict[int, int]]] = []
    stack: list[tuple[int, int]] = []
    at = 0
    for directive in DIRECTIVE.finditer(code):
        pieces += [(code[at : directive.start()], dict(stack)), (_blank(directive[0]), {})]
        at, word = directive.end(), directive[1] or b""
        if word.startswith(b"if"):
            stack.append((at, 0))
        elif word in {b"elif", b"else", b"endif"}:
            if not stack:
                raise UncheckedError(f"does not parse: #{word.decode()} without #if")
            conditional, branch = stack.pop()
            stack += [(conditional, branch + 1)] * (word != b"endif")
        if len(stack) > MAX_CONDITIONALS:
            raise UncheckedError(f"has #if nested more than {MAX_CONDITIONALS} deep")
        if stack and stack[-1][1] == MAX_VIEWS:
            raise UncheckedError(TOO_MANY_VIEWS)
    if stack:
        raise UncheckedError("does not parse: #if without #endif")
    return [*pieces, (code[at:], {})]


def plain(data: bytes, suffix: str) -> bytes:
    """The code with its CPP directives and nothing else that is foreign."""
    unwrap = {".lhs": _unlit, ".hsc": _unhsc}.get(suffix.lower(), bytes)
    return SAFE.sub(b"    ", unwrap(data))


def views(code: bytes) -> list[bytes]:
    """Enough choices among the CPP branches for each branch to be in one."""
    pieces = _branches(code)
    unseen = [needs for _, needs in pieces]
    result: list[bytes] = []
    while unseen:
        if len(result) == MAX_VIEWS:
            raise UncheckedError(TOO_MANY_VIEWS)
        chosen: dict[int, int] = {}
        for needs in unseen + [needs for _, needs in pieces]:
            if all(chosen.get(key, branch) == branch for key, branch in needs.items()):
                chosen |= needs
        taken = chosen.items()
        unseen = [needs for needs in unseen if not needs.items() <= taken]
        result.append(b"".join(p if needs.items() <= taken else _blank(p) for p, needs in pieces))
    return result
