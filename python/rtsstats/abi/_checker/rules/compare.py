"""Comparing two interfaces, declaration by declaration. What is only new breaks nothing."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from ..findings import Breaks, Change
from ..model import Declaration, Interface
from ..tokens import value_of
from . import bodies, growth, passing, records, signatures
from .constants import Constants, names_a_release
from .typerules import Types, adds_const, is_read_only

#: One of these can take the place of a macro, and a caller's source stays as it is.
_LIKE_A_MACRO = "macro", "function", "variable", "constant", "typedef"


class Context(NamedTuple):
    """What is known of both releases, beyond one target's declarations."""

    array_sizes: set[str]
    #: The names of the new library's symbols, if there is a library.
    exported: set[str]
    #: The keys of the functions and variables that the old library declared and did not have.
    never_exported: set[str]


def compare(old: Interface, new: Interface, target: str, context: Context) -> list[Change]:
    comparison = _Comparison(old, new, target, context)
    changes = [change for key in comparison.changed for change in comparison.changes(key)]
    changes += comparison.changes_of_passing({c.subject for c in changes if c.breaks == "binary"})
    remark = "The old library did not export it"
    return [
        change._replace(breaks="source", remark=remark)
        if change.breaks == "binary" and change.subject in context.never_exported
        else change
        for change in changes
    ]


class _Comparison:
    def __init__(self, old: Interface, new: Interface, target: str, context: Context) -> None:
        self._old, self._new, self._target, self._exported = old, new, target, context.exported
        self._types = Types(old, new)
        self._array_sizes, self.changed = context.array_sizes, self._types.changed

    @functools.cached_property
    def _constants(self) -> Constants:
        return Constants(self._old, self._new, self._array_sizes, self._types)

    @functools.cached_property
    def _holders(self) -> dict[str, str]:
        return growth.holders(self._old)

    def changes_of_passing(self, broken: set[str]) -> Iterator[Change]:
        """A type can keep its layout and go in other registers. `broken` has other breaks."""
        causes = {subject.partition(".")[0]: subject for subject in sorted(broken, reverse=True)}
        for change in passing.compare(self._types, self._target):
            yield change._replace(cause=causes.get(change.subject))

    def changes(self, key: str) -> Iterator[Change]:
        old, new_key = self._old[key], self._types.renamed.get(key, key)
        new = self._new.get(new_key)
        if new is None:
            yield from self._removal(key, old)
            return
        if new_key != key and not old.get("tagless"):
            yield Change("renamed", key, f"was renamed to {new_key}", "source")
        elif new.get("tagless") and not old.get("tagless"):
            yield Change("renamed", key, "lost its tag", "source")
        yield from self._contents(key, old, new)

    def _contents(self, key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
        kind = key.split(maxsplit=1)[0]
        if kind in ("struct", "union"):
            yield from self._record(key, old, new)
        elif kind == "function":
            yield from self._function(key, old, new)
        elif kind == "enum":
            yield from _enum(key, old, new)
        elif "type" in old:
            yield from self._type(key, old, new)
        if kind in ("function", "variable"):
            yield from _linkage(key, old, new)
        if "value" in old and "value" in new and old["value"] != new["value"]:
            yield self._constants.judge(key)
        elif "value" in old and "value" not in new and new.get("symbol", True) is None:
            yield self._constants.judge_loss_of_value(key)
        yield from bodies.compare(key, self._types.current(key), self._old, self._new)
        yield from signatures.compare(key, old, new, self._target)

    def _type(self, key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
        was, now = old["type"], new["type"]
        breaks, remark = self._types.judge(was, now), ""
        is_linked = key.startswith("variable ") and old.get("symbol", True)
        if is_linked and is_read_only(now) and not is_read_only(was):
            breaks, remark = "binary", "An old program that writes to it can crash"
        if breaks:
            text = f"changed from {was} to {now}"
            yield Change("retyped", key, text, breaks, remark, types=(was, now))

    def _removal(self, key: str, old: Declaration) -> Iterator[Change]:
        kind, name = key.split(" ", 1)
        if old.get("tagless"):
            return  # Only its typedef or its member had a name, and that is judged.
        heir = next((f"{k} {name}" for k in _LIKE_A_MACRO if f"{k} {name}" in self._new), None)
        if heir and "body" in old:
            yield from bodies.compare(key, heir, self._old, self._new)
        if heir and kind == "macro":
            return
        if "value" in old and (change := self._loss_of_constant(key, old["value"])):
            yield change
            return
        symbol = kind in ("function", "variable") and old.get("symbol", name)
        if symbol in self._exported:
            text = "was removed from the header, though the library still exports it,"
            yield Change("removed", key, text, "source")
        elif old.get("decorates"):
            yield Change("removed", key, "was removed", "note", "it only adorned declarations")
        elif not symbol and names_a_release(name):
            yield Change("removed", key, "was removed", "note", "its name is a version number")
        else:
            yield Change("removed", key, "was removed", "binary" if symbol else "source")

    def _loss_of_constant(self, key: str, was: int) -> Change | None:
        name = key.partition(" ")[2]
        now = value_of(name, self._new)
        if now is not None:
            return self._constants.judge(key) if now != was else None
        if f"macro {name}" in self._new:
            return self._constants.judge_loss_of_value(key)
        return self._constants.judge_rename(key)

    def _record(self, key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
        if "size" in old and "size" not in new:
            yield Change(
                "hidden", key, "became incomplete, so its layout cannot be checked,", "binary"
            )
        elif "size" in old:
            room = growth.judge(key, self._types, self._holders.get(key))
            pair = records.Record(old), records.Record(new)
            yield from records.compare(key, *pair, self._types, room)

    def _function(self, key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
        # Old programs have their own copy of an inline function.
        worst: Breaks = "source" if old.get("symbol", True) is None else "binary"
        was, now = old["parameters"], new["parameters"]
        if len(was) != len(now) or old.get("convention") != new.get("convention"):
            text = f"changed its parameters from ({', '.join(was)}) to ({', '.join(now)})"
            yield Change(
                "signature", key, text if was != now else "changed its calling convention", worst
            )
            was = now = []
        parts = [("result", "its result", old["returns"], new["returns"])]
        parts += [
            (f"parameter-{i}", f"parameter {i}", a, b)
            for i, (a, b) in enumerate(zip(was, now, strict=True), 1)
        ]
        for kind, part, before, after in parts:
            current = self._types.current(before)
            is_looser = (
                adds_const(after, current) if kind == "result" else adds_const(current, after)
            )
            if kind == "result" and before == "void" != after and self._can_ignore(after):
                text = f"changed its result from void to {after}"
                yield Change(
                    kind, key, text, "note", "old programs ignore the register that has it"
                )
            elif not is_looser and (breaks := self._types.judge(before, after)):
                text = f"changed {part} from {before} to {after}"
                breaks = worst if breaks == "binary" else breaks
                yield Change(kind, key, text, breaks, types=(before, after))

    def _can_ignore(self, result: str) -> bool:
        return passing.result_can_be_ignored(result, self._new, self._target)


def _enum(key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
    # A first negative enumerator flips the sign, and changes no old value.
    was, now = (d.get("type", "incomplete") for d in (old, new))
    if "type" in old and was.removeprefix("u") != now.removeprefix("u"):
        yield Change("retyped", key, f"changed from {was} to {now}", "binary")


def _linkage(key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
    was, now = (declaration.get("symbol", key.split()[1]) for declaration in (old, new))
    if was is not None and was != now:
        text = (
            f"changed its symbol from {was} to {now}" if now else "became static, with no symbol,"
        )
        yield Change("relinked", key, text, "binary")
