"""Folders of headers: which of them a program includes, and what their text mentions."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from .model import CheckError, is_chosen
from .targets import SHARED_HEADERS

MAX_HEADERS = 10_000
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)', re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\[ \t]*\n)*.*", re.MULTILINE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|//[^\n]*", re.DOTALL)


def _text(path: Path | str) -> str:
    return Path(path).read_text("utf-8-sig", "replace") if os.path.isfile(path) else ""


def _code(path: Path | str) -> str:
    return _COMMENT.sub(" ", _text(path))


def headers_in(folder: Path) -> list[str]:
    """Their paths inside the folder, the shallowest first. Hidden folders are left out."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.relpath(f"{parent}/{f}", folder) for f in files if f.endswith(".h")]
        if len(found) > MAX_HEADERS:
            raise CheckError(
                f"{folder} holds more than {MAX_HEADERS:,} headers, the limit: "
                "keep the library's headers in a folder of their own"
            )
    return sorted(found, key=lambda name: (name.count("/"), name))


def is_excluded(header: str, patterns: list[str]) -> bool:
    return is_chosen(header, patterns) or is_chosen(os.path.basename(header), patterns)


class Tree:
    """The headers in a folder, without those that match a pattern of `excluded`."""

    def __init__(self, folder: Path, excluded: list[str]) -> None:
        self.folder = Path(os.path.abspath(folder))
        self.headers = [name for name in headers_in(folder) if not is_excluded(name, excluded)]
        if not self.headers:
            raise CheckError(f"{folder} holds no .h file to compare: check the path and --exclude")
        self._includes = {name: _INCLUDE.findall(_code(folder / name)) for name in self.headers}

    @property
    def search_folder(self) -> Path:
        """The folder for -I: the parent, if the headers in mylib/ write <mylib/part.h>."""
        own = self.folder.name
        written = (name for names in self._includes.values() for name in names)
        is_named = any(name.startswith(f"{own}/") for name in written)
        return self.folder.parent if is_named and not (self.folder / own).is_dir() else self.folder

    def _included_by(self, header: str) -> set[str]:
        places = (
            os.path.normpath(place)
            for name in self._includes[header]
            for place in (
                os.path.join(os.path.dirname(header), name),
                name.removeprefix(f"{self.folder.name}/"),
                name,
            )
        )
        return {place for place in places if place in self._includes and place != header}

    def entry_points(self) -> list[Path]:
        """The headers that no other includes. The rest may not compile alone, or on Linux."""
        edges = {header: self._included_by(header) for header in self.headers}
        included = set().union(*edges.values())
        chosen, reached = [], set()
        # Headers that only include each other come last, and the first of them is chosen.
        for header in sorted(self.headers, key=included.__contains__):
            if header not in reached:
                chosen.append(self.folder / header)
                waiting = {header}
                while waiting:
                    reached |= waiting
                    waiting = set().union(*(edges[name] for name in waiting)) - reached
        return chosen


def words_in_brackets(files: Iterable[str]) -> set[str]:
    sizes = (size for file in files for size in re.findall(r"\[([^][]*)\]", _code(file)))
    return set(re.findall(r"\w+", " ".join(sizes)))


def words_in_code(files: Iterable[str]) -> set[str]:
    """The words outside comments and directives."""
    return {word for f in files for word in re.findall(r"\w+", _DIRECTIVE.sub("", _code(f)))}


def words_near(folders: list[Path], files_read: Iterable[str]) -> set[str]:
    """Every word of the files that were read, and of all headers in the folders or below."""
    files = set(map(Path, files_read))
    for folder in {Path(os.path.abspath(folder)) for folder in folders}:
        if folder in SHARED_HEADERS:
            files.update(folder.glob("*.h"))
        else:
            files.update(folder / name for name in headers_in(folder))
    return {word for file in files for word in re.findall(r"\w+", _code(file))}
