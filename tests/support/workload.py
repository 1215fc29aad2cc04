"""Building and driving tests/workloads/Workload.hs."""

import functools
import hashlib
import re
import tempfile

from .host import CACHE, TESTS, Missing, cached_program, locked, output_of, tool, unpacked

#: GHC's flags for each way of building. A name that starts with "8.2" takes GHC 8.2.2, and
#: one that starts with "9.6" takes GHC 9.6.6.
WAYS = {
    "plain": [],
    "threaded": ["-threaded"],
    "stripped": ["-optl-s"],
    "threaded-stripped": ["-threaded", "-optl-s"],
    "dynamic": ["-dynamic"],
    "threaded-dynamic": ["-threaded", "-dynamic"],
    "static": ["-threaded", "-optl-static", "-optl-pthread", "-optl-s"],
    "pie": ["-threaded", "-dynamic", "-fPIE", "-pie", "-optl-s"],
    "debug": ["-threaded", "-debug", "-optl-s"],
    "profiled": ["-threaded", "-prof", "-optl-s"],
    "8.2": ["-optl-s"],
    "8.2-threaded": ["-threaded", "-optl-s"],
    "9.6": ["-optl-s"],
    "9.6-threaded": ["-threaded", "-optl-s"],
}


def compiler(way):
    if way.startswith("9.6"):
        return unpacked("trixie-amd64") / "ghc"
    ghc = cached_program("ghc", "8.2.2") if way.startswith("8.2") else tool("ghc")
    if "-prof" in WAYS[way]:
        libraries = output_of(tool("ghc-pkg"), "field", "base", "library-dirs", "--simple-output")
        if not output_of("find", libraries.strip(), "-name", "libHSbase*_p.a"):
            raise Missing("GHC's profiling libraries are not installed: see tests/packages.txt")
    return ghc


def release(way="plain"):
    """The version of the GHC that builds this way, such as (9, 0, 2)."""
    return tuple(map(int, output_of(compiler(way), "--numeric-version").split(".")))


def executable(way="threaded"):
    """The workload built in one of WAYS. Idle GCs are off, so it collects only when told to."""
    return built("Workload.hs", way, "-Wall", "-Werror")


@functools.cache
def built(name, way, *more_flags):
    """Any program of tests/workloads/, in one of WAYS."""
    source = TESTS / "workloads" / name
    ghc = compiler(way)
    flags = ["-O", *more_flags, "-rtsopts", "-with-rtsopts=-I0", *WAYS[way]]
    recipe = repr((source.read_text(), flags, str(ghc), ghc.stat().st_mtime))
    folder = CACHE / "workloads" / f"{way}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    program = folder / source.stem.lower()
    with locked(folder):
        if not program.exists():
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                output_of(ghc, *flags, source, "-outputdir", scratch, "-o", folder / "new")
            (folder / "new").replace(program)
    return program


def parse_stats(answer):
    """The numbers by name in a workload's answer to `stats`."""
    return {name: int(n) for name, n in re.findall(r"(\w+) = (-?\d+)", answer)}


class Workload:
    """A running workload that has answered "ready" and has not collected yet."""

    def __init__(self, process):
        self.process = process
        self.pid = process.pid
        assert self._answer() == "ready"

    @classmethod
    def start(cls, children, way="threaded", *rts_flags, program=None, under=(), **options):
        """Start one way of it, or a copy at `program`, perhaps through the wrapper `under`."""
        rts = ["+RTS", *rts_flags] if rts_flags else []
        return cls(children.spawn(*under, program or executable(way), *rts, **options))

    def do(self, *commands):
        """Carry out commands such as "retain 8" (MiB) or "major", and return the last answer."""
        for command in commands:
            print(command, file=self.process.stdin, flush=True)
            answer = self._answer()
        return answer

    def own_stats(self):
        """Its own getRTSStats, by Haskell's field names. Needs -T. It may cause a GC afterwards."""
        return parse_stats(self.do("stats"))

    def finish(self):
        """Let it exit, and reap it."""
        self.process.stdin.close()
        assert self.process.wait() == 0

    def _answer(self):
        line = self.process.stdout.readline()
        assert line, "the workload has ended"
        return line.strip()
