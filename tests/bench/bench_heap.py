"""The census, the mark and the retainers."""

import json
import re
import statistics
import subprocess
import time

from bench.measure import Figure, median_ms, peak_mb, process
from support import workload
from support.build import built
from support.command import Command
from support.host import TESTS, tool
from support.known_heaps import KnownHeap, table
from support.processes import Children

#: The mode `big` makes 8.2 objects, of 265 bytes in all, for each unit of its count.
TWENTY_MILLION_OBJECTS = 2_450_000


def heap(pid, *options):
    return built().command, "heap", pid, *options


def pause_of(target, what, goal):
    """`target` does a major GC for each line that it is sent."""
    announced = []

    def pause():
        argv = [*map(str, heap(target.pid, "--live", "--format", "json"))]
        done = subprocess.run(argv, capture_output=True, text=True, check=True)
        announced.append(int(re.search(r"about (\d+) ms", done.stderr)[1]))
        return json.loads(done.stdout)["paused_ns"] / 1e6

    def major_gc():
        start = time.perf_counter()
        print("gc", file=target.stdin, flush=True)
        target.stdout.readline()
        return (time.perf_counter() - start) * 1e3

    ours, theirs = median_ms(pause, major_gc, turns=5)
    yield Figure(what, ours, "a major GC of that heap", theirs, goal, "ms")
    sooner, later = sorted([statistics.median(announced), ours])
    yield Figure("The longer of it and its forecast", later, "the shorter", sooner, 2, "ms")


def beside_jmap(children):
    target = KnownHeap(children, "big", TWENTY_MILLION_OBJECTS)
    target.ask()
    census = table(Command(built().command), "heap", target.pid, "--exact")
    objects, size = sum(row["count"] for row in census["rows"]), census["total_bytes"]
    jvm = children.spawn(tool("java"), "-Xmx3g", TESTS / "bench/Objects.java", objects)
    jvm.stdout.readline()
    jmap = process(tool("jmap"), "-histo", jvm.pid)
    sampled, exact, theirs = median_ms(
        process(*heap(target.pid)), process(*heap(target.pid, "--exact")), jmap, turns=7
    )
    what = f"{objects / 1e6:.0f} million objects, {size / 1e9:.1f} GB"
    yield Figure(f"`heap` of {what}", sampled, "`jmap -histo`", theirs, 1 / 30, "ms")
    yield Figure("`heap --exact` of that", exact, "`jmap -histo`", theirs, 1 / 2, "ms")
    yield Figure("Its peak memory", peak_mb(*heap(target.pid, "--exact")), "the goal", 16, 1, "MB")
    yield from pause_of(target.process, "The pause of `heap --live`", 0.2)
    yield Figure(
        "Its peak memory", peak_mb(*heap(target.pid, "--live")), "the heap", size / 1e6, 1.2, "MB"
    )
    yield Figure(
        "That of `--retainers`",
        peak_mb(*heap(target.pid, "--retainers")),
        "the heap",
        size / 1e6,
        1.2,
        "MB",
    )


def strings(children):
    target = children.spawn(workload.built("Owners.hs", "threaded"), "slices", 15_000)
    target.stdout.readline()
    size = table(Command(built().command), "heap", target.pid)["total_bytes"] / 1e6
    yield from pause_of(target, f"The pause for {size:.0f} MB of 32 kB strings", 1)
    peak = peak_mb(*heap(target.pid, "--retainers"))
    yield Figure("The peak memory of `--retainers`", peak, "the heap", size, 0.1, "MB")


def large_heap(children):
    target = KnownHeap(children, "big", 19_000_000, "threaded-stripped", "-O6g", "-A64m")
    size = table(Command(built().command), "heap", target.pid)["total_bytes"]
    sampled, exact = median_ms(
        process(*heap(target.pid)), process(*heap(target.pid, "--exact")), turns=3
    )
    yield Figure(f"`heap` of {size / 1e9:.0f} GB", sampled, "`heap --exact`", exact, None, "ms")
    yield Figure(
        "The peak memory of `--exact`",
        peak_mb(*heap(target.pid, "--exact")),
        "the goal",
        16,
        1,
        "MB",
    )


def long_lists(children):
    short, long = (KnownHeap(children, "list", count).pid for count in (10**6, 10**7))
    ours, theirs = median_ms(
        process(*heap(long, "--retainers")), process(*heap(short, "--retainers")), turns=3
    )
    yield Figure("`--retainers` of a list of ten million", ours, "of one million", theirs, 12, "ms")


def busy_target(children):
    target = KnownHeap(children, "churn", 1_000_000)

    def step_ns(*argv):
        def measure():
            start, before = time.perf_counter(), int(target.ask())
            while time.perf_counter() < start + 2:
                subprocess.run([*map(str, argv)], capture_output=True, check=True)
            steps = int(target.ask()) - before
            return (time.perf_counter() - start) * 1e9 / steps

        return measure

    ours, theirs = median_ms(step_ns(*heap(target.pid, "--exact")), step_ns("sleep", 0.5), turns=5)
    yield Figure(
        "A step of a busy program, under `--exact` without rest", ours, "left alone", theirs, None
    )


def figures(_):
    for part in beside_jmap, strings, large_heap, long_lists, busy_target:
        with Children() as children:
            yield from part(children)
