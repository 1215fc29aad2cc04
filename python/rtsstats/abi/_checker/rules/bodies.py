"""The code and the values that a program compiles in: macros, inline functions, static variables.

Releases rewrite these all the time, and an old program's copy goes on working. So a change is a
note, unless it shows that the same thing is now said with another value or in another order.
"""

import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from itertools import starmap

from .. import tokens
from ..findings import Change
from ..model import Declaration, Interface, words_of

_SHOWN = 60
_INTEGER = re.compile(r"(-?)(0[xXbB][\da-fA-F]+|\d{1,40})([uUlL]*)")
_FLOAT = re.compile(r"(-?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?)([fFlL]?)")
_LITERAL = re.compile(r"""-?\.?\d.*|(u8|[uUL])?["'].*""", re.DOTALL)
_TYPE_WORD = re.compile(
    r"void|char|short|int|long|float|double|(un)?signed|const|volatile|struct|union|enum|\w+_t|\*"
)
_OF_A_RELEASE = re.compile(
    r"VERSION|_(VER|REV|REVISION|(PRE)?RELEASE|BUILD|DATE|TIMESTAMP|COPYRIGHT|COMMIT|GIT|SOURCE_ID"
    r"|SONAME|PACKAGE)_"
)
#: A string that a library may look up, unlike a message, a list or a path.
_KEY = re.compile(r"""(u8|[uUL])?("[\w.:-]+"|'.+')""")
_REWRITTEN = "old programs keep the old one, so see that it still works"


def compare(key: str, heir: str, old: Interface, new: Interface) -> Iterator[Change]:
    """`heir` is the key of what has the name now."""
    was, now = old[key], new[heir]
    if "body" not in was or (was.get("decorates") and now.get("decorates")):
        return
    if change := _change_of_arity(key, was, now) if key == heir else None:
        yield change
        return
    written = was["body"], str(now.get("body", now.get("value", "")))
    if "body" not in now and "value" not in now:
        is_compiled_in = key.startswith("macro ") or was.get("symbol", True) is None
        if is_compiled_in and was["body"] not in ("", key.partition(" ")[2]):
            yield Change("body", key, "no longer has a body in the header", "note", _REWRITTEN)
        return
    if written[0] == written[1]:  # If a macro that it uses has changed, that has its own finding.
        return
    before, after = _normal(written[0], old), _normal(written[1], new)
    if before == after:
        return
    text = "changed from {} to {}".format(*_excerpts(*written))
    if _names_a_release(key, was, before):
        yield Change("body", key, text, "note", "it tells one release from another")
    elif _says_otherwise(_bare(before, old), _bare(after, new), old):
        yield Change("body", key, text, "binary", "Old programs have the old one compiled in")
    else:
        yield Change("body", key, text, "note", _REWRITTEN)


def _change_of_arity(key: str, old: Declaration, new: Declaration) -> Change | None:
    was, now = old.get("arity"), new.get("arity")
    if was is None or now is None or (was, "variadic" in old) == (now, "variadic" in new):
        return None
    if "variadic" in new and now <= was + ("variadic" not in old):
        return None
    return Change("signature", key, f"changed from {was} to {now} parameters", "source")


def _names_a_release(key: str, declaration: Declaration, body: list[str]) -> bool:
    """Whether it is a version or a date. A call such as get_version(h) is not."""
    name = f"_{'_'.join(words_of(key.partition(' ')[2]))}_"
    takes_nothing = not declaration.get("arity") and not declaration.get("parameters")
    return takes_nothing and "{" not in body and _OF_A_RELEASE.search(name) is not None


