"""The bindings."""

from functools import partial

from bench.bench_ghc import c_read_ns
from bench.measure import Figure, in_turns
from support.host import BUILD
from support.hosts import HOSTS, Installation
from support.workload import Workload


def figures(children):
    installed = Installation(BUILD / "bindings")
    installed.optimisation = "-O"
    target = Workload.start(children, "threaded", "-T")
    target.do("major")

    def host_read_ns(host):
        ((_, ns),) = installed.run(host, "time", target.pid)
        return float(ns)

    measures = (partial(host_read_ns, host) for host in HOSTS)
    in_c, *hosts = in_turns(lambda: c_read_ns(target.pid)["library"], *measures, turns=6)
    for host, ns in zip(HOSTS, hosts, strict=True):
        what = f"{host.title()}: a read of GHC by pid, and one field"
        yield Figure(what, ns, "`rtss_read`", in_c, 1.3 if host == "haskell" else 2)
