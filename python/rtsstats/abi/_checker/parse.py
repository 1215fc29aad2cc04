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
#: Clang ignores gcc's attribute scalar_storage_order, so a macro makes it an annotation with this.
BYTE_ORDER_MARK = "rtsstats byte order"
_ORDER_ATTRIBUTES = "scalar_storage_order", "__scalar_storage_order__"
_KEEP_GOING = 0x200  # Of CXTranslationUnit_Flags: read on after an include that is missing.
#: Types that old headers expect their user to have declared, and the header that has each.
_HOMES = {
    "stdio.h": "FILE",
    "stddef.h": "size_t|ptrdiff_t|wchar_t",
    "stdint.h": r"u?int(\d+|ptr)_t",
    "stdarg.h": "va_list",
    "stdbool.h": "bool",
    "sys/types.h": "(ssize|off|time|pid|mode|uid|gid)_t",
}
# Older compilers only warned about these, and they change no layout.
_LENIENCE = "implicit-function-declaration", "int-conversion", "incompatible-pointer-types"


class CompileError(CheckError):
    """The headers do not compile."""

    def __init__(self, faults: dict[Path, str], remedy: str) -> None:
        super().__init__(f"{next(iter(faults.values()))}; {remedy}")
        #: The first error of each header that was given. Those after the first may follow from it.
        self.faults = faults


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
    #: What to include before them.
    preludes: list[str] = field(default_factory=list)

    # The rest is filled in by reading, and shared by all targets.
    files_read: set[str] = field(default_factory=set)
    own_files: set[str] = field(default_factory=set)
    #: See `Baseline.written_types`.
    written_types: dict[str, str] = field(default_factory=dict)
    _texts: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for folder in self.includes:  # Or an installed copy might be read in its place.
            if not os.path.isdir(folder):
                raise CheckError(f"{folder!r} is not a folder: check -I")
        for define in self.defines:
            if not re.match(r"[A-Za-z_]", define):
                raise CheckError(f"{define!r} is not a macro's name: check -D")
        for path in self.paths:
            require_file(path, "a header", MAX_HEADER_MIB)
        for name in self.included():
            if re.search('["\n]', name):
                raise CheckError(f"{name} has a quote or a line break in its path: use a copy")

    def __str__(self) -> str:
        return str(self.tree or ", ".join(map(str, self.paths)))

    def included(self) -> list[str]:
        """What the main file includes, in order."""
        return [*self.preludes, *map(os.path.abspath, self.paths)]

    def text(self, file: str) -> bytes:
        if file not in self._texts:
            self._texts[file] = Path(file).read_bytes() if os.path.isfile(file) else b""
        return self._texts[file]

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
        *(f'-D{name}(order)=annotate("{BYTE_ORDER_MARK}" order)' for name in _ORDER_ATTRIBUTES),
        *(["-D__RTSS_HAVE_LIBC"] if targets.libc_folders(target) else []),
        *(["-w", "-fno-spell-checking"] if appendix else []),
    ]
    # A header that stops in mid-declaration must fail on the next line, and not in another header.
    source = "".join(
        f'#include "{name}"\nvoid __rtss_end_of_header_{i}(void) {{}}\n'
        for i, name in enumerate(headers.included())
    )
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | _KEEP_GOING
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
    errors = [] if appendix else [d for d in unit.diagnostics if d.severity >= Diagnostic.Error]
    if errors:
        raise _explain(headers, target, unit, errors)
    return unit


def kind_of(node: Cursor | Type) -> Any:
    """Its kind, or None for those that libclang has and its bindings lack, such as _Float16."""
    try:
        return node.kind
    except ValueError:
        return None


def appendix_start(headers: Headers) -> int:
    """The line of the main file on which the appendix starts."""
    return 2 * len(headers.included()) + 1


def _explain(
    headers: Headers, target: str, unit: TranslationUnit, errors: list[Diagnostic]
) -> CheckError:
    first = errors[0]
    if not first.location.file:
        return CheckError(f"the options: {first.spelling} (for {target}); check -D")
    included = headers.included()
    lines: dict[str, int] = {}  # For each file, the line of the main file that led to it.
    for inclusion in unit.get_includes():
        at = inclusion.location
        line = lines.get(at.file.name, at.line) if at.file else 1
        lines.setdefault(inclusion.include.name, line)
    faults: dict[Path, str] = {}
    for error in errors:
        if (at := error.location).file:
            header = included[min((lines.get(at.file.name, at.line) - 1) // 2, len(included) - 1)]
            place = f"{at.file.name}:{at.line}:{at.column}"
            if at.file.name == MAIN_FILE:
                place = f"the end of {header}" if at.line % 2 == 0 else f"-include {header}"
            faults.setdefault(Path(header), f"{place}: {error.spelling} (for {target})")
    culprit, fault = next(iter(faults.items()))
    is_missing = "file not found" in first.spelling
    if not targets.libc_folders(target) and (is_missing or first.location.is_in_system_header):
        return CheckError(
            f"{fault}; the system headers for {target} are missing. Install them (on Debian, "
            f"{targets.TARGETS[target].package}), or leave that target out with --target. "
            "For a header of your own, give its folder with -I"
        )
    if culprit in map(Path, headers.preludes):
        return CheckError(f"{fault}; check -include, and give its folder with -I")
    return CompileError(faults, remedy_for(first.spelling))


def remedy_for(error: str) -> str:
    if "file not found" in error:
        return "give its folder with -I"
    for header, names in _HOMES.items():
        if re.search(f"unknown type name '({names})'", error):
            return f"give -include {header}"
    return (
        "correct the header, give the -D or -include that it needs, or choose targets with --target"
    )
