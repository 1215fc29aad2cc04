"""How each target passes a struct or a union by value.

A type can keep every offset and still move to other registers, as when a union of a double gains a
long. The rules are those of each processor's ABI document, as gcc applies them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..findings import Change
from ..model import Interface, Member, members_of, types_in
from .growth import BY_VALUE
from .typerules import Types

#: No target passes a larger type in registers: this is four vectors of 16 bytes.
_LARGEST = 64
_MAX_PARTS = 4096
_MEMORY, _INTEGER, _FLOAT, _X87 = "memory", "integer", "floating-point", "x87"
_ARRAY = re.compile(r"(.+)\[(\d{0,18})\]")
_QUALIFIERS = re.compile(r"( const| volatile| atomic)+$")
_FLOATS = re.compile(r"(_Complex )?(float\d*|double|long double|_Float\d+x?|__float128|__[bf]\w16)")


class _Part(NamedTuple):
    """A number, a pointer or a vector. `kind` is _INTEGER, "long double", "float" or "vector"."""

    kind: str
    offset: int
    size: int
    is_bits: bool = False


def _parts(whole: Member, interface: Interface) -> list[_Part]:
    found, waiting = [], [whole]
    for _ in range(_MAX_PARTS):
        if not waiting:
            break
        member = waiting.pop()
        c_type, inner = _QUALIFIERS.sub("", member.type), []
        if (array := _ARRAY.fullmatch(c_type)) and member.size:
            count = min(max(int(array[2] or 1), 1), _LARGEST)
            size = member.size // count
            inner = [Member("", array[1], i * size, size) for i in range(count)]
        elif "members" in (record := interface.get(c_type, {})):
            unnamed = (Member(*each) for each in record.get("unnamed", []))
            inner = [*members_of(record), *(each for each in unnamed if each.type == "bits")]
        elif c_type.startswith("_Complex ") and not c_type.endswith("*"):
            half = member.size // 2
            inner = [Member("", c_type.partition(" ")[2], at, half) for at in (0, half)]
        elif member.bit_width is not None:
            last = (member.bits.stop - 1) // 8
            found.append(_Part(_INTEGER, member.offset, last + 1 - member.offset, is_bits=True))
        else:
            found.append(_Part(_kind(c_type), member.offset, member.size))
        waiting += (each._replace(offset=member.offset + each.offset) for each in inner)
    return found


def _kind(c_type: str) -> str:
    if c_type == "long double":
        return c_type
    if "vector_" in c_type and not c_type.endswith("*"):
        return "vector"
    return "float" if _FLOATS.fullmatch(c_type) else _INTEGER


def _registers(kind: str) -> str:
    return f"{kind} registers"


def _on_x86_64(whole: Member, interface: Interface, _is_result: bool) -> str:
    parts = [part for part in _parts(whole, interface) if part.size]
    if whole.size > 16 or any(part.offset % part.size for part in parts if not part.is_bits):
        return _MEMORY
    classes = []
    for start in range(0, whole.size, 8):
        kinds = {p.kind for p in parts if p.offset < start + 8 and start < p.offset + p.size}
        if _INTEGER in kinds:
            classes.append(_INTEGER)
        elif "long double" in kinds:
            classes.append(_X87 if len(kinds) == 1 else _MEMORY)
        elif kinds:
            is_split = any(p.offset >= 8 or p.size < 16 for p in parts if p.offset + p.size > 8)
            classes.append(_FLOAT if whole.size <= 8 or is_split else "vector")
    if _MEMORY in classes or (_X87 in classes and (len(set(classes)) > 1 or not _is_result)):
        return _MEMORY
    return _registers(" and ".join(classes if len(set(classes)) > 1 else classes[:1]))


def _homogeneous(whole: Member, interface: Interface) -> str | None:
    """Arm passes up to four floats of one width, with nothing between them, in a register each."""
    parts = _parts(whole, interface)
    kinds = {(part.kind.replace("long double", "float"), part.size) for part in parts}
    if len(kinds) != 1:
        return None
    ((kind, size),) = kinds
    is_full = size * len({part.offset for part in parts}) == whole.size <= 4 * size
    return _registers(f"{8 * size}-bit {_FLOAT}") if kind != _INTEGER and is_full else None


def _on_aarch64(whole: Member, interface: Interface, _is_result: bool) -> str:
    return _homogeneous(whole, interface) or (_MEMORY if whole.size > 16 else _registers(_INTEGER))


def _on_armhf(whole: Member, interface: Interface, is_result: bool) -> str:
    other = _MEMORY if is_result and whole.size > 4 else _registers(_INTEGER)
    return _homogeneous(whole, interface) or other


def _on_s390x(whole: Member, interface: Interface, is_result: bool) -> str:
    if is_result or whole.size not in (1, 2, 4, 8):
        return _MEMORY
    c_type = whole.type
    for _ in range(_MAX_PARTS):  # A struct of just one float counts as that float.
        struct = interface.get(c_type, {}) if c_type.startswith("struct ") else {}
        if len(struct.get("members", [])) != 1 or "unnamed" in struct:
            break
        c_type = _QUALIFIERS.sub("", members_of(struct)[0].type)
    return _registers(_FLOAT if c_type in ("float32", "float64") else _INTEGER)


_RULES = {"x86-64": _on_x86_64, "aarch64": _on_aarch64, "armhf": _on_armhf, "s390x": _on_s390x}


def _place(key: str, interface: Interface, target: str, *, is_result: bool) -> str:
    size = interface[key]["size"]
    if target not in _RULES or size > _LARGEST:  # i386 uses the stack for every struct.
        return _MEMORY
    return _RULES[target](Member("", key, 0, size), interface, is_result)


def result_can_be_ignored(c_type: str, interface: Interface, target: str) -> bool:
    """Whether a caller that expects no result is unharmed by one of this type.

    A result in memory needs an address from the caller, and one on the x87's stack must be popped.
    """
    c_type = _QUALIFIERS.sub("", c_type)
    if "size" in interface.get(c_type, {}):
        place = _place(c_type, interface, target, is_result=True)
        return place not in (_MEMORY, _registers(_X87))
    if c_type in ("float32", "float64"):
        return target != "i386"
    return re.fullmatch(r"u?int(8|16|32|64)|char|bool|enum \S+|.* \*", c_type) is not None


def _uses(interface: Interface) -> Iterator[tuple[str, bool, str]]:
    """Each type that crosses to the library by value, whether as a result, and where."""
    for key, declaration in interface.items():
        if declaration.get("symbol", True) is None or key.startswith(("constant ", "macro ")):
            continue
        for i, c_type in enumerate(types_in(declaration)):
            if "fn(" in c_type:
                for match in BY_VALUE.finditer(c_type, c_type.index("fn(")):
                    yield match[1], c_type.endswith("-> (", 0, match.start()), key
            elif "returns" in declaration and c_type.startswith(("struct ", "union ")):
                yield _QUALIFIERS.sub("", c_type), i == 0, key


def compare(types: Types, target: str) -> Iterator[Change]:
    if not any(key.startswith(("struct ", "union ")) for key in types.changed):
        return
    seen, reported = set(), set()
    for key, is_result, user in _uses(types.old):
        sides = (key, types.old), (types.current(key), types.new)
        if (key, is_result) in seen or key in reported:
            continue
        seen.add((key, is_result))
        if all("size" in interface.get(name, {}) for name, interface in sides):
            was, now = (_place(*side, target, is_result=is_result) for side in sides)
            if was != now:
                reported.add(key)
                how = f"{'returned by' if is_result else 'passed to'} {user}"
                yield Change("passing", key, f"is {how} in {now} instead of {was}", "binary")
