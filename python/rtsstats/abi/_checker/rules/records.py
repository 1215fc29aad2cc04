"""Comparing two versions of a struct or union."""

import re
from collections.abc import Iterator

from ..findings import Change
from ..model import Declaration, Member, members_of
from . import layout
from .growth import Growth, shared_prefix
from .typerules import Types
from .units import changes_unit

_RESERVED = re.compile(
    r"_*(glibc_)?(reserved(_(bool|enum|int|ptr))?|spare|unused|pad|padding|filler|rsvd|resv|rsv)"
    r"(_*\d+)*_*",
    re.IGNORECASE,
)
_MALLOC_ALIGNMENT = 8  # The least on any target.
_OPENS_WITH_VERSION = "the struct opens with its version, which must be tested before a new member"


class Record:
    """The members of one version, and what their names say about them."""

    def __init__(self, declaration: Declaration) -> None:
        self.size: int = declaration["size"]
        self.align: int = declaration["align"]
        self.members = {member.name: member for member in members_of(declaration)}
        self._prefix = shared_prefix(list(self.members))

    def is_reserved(self, member: Member) -> bool:
        names = member.name, member.name.lstrip("_").removeprefix(self._prefix)
        return any(map(_RESERVED.fullmatch, names))

    @property
    def end(self) -> int:
        """The bit at which its tail padding starts."""
        return max((member.bits.stop for member in self.members.values()), default=0)

    def has_room_for(self, member: Member) -> bool:
        """Whether each of its bits was reserved. Padding does not count: no caller zeroes that."""
        return layout.is_covered(member, filter(self.is_reserved, self.members.values()))

    def covers(self, parts: list[Member]) -> bool:
        """Whether these are only more names for its members' space, as in a union."""
        return all(layout.is_covered(part, self.members.values()) for part in parts)


def compare(key: str, old: Record, new: Record, types: Types, growth: Growth) -> list[Change]:
    added = {name: member for name, member in new.members.items() if name not in old.members}
    changes = [
        change
        for member in old.members.values()
        if not old.is_reserved(member)
        for change in _compare_member(key, member, new, added, types)
    ]
    broken = any(change.breaks == "binary" for change in changes)
    for member in added.values():
        if not new.is_reserved(member) and not (
            key.startswith("union ") or old.has_room_for(member)
        ):
            changes += _judge_addition(key, member, old, new, types, growth, broken)

    # These are findings of their own, or waiving a member's change would hide them.
    grew = growth.obstacle is None and new.size > old.size
    appended = any(c.text.startswith("was appended to") for c in changes)
    if new.size != old.size and not appended and not (grew and growth.by_size):
        text = f"changed size from {old.size} to {new.size} bytes"
        if grew:
            changes.append(Change("resized", key, text, "note", _OPENS_WITH_VERSION))
        else:
            change = Change("resized", key, text, "binary")
            changes.append(growth.with_waiver(change) if new.size > old.size else change)
    if new.align != old.align and not (grew and new.align <= _MALLOC_ALIGNMENT):
        text = f"changed alignment from {old.align} to {new.align} bytes"
        change = Change("realigned", key, text, "binary")
        is_of_growth = new.size > old.size and new.align <= _MALLOC_ALIGNMENT
        changes.append(growth.with_waiver(change) if is_of_growth else change)
    causes = layout.causes_of_moves(key, old.members, new.members, changes, types)
    return [
        change._replace(cause=causes.get(change.subject))
        if change.kind in ("moved", "resized", "realigned")
        else change
        for change in changes
    ]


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
    if breaks == "binary" and new.size == old.size:
        in_place = new._replace(offset=old.offset)
        breaks = "source" if layout.is_kept_in(old, [in_place], types) else breaks
    if breaks:
        text = f"changed from {_type(old)} to {_type(new)}"
        yield Change("retyped", subject, text, breaks, types=(old.type, new.type))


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
                    "source" if layout.is_kept_in(old, [new], types) else "binary",
                )
            if changes_unit(old.name, new.name):
                return Change(
                    "renamed", subject, f"became {new.name}, which has another unit,", "binary"
                )
            return Change("renamed", subject, f"was renamed to {new.name}", "source")
    heirs = [new for new in added.values() if not record.is_reserved(new)]
    if layout.is_kept_in(old, heirs, types):
        text = f"was removed from {_place(old)}, where new members have the same layout,"
        return Change("removed", subject, text, "source")
    return Change("removed", subject, f"was removed from {_place(old)}", "binary")


def _judge_addition(
    key: str,
    member: Member,
    old: Record,
    new: Record,
    types: Types,
    growth: Growth,
    broken: bool,
) -> Iterator[Change]:
    """`broken` says that an old member has changed."""
    subject, obstacle = f"{key}.{member.name}", growth.obstacle
    if member.offset >= old.size:
        if new.size == old.size or (obstacle is None and growth.by_size):
            return
        sizes = f"grew from {old.size} to {new.size} bytes,"
        if obstacle is None:
            text = f"was appended to a struct that {sizes}"
            yield Change("added", subject, text, "note", _OPENS_WITH_VERSION)
        else:
            text = f"was appended to a struct that {obstacle}, which {sizes}"
            yield growth.with_waiver(Change("added", subject, text, "binary"))
    elif broken:
        yield Change("added", subject, f"was inserted at {_place(member)}", "binary")
    elif not member.bits or old.covers(layout.scalars(member, types.new) or [member]):
        return
    elif member.bits.start < old.end:
        text = f"was put at {_place(member)}, in padding that old callers leave unset,"
        yield Change("added", subject, text, "binary")
    elif obstacle is None and not growth.by_size:
        text = f"was appended at {_place(member)}"
        yield Change("added", subject, text, "note", _OPENS_WITH_VERSION)
    else:
        text = f"was put at {_place(member)}, in padding that old callers leave unset,"
        alias = f"tail-padding:{subject.split()[1]}"
        advice = f"If callers zero the whole struct, waive {alias}"
        yield Change("added", subject, text, "binary", advice, alias)
