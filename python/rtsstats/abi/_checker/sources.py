"""One side of a check: headers or a folder of them, and perhaps a library, read as a baseline."""

import glob
import os
import re
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from . import library, targets, trees
from .model import Baseline, CheckError, symbol_name

if TYPE_CHECKING:
    from .parse import Headers

#: A project's time.h or string.h is not another version of these.
_OF_THE_C_LIBRARY = re.compile(
    r"(assert|ctype|endian|errno|error|features|float|inttypes|limits|locale|math|memory|poll"
    r"|pthread|sched|signal|std(arg|bool|def|int|io|lib)|strings?|time|unistd|wchar)\.h"
)


@dataclass
class Source:
    #: Headers, or one folder, or one baseline.
    paths: list[Path]
    includes: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    library: Path | None = None
    #: Patterns for the headers of a folder that are left out.
    excluded: list[str] = field(default_factory=list)
    #: Folders for the includes that are nowhere else.
    fallbacks: list[str] = field(default_factory=list)
    #: The files of -include.
    preludes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return str(self.paths[0])

    @property
    def folder(self) -> Path:
        path = Path(os.path.abspath(self.paths[0]))
        return path if path.is_dir() else path.parent


class FolderError(CheckError):
    """Some headers of a folder do not compile."""

    def __init__(self, faults: dict[str, str]) -> None:
        from .parse import remedy_for

        #: The first error of each, by its path inside the folder.
        self.faults = faults
        errors = "; ".join(dict.fromkeys(faults.values()))
        remedies = "; ".join(dict.fromkeys(map(remedy_for, faults.values())))
        options = " ".join(f"--exclude {shlex.quote(glob.escape(name))}" for name in faults)
        count = "1 header does" if len(faults) == 1 else f"{len(faults)} headers do"
        super().__init__(
            f"{count} not compile: {errors}. To mend that, {remedies}. "
            f"To check the rest, give {options}"
        )


def _headers(source: Source) -> tuple["Headers", trees.Tree | None]:
    from .parse import Headers

    paths, includes, tree = source.paths, source.includes, None
    if len(paths) == 1 and paths[0].is_dir():
        tree = trees.Tree(paths[0], source.excluded)
        paths, includes = tree.entry_points(), [str(tree.search_folder), *includes]
    folder = source.paths[0] if tree else None
    return Headers(paths, includes, source.defines, source.fallbacks, folder, source.preludes), tree


def _faults(headers: "Headers", target: str) -> dict[Path, str]:
    from .parse import CompileError, parse

    try:
        parse(headers, target)
    except CompileError as error:
        return error.faults
    return {}


def _all_faults(source: Source, target_names: list[str]) -> dict[str, str]:
    """Leave out the headers of a folder that fail, until the rest compile for each target."""
    found: dict[str, str] = {}
    headers, tree = _headers(source)
    assert tree
    for target in target_names:
        while faults := _faults(headers, target):
            for i, (path, fault) in enumerate(faults.items()):
                if i == 0 or _faults(replace(headers, paths=[path]), target):
                    found[str(path.relative_to(tree.folder))] = fault
            excluded = [*source.excluded, *map(glob.escape, found)]
            if all(trees.is_excluded(name, excluded) for name in tree.headers):
                return found
            headers, _ = _headers(replace(source, excluded=excluded))
    return found


def read(source: Source, target_names: list[str]) -> Baseline:
    # Imported here, so that two baselines are compared without loading libclang.
    from . import declarations
    from .parse import CompileError

    headers, tree = _headers(source)
    chosen = [name for name in targets.TARGETS if name in (target_names or targets.TARGETS)]
    try:
        result = Baseline(declarations.read(headers, chosen), source.defines)
    except CompileError as error:
        raise FolderError(_all_faults(source, chosen)) if tree else error from None
    result.hides_byte_order = any(
        b"scalar_storage_order" in headers.text(file) for file in headers.own_files
    ) and not any("" in d.get("byte_orders", {}) for d in result.targets[chosen[0]].values())
    result.files = set(map(os.path.realpath, headers.files_read))
    result.written_types = headers.written_types
    result.array_sizes = sorted(
        word
        for word in trees.words_in_brackets(headers.own_files)
        if any(f"constant {word}" in interface for interface in result.targets.values())
    )
    if tree:
        result.tree = {h: os.path.realpath(tree.folder / h) in result.files for h in tree.headers}
    return result


