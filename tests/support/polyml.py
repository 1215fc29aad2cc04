"""Driving tests/workloads/workload.ML, and the files that real Poly/ML processes wrote."""

import os

from .host import TESTS, tool
from .workload import Workload

FIXTURES = TESTS / "fixtures/polyml"
SCRIPT = TESTS / "workloads/workload.ML"
#: What a started Poly has in its user counters.
COUNTERS = (3, 1, -1, 255, -256, 2**32 + 5, 2**62 - 1, -(2**62))


class Poly(Workload):
    """A running poly with several threads. Its do() takes "churn", "major" and "storm"."""

    @classmethod
    def start(cls, children, home, flags=("--exportstats",), script=SCRIPT, under=(), **options):
        """Start it at rest, with COUNTERS set and its statistics in `home`/.polyml."""
        # Versions before 5.8.2 know only HOME.
        env = os.environ | {"HOME": str(home), "POLYSTATSDIR": str(home / ".polyml")}
        argv = [*under, tool("poly"), "-q", "--error-exit", *flags, "--use", script]
        poly = cls(children.spawn(*argv, env=env, **options))
        poly.file = home / f".polyml/poly-stats-{poly.pid}"
        poly.do("set " + " ".join(map(str, COUNTERS)))
        return poly

    def remote_stats(self, pid):
        """Its getRemoteStats of another with the same home, in the form of the fixtures' JSON."""
        words = self.do(f"stats {pid}").split()
        stats = dict(zip(words[::2], map(int, words[1::2]), strict=True))
        stats["userCounters"] = [stats.pop(f"user{i}") for i in range(8)]
        return stats
