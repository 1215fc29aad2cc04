"""Which new constant stands for one that is gone."""

import bisect
import functools
import re
from collections.abc import Iterable

from ..model import words_of
from .typerules import Types


def _shared_words(names: Iterable[str]) -> set[str]:
    words = [set(words_of(name)) for name in names]
    return set.intersection(*words) if len(words) > 1 else set()


class Successors:
    def __init__(self, types: Types, was: dict[str, int], now: dict[str, int]) -> None:
        """`was` and `now` have the value of each constant."""
        self._old, self._new, self._types = types.old, types.new, types
        self._was, self._now = was, now

    def of(self, name: str) -> str | None:
        enum = self._old.get(f"constant {name}", {}).get("enum")
        if enum and (heirs := self._enumerators[1].get(self._types.current(enum))):
            return self._in_enum(name, self._enumerators[0][enum], heirs)
        return self._in_renamed_families.get(name)

    @functools.cached_property
    def _enumerators(self) -> list[dict[str, list[str]]]:
        """Those of each enum, for the old release and the new."""
        sides: list[dict[str, list[str]]] = [{}, {}]
        for side, interface in zip(sides, (self._old, self._new), strict=True):
            for key, declaration in interface.items():
                if "enum" in declaration:
                    side.setdefault(declaration["enum"], []).append(key.partition(" ")[2])
        return sides

    def _in_enum(self, name: str, was: list[str], now: list[str]) -> str | None:
        """The new enumerator that is most like it in name, or else the one with its value."""
        added = [other for other in now if other not in self._was]
        gone = [other for other in was if other not in self._now]
        common = set().union(*map(_shared_words, (was, now, gone, added)))

        def likeness(a: str, b: str) -> float:
            ours, theirs = (set(words_of(each)) - common for each in (a, b))
            return len(ours & theirs) / max(len(ours | theirs), 1)

        def rank(other: str) -> tuple[float, bool]:
            return likeness(name, other), self._now[other] == self._was[name]

        best = max(added, key=rank, default=None)
        if best and rank(best)[0] >= max(0.5, *(likeness(other, best) for other in gone)):
            # If its value is now unused, an option may have gone and a like one have come.
            is_reused = any(self._now[other] == self._was[name] for other in now)
            if is_reused or rank(best)[0] == 1:
                return best
        same = [other for other in added if self._now[other] == self._was[name]]
        if same or not len(was) == len(gone) == len(added):
            return same[-1] if same else None
        # Every name is new, so only their order is left to go by.
        place = sorted(gone, key=self._was.__getitem__).index(name)
        return sorted(added, key=self._now.__getitem__)[place]

    @functools.cached_property
    def _in_renamed_families(self) -> dict[str, str]:
        """For those of no enum: M_READ and M_WRITE all go, and MODE_READ and MODE_WRITE come."""
        was, now = _own_families(self._was, self._now), _own_families(self._now, self._was)
        by_ending: dict[str, list[str]] = {}
        for prefix, family in now.items():
            for ending in family:
                by_ending.setdefault(ending, []).append(prefix)
        found: dict[str, str] = {}
        for family in was.values():
            prefixes = by_ending.get(next(iter(family)), [])
            heirs = [now[prefix] for prefix in prefixes if family.keys() <= now[prefix].keys()]
            if len(family) > 1 and len(heirs) == 1:
                found |= {name: heirs[0][ending] for ending, name in family.items()}
        # With the same value it is only a removal, as nothing proves that the two are one.
        return {old: new for old, new in found.items() if self._was[old] != self._now[new]}


def _own_families(names: dict[str, int], others: dict[str, int]) -> dict[str, dict[str, str]]:
    """For each prefix that only one release has, the names that start so, by their endings."""
    kept = sorted(names.keys() & others.keys())
    families: dict[str, dict[str, str]] = {}
    for name in sorted(names.keys() - others.keys()):
        for start in re.finditer(r"^|(?<=_)|(?<=[a-z])(?=[A-Z])", name):
            prefix, ending = name[: start.start()], name[start.start() :].upper()
            nearest = bisect.bisect_left(kept, prefix)
            if not (prefix and nearest < len(kept) and kept[nearest].startswith(prefix)):
                families.setdefault(prefix, {})[ending] = name
    return families
