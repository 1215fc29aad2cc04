"""From two sources to a verdict, refusing what cannot be compared."""

import os
from collections import Counter
from dataclasses import dataclass, field

from . import baseline, causes, sources
from .findings import NO_TARGET, Breaks, Change, Finding, gather
from .model import Baseline, CheckError, Interface, is_chosen, narrow
from .rules import symbols
from .rules.compare import Context, compare
from .rules.growth import with_holders
from .sources import Source
from .waivers import Waivers

_NAMED_FILES = 5
_NOT_IN_FORMAT_1 = (
    "bodies, values other than integer constants, attributes, the order of bytes, and the names "
    "and bounds of parameters, which a baseline from rtsstats 1.0 or 1.1 lacks: dump it again"
)


@dataclass
class Request:
    """What to compare and how to judge it. An empty list means the default."""

    targets: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    #: Whether the two sides may have been read with different -D.
    compare_defines: bool = False
    #: The mildest level that fails the check.
    fail_on: Breaks = "source"
    waivers: Waivers = field(default_factory=Waivers)


@dataclass
class Verdict:
    findings: list[Finding]
    fail_on: Breaks
    targets: list[str]
    #: How many declarations of each kind were compared.
    checked: dict[str, int]
    #: What a reader might take to have been compared, and was not.
    unchecked: list[str]
    unused_waivers: list[str]

    def fails(self, finding: Finding) -> bool:
        return finding.waiver is None and finding.is_at_least(self.fail_on)

    @property
    def failing(self) -> list[Finding]:
        return list(filter(self.fails, self.findings))


def _narrowed(source: Baseline, only: list[str], name: object) -> dict[str, Interface]:
    for pattern in only:
        if not any(narrow(interface, [pattern]) for interface in source.targets.values()):
            raise CheckError(
                f"{name} declares no {pattern}, so there is nothing to compare: check --only"
            )
    narrowed = {t: with_holders(i, only) if only else i for t, i in source.targets.items()}
    for target, interface in narrowed.items():
        if all(key.startswith("macro ") and not d.get("body") for key, d in interface.items()):
            raise CheckError(
                f"{name} declares nothing for {target}, so there is nothing to compare: "
                "check the file, -D and --target"
            )
    return narrowed


def dump(source: Source, request: Request) -> Baseline:
    result = sources.read(source, request.targets)
    result.targets, result.only = _narrowed(result, request.only, source), request.only
    sources.add_library(result, source, with_private_symbols=True)
    return result


def _load_both(old: Source, new: Source, request: Request) -> tuple[Baseline, Baseline]:
    stored = [
        baseline.load(side.paths[0]) if baseline.is_baseline(side.paths[0]) else None
        for side in (old, new)
    ]
    # A header is read as the baseline beside it was, unless the options say otherwise.
    if model := stored[0] or stored[1]:
        request.targets = request.targets or list(model.targets)
        if not request.compare_defines:
            old.defines = new.defines = new.defines or model.defines
    for source, loaded in zip((old, new), stored, strict=True):
        if loaded:
            _keep_targets(loaded, request.targets, source)
            if source.defines or not request.compare_defines:
                _require_defines(loaded, source)
    unread = [source for source, loaded in zip((old, new), stored, strict=True) if not loaded]
    read = iter(sources.read_all(unread, request.targets))
    return stored[0] or next(read), stored[1] or next(read)


def _keep_targets(stored: Baseline, targets: list[str], source: Source) -> None:
    if missing := [target for target in targets if target not in stored.targets]:
        raise CheckError(
            f"{source} has no {', '.join(missing)}: dump it again, or use "
            f"--target {','.join(stored.targets)}"
        )
    stored.targets = {t: i for t, i in stored.targets.items() if t in targets}


def _require_defines(stored: Baseline, source: Source) -> None:
    if _settings(stored.defines) != _settings(source.defines):
        had, wanted = (
            " ".join(f"-D{define}" for define in defines) or "no -D"
            for defines in (stored.defines, source.defines)
        )
        raise CheckError(
            f"{source} was dumped with {had}, not with {wanted}: dump it again, or give "
            "--compare-defines to see what the difference changes"
        )


