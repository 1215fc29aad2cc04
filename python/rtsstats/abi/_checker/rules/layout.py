"""What a member's bytes hold, whatever its type is called, and what made members move."""

import re
from collections.abc import Iterable

from ..findings import Change
from ..model import Interface, Member, members_of
from .typerules import Types

#: A member of more parts than this is compared by its type alone.
MAX_PARTS = 4096
_ARRAY = re.compile(r"(.+)\[([1-9]\d{0,18})\]")
_QUALIFIERS = re.compile(r"( const| volatile)+$")


def scalars(member: Member, interface: Interface) -> list[Member] | None:
    """The numbers and pointers in a member, at their offsets in its struct. None if too many."""
    found, waiting, budget = [], [member], MAX_PARTS
    while waiting and budget >= 0:
        part = waiting.pop()
        c_type = _QUALIFIERS.sub("", part.type)
        if array := _ARRAY.fullmatch(c_type):
            count = int(array[2])
            size = part.size // count
            inner = [
                Member(part.name, array[1], i * size, size) for i in range(min(count, budget + 1))
            ]
        elif "members" in interface.get(c_type, {}):
            inner = members_of(interface[c_type])
        else:
            found.append(part)
            continue
        budget -= len(inner)
        waiting += (m._replace(offset=part.offset + m.offset) for m in inner)
    return found if budget >= 0 else None


def is_covered(member: Member, others: Iterable[Member]) -> bool:
    """Whether each of its bits belongs to one of the others."""
    reached = member.bits.start
    for bits in sorted((other.bits for other in others), key=lambda bits: bits.start):
        if reached in bits:
            reached = bits.stop
    return reached >= member.bits.stop and reached > member.bits.start


def is_kept_in(old: Member, heirs: list[Member], types: Types) -> bool:
    """Whether these new members hold each of an old member's numbers and pointers, in its place."""
    heirs = [h for h in heirs if h.bits.start < old.bits.stop and old.bits.start < h.bits.stop]
    was = scalars(old, types.old)
    now = [part for heir in heirs for part in scalars(heir, types.new) or []]
    if not was or any(_is_reshaped(old, heir) for heir in heirs):
        return False
    at: dict[range, list[Member]] = {}
    places: dict[str, set[range]] = {}
    for part in now:
        at.setdefault(part.bits, []).append(part)
        places.setdefault(part.name, set()).add(part.bits)
    for part in was:
        if all(types.judge(part.type, new.type) == "binary" for new in at.get(part.bits, [])):
            return False
        is_named = part.name != old.name or len(was) == 1  # Elements of an array are not.
        if is_named and part.bits not in places.get(part.name, {part.bits}):  # {x, y} to {y, x}
            return False
    # A new part in the old member's padding would be read, though no old caller sets it.
    known = {part.bits for part in was}
    others = (p for p in now if p.bits not in known and p.bits.start in old.bits)
    return all(is_covered(part, was) for part in others)


def _is_reshaped(old: Member, new: Member) -> bool:
    """Whether two arrays are indexed differently, as int[2][3] and int[3][2] are."""
    was, now = (re.findall(r"\[\d+\]", member.type) for member in (old, new))
    return len(was) > 1 and len(now) > 1 and was != now


def _disturbances(
    key: str, old: dict[str, Member], new: dict[str, Member], changes: list[Change], types: Types
) -> list[tuple[int, str]]:
    """The subjects of the changes that take or free space, each with its bit in the old struct."""
    reported = {change.subject for change in changes if change.kind != "moved"}
    events: list[tuple[int, str]] = []
    shift = 0
    for name, member in new.items():
        subject = f"{key}.{name}"
        if name not in old:
            if subject in reported:
                events.append((member.bits.start - shift, subject))
            continue
        shift = member.bits.start - old[name].bits.start
        if (member.size, member.bit_width) == (old[name].size, old[name].bit_width):
            continue
        if subject in reported:
            events.append((old[name].bits.start, subject))
        elif (inner := re.sub(r"( const| volatile|\[\d*\])+$", "", old[name].type)) in types.old:
            events.append((old[name].bits.stop, inner))
    events += [
        (member.bits.start, f"{key}.{name}")
        for name, member in old.items()
        if name not in new and f"{key}.{name}" in reported
    ]
    return events


def causes_of_moves(
    key: str, old: dict[str, Member], new: dict[str, Member], changes: list[Change], types: Types
) -> dict[str, str]:
    """For each member, and for the struct itself, the last change of space that comes before it."""
    if [name for name in old if name in new] != [name for name in new if name in old]:
        return {}  # A change of order is a cause of its own.
    events = sorted(_disturbances(key, old, new, changes, types), reverse=True)
    causes, cause = {}, None
    for name, member in sorted(old.items(), key=lambda item: item[1].bits.start):
        while events and events[-1][0] <= member.bits.start:
            cause = events.pop()[1]
        if cause:
            causes[f"{key}.{name}"] = cause
    if cause := (events[0][1] if events else cause):
        causes[key] = cause
    return causes
