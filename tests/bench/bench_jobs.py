"""run and serve."""

import time

from bench.measure import Figure, in_turns, median_ms, ms_of, process
from support.build import built
from support.host import tool
from support.serving import Server
from support.workload import Workload, executable


def figures(children):
    run = built().command, "run", "--"
    short = tool("shellcheck"), "--version"
    under, alone = median_ms(process(*run, *short), process(*short), turns=41)
    what = "What `run` adds to `shellcheck --version`"
    yield Figure(what, under - alone, "the goal", 15, 1, "ms")
    busy, work = executable("threaded"), b"allocate 30000\n"
    traced, alone = in_turns(process(*run, busy, input=work), process(busy, input=work), turns=21)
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
        scrapes.append(ms_of(server.text))
    yield Figure("A scrape of 200 GHC programs", sorted(scrapes)[2], "the goal", 200, 1, "ms")
