"""Comparing what two libraries export."""

from collections.abc import Iterator

from ..findings import SYMBOL_VERSIONS, Change
from ..model import Baseline, Interface, symbol_name

#: Symbols that older linkers put in every library.
_OF_THE_LINKER = "_init", "_fini", "_edata", "_end", "__bss_start"
#: If the library lacks more of what its headers keep declaring, a second library may have that.
_MOST_LACKING = 0.05


def names(side: Baseline) -> set[str]:
    return {symbol_name(key) for key in side.library or {} if key.startswith("symbol ")}


def _declared(interface: Interface) -> dict[str, str]:
    """The keys of the functions and variables, by their symbols."""
    return {
        symbol: key
        for key, declaration in interface.items()
        if key.startswith(("function ", "variable "))
        and (symbol := declaration.get("symbol", key.partition(" ")[2]))
    }


def never_exported(old: Baseline, new: Baseline) -> set[str]:
    """What the old headers declare, and no program can have been linked with."""
    first, *others = map(_declared, old.targets.values())
    # The library was built for one target, and may rightly lack what is for another.
    declared = {name: key for name, key in first.items() if all(name in each for each in others)}
    lacking = {declared[name] for name in declared.keys() - names(old)}
    kept = [key for key in lacking if any(key in each for each in new.targets.values())]
    is_the_only_library = len(lacking) < len(declared) and len(kept) <= _MOST_LACKING * len(
        declared
    )
    return lacking if is_the_only_library and not old.only else set()


def _differences(old: Interface, new: Interface) -> Iterator[Change]:
    by_name = {symbol_name(key): declaration for key, declaration in new.items()}
    for key, was in old.items():
        now = new.get(key, by_name.get(symbol_name(key)))
        # A program that asks for no version gets one.
        if now is None or ("@" in key and key not in new):
            cause = None if now is None else SYMBOL_VERSIONS
            yield Change("removed", key, "was removed", "binary", cause=cause)
        for name in ("size", "soname"):
            if now is not None and was.get(name) != now.get(name):
                text = f"changed {name} from {was.get(name)} to {now.get(name)}"
                yield Change("changed", key, text, "binary")


def compare(old: Baseline, new: Baseline) -> list[Change]:
    if not (old.library and new.library):
        return []
    declared = {n: k for each in old.targets.values() for n, k in _declared(each).items()}
    private = {*old.private_symbols, *_OF_THE_LINKER} - declared.keys()
    differences = list(_differences(old.library, new.library))
    versions = {key.partition("@")[2] for key in new.library}
    dropped = {
        change.subject
        for change in differences
        if change.cause and change.subject.partition("@")[2] not in versions
    }
    changes = []
    if len(dropped) > 1:
        gone = sorted({subject.partition("@")[2] for subject in dropped})
        which = gone[0] + (f" and {len(gone) - 1} more" if len(gone) > 1 else "")
        text = f"({which}) were dropped from {len(dropped):,} symbols that are still exported"
        changes.append(Change("removed", SYMBOL_VERSIONS, text, "binary"))
    for change in differences:
        if len(dropped) > 1 and change.cause and change.subject in dropped:
            changes.append(change)
        # A symbol with a version was exported on purpose, so "f@V1" is never among the private.
        elif change.subject.removeprefix("symbol ") in private:
            remark = "no header of the old release mentions the symbol"
            changes.append(change._replace(breaks="note", remark=remark))
        else:
            changes.append(change._replace(cause=declared.get(symbol_name(change.subject))))
    return changes
