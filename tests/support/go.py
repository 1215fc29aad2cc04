"""Building and driving tests/workloads/workload.go."""

import functools
import os
from pathlib import Path

from .host import BUILD, CACHE, TESTS, cached_program, locked, output_of, tool
from .workload import Workload

NEWEST = "1.26.3"
#: The folders of other releases to test, with spaces between them.
MORE = os.environ.get("MORE_GOS", "").split()
RELEASES = ["1.19.9", "1.22.12", NEWEST, *MORE]

#: The flags and the environment for each way of building.
WAYS = {
    "plain": ([], {}),
    "stripped": (["-ldflags=-s -w"], {}),
    "pie": (["-buildmode=pie", "-ldflags=-s -w"], {}),
    "external-pie": (["-buildmode=pie", "-ldflags=-s -w -linkmode=external"], {"CGO_ENABLED": "1"}),
    "aarch64": (["-ldflags=-s -w"], {"GOARCH": "arm64"}),
}


def go(release=NEWEST):
    return Path(release, "bin/go") if "/" in release else cached_program("go", release)


def environment():
    own = {name: value for name, value in os.environ.items() if not name.startswith("GO")}
    settings = {"GOCACHE": str(CACHE / "go-build"), "GOTOOLCHAIN": "local", "GOENV": "off"}
    return own | settings | {"CGO_ENABLED": "0", "CC": str(tool("gcc"))}


@functools.cache
def executable(release=NEWEST, way="stripped"):
    flags, settings = WAYS[way]
    folder = BUILD / "go-workloads" / f"{Path(release).name}-{way}"
    with locked(folder):
        build = go(release), "build", *flags, "-o", folder / "workload"
        output_of(*build, TESTS / "workloads/workload.go", env=environment() | settings)
    return folder / "workload"


def start(children, release=NEWEST, way="stripped", **settings):
    """A running workload that collects only when told to, unless the settings give GOGC."""
    env = os.environ | {"GOGC": "off", "GOMAXPROCS": "2"} | settings
    return Workload(children.spawn(executable(release, way), env=env))
