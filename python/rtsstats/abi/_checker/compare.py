"""Comparing two interfaces, declaration by declaration. What is only new breaks nothing."""

import functools
import re
from collections.abc import Iterator

from . import records
from .constants import Constants, names_a_release
from .findings import Breaks, Change
from .model import TAGGED_TYPE, Baseline, Declaration, Interface, narrow, symbol_name, types_in
from .typerules import Types, adds_const, is_read_only

# A struct's name, unless a "*" follows it.
_BY_VALUE = re.compile(rf"({TAGGED_TYPE.pattern})(?![\w.$]|( const| volatile)* \*)")
#: Symbols that older linkers put in every library.
_OF_THE_LINKER = "_init", "_fini", "_edata", "_end", "__bss_start"


def compare(
    old: Interface, new: Interface, array_sizes: set[str], exported: set[str]
) -> list[Change]:
    """`exported` has the names of the new library's symbols, if there is a library."""
    comparison = _Comparison(old, new, array_sizes, exported)
    return [change for key in old for change in comparison.changes(key)]


def compare_symbols(old: Baseline, new: Baseline) -> list[Change]:
    if not (old.library and new.library):
        return []
    declared = {
        declaration.get("symbol") or key.split(" ", 1)[1]: key
        for interface in old.targets.values()
        for key, declaration in interface.items()
        if key.startswith(("function ", "variable "))
    }
    private = {*old.private_symbols, *_OF_THE_LINKER} - declared.keys()
    changes = []
    for change in compare(old.library, new.library, set(), set()):
        # A symbol with a version was exported on purpose, so "f@V1" is never among the private.
        if change.subject.removeprefix("symbol ") in private:
            remark = "no header of the old release mentions the symbol"
            changes.append(change._replace(breaks="note", remark=remark))
        else:
            changes.append(change._replace(cause=declared.get(symbol_name(change.subject))))
    return changes


def _holders(interface: Interface) -> dict[str, str]:
    """For each type whose size is built into something else, one such thing."""
    return {
        match[1]: key
        for key, declaration in reversed(interface.items())
        for c_type in types_in(declaration)
        if not c_type.endswith(" *") or "(" in c_type or "[" in c_type
        for match in _BY_VALUE.finditer(c_type)
        if not (key.startswith("typedef ") and TAGGED_TYPE.match(c_type) and "[" not in c_type)
    }


def _may_grow(record: records.Record) -> bool:
    return record.opens_with_its_size or record.opens_with_its_version


def with_holders(interface: Interface, patterns: list[str]) -> Interface:
    """Narrow an interface, but keep what forbids one of its size-prefixed structs to grow."""
    kept = narrow(interface, patterns)
    holders = [
        holder
        for key, holder in _holders(interface).items()
        if "size" in kept.get(key, {}) and _may_grow(records.Record(kept[key]))
    ]
    return narrow(interface, patterns + holders)


class _Comparison:
    def __init__(
        self, old: Interface, new: Interface, array_sizes: set[str], exported: set[str]
    ) -> None:
        self._old, self._new, self._exported = old, new, exported
        self._constants = Constants(old, new, array_sizes)
        self._types = Types(old, new)
        self._new_enumerators = {
            (d["enum"], d["value"]): key.split()[1]
            for key, d in new.items()
            if "enum" in d and key not in old
        }

    @functools.cached_property
    def _holders(self) -> dict[str, str]:
        return _holders(self._old)

    def changes(self, key: str) -> Iterator[Change]:
        kind = key.split(maxsplit=1)[0]
        old, new_key = self._old[key], self._types.renamed.get(key, key)
        new = self._new.get(new_key)
        if new == old and not self._types.renamed:
            return
        if new is None and kind == "symbol":  # A program that asks for no version gets one.
            new = next((d for k, d in self._new.items() if k.startswith(f"{key}@")), None)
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
        elif kind == "constant" and old["value"] != new["value"]:
            yield self._constants.judge(key)
        elif "type" in old:
            yield from self._type(key, old, new)
        if kind in ("function", "variable"):
            yield from _linkage(key, old, new)
        for name in {"symbol": ["size"], "library": ["soname"]}.get(kind, []):
            if old.get(name) != new.get(name):
                change = f"changed {name} from {old.get(name)} to {new.get(name)}"
                yield Change("changed", key, change, "binary")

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
        if kind == "macro" and any(
            f"{k} {name}" in self._new for k in ("constant", "function", "variable", "typedef")
        ):
            return
        if old.get("tagless"):
            return  # Only its typedef or its member had a name, and that is judged.
        if kind == "constant" and f"macro {name}" in self._new:
            yield self._constants.judge_loss_of_value(key)
        elif successor := self._new_enumerators.get(
            (self._types.current(old.get("enum", "")), old.get("value"))
        ):
            yield Change("renamed", key, f"was renamed to {successor}", "source")
        else:
            symbol = kind in ("function", "variable", "symbol") and old.get("symbol", name)
            if symbol in self._exported:
                text = "was removed from the header, though the library still exports it,"
                yield Change("removed", key, text, "source")
            elif not symbol and names_a_release(name):
                yield Change("removed", key, "was removed", "note", "its name is a version number")
            else:
                yield Change("removed", key, "was removed", "binary" if symbol else "source")

    def _record(self, key: str, old: Declaration, new: Declaration) -> Iterator[Change]:
        if "size" in old and "size" not in new:
            yield Change(
                "hidden", key, "became incomplete, so its layout cannot be checked,", "binary"
            )
        elif "size" in old:
            pair = records.Record(old), records.Record(new)
            yield from records.compare(key, *pair, self._types, self._holders.get(key))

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
            if not is_looser and (breaks := self._types.judge(before, after)):
                text = f"changed {part} from {before} to {after}"
                breaks = worst if breaks == "binary" else breaks
                yield Change(kind, key, text, breaks, types=(before, after))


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
