"""Run by test_prometheus.py in a pid namespace of its own: --match follows a restart."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.processes import Children, wait_until
from support.serving import Server, samples_in
from support.workload import Workload


def served():
    return [s.labels["pid"] for s in samples_in(server.text()) if s.name == "rtsstats_gcs_total"]


with Children() as children:
    server = Server(children.spawn, "--match", "workload$")
    for _ in range(2):
        target = Workload.start(children)
        wait_until(lambda pid=target.pid: served() == [str(pid)])
        target.finish()
        assert served() == []
