"""Many processes at once."""

import functools
import shlex
import time

from bench.measure import Figure, ms_of
from support.build import built
from support.isolation import own_pids
from support.processes import Children, stat_of, wait_until
from support.serving import Server
from support.terminal import Terminal
from support.workload import executable


def amid(count, last_words):
    """A script for a pid namespace with that many programs. Each collects five times a second."""
    program = shlex.quote(str(executable("plain")))
    feed = "for (;;) { print qq(minor\\n); select undef, undef, undef, 0.2 }"
    feed = f"perl -e '$| = 1; {feed}'" if count <= 200 else "(echo major; exec sleep 900)"
    loop = f"for i in $(seq {count}); do {feed} | {program} +RTS -V0 >/dev/null & done"
    return *own_pids(), "sh", "-c", f"{loop}; exec {last_words}", "sh"


def percent_of_core(wrapper, wait):
    with open(f"/proc/{wrapper.pid}/task/{wrapper.pid}/children") as children:
        pid = int(children.read())

    def ticks():
        return sum(map(int, stat_of(pid)[11:13]))

    start, before = time.monotonic(), ticks()
    while time.monotonic() < start + 20:
        wait()
    return (ticks() - before) / (time.monotonic() - start)


def figures(_):
    with Children() as children:
        terminal = Terminal(children, *amid(200, f"{built().command} top"))
        terminal.wait_for("200 processes")
        first, _, later = (
            percent_of_core(terminal.process, lambda: (terminal.lines(), time.sleep(0.5)))
            for _ in range(3)
        )
        what = "`top` over 200 busy GHC programs, in its first 20 s"
        yield Figure(what, first, "the goal", 2, 1, "% of a core")
        yield Figure("The same in its third 20 s", later, "the goal", 2, 1, "% of a core")

    with Children() as children:
        server = Server(
            functools.partial(children.spawn, *amid(1000, '"$@"')), "--match=^[^ ]*workload .RTS"
        )
        wait_until(lambda: time.sleep(2) or "\nrtsstats_targets 1000" in server.text())
        scrapes = [time.sleep(1.1) or ms_of(server.text) for _ in range(5)]
        yield Figure("A scrape of 1,000 GHC programs", sorted(scrapes)[2], "the goal", 500, 1, "ms")
        share = percent_of_core(server.process, lambda: time.sleep(1))
        yield Figure("`serve` between those scrapes", share, "the budget", 5, 1, "% of a core")
