"""Turning the command's arguments into baselines, and two baselines into a verdict."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from . import baseline, library
from .compare import compare, with_holders
from .findings import Finding, gather
from .model import Baseline, CheckError, Interface, is_chosen, narrow
from .targets import TARGETS


@dataclass
class Request:
    """The options that say how to read a header. An empty list means the default."""

    targets: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    library: Path | None = None


@dataclass
class Verdict:
    findings: list[Finding]
    targets: list[str]
    #: How many declarations of each kind were compared.
    checked: dict[str, int]
    #: What a reader might take to have been compared, and was not.
    unchecked: list[str]
    unused_waivers: list[str]

    @property
    def breaks(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.waiver is None]


def _read(paths: list[Path], request: Request) -> Baseline:
    # Imported here, so that two baselines are compared without loading libclang.
    from . import declarations
    from .parse import Headers

    headers = Headers(paths, request.includes, request.defines)
    targets = [name for name in TARGETS if name in (request.targets or TARGETS)]
    interfaces = {target: declarations.read(headers, target) for target in targets}
    files = set(map(os.path.realpath, headers.files_read))
    return Baseline(interfaces, request.defines, files=files)


def _narrowed(source: Baseline, only: list[str], name: object) -> dict[str, Interface]:
    for pattern in only:
        if not any(narrow(interface, [pattern]) for interface in source.targets.values()):
            raise CheckError(
                f"{name} declares no {pattern}, so there is nothing to compare: check --only"
            )
    narrowed = {t: with_holders(i, only) if only else i for t, i in source.targets.items()}
    for target, interface in narrowed.items():
        if all(key.startswith("macro ") for key in interface):
            raise CheckError(
                f"{name} declares nothing for {target}, so there is nothing to compare: "
                "check the file, -D and --target"
            )
    return narrowed


def dump(paths: list[Path], request: Request) -> Baseline:
    targets = _narrowed(_read(paths, request), request.only, paths[0])
    symbols = library.read(request.library) if request.library else None
    return Baseline(targets, request.defines, request.only, symbols)


def _load_both(old_path: Path, new_path: Path, request: Request) -> tuple[Baseline, Baseline]:
    stored = {
        path: baseline.load(path) for path in (old_path, new_path) if baseline.is_baseline(path)
    }
    # A header is read as the baseline beside it was, unless the options say otherwise.
    for model in list(stored.values())[:1]:
        request.targets = request.targets or list(model.targets)
        request.defines = request.defines or model.defines
    for path, source in stored.items():
        if missing := [target for target in request.targets if target not in source.targets]:
            raise CheckError(
                f"{path} has no {', '.join(missing)}: dump it again, or use "
                f"--target {','.join(source.targets)}"
            )
        if _settings(source.defines) != _settings(request.defines):
            had, wanted = (
                " ".join(f"-D{define}" for define in side.defines) or "no -D"
                for side in (source, request)
            )
            raise CheckError(f"{path} was dumped with {had}, not with {wanted}: dump it again")
        source.targets = {t: i for t, i in source.targets.items() if t in request.targets}
    old, new = (stored.get(path) or _read([path], request) for path in (old_path, new_path))
    return old, new


def _settings(defines: list[str]) -> dict[str, str]:
    parts = (define.partition("=") for define in defines)
    return {name: value if equals else "1" for name, equals, value in parts}


def _require_scope(source: Baseline, patterns: list[str], path: Path) -> None:
    """A baseline that was dumped with --only cannot speak for other names."""
    names = {key.split(" ", 1)[1] for interface in source.targets.values() for key in interface}
    if source.only and not all(
        p in names or p in source.only or is_chosen(p, source.only) for p in patterns or ["*"]
    ):
        raise CheckError(
            f"{path} holds only {' '.join(source.only)}: give that to --only, or dump it again"
        )


def _require_own_includes(old: Baseline, new: Baseline, folders: tuple[Path, Path]) -> None:
    """Refuse if both sides read one copy of an include, while each has a version of its own."""
    for shared in sorted(old.files & new.files):
        parts = shared.split("/")[1:]
        for depth in range(len(parts)):
            was, now = (os.path.join(folder, *parts[depth:]) for folder in folders)
            if (
                os.path.isfile(was)
                and os.path.isfile(now)
                and not (os.path.realpath(was) in old.files and os.path.realpath(now) in new.files)
                and Path(was).read_bytes() != Path(now).read_bytes()
            ):
                raise CheckError(
                    f"both headers include {shared}, though {was} and {now} differ: "
                    "dump each with its own -I, and check the two baselines"
                )


def _symbols(old: Baseline, new: Baseline, request: Request, old_path: Path) -> Interface:
    """The old library's symbols, if there are new ones to hold against them."""
    if old.library and not new.library and not request.only:
        raise CheckError(f"{old_path} has a library's symbols: give the new library with --library")
    if request.library and not old.library:
        raise CheckError(f"{old_path} has no symbols to compare with: dump it with --library")
    return old.library if old.library and new.library else {}


def _unchecked(old: Baseline, new: Baseline, only: list[str], includes: list[str]) -> list[str]:
    notes = [f"names other than {' '.join(only)}"] if only else []
    if bool(old.library) != bool(new.library):
        notes.append("the library's symbols, which only one side has")
    return notes + [
        f"the headers in {folder} that both sides include"
        for folder in includes
        if any(file.startswith(f"{os.path.realpath(folder)}/") for file in old.files & new.files)
    ]


def check(old_path: Path, new_path: Path, request: Request, waivers: dict[str, str]) -> Verdict:
    old, new = _load_both(old_path, new_path, request)
    only = request.only or old.only
    _require_scope(old, only, old_path)
    _require_scope(new, only, new_path)
    _require_own_includes(old, new, (old_path.parent, new_path.parent))
    promised = _narrowed(old, request.only, old_path)
    _narrowed(new, [], new_path)
    new.library = library.read(request.library) if request.library else new.library
    symbols = _symbols(old, new, request, old_path)

    changes = {t: compare(promised[t], new.targets[t]) for t in promised}
    changes["the library"] = compare(symbols, new.library or {})
    findings = gather(changes)
    for finding in findings:
        finding.waiver = waivers.get(finding.id)
    keys = {key for interface in (*promised.values(), symbols) for key in interface}
    checked = Counter(sorted(key.split()[0] for key in keys if not key.startswith("library ")))
    unchecked = _unchecked(old, new, only, request.includes)
    if checked.pop("macro", 0):
        unchecked.append("the text of macros that are not integers")
    unused = sorted(waivers.keys() - {finding.id for finding in findings})
    return Verdict(findings, list(promised), dict(checked), unchecked, unused)