def _excerpts(old: str, new: str) -> tuple[str, str]:
    """Both bodies, from a little before their first difference."""
    same = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    start = max((min(len(old), len(new)) if same is None else same) - _SHOWN // 2, 0)
    start *= max(len(old), len(new)) > _SHOWN

    def excerpt(body: str) -> str:
        part = body[start : start + _SHOWN]
        part = re.sub(r"(?<=[(\[.]) | (?=[)\],;.\[])|(?<=\w) (?=\()| (->) ", r"\1", part)
        return f"`{'...' * (start > 0)}{part}{'...' * (len(body) > start + _SHOWN)}`"

    return excerpt(old), excerpt(new)


def _number(token: str) -> str:
    """One spelling for each number, with a colon before its suffix."""
    if match := _INTEGER.fullmatch(token):
        is_octal = re.fullmatch(r"0[0-7]+", match[2])
        try:
            return f"{match[1]}{int(match[2], 8 if is_octal else 0)}:{match[3].lower()}"
        except ValueError:
            return token
    if match := _FLOAT.fullmatch(token):
        return f"{float(match[1])}:{match[2].lower()}"
    return token


def _normal(body: str, interface: Interface) -> list[str]:
    """Its tokens, without the differences that cannot matter."""
    words = tokens.expand(body, interface, with_values=True)
    if words[:1] == ["return"] and words.count(";") == 1:
        words = words[1:-1]
    normal: list[str] = []
    for word in words:
        if normal[-1:] == ["-"] and word[0].isdigit() and not _ends_a_value(normal[-2:-1]):
            word = normal.pop() + word  # noqa: PLW2901
        if word[0] == '"' and normal and normal[-1][0] == '"':
            normal[-1] = normal[-1][:-1] + word[1:]
        elif word == ")" and normal[-2:-1] == ["("] and _needs_no_brackets(normal):
            del normal[-2]
        else:
            normal.append(_number(word))
    while normal[:1] == ["("] and tokens.closing(normal, 0) == len(normal) - 1:
        normal = normal[1:-1]
    return normal


def _ends_a_value(words: list[str]) -> bool:
    return any(re.match(r"[\w$)\]]|-\d", word) and word != "return" for word in words)


def _needs_no_brackets(words: list[str]) -> bool:
    """Whether the last word, after its "(", is a lone operand and not a call's argument."""
    is_operand = words[-1][0] == "$" or _LITERAL.fullmatch(words[-1])
    return bool(is_operand) and not _ends_a_value(words[-3:-2])


def _bare(words: list[str], interface: Interface) -> list[str]:
    """The same without casts and suffixes, which a release may add to quiet a warning."""
    bare: list[str] = []
    i = 0
    while i < len(words):
        end = tokens.closing(words, i) if words[i] == "(" else i
        inside = words[i + 1 : end]
        if inside and not _ends_a_value(bare[-1:]) and _is_type(inside, interface):
            i = end
        else:
            bare.append(
                "0" if words[i] == "NULL" else re.sub(r"^(-?[\d.]\S*):\w*$", r"\1", words[i])
            )
        i += 1
    return _normal(" ".join(bare), {})


def _is_type(words: list[str], interface: Interface) -> bool:
    first = words[0]
    return (
        (first != "*" and _TYPE_WORD.fullmatch(first) is not None)
        or f"typedef {first}" in interface
        or words[-1] == "*"
    )


def _differ_in_value(old: str, new: str) -> bool:
    """Whether they are two numbers, or two keys, that differ."""
    if _KEY.fullmatch(old) and _KEY.fullmatch(new):
        return old != new
    try:
        return Decimal(old.rstrip(":")) != Decimal(new.rstrip(":")) and _are_literals(old, new)
    except InvalidOperation:
        return False


def _are_literals(*words: str) -> bool:
    return all(map(_LITERAL.fullmatch, words))


def _has_other_operands(old: list[str], new: list[str], interface: Interface) -> bool:
    """Whether two bodies of one shape differ in just their values, parameters or members."""
    places = [i for i, word in enumerate(old) if word != new[i]]
    pairs = [(old[i], new[i]) for i in places]
    if all(_are_literals(*pair) for pair in pairs):
        return any(starmap(_differ_in_value, pairs))
    if all(word[0] == "$" for pair in pairs for word in pair):  # a + b may become b + a.
        return "?" not in old and not {"<<", ">>", "-", "/", "%"}.isdisjoint(old)
    # If the old release has both members, the one was not just renamed to the other.
    records = ({m[0] for m in d["members"]} for d in interface.values() if "members" in d)
    words = {word for pair in pairs for word in pair}
    are_members = all(i and old[i - 1] in (".", "->") for i in places)
    is_reordered = sorted(old) == sorted(new)
    return are_members and not is_reordered and any(words <= names for names in records)


def _says_otherwise(old: list[str], new: list[str], interface: Interface) -> bool:
    """Whether the same code has other values, or the library is given other arguments."""
    flat = [[word for word in words if word not in "()"] for words in (old, new)]
    if len(flat[0]) == len(flat[1]) and _has_other_operands(flat[0], flat[1], interface):
        return True
    was, now = _arguments(old, interface), _arguments(new, interface)
    return any(
        not was[place] & now[place] and all(_is_other(a, b) for a in was[place] for b in now[place])
        for place in was.keys() & now.keys()
    )


def _is_other(old: str, new: str) -> bool:
    return _differ_in_value(old, new) or all(re.fullmatch(r"\$\d+", word) for word in (old, new))


def _arguments(words: list[str], interface: Interface) -> dict[tuple[str, str], set[str]]:
    """What each parameter of the library's functions gets, and each member of an initialiser."""
    given: dict[tuple[str, str], set[str]] = {}
    for i, word in enumerate(words):
        callee = words[i - 1] if i else ""
        function = interface.get(f"function {callee}", {"symbol": None})
        is_call = word == "(" and function.get("symbol", True) is not None
        is_initialiser = word == "{" and words.index("{") == i and ";" not in words
        for place, item in enumerate(tokens.items(words, i) if is_call or is_initialiser else []):
            is_designated = item[:1] == ["."] and item[2:3] == ["="]
            key = callee * is_call, item[1] if is_designated else str(place)
            value = (word for word in item[3 * is_designated :] if word not in "()")
            given.setdefault(key, set()).add(" ".join(value))
    return given
