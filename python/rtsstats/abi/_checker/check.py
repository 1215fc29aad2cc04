"""Turning the command's arguments into baselines, and two baselines into a verdict."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from . import baseline, library
from .compare import compare
from .findings import Finding, gather
from .model import Baseline, CheckError, Interface, narrow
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
    return Baseline({t: declarations.read(headers, t) for t in targets}, request.defines)


def _narrowed(source: Baseline, only: list[str], name: object) -> dict[str, Interface]:
    for pattern in only:
        if not any(narrow(interface, [pattern]) for interface in source.targets.values()):
            raise CheckError(
                f"{name} declares no {pattern}, so there is nothing to compare: check --only"
            )
    narrowed = {t: narrow(i, only) if only else i for t, i in source.targets.items()}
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
        source.targets = {t: i for t, i in source.targets.items() if t in request.targets}
    old, new = (stored.get(path) or _read([path], request) for path in (old_path, new_path))
    return old, new


def check(old_path: Path, new_path: Path, request: Request, waivers: dict[str, str]) -> Verdict:
    old, new = _load_both(old_path, new_path, request)
    promised = _narrowed(old, request.only or new.only, old_path)
    _narrowed(new, [], new_path)
    new.library = library.read(request.library) if request.library else new.library
    if old.library and not new.library and not request.only:
        raise CheckError(f"{old_path} has a library's symbols: give the new library with --library")
    if request.library and not old.library:
        raise CheckError(f"{old_path} has no symbols to compare with: dump it with --library")
    symbols = old.library if old.library and new.library else {}

    changes = {t: compare(promised[t], new.targets[t]) for t in promised}
    changes["the library"] = compare(symbols, new.library or {})
    findings = gather(changes)
    for finding in findings:
        finding.waiver = waivers.get(finding.id)
    keys = {key for interface in (*promised.values(), symbols) for key in interface}
    checked = Counter(sorted(key.split()[0] for key in keys if not key.startswith("library ")))
    return Verdict(
        findings, list(promised), dict(checked), sorted(waivers.keys() - {f.id for f in findings})
    )
