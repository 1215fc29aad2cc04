"""rtsstats serve with many targets, many clients and few descriptors."""

import contextlib
import functools
import resource
import socket
import time
import urllib.parse

import pytest
from prometheus_client import CollectorRegistry

from rtsstats._commands.serve import server as http
from support.isolation import own_pids
from support.processes import PATIENCE, threads_of, wait_until
from support.python import python_argv
from support.serving import Server

# Forks idle targets, and then becomes the command in its arguments, with a limit on descriptors.
AMID_TARGETS = """
    import resource, signal
    recorder = rtsstats.record.Recorder("idle", export=True)
    for _ in range(int(sys.argv[1])):
        if os.fork() == 0:
            signal.pause()
    resource.setrlimit(resource.RLIMIT_NOFILE, (int(sys.argv[2]), int(sys.argv[3])))
    os.execv(sys.argv[4], sys.argv[4:])
"""


def serve_amid(spawn, targets, soft_limit, hard_limit):
    wrapper = *own_pids(), *python_argv(AMID_TARGETS), targets, soft_limit, hard_limit
    return Server(functools.partial(spawn, *wrapper), "--no-os-fields", "--match=signal.pause")


def found(server):
    time.sleep(1)  # Scrapes without a pause would slow the search down.
    return server.text().count("\nrtsstats_up{")


@pytest.fixture
def connect():
    with contextlib.ExitStack() as clients:
        yield lambda port: clients.enter_context(
            socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        )


def crowd(connect, server):
    """Connect 500 clients that send nothing, half a request, or a request that they never read."""
    for number in range(500):
        request = [b"", b"GET /metrics HTTP/1.1\r\n", b"GET /metrics HTTP/1.1\r\n\r\n"][number % 3]
        connect(urllib.parse.urlparse(server.url).port).sendall(request)


def test_it_holds_2000_targets_and_500_clients_whatever_the_soft_limit(spawn, connect):
    server = serve_amid(spawn, 2000, 1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    wait_until(lambda: found(server) == 2000)
    crowd(connect, server)
    assert server.text().count("\nrtsstats_gcs_total{") == 2000


def test_a_shortage_of_descriptors_costs_only_the_surplus_targets(spawn, connect):
    server = serve_amid(spawn, 100, 128, 128)
    wait_until(lambda: found(server) == 100)
    assert "the limit of 128 open files leaves out" in server.process.stderr.readline()
    served = server.text().count("\nrtsstats_gcs_total{")
    assert 15 < served < 100
    crowd(connect, server)
    text = server.text()
    assert text.count("\nrtsstats_gcs_total{") == served
    assert text.count("\nrtsstats_up{") == 100
    assert f"\nrtsstats_targets_skipped {100 - served}.0\n" in text


def test_idle_clients_keep_no_threads(spawn, workload, connect):
    target = workload("threaded")
    server = Server(spawn, target.pid)
    crowd(connect, server)
    assert server.values(target.pid)["rtsstats_up"] == 1
    assert len(threads_of(server.process.pid)) < 10


def test_an_idle_client_times_out_and_nonsense_is_refused(connect, monkeypatch):
    server = http.Server("127.0.0.1", 0, CollectorRegistry(), max_clients=10)
    server.start()
    client = connect(server.port)
    client.sendall(b"nonsense\n\n")
    assert client.recv(100).startswith(b"HTTP/1.0 400")
    monkeypatch.setattr(http, "REQUEST_SECONDS", 0.05)
    assert connect(server.port).recv(1) == b""
