"""Stacks."""

from bench.measure import Figure, median_ms, peak_mb, process
from support.build import built
from support.host import TESTS, tool
from support.workload import built as workload


def figures(children):
    def stacks(count):
        target = children.spawn(workload("Waits.hs", "threaded"), count)
        while target.stdout.readline() != "ready\n":
            pass
        return built().command, "stacks", target.pid

    few, many = stacks(10_000), stacks(100_000)
    jvm = children.spawn(tool("java"), TESTS / "bench/Sleepers.java", 10_000)
    jvm.stdout.readline()
    jstack = process(tool("jstack"), jvm.pid)
    ours, more, theirs = median_ms(process(*few), process(*many), jstack, turns=5)
    yield Figure("`stacks` of 10,000 threads, with a deadlock", ours, "`jstack`", theirs, 0.1, "ms")
    yield Figure("Its peak memory", peak_mb(*few), "the goal", 32, 1, "MB")
    yield Figure("`stacks` of 100,000 threads", more, "of 10,000", ours, 12, "ms")