def read_all(sources: list[Source], target_names: list[str]) -> list[Baseline]:
    """If both sides are folders, one error names the headers of both that do not compile."""
    results: list[Baseline] = []
    faults: dict[str, str] = {}
    for source in sources:
        try:
            results.append(read(source, target_names))
        except FolderError as error:  # noqa: PERF203 (there are two)
            faults |= error.faults
    if faults:
        raise FolderError(faults)
    return results


def add_library(side: Baseline, source: Source, *, with_private_symbols: bool) -> None:
    if source.library is None:
        return
    side.library = library.read(source.library)
    if with_private_symbols and side.files:
        folders = [path if path.is_dir() else path.parent for path in source.paths]
        try:
            mentioned = trees.words_near([*folders, *map(Path, source.includes)], side.files)
        except CheckError:  # There are too many headers to search, so all symbols count as public.
            return
        symbols = (key for key in side.library if key.startswith("symbol ") and "@" not in key)
        side.private_symbols = sorted(set(map(symbol_name, symbols)) - mentioned)


def mirror_includes(old: Source, new: Source) -> None:
    """Turn each -I inside the other side's folder into the same place in this side's."""
    if not (old.paths[0].is_dir() and new.paths[0].is_dir()):
        return
    for own, other in (old, new), (new, old):
        mirrored = []
        for include in own.includes:
            path = Path(os.path.abspath(include))
            is_own = path.is_relative_to(own.folder)
            if is_own or not path.is_relative_to(other.folder) or not path.is_dir():
                mirrored.append(include)
            elif (twin := own.folder / path.relative_to(other.folder)).is_dir():
                mirrored.append(str(twin))
        own.includes = mirrored


def mirror_preludes(old: Source, new: Source) -> None:
    """Where -include names a file in one side's folder, let the other side have its own."""

    def own_copy(name: str, own: Source, other: Source) -> str:
        path = Path(os.path.abspath(name))
        nearest = max((own.folder, other.folder), key=lambda f: (path.is_relative_to(f), f.parts))
        if not (path.is_file() and path.is_relative_to(nearest)):
            return name
        twin = own.folder / path.relative_to(nearest)
        return str(twin) if twin.is_file() else name

    for own, other in (old, new), (new, old):
        own.preludes = [own_copy(name, own, other) for name in own.preludes]


def require_own_includes(old: Baseline, new: Baseline, sources: tuple[Source, Source]) -> None:
    """Refuse if both sides read one copy of an include, while each has a version of its own."""
    searched = [folder for name in old.targets for folder in targets.system_folders(name)]
    searched += [Path(folder) for source in sources for folder in source.includes]
    roots = {folder.resolve() for folder in searched}
    folders = [source.folder for source in sources]
    for shared in map(Path, sorted(old.files & new.files)):
        for name in (shared.relative_to(root) for root in roots if shared.is_relative_to(root)):
            for was, now in _places_of(name, *folders):
                if (
                    was.is_file()
                    and now.is_file()
                    and not (str(was.resolve()) in old.files and str(now.resolve()) in new.files)
                    and was.read_bytes() != now.read_bytes()
                ):
                    raise CheckError(
                        f"both headers include {shared}, though {was} and {now} differ: "
                        "give each side its own folder with --old-include and --new-include"
                    )


def _places_of(included: Path, old: Path, new: Path) -> list[tuple[Path, Path]]:
    """Where each side would keep its own version of what is included by this name."""
    if _OF_THE_C_LIBRARY.fullmatch(str(included)):
        return []
    bases = zip([old, *old.parents], [new, *new.parents], strict=False)
    places = [(a / included, b / included) for a, b in bases if a != b]
    if included.parts[0] in (old.name, new.name):
        places.append((old.joinpath(*included.parts[1:]), new.joinpath(*included.parts[1:])))
    return places
