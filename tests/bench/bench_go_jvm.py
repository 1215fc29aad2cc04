"""Reading Go and the JVM by pid."""

import tempfile
from pathlib import Path

from bench.measure import Figure, in_turns, median_ms, process, timings
from support import go, jvm
from support.build import built
from support.host import ROOT, output_of, tool
from support.isolation import own_pids

RELEASE_1_0 = "4274b52"
#: Start 500 idle processes, and then time each listing that a line of input names.
CROWD = r"""
for i in $(seq 500); do sleep 600 & done
while read -r command; do
    start=$(date +%s%N); "$command" ps >/dev/null; echo $(($(date +%s%N) - start))
done
"""


def command_of_1_0(folder):
    output_of("sh", "-c", f'git -C "$0" archive {RELEASE_1_0} | tar -xC "$1"', ROOT, folder)
    output_of(tool("meson"), "setup", folder / "build", folder)
    output_of(tool("ninja"), "-C", folder / "build", "capi/rtsstats")
    return folder / "build/capi/rtsstats"


def figures(children):
    for flags in [], ["-XX:+PerfDisableSharedMem"]:
        target = jvm.start(children, *flags)
        if not flags:
            jstat = process(tool("jstat"), "-gc", target.pid)
        ours, theirs = median_ms(process(built().command, "get", target.pid), jstat, turns=21)
        what = f"`rtsstats get` on a JVM{' with no hsperfdata file' if flags else ''}"
        yield Figure(what, ours, "`jstat -gc`", theirs, None, "ms")

    target = go.start(children)
    target.do("retain 10", "park 100", "major")
    reader = built().program("bench/read_pid.c")
    ours, theirs = in_turns(
        lambda: timings(reader, target.pid)["library"],
        lambda: int(target.do("time 2000")),
        turns=10,
    )
    yield Figure("`rtss_read` of Go", ours, "`ReadMemStats`", theirs, 1 / 3)

    old = command_of_1_0(Path(children.enter_context(tempfile.TemporaryDirectory())))
    crowd = children.spawn(*own_pids(), "sh", "-c", CROWD)

    def listing_ms(command):
        print(command, file=crowd.stdin, flush=True)
        return int(crowd.stdout.readline()) / 1e6

    ours, theirs = median_ms(lambda: listing_ms(built().command), lambda: listing_ms(old), turns=41)
    yield Figure("`ps` over 500 other processes", ours, "release 1.0", theirs, 1.2, "ms")
