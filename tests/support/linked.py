"""Haskell programs that link librtsstats."""

import functools
import hashlib

from .build import built
from .host import ROOT, TESTS, locked, output_of
from .workload import WAYS, compiler

HOOK = ROOT / "capi/hook/ghc-hook.c"
WRAP = "-optl-Wl,--wrap=hs_main"


@functools.cache
def linked(way, sources, *extra):
    """The sources, built in one of the workload's WAYS against the plain shared library."""
    build = built()
    libraries = build.library.parent
    flags = ["-O", "-rtsopts", "-with-rtsopts=-I0", *WAYS[way], *extra, f"-I{build.include}"]
    flags += ["-optc-Wall", "-optc-Wextra", "-optc-Werror"]
    flags += [f"-L{libraries}", f"-optl-Wl,-rpath,{libraries}", "-lrtsstats"]
    inputs = [path.read_text() for path in (*sources, *sorted(build.include.glob("*/*.h")))]
    key = hashlib.sha256(repr((inputs, flags)).encode()).hexdigest()[:12]
    folder = build.folder / "test-programs" / f"{way}-{key}"
    with locked(folder):
        if not (folder / "program").exists():
            for source in sources:  # GHC puts a C file's object beside it.
                (folder / source.name).write_text(source.read_text())
            names = [source.name for source in sources]
            output_of(compiler(way), *names, *flags, "-o", "new", cwd=folder)
            (folder / "new").replace(folder / "program")
    return folder / "program"


def hooked_workload(way):
    return linked(way, (TESTS / "workloads/Workload.hs", HOOK), WRAP)
