"""Whether a constant's new value breaks old programs, or is a change that each release makes."""

import re

from ..findings import Change
from ..model import Interface, words_of
from . import growth
from .successors import Successors
from .typerules import Types

_PART = "MAJOR|MINOR|MICRO|PATCH|PATCH_?LEVEL|REVISION|SUBMINOR|TWEAK"
_FORM = "NUM|NUMBER|HEX|INT|ID|CODE|RELEASE|BUILD|DATE|NOW|CURRENT|FULL|SERIAL"
_VERSION = re.compile(
    rf"(VERSION|(^|_)VER)(_?({_PART}|{_FORM}))*$"
    r"|_(API_LEVEL|CONFIGURED_API|(RELEASE|BUILD)_(DATE|NUMBER|YEAR|MONTH|DAY))$"
)
_BARE_PARTS = ["MAJOR", "MINOR", "MICRO", "PATCH", "PATCHLEVEL", "REVISION", "DATE"]
#: Words that make a name such as ERR_BAD_VERSION one code among many.
_CODE = re.compile(
    r"(^|_)(E|R|ERR|ERROR|BAD|WRONG|INVALID|UNSUPPORTED|UNKNOWN|FLAGS?|CTRL|CMD|IOCTL|GET|SET"
    r"|ATTR|TAG|PROTOCOL|OFFSET)_|OPT(ION)?_|\d_\d+_VERSION$"
)
_COUNT = re.compile(
    r"(^|_)(COUNT|CNT|LAST|MAX|NUM|NUMBER|NR|NB|N|END|TOTAL|LIMIT|NEXT"
    r"|(LAST|MAX|NUM)[A-Z]*(CODE|ENTRY|ENUM|ERR|ERROR|ITEM|KIND|MSG|OPT|OPTION|TAG|TOKEN|TYPE"
    r"|VAL|VALUE)S?|SENTINEL)(_|$)"
)
_ONLY_AN_END = re.compile(r"_(LAST_?(ENTRY|ONE)|SENTINEL)$")
_PLACEHOLDER = re.compile(r"_(OBSOLETE|UNUSED|RESERVED)_?\d*$")


def _words(name: str) -> str:
    return "_".join(words_of(name))


def names_a_release(name: str) -> bool:
    """Whether a name, such as mylib_version_1_6_37, is there to tell one release from another."""
    return re.search(r"_VERSION(_\d+){3}$", _words(name)) is not None


class _Side:
    """The constants of one release."""

    def __init__(self, interface: Interface) -> None:
        self.values: dict[str, int] = {}
        self.enum_of: dict[str, str] = {}
        self.enums: dict[str, list[str]] = {}
        self.named: dict[int, list[str]] = {}
        for key, declaration in interface.items():
            if "value" in declaration:
                name = key.partition(" ")[2]
                self.values[name] = declaration["value"]
                self.named.setdefault(declaration["value"], []).append(name)
                if "enum" in declaration:
                    self.enum_of[name] = declaration["enum"]
                    self.enums.setdefault(declaration["enum"], []).append(name)

    def siblings(self, name: str, prefix: str) -> list[int]:
        """The values of the rest of its enum or, if it has none, of the names with the prefix."""
        if name in self.enum_of:
            names = self.enums[self.enum_of[name]]
        else:
            names = [n for n in self.values if n.upper().lstrip("_").startswith(prefix)]
        return [self.values[n] for n in names if n != name and not self._is_twin(n, name)]

    def _is_twin(self, other: str, name: str) -> bool:
        """Whether the other marks the same end, as FRUIT_COUNT does beside FRUIT_LAST."""
        last_word = _words(other).rpartition("_")[2]
        return self.values[other] >= self.values[name] and bool(_COUNT.fullmatch(last_word))