def _settings(defines: list[str]) -> dict[str, str]:
    parts = (define.partition("=") for define in defines)
    return {name: value if equals else "1" for name, equals, value in parts}


def _require_scope(source: Baseline, patterns: list[str], path: Source) -> None:
    """A baseline that was dumped with --only cannot speak for other names."""
    if not source.only:
        return
    names = {key.split(" ", 1)[1] for interface in source.targets.values() for key in interface}
    if not all(
        p in names or p in source.only or is_chosen(p, source.only) for p in patterns or ["*"]
    ):
        raise CheckError(
            f"{path} holds only {' '.join(source.only)}: give that to --only, or dump it again"
        )


def _add_libraries(old: Baseline, new: Baseline, given: tuple[Source, Source], only: bool) -> None:
    sources.add_library(old, given[0], with_private_symbols=True)
    sources.add_library(new, given[1], with_private_symbols=False)
    if old.library and not new.library and not only:
        raise CheckError(f"{given[0]} has a library's symbols: give the new library with --library")
    if given[1].library and not old.library and not old.files:
        raise CheckError(f"{given[0]} has no symbols to compare with: dump it with --library")


def _some(names: list[str]) -> str:
    more = len(names) - _NAMED_FILES
    return ", ".join(names[:_NAMED_FILES]) + (f" and {more} more" if more > 0 else "")


def _unchecked(old: Baseline, new: Baseline, only: list[str], source: Source) -> list[str]:
    notes = [f"names other than {' '.join(only)}"] if only else []
    if bool(old.library) != bool(new.library):
        notes.append("the library's symbols, which only one side has")
    if not (old.has_details and new.has_details):
        notes.append(_NOT_IN_FORMAT_1)
    if old.hides_byte_order or new.hides_byte_order:
        notes.append("scalar_storage_order, which the headers keep from clang")
    if source.excluded:
        notes.append(f"headers called {' '.join(source.excluded)}")
    if unread := [header for header, was_read in old.tree.items() if not was_read]:
        notes.append(f"{_some(unread)}, included only under an #if that is false")
    return notes + [
        f"the headers in {folder} that both sides include"
        for folder in dict.fromkeys([*source.includes, *source.fallbacks])
        if any(file.startswith(f"{os.path.realpath(folder)}/") for file in old.files & new.files)
    ]


def _changes(old: Baseline, new: Baseline, promised: dict[str, Interface]) -> list[Finding]:
    context = Context(
        {*old.array_sizes, *new.array_sizes}, symbols.names(new), symbols.never_exported(old, new)
    )
    changes = {t: compare(promised[t], new.targets[t], t, context) for t in promised}
    changes[NO_TARGET] = symbols.compare(old, new)
    if new.tree and not old.only:
        gone = (header for header in old.tree if header not in new.tree)
        changes[NO_TARGET] += (
            Change("removed", f"header {h}", "was removed", "source") for h in gone
        )
    return gather(changes)


def check(old_source: Source, new_source: Source, request: Request) -> Verdict:
    sources.mirror_includes(old_source, new_source)
    sources.mirror_preludes(old_source, new_source)
    old, new = _load_both(old_source, new_source, request)
    only = request.only or old.only
    _require_scope(old, only, old_source)
    _require_scope(new, only, new_source)
    sources.require_own_includes(old, new, (old_source, new_source))
    promised = _narrowed(old, request.only, old_source)
    _narrowed(new, [], new_source)
    _add_libraries(old, new, (old_source, new_source), bool(request.only))

    old.only = only
    baseline.make_comparable(old, new)
    findings = _changes(old, new, promised)
    unused = request.waivers.apply(findings)
    written_types = old.written_types or new.written_types
    findings = causes.fold(findings, written_types, strict=request.fail_on == "note")

    exports = old.library if old.library and new.library else {}
    keys = {key for interface in (*promised.values(), exports) for key in interface}
    checked = Counter(sorted(key.split()[0] for key in keys if not key.startswith("library ")))
    unchecked = _unchecked(old, new, only, old_source)
    if not (old.has_details and new.has_details):
        checked.pop("macro", None)
    return Verdict(findings, request.fail_on, list(promised), dict(checked), unchecked, unused)
