"""run and serve."""

import subprocess
import time

from bench.measure import Figure, wall_ms
from support.build import built
from support.host import tool
from support.serving import Server
from support.workload import Workload, executable


def busy_ms(*argv):
    start = time.perf_counter()
    subprocess.run(argv, input=b"allocate 30000\n", capture_output=True, check=True)
    return (time.perf_counter() - start) * 1e3


def figures(children):
    run = built().command, "run", "--"
    short = tool("shellcheck"), "--version"
    added = wall_ms(*run, *short, runs=41) - wall_ms(*short, runs=41)
    yield Figure("What `run` adds to `shellcheck --version`", added, "the goal", 15, 1, "ms")
    busy = executable("threaded")
    turns = [(busy_ms(*run, busy), busy_ms(busy)) for _ in range(5)]
    traced, alone = map(min, zip(*turns, strict=True))
    yield Figure(
        "A program that allocates 30,000 MiB, under `run`", traced, "alone", alone, 1.02, "ms"
    )

    targets = [Workload.start(children, "threaded", "-T") for _ in range(200)]
    for target in targets:
        target.do("major")
    server = Server(children.spawn, *(target.pid for target in targets))
    scrapes = []
    for _ in range(5):
        time.sleep(1.1)  # So that each scrape takes the fields that are cached for a second.
        start = time.perf_counter()
        server.text()
        scrapes.append((time.perf_counter() - start) * 1e3)
    yield Figure("A scrape of 200 GHC programs", sorted(scrapes)[2], "the goal", 200, 1, "ms")
