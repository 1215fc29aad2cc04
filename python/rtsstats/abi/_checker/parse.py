"""Run libclang on headers for one target."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clang.cindex import Cursor, Diagnostic, Index, TranslationUnit, TranslationUnitLoadError, Type

from . import targets
from .model import CheckError, require_file

MAX_HEADER_MIB = 64
MAIN_FILE = "<rtsstats>.c"
# Older compilers only warned about these, and they change no layout.
_LENIENCE = "implicit-function-declaration", "int-conversion", "incompatible-pointer-types"


@dataclass(frozen=True)
class Headers:
    """What to read, as a compiler would be told."""

    paths: list[Path]
    includes: list[str]
    defines: list[str]
    #: Folders for the includes that are nowhere else.
    fallbacks: list[str] = field(default_factory=list)
    #: The folder that holds them all, if that was given in place of headers.
    tree: Path | None = None

    # The rest is filled in by reading, and shared by all targets.
    files_read: set[str] = field(default_factory=set)
    own_files: set[str] = field(default_factory=set)
    #: See `Baseline.written_types`.
    written_types: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for folder in self.includes:  # Or an installed copy might be read in its place.
            if not os.path.isdir(folder):
                raise CheckError(f"{folder!r} is not a folder: check -I")
        for define in self.defines:
            if not re.match(r"[A-Za-z_]", define):
                raise CheckError(f"{define!r} is not a macro's name: check -D")
        for path in self.paths:
            require_file(path, "a header", MAX_HEADER_MIB)
            if re.search('["\n]', str(path.absolute())):
                raise CheckError(f"{path} has a quote or a line break in its path: use a copy")

    def __str__(self) -> str:
        return str(self.tree or ", ".join(map(str, self.paths)))

    def own_folders(self) -> list[Path]:
        """The headers' folders and those of -I, unless they hold the whole system's."""
        folders = [Path(os.path.abspath(path)).parent for path in self.paths]
        folders += [Path(os.path.abspath(folder)) for folder in self.includes]
        shared = [root / name for root in targets.SHARED_HEADERS for name in ("", "linux", "sys")]
        return [folder for folder in folders if folder not in shared]

    def search_path(self) -> list[str]:
        # A header's neighbours come before -I, or two versions of it would share one set of them.
        flags = []
        for path in map(Path, map(os.path.abspath, [] if self.tree else self.paths)):
            flags += ["-iquote", str(path.parent)]
            names_its_folder = f"<{path.parent.name}/".encode() in path.read_bytes()
            if names_its_folder and path.parent.parent not in targets.SHARED_HEADERS:
                flags.append(f"-I{path.parent.parent}")
        return flags + [f"-I{os.path.abspath(folder)}" for folder in self.includes]


def parse(headers: Headers, target: str, appendix: str = "") -> TranslationUnit:
    """Parse the headers. An error in them is fatal, since libclang then invents sizes.

    The appendix is more source, whose errors are the caller's to judge.
    """
    arguments = [
        f"--target={targets.TARGETS[target].triple}",
        *("-xc", "-std=gnu17", "-nostdinc", "-ferror-limit=0"),
        *(f"-Wno-error={name}" for name in _LENIENCE),
        *headers.search_path(),
        *(f"-isystem{folder}" for folder in targets.system_folders(target)),
        *(f"-idirafter{os.path.abspath(folder)}" for folder in headers.fallbacks),
        *(f"-D{define}" for define in headers.defines),
        *(["-D__RTSS_HAVE_LIBC"] if targets.libc_folders(target) else []),
        *(["-w", "-fno-spell-checking"] if appendix else []),
    ]
    source = "".join(f'#include "{os.path.abspath(path)}"\n' for path in headers.paths)
    # A header that stops in mid-declaration must fail here, and not in the appendix.
    source += "typedef int __rtss_end_of_headers;\n"
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    if appendix:
        options = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    unsaved = [(MAIN_FILE, os.fsencode(source + appendix))]
    try:
        unit = Index.create().parse(MAIN_FILE, list(map(os.fsencode, arguments)), unsaved, options)
    except TranslationUnitLoadError as error:
        raise CheckError(
            f"libclang gave up on {headers}, as it does when memory runs out: see if clang "
            "compiles it"
        ) from error
    for diagnostic in [] if appendix else unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            raise CheckError(_explain(headers, target, diagnostic))
    return unit


def kind_of(node: Cursor | Type) -> Any:
    """Its kind, or None for those that libclang has and its bindings lack, such as _Float16."""
    try:
        return node.kind
    except ValueError:
        return None


def appendix_start(headers: Headers) -> int:
    """The line of the main file on which the appendix starts."""
    return len(headers.paths) + 2


def _explain(headers: Headers, target: str, error: Diagnostic) -> str:
    at = error.location
    place = f"the end of {headers}"
    if at.file and at.file.name != MAIN_FILE:
        place = f"{at.file.name}:{at.line}:{at.column}"
    elif not at.file:
        place = "the options"
    if not targets.libc_folders(target) and (
        "file not found" in error.spelling or at.is_in_system_header
    ):
        remedy = (
            f"the system headers for {target} are missing. Install them (on Debian, "
            f"{targets.TARGETS[target].package}), or leave that target out with --target. "
            "For a header of your own, give its folder with -I"
        )
    elif "file not found" in error.spelling:
        remedy = "give its folder with -I"
    else:
        remedy = "correct the header, give the -D that it needs, or choose targets with --target"
    if headers.tree:
        remedy += ". To leave a header out, give its name to --exclude"
    return f"{place}: {error.spelling} (for {target}); {remedy}"
