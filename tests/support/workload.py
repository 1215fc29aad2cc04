"""Building and driving tests/workloads/Workload.hs."""

import functools
import hashlib
import re
import shutil
import signal
import tempfile
import time

from .host import CACHE, TESTS, Missing, cached_program, locked, output_of, tool, unpacked
from .processes import wait_for_state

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
    "9.6-named": [],
    "8.2-named": [],
    "9.6-debug": ["-debug", "-optl-s"],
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
    """Any program of tests/workloads/, with the C file of the same name, in one of WAYS."""
    source = TESTS / "workloads" / name
    c_files = [path for path in [source.with_name(f"{source.stem.lower()}.c")] if path.exists()]
    ghc = compiler(way)
    flags = ["-O", *more_flags, "-rtsopts", "-with-rtsopts=-I0", *WAYS[way]]
    recipe = repr(
        ([path.read_text() for path in (source, *c_files)], flags, str(ghc), ghc.stat().st_mtime)
    )
    folder = CACHE / "workloads" / f"{way}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    program = folder / source.stem.lower()
    with locked(folder):
        if not program.exists():
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                copies = [shutil.copy(path, scratch) for path in c_files]
                output_of(ghc, *flags, source, *copies, "-outputdir", scratch, "-o", folder / "new")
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

    def stop_in_a_gc(self, source):
        """Leave it stopped in the middle of a major GC, as an rtsstats.Process of it tells."""
        while True:
            print("major", file=self.process.stdin, flush=True)
            time.sleep(0.01)
            self.process.send_signal(signal.SIGSTOP)
            wait_for_state(self.pid, "T")
            if source.read().gc_state == "major":
                return
            self.process.send_signal(signal.SIGCONT)
            self._answer()

    def finish(self):
        """Let it exit, and reap it."""
        self.process.stdin.close()
        assert self.process.wait() == 0

    def _answer(self):
        line = self.process.stdout.readline()
        assert line, "the workload has ended"
        return line.strip()
