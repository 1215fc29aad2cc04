"""What a caller takes from a prototype, beyond its types."""

import re
from collections.abc import Iterator

from ..findings import Breaks, Change
from ..model import Declaration, words_of
from ..targets import TARGETS
from .units import changes_unit

_SYNONYMS = {
    **dict.fromkeys(["DEST", "DESTINATION", "TO"], "DST"),
    **dict.fromkeys(["SOURCE", "FROM"], "SRC"),
    "WIDTH": "W",
    "NROWS": "ROWS",
    "NCOLS": "COLS",
    "HEIGHT": "H",
    "COLUMN": "COL",
    "COLUMNS": "COLS",
    "LENGTH": "LEN",
    "INPUT": "IN",
    "OUTPUT": "OUT",
    "LATITUDE": "LAT",
    "LONGITUDE": "LON",
}
#: What follows when an attribute comes, and when one goes. Other such changes are harmless.
_GAINED: dict[str, tuple[Breaks, str]] = {
    "nonnull": ("binary", "An old program may pass NULL, and the library's test for it is dropped"),
    "returns_twice": ("binary", "An old program was compiled for one return"),
    "regparm": ("binary", "Arguments are passed in other places"),
    "noreturn": ("note", "it may always have been so"),
}
_LOST: dict[str, tuple[Breaks, str]] = {
    "noreturn": ("binary", "An old program has no code after the call"),
    "returns_nonnull": ("binary", "An old program's test for NULL was compiled away"),
    **dict.fromkeys(["const", "pure"], ("binary", "An old program may merge or drop calls")),
    **dict.fromkeys(["assume_aligned", "alloc_align"], ("binary", "An old program relies on it")),
    "regparm": _GAINED["regparm"],
    "malloc": ("note", "it matters only if the result now aliases other memory"),
}
#: A program defines a callback and the library calls it, so the two swap their roles.
_GAINED_BY_CALLBACK = _LOST | {"returns_twice": _GAINED["returns_twice"]}
_LOST_BY_CALLBACK = {
    "nonnull": ("binary", "An old callback may be given NULL"),
    "regparm": _GAINED["regparm"],
    "noreturn": _LOST["noreturn"],
}


def compare(key: str, old: Declaration, new: Declaration, target: str) -> Iterator[Change]:
    is_record = "members" in old
    kept = {m[0] for m in old.get("members", [])} & {m[0] for m in new.get("members", [])}
    was, now = old.get("byte_orders", {}), new.get("byte_orders", {})
    for name in sorted((was.keys() | now.keys()) & {"", *kept}):
        if text := _reordered(was.get(name), now.get(name), target):
            yield Change("byte-order", f"{key}.{name}" if name else key, text, "binary")
    if len(old.get("parameters", [])) != len(new.get("parameters", [])):
        return
    was, now = old.get("signatures", {}), new.get("signatures", {})
    for path in sorted(was.keys() | now.keys()):
        if is_record and path.partition(" ")[0] not in kept:
            continue
        subject = ".".join([key, *path.split()])
        before, after = was.get(path, {}), now.get(path, {})
        is_callback = bool(path) or not key.startswith("function ")
        changes = [*_names(subject, before.get("names", []), after.get("names", []))]
        changes += _byte_orders(subject, before, after, target)
        changes += _attributes(subject, before, after, is_callback)
        for change in changes:
            # Old programs have their own copy of an inline function.
            is_inline = old.get("symbol", True) is None and change.breaks == "binary"
            yield change._replace(breaks="source", remark="") if is_inline else change


def _reordered(was: str | None, now: str | None, target: str) -> str | None:
    was, now = (order or TARGETS[target].byte_order for order in (was, now))
    return f"changed from {was}-endian to {now}-endian" if was != now else None


def _byte_orders(subject: str, old: Declaration, new: Declaration, target: str) -> Iterator[Change]:
    was, now = old.get("byte_orders", {}), new.get("byte_orders", {})
    for place in sorted(was.keys() | now.keys()):
        if text := _reordered(was.get(place), now.get(place), target):
            part = "its result" if place == "0" else f"parameter {place}"
            yield Change("byte-order", subject, f"had {part} {text}", "binary")
            return


def _attributes(
    subject: str, old: Declaration, new: Declaration, is_callback: bool
) -> Iterator[Change]:
    was, now = set(old.get("attributes", [])), set(new.get("attributes", []))
    if "const" in now:  # It promises all that pure does.
        was.discard("pure")
    rules = (_GAINED_BY_CALLBACK, _LOST_BY_CALLBACK) if is_callback else (_GAINED, _LOST)
    for verb, changed, rule in zip(("gained", "lost"), (now - was, was - now), rules, strict=True):
        for name in sorted({attribute.partition("(")[0] for attribute in changed} & rule.keys()):
            which = ", ".join(sorted(a for a in changed if a.partition("(")[0] == name))
            text = f"{verb} the attribute {which}"
            yield Change(name.replace("_", "-"), subject, text, *rule[name])


def _meaning(name: str) -> str:
    return "_".join(_SYNONYMS.get(word, word) for word in words_of(name.partition("[")[0]))


def _are_alike(one: str, other: str) -> bool:
    """Whether one meaning only adds words to the other, as SRC_FD does to SRC."""
    ours, theirs = set(one.split("_")), set(other.split("_"))
    return bool(one and other) and (ours <= theirs or theirs <= ours)


def _names(subject: str, old: list[str], new: list[str]) -> Iterator[Change]:
    if old and new and len(old) != len(new):
        return
    old, new = old or [""] * len(new), new or [""] * len(old)
    was, now = list(map(_meaning, old)), list(map(_meaning, new))
    moved = [i for i, name in enumerate(was) if name and name != now[i] and name in now]
    astray = [i for i, name in enumerate(was) if not _are_alike(name, now[i])]
    swapped = [
        i
        for i in astray
        if any(_are_alike(was[i], now[j]) for j in astray)
        and any(_are_alike(was[j], now[i]) for j in astray)
    ]
    text = f"changed its parameters from ({', '.join(old)}) to ({', '.join(new)})"
    if swapped or any(now[i] and now[i] in was for i in moved):
        yield Change("swapped", subject, text, "binary")
    elif moved:
        yield Change("swapped", subject, text, "note", "they may only have been renamed")
    for i, (before, after) in enumerate(zip(old, new, strict=True)):
        text = f"changed parameter {i + 1} from {before or 'no name'} to {after or 'no name'}"
        if i not in moved and changes_unit(was[i], now[i]):
            yield Change(f"unit-{i + 1}", subject, f"{text}, which has another unit,", "binary")
        bounds = _bound(before, old), _bound(after, new)
        if all(bound.isdigit() for bound in bounds) and bounds[0] != bounds[1]:
            yield Change(f"bound-{i + 1}", subject, text, "binary", types=_as_types(bounds))
        elif bounds[0] != bounds[1] or ("[static" in after and "[static" not in before):
            remark = "the library may use as many elements as before"
            yield Change(f"bound-{i + 1}", subject, text, "note", remark)


def _as_types(bounds: tuple[str, str]) -> tuple[str, str]:
    return f"[{bounds[0]}]", f"[{bounds[1]}]"


def _bound(parameter: str, all_parameters: list[str]) -> str:
    """What stands in its brackets, with the other parameters by number."""
    numbers = {name.partition("[")[0]: f"${i}" for i, name in enumerate(all_parameters, 1)}
    bound = parameter.partition("[")[2].removesuffix("]").removeprefix("static ")
    return re.sub(r"\w+", lambda word: numbers.get(word[0], word[0]), bound)
