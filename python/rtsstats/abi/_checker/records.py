"""Comparing two versions of a struct or union."""

import os
import re
from collections.abc import Iterator

from .findings import Change
from .model import Declaration, Member, members_of
from .typerules import Types, changes_unit

_RESERVED = re.compile(
    r"_*(glibc_)?(reserved|spare|unused|pad|padding|filler|rsvd|resv|rsv)(_*\d+)*_*", re.IGNORECASE
)
_OWN_SIZE = re.compile(r"_*(((struct|self|cb)_?)?(size|sz)|cb|argsz)_*", re.IGNORECASE)
_MALLOC_ALIGNMENT = 8  # The least on any target.
_PAYLOAD = re.compile(r"data|buf|buffer|bytes|ptr|items|elements", re.IGNORECASE)


class Record:
    """The members of one version, and what their names say about them."""

    def __init__(self, declaration: Declaration) -> None:
        self.size: int = declaration["size"]
        self.align: int = declaration["align"]
        self.members = {member.name: member for member in members_of(declaration)}
        # As in struct statx, whose members all start with "stx_" or else an underscore.
        names = [name for name in self.members if not name.startswith("_")]
        shared = os.path.commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071 (not paths)
        self._prefix = shared[: shared.rfind("_") + 1]

    def is_reserved(self, member: Member) -> bool:
        names = member.name, member.name.lstrip("_").removeprefix(self._prefix)
        return any(map(_RESERVED.fullmatch, names))

    @property
    def opens_with_its_size(self) -> bool:
        names = [name.removeprefix(self._prefix) for name in self.members]
        if not names or not _OWN_SIZE.fullmatch(names[0]):
            return False
        # In {size, data}, the size is the data's.
        is_buffer = names[0] in ("size", "sz") and any(map(_PAYLOAD.fullmatch, names[1:3]))
        first = next(iter(self.members.values()))
        return not is_buffer and re.fullmatch(r"u?int\d+", first.type) is not None

    def has_room_for(self, member: Member) -> bool:
        """Whether each of its bits was reserved. Padding does not count: no caller zeroes that."""
        free = member.bits.start
        for spare in sorted(
            filter(self.is_reserved, self.members.values()), key=lambda m: m.bits.start
        ):
            if free in spare.bits:
                free = spare.bits.stop
        return free >= member.bits.stop and free > member.bits.start

    def covers(self, member: Member) -> bool:
        """Whether it is one more name for a member's space, as in a union."""
        bits = member.bits
        return any(bits.start in m.bits and bits.stop <= m.bits.stop for m in self.members.values())


def compare(key: str, old: Record, new: Record, types: Types, holder: str | None) -> list[Change]:
    """`holder` is something that has the record inside it or in an array, if anything does."""
    added = {name: member for name, member in new.members.items() if name not in old.members}
    changes = [
        change
        for member in old.members.values()
        if not old.is_reserved(member)
        for change in _compare_member(key, member, new, added, types)
    ]
    may_grow = key.startswith("struct ") and old.opens_with_its_size and holder is None
    broken = any(change.breaks == "binary" for change in changes)
    for member in added.values():
        if not new.is_reserved(member) and not (
            key.startswith("union ") or old.has_room_for(member)
        ):
            changes += _judge_addition(key, member, old, new, may_grow, holder, broken)

    # These are findings of their own, or waiving a member's change would hide them.
    grew = may_grow and new.size > old.size
    appended = any(c.text.startswith("was appended") for c in changes)
    if new.size != old.size and not grew and not appended:
        text = f"changed size from {old.size} to {new.size} bytes"
        changes.append(Change("resized", key, text, "binary"))
    if new.align != old.align and not (grew and new.align <= _MALLOC_ALIGNMENT):
        text = f"changed alignment from {old.align} to {new.align} bytes"
        changes.append(Change("realigned", key, text, "binary"))
    return changes


def _place(member: Member) -> str:
    return f"offset {member.offset}" + (f" bit {member.first_bit}" if member.first_bit else "")


def _type(member: Member) -> str:
    return member.type + ("" if member.bit_width is None else f":{member.bit_width}")


def _compare_member(
    key: str, old: Member, record: Record, added: dict[str, Member], types: Types
) -> Iterator[Change]:
    subject = f"{key}.{old.name}"
    new = record.members.get(old.name)
    if new is None:
        yield _judge_loss(subject, old, record, added, types)
        return
    if new.bits.start != old.bits.start:
        yield Change(
            "moved",
            subject,
            f"moved from {_place(old)} to {_place(new).removeprefix('offset ')}",
            "binary",
        )
    breaks = "binary" if new.bit_width != old.bit_width else types.judge(old.type, new.type)
    if breaks:
        yield Change("retyped", subject, f"changed from {_type(old)} to {_type(new)}", breaks)


def _judge_loss(
    subject: str, old: Member, record: Record, added: dict[str, Member], types: Types
) -> Change:
    """A new member in its place is taken out of `added`, since it is the same change."""
    for new in added.values():
        if new.bits == old.bits and not record.is_reserved(new):
            del added[new.name]
            if types.judge(old.type, new.type) == "binary":
                return Change(
                    "replaced",
                    subject,
                    f"({_type(old)}) was replaced by {new.name} ({_type(new)})",
                    "binary",
                )
            if changes_unit(old.name, new.name):
                return Change(
                    "renamed", subject, f"became {new.name}, which has another unit,", "binary"
                )
            return Change("renamed", subject, f"was renamed to {new.name}", "source")
    return Change("removed", subject, f"was removed from {_place(old)}", "binary")


def _judge_addition(
    key: str,
    member: Member,
    old: Record,
    new: Record,
    may_grow: bool,
    holder: str | None,
    broken: bool,
) -> Iterator[Change]:
    if member.offset >= old.size:
        if may_grow or new.size == old.size:
            return
        why = f"is part of {holder}" if old.opens_with_its_size else "does not open with its size"
        text = (
            f"was appended to a struct that {why}, which grew from {old.size} to {new.size} bytes,"
        )
    elif broken:
        text = f"was inserted at {_place(member)}"
    elif old.covers(member) or not member.bits:
        return
    else:
        text = f"was put at {_place(member)}, in padding that old callers leave unset,"
    yield Change("added", f"{key}.{member.name}", text, "binary")
