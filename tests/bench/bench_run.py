"""Running a command."""

from bench.measure import Figure, in_turns, median_ms, process
from support.build import built
from support.host import tool
from support.workload import executable


def figures(_):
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
