"""One side of a check: headers or a folder of them, and perhaps a library, read as a baseline."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from . import library, targets, trees
from .model import Baseline, CheckError, symbol_name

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

    def __str__(self) -> str:
        return str(self.paths[0])

    @property
    def folder(self) -> Path:
        path = Path(os.path.abspath(self.paths[0]))
        return path if path.is_dir() else path.parent


def read(source: Source, target_names: list[str]) -> Baseline:
    # Imported here, so that two baselines are compared without loading libclang.
    from . import declarations
    from .parse import Headers

    paths, includes, tree = source.paths, source.includes, None
    if len(paths) == 1 and paths[0].is_dir():
        tree = trees.Tree(paths[0], source.excluded)
        paths, includes = tree.entry_points(), [str(tree.search_folder), *includes]
    headers = Headers(
        paths, includes, source.defines, source.fallbacks, source.paths[0] if tree else None
    )
    chosen = [name for name in targets.TARGETS if name in (target_names or targets.TARGETS)]
    result = Baseline(declarations.read(headers, chosen), source.defines)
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
