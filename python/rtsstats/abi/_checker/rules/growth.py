"""Whether a struct may gain members at its end."""

import os
import re
from typing import NamedTuple

from ..findings import Change
from ..model import (
    TAGGED_TYPE,
    Declaration,
    Interface,
    Member,
    members_of,
    narrow,
    types_in,
    words_of,
)
from ..tokens import value_of
from .typerules import Types

#: A struct's name, unless a "*" follows it.
BY_VALUE = re.compile(rf"({TAGGED_TYPE.pattern})(?![\w.$]|( const| volatile)* \*)")
_OWN_SIZE = re.compile(
    r"(l|dw|[nu])?(struct|structure|self|this|cb)(size|sz|len|length)|(sizeof|cb)(struct|self|this)"
    r"|argsz"
)
_OWN_VERSION = re.compile(r"(struct|structure|abi|i)version|(struct|abi)ver")
_MAYBE_OWN = re.compile(r"([lnu]|dw)?(size|sz|cb|len|length)|.*(version|ver)")
_PAYLOAD = re.compile(r"(pb?)?(blob)?(data|buf|buffer|bytes|ptr|items|elements)")


class Growth(NamedTuple):
    #: Why it may not. This completes "a struct that".
    obstacle: str | None
    #: Whether the first member is its size, and not its version.
    by_size: bool = False
    #: The first member, if only evidence is lacking that it describes the struct.
    doubtful: str | None = None

    def with_waiver(self, change: Change) -> Change:
        if self.doubtful is None:
            return change
        name = change.subject.partition(" ")[2]
        alias = f"growth:{name.rpartition('.')[0] if change.kind == 'added' else name}"
        advice = f"If callers set {self.doubtful} to the struct's size or version, waive {alias}"
        return change._replace(remark=advice, alias=alias)


def shared_prefix(names: list[str]) -> str:
    """As in struct statx, whose members all start with "stx_" or else an underscore."""
    names = [name for name in names if not name.startswith("_")]
    shared = os.path.commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071 (not paths)
    return shared[: shared.rfind("_") + 1]


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _is_version_enum(key: str, first: Member) -> bool:
    """As in curl_version_info_data, which opens with `CURLversion age`."""
    enum = _letters(first.type.removeprefix("enum ")).removesuffix("t")
    struct = _letters(key.removeprefix("struct "))
    is_its_own = enum in (f"{struct}version", f"{struct.removesuffix('t')}version")
    is_version = first.type.startswith("enum ") and enum.endswith("version")
    return is_version and (is_its_own or first.name == "age")


def _by_first_member(key: str, struct: Declaration) -> Growth:
    members = members_of(struct) if key.startswith("struct ") else []
    prefix = shared_prefix([member.name for member in members])
    names = [_letters(member.name.removeprefix(prefix)) for member in members]
    if members and _is_version_enum(key, members[0]):
        return Growth(None)
    if members and re.fullmatch(r"u?int\d+( const)?|enum \S+", members[0].type):
        spellings = names[0], _letters(members[0].name)
        # In {cbSize, pData}, the size is the data's.
        is_buffer = names[0] == "cbsize" and any(map(_PAYLOAD.fullmatch, names[1:2]))
        if "holds_own_size" in struct or (
            any(map(_OWN_SIZE.fullmatch, spellings)) and not is_buffer
        ):
            return Growth(None, by_size=True)
        if "versions" in struct or any(map(_OWN_VERSION.fullmatch, spellings)):
            return Growth(None)
        if _MAYBE_OWN.fullmatch(names[0]):
            obstacle = f"may hold plain data in {members[0].name}"
            return Growth(obstacle, doubtful=members[0].name)
    return Growth("does not open with its size")


def judge(key: str, types: Types, holder: str | None) -> Growth:
    """`holder` is something that has the struct inside it or in an array, if anything does."""
    old, new = types.old[key], types.new[types.current(key)]
    growth = _by_first_member(key, old)
    if holder and (growth.obstacle is None or growth.doubtful):
        return Growth(f"is part of {holder}")
    was, now = (struct.get("versions", {}) for struct in (old, new))
    if was and not growth.by_size and set(now.values()) <= set(was.values()):
        return Growth(f"keeps the same {max(was, key=was.get)}")
    return growth


def is_size_of_a_grown_struct(constant: str, types: Types) -> bool:
    """Whether a constant is the size, in both releases, of a struct that opens with its size."""
    was, now = (value_of(constant, side) for side in (types.old, types.new))
    return any(
        struct.get("size") == was
        and types.new.get(key, {}).get("size") == now
        and _by_first_member(key, struct).by_size
        and words_of(key.partition(" ")[2])[-1] in words_of(constant)
        for key, struct in types.old.items()
        if was is not None and now is not None and was < now
    )


def holders(interface: Interface) -> dict[str, str]:
    """For each type whose size is built into something else, one such thing."""
    return {
        match[1]: key
        for key, declaration in reversed(interface.items())
        for c_type in types_in(declaration)
        if not c_type.endswith(" *") or "(" in c_type or "[" in c_type
        for match in BY_VALUE.finditer(c_type)
        if not (key.startswith("typedef ") and TAGGED_TYPE.match(c_type) and "[" not in c_type)
        # Each program has its own copy of a static default, or of a function that makes one.
        if declaration.get("symbol", True) is not None or "[" in c_type
    }


def with_holders(interface: Interface, patterns: list[str]) -> Interface:
    """Narrow an interface, but keep what forbids one of its structs to grow."""
    kept = narrow(interface, patterns)
    growths = {key: _by_first_member(key, d) for key, d in kept.items() if "members" in d}
    may_grow = {key for key, g in growths.items() if g.obstacle is None or g.doubtful}
    return narrow(interface, patterns + [h for k, h in holders(interface).items() if k in may_grow])