class Constants:
    def __init__(self, old: Interface, new: Interface, array_sizes: set[str], types: Types) -> None:
        self._old, self._new, self._array_sizes = _Side(old), _Side(new), array_sizes
        self._types = types
        self._successors = Successors(types, self._old.values, self._new.values)
        #: For each enum, the first enumerator whose value changed.
        self._first_changed: dict[str, str] = {}

    def judge(self, key: str) -> Change:
        name = key.partition(" ")[2]
        was, now = self._old.values[name], self._new.values[name]
        change = Change("changed", key, f"changed value from {was} to {now}", "binary")
        if name in self._array_sizes:
            return change._replace(remark="An array is sized by it", types=(f"[{was}]", f"[{now}]"))
        if remark := self._why_harmless(name):
            return change._replace(breaks="note", remark=remark)
        first = self._first_renumbered(name)
        return change if first == name else change._replace(cause=f"constant {first}")

    def judge_loss_of_value(self, key: str) -> Change:
        name = key.partition(" ")[2]
        change = Change(
            "changed", key, f"changed from {self._old.values[name]} to no integer", "binary"
        )
        if name.endswith("_LINE") and not re.search("MAX|MIN|CACHE|LEN", name):
            # Release 1.0 stored a value for a macro that stands for __LINE__.
            return change._replace(breaks="note", remark="it stands for a line of source")
        if self._is_version(name):
            return change._replace(breaks="note", remark="it is a version number")
        return change

    def judge_rename(self, key: str) -> Change | None:
        """The change of a constant that is gone, if a new name has taken its place."""
        name = key.partition(" ")[2]
        successor = self._successors.of(name)
        if successor is None:
            return None
        was, now = self._old.values[name], self._new.values[successor]
        if was == now:
            return Change("renamed", key, f"was renamed to {successor}", "source")
        text = f"became {successor}, and changed value from {was} to {now}"
        if self._is_version(name) or _COUNT.fullmatch(words_of(name)[-1]):
            return Change("renamed", key, text, "source")
        return Change("changed", key, text, "binary")

    def _why_harmless(self, name: str) -> str | None:
        if self._is_version(name):
            return "it is a version number"
        if words_of(name)[-1:] == ["SIZE"] and growth.is_size_of_a_grown_struct(name, self._types):
            return "it is the size of a struct that may grow"
        if self._is_sentinel(name):
            return "it marks the end of a list that grew"
        if self._is_placeholder(name):
            return "its old value was marked as not in use"
        return None

    def _is_version(self, name: str) -> bool:
        words = _words(name)
        if _CODE.search(words):
            return False
        if not _VERSION.search(words):
            # LIB_MAJOR is part of a version if there is a third part, which GC_MAJOR lacks.
            stem, _, part = name.rpartition("_")
            parts = [other for other in _BARE_PARTS if f"{stem}_{other}" in self._old.values]
            return part in parts and len(parts) >= 3 and parts[:2] == ["MAJOR", "MINOR"]
        enum = self._old.enums.get(self._old.enum_of.get(name, ""), [])
        if not all(_VERSION.search(_words(other)) for other in enum):
            return False
        if not words.endswith("_VERSION") or re.search(_PART, words):
            return True
        # If MSG_VERSION hands its value to MSG_PING, it is one of a list of messages.
        was, prefix = self._old.values[name], name[: -len("VERSION")]
        return not any(
            other.startswith(prefix)
            and self._old.values.get(other) != was
            and not _VERSION.search(_words(other))
            for other in self._new.named.get(was, [])
        )

    def _is_sentinel(self, name: str) -> bool:
        """Whether it is last in both releases, and just past the rest or equal to their highest.

        The name must say so too, because {A, B} to {A, C, B} has the same structure.
        """
        words = _words(name)
        if self._new.values[name] < self._old.values[name]:
            return False
        if _ONLY_AN_END.search(words):
            return True
        counts = list(_COUNT.finditer(words))
        if not counts:
            return False
        prefix = words[: counts[-1].start()] or words[counts[-1].end() :].removesuffix("S")
        was, now = (side.siblings(name, prefix) for side in (self._old, self._new))
        if words.endswith("_NEXT"):
            # The next free number is past its namesakes, and unlike a command it moves alone.
            return was == now and self._old.values[name] > max(was, default=0) + 1
        return (
            0 < len(was) < len(now)
            and self._old.values[name] - max(was) in (0, 1)
            and self._new.values[name] - max(now) in (0, 1)
        )

    def _is_placeholder(self, name: str) -> bool:
        """Whether it is called obsolete or the like, or is another name for such an enumerator."""
        enum, family = self._old.enum_of.get(name), name.partition("_")[0]
        return any(
            other.startswith(f"{family}_")
            and _PLACEHOLDER.search(_words(other))
            and other in self._old.enum_of
            and (other == name or (enum is None and self._moved_together(name, other)))
            for other in self._old.named[self._old.values[name]]
        )

    def _moved_together(self, name: str, other: str) -> bool:
        return self._new.values.get(other) == self._new.values[name]

    def _first_renumbered(self, name: str) -> str:
        enum = self._old.enum_of.get(name)
        if enum is None:
            return name
        if enum not in self._first_changed:
            was, now = self._old.values, self._new.values
            changed = (n for n in self._old.enums[enum] if now.get(n, was[n]) != was[n])
            self._first_changed[enum] = min(changed, key=was.__getitem__)
        return self._first_changed[enum]
