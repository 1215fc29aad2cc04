"""Whether a change of type breaks anything."""

import re

from ..findings import Breaks
from ..model import TAGGED_TYPE, Interface, members_of, types_in

_QUALIFIER = re.compile(r" (?:const|volatile)\b")
_BYTE_POINTER = re.compile(r"\b(?:char|u?int8) \*")
_READ_ONLY = re.compile(r" const(?: volatile|\[\d*\])*$")


class Types:
    """Compares the types of an old interface with those of a new one."""

    def __init__(self, old: Interface, new: Interface) -> None:
        self.old, self.new, self._both = old, new, old | new
        #: The new keys of the structs, unions and enums that are now called something else.
        self.renamed: dict[str, str] = {}
        #: The old declarations that are gone or different.
        self.changed = {key: d for key, d in old.items() if d != new.get(key)}
        for key, declaration in self.changed.items():
            if "type" in declaration and "type" in new.get(key, {}):
                self._pair(declaration["type"], new[key]["type"])
        for key, declaration in self.changed.items():
            theirs = members_of(new.get(self.renamed.get(key, key), {}))
            named, placed = {m.name: m.type for m in theirs}, {m.offset: m.type for m in theirs}
            for member in members_of(declaration):
                self._pair(member.type, named.get(member.name) or placed.get(member.offset, ""))
            if "returns" in declaration and key in new:
                for was, now in zip(types_in(declaration), types_in(new[key]), strict=False):
                    self._pair(was, now, only_new_names=True)

    def _pair(self, old: str, new: str, *, only_new_names: bool = False) -> None:
        if old == new:
            return
        for was, now in zip(TAGGED_TYPE.findall(old), TAGGED_TYPE.findall(new), strict=False):
            if was.split()[0] != now.split()[0] or was not in self.old or was in self.new:
                continue
            # No program can have used the layout of a type that was never defined.
            is_opaque = not self.old[was]
            if is_opaque or (now in self.new and not (only_new_names and now in self.old)):
                self.renamed.setdefault(was, now)

    def current(self, old: str) -> str:
        """An old type, in the new interface's names."""
        return TAGGED_TYPE.sub(lambda match: self.renamed.get(match[0], match[0]), old)

    def judge(self, old: str, new: str) -> Breaks | None:
        old = self.current(old)
        if old == new:
            return None
        was, now = _representation(old), _representation(new)
        if was == now or _is_void_pointer_swap(was, now):
            return "source"
        is_enum_swap = "enum " in was + now and _as_integers(was, self._both) == _as_integers(
            now, self.new
        )
        return "source" if is_enum_swap and ("enum " in was) != ("enum " in now) else "binary"


def adds_const(plain: str, qualified: str) -> bool:
    """Whether the second is a pointer that accepts all that the first does, and const too."""
    return plain.endswith(" *") and qualified == plain.removesuffix(" *") + " const *"


def is_read_only(c_type: str) -> bool:
    """Whether a variable of this type is const itself, rather than what it points to."""
    return _READ_ONLY.search(c_type) is not None


def _representation(c_type: str) -> str:
    return _BYTE_POINTER.sub("char *", _QUALIFIER.sub("", c_type))


def _is_void_pointer_swap(old: str, new: str) -> bool:
    return "void *" in (old, new) and all(t.endswith(" *") and "fn(" not in t for t in (old, new))


def _as_integers(c_type: str, interface: Interface) -> str:
    """Enums as their integers. Compilers differ on an enum's sign, so no integer has one here."""
    resolved = TAGGED_TYPE.sub(lambda m: interface.get(m[0], {}).get("type", m[0]), c_type)
    return resolved.replace("uint", "int")
