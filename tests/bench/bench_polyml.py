"""Reading Poly/ML by pid."""

import tempfile
from functools import partial
from pathlib import Path

from bench.measure import Figure, median_ms, ms_of, peak_mb, timings
from support.build import built
from support.host import tool
from support.polyml import Poly
from support.processes import Children

#: The least that a monitor in ML can do. Isabelle's has more to compile and to print.
MONITOR = (
    'val () = print (Int.toString (#sizeHeap (PolyML.Statistics.getRemoteStats {pid})) ^ "\\n");'
    "val () = OS.Process.terminate OS.Process.success;"
)


def first_line_ms(*argv):
    with Children() as children:
        return ms_of(lambda: children.spawn(*argv).stdout.readline()[0])


def figures(children):
    home = Path(children.enter_context(tempfile.TemporaryDirectory()))
    target, reader = Poly.start(children, home), Poly.start(children, home)
    target.do("churn", "major")

    def sample_figure(what):
        ours = timings(built().program("bench/read_pid.c"), target.pid)["library"]
        theirs = min(int(reader.do(f"time {target.pid}")) for _ in range(10))
        return Figure(what, ours, "`getRemoteStats`", theirs, 1 / 8)

    yield sample_figure("`rtss_read` of Poly/ML at rest")

    watch = (built().command, "watch", target.pid, "--format=isabelle", "--count=1")
    # 5.7.1 reads another's statistics only if it exports its own.
    script = ("env", f"HOME={home}", f"POLYSTATSDIR={home}/.polyml", tool("poly"), "-q")
    script += ("--error-exit", "--exportstats", "--eval", MONITOR.format(pid=target.pid))
    ours, theirs = median_ms(
        partial(first_line_ms, *watch), partial(first_line_ms, *script), turns=41
    )
    yield Figure("The monitor's first line", ours, "a Poly/ML script", theirs, 1 / 10, "ms")
    yield Figure("Its peak memory", peak_mb(*watch), "that script", peak_mb(*script), 1 / 5, "MB")

    target.do("storm")
    yield sample_figure("`rtss_read` of Poly/ML in a storm of GCs")
