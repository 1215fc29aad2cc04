"""The bindings."""

from bench.bench_ghc import c_read_ns
from bench.measure import Figure
from support.host import BUILD
from support.hosts import HOSTS, Installation
from support.workload import Workload


def figures(children):
    installed = Installation(BUILD / "bindings")
    target = Workload.start(children, "threaded", "-T")
    target.do("major")
    in_c = c_read_ns(target.pid)["library"]
    for host in HOSTS:
        ((_, ns),) = installed.run(host, "time", target.pid)
        yield Figure(
            f"{host.title()}: a read of GHC by pid, and one field",
            float(ns),
            "`rtss_read`",
            in_c,
            2,
        )
