"""The names of code."""

import os
import shutil
import time

from bench.measure import Figure, median_ms, peak_mb, process
from support.build import built
from support.host import BUILD, TESTS, cached_program, output_of, tool, unpacked
from support.naming import TRUTH_FLAGS, entries_of, judge_functions, judge_modules
from support.workload import compiler

PATHS_HAPPY = """module Paths_happy where
import Data.Version
version = makeVersion [1]
getDataDir = return "." :: IO FilePath
"""


def build(name, way, *sources):
    """A program, with a link map and dumps beside it, and a stripped copy."""
    folder = BUILD / "bench" / f"{name}-{way}"
    if not (folder / "stripped").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "Paths_happy.hs").write_text(PATHS_HAPPY)
        flags = "-O", "-w", "-outputdir", ".", "-optl-Wl,-Map=map", *TRUTH_FLAGS
        output_of(compiler(way), *flags, *sources, "-o", "labelled", cwd=folder)
        output_of(tool("strip"), "--discard-locals", "labelled", "-o", "ordinary", cwd=folder)
        output_of(tool("strip"), "labelled", "-o", "stripped", cwd=folder)
    return folder


def misses(what, counts, outcome, among, goal):
    return Figure(what, counts[among] - counts[outcome], among, counts[among], goal, "closures")


def modules(name, pid, folder):
    entries = entries_of(folder / "labelled").values()
    counts = judge_modules(pid, entries, (folder / "map").read_text())
    yield misses(f"{name}, stripped: a wrong package", counts, "package", "all", 0.05)
    yield misses("A wrong module", counts, "module", "all", 0.15)
    wrong, proved = counts["wrongly_proved"], counts["proved"]
    yield Figure("A wrong module that is proved", wrong, "proved", proved, 0, "closures")


def happy(children, way):
    source = unpacked("happy-source")
    extensions = "-XHaskell98", "-XCPP", "-XMagicHash", "-XFlexibleContexts"
    shutil.copytree(source / "src", BUILD / f"bench/happy-{way}", dirs_exist_ok=True)
    folder = build("happy", way, *extensions, "Main.lhs")
    if not (folder / "input.y").exists():
        os.mkfifo(folder / "input.y")
    writer = os.open(folder / "input.y", os.O_RDWR)  # So that it waits for its input.
    ordinary, stripped = (
        children.spawn(folder / name, folder / "input.y").pid for name in ("ordinary", "stripped")
    )
    time.sleep(0.5)
    dumps = [path.read_text() for path in folder.rglob("*.dump-stg-final")]
    counts = judge_functions(ordinary, entries_of(folder / "labelled"), dumps)
    name = f"happy on GHC {'9.6' if way == '9.6' else '9.0'}"
    yield misses(f"{name}: local closures with no function", counts, "named", "all", 0.1)
    yield misses("A wrong function", counts, "right", "named", 0.02)
    yield from modules(name, stripped, folder)
    os.close(writer)


def pandoc(children):
    """`threads` reads the same heap, and names nothing."""
    target = children.spawn(cached_program("pandoc", "3.12.1"), "--to=html")
    target.stdin.write("Some *emphasis*, `code` and a [link](target).\n\n" * 5000)
    target.stdin.close()
    target.stdout.read(1)
    census, threads = ((built().command, word, target.pid) for word in ("heap", "threads"))
    named, bare = median_ms(process(*census), process(*threads))
    yield Figure("`heap` of pandoc 3.12.1, less `threads`", named - bare, "the goal", 300, 1, "ms")
    yield Figure("Its peak memory", peak_mb(*census), "the goal", 30, 1, "MB")


def figures(children):
    for way in "plain", "9.6":
        yield from happy(children, way)
    source = TESTS / "workloads/Service.hs"
    folder = build("warp", "threaded", "-threaded", "-ddump-file-prefix=Service.", source)
    service = children.spawn(folder / "stripped", 0)
    time.sleep(0.5)
    yield from modules("A warp service", service.pid, folder)
    yield from pandoc(children)
