"""Building and driving tests/workloads/Workload.java."""

import functools
import os
from pathlib import Path

from .host import BUILD, TESTS, cached_program, locked, output_of, tool
from .workload import Workload

#: "system" is Debian's. MORE_JDKS may add the folders of others, with spaces between them.
JDKS = ["8.0.472", "system", "25.0.2", *os.environ.get("MORE_JDKS", "").split()]
HEAP_LIMIT = 128 << 20


def java(jdk="system"):
    if jdk == "system":
        return tool("java")
    return Path(jdk, "bin/java") if "/" in jdk else cached_program("openjdk", jdk, "java")


@functools.cache
def classes():
    source, folder = TESTS / "workloads/Workload.java", BUILD / "java-workload"
    with locked(folder):
        built = folder / "Workload.class"
        if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
            output_of(tool("javac"), "--release", "8", "-d", folder, source)
    return folder


def command(*flags, jdk="system"):
    """The command line of the workload."""
    heap = f"-Xmx{HEAP_LIMIT}", "-Xmn16m"
    return [java(jdk), *heap, "-XX:TieredStopAtLevel=1", *flags, "-cp", classes(), "Workload"]


def start(children, *flags, jdk="system", under=()):
    """A running workload. Its own_stats() come from the MXBeans."""
    return Workload(children.spawn(*under, *command(*flags, jdk=jdk)))
