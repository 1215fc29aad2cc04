"""Fixtures for all tests. Run them with `make test`, which installs what they need."""

import functools
import os
import select
import signal

import pytest

from support.build import SANITIZER_ENV, VARIANTS, built
from support.command import Command
from support.gclog import GcLog
from support.host import Missing
from support.probe import Probe
from support.processes import PATIENCE, Children
from support.workload import Workload


def pytest_configure():
    os.environ.update(SANITIZER_ENV)
    os.environ.pop("GHCRTS", None)
    # Under nohup or in the background these are ignored, which the tests' programs would inherit.
    for name in "SIGHUP", "SIGINT", "SIGQUIT", "SIGTSTP", "SIGTTIN", "SIGTTOU":
        number = signal.Signals[name]
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from _skip_if_missing())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from _skip_if_missing())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_in_ci((yield))


def _skip_if_missing():
    try:
        return (yield)
    except Missing as missing:
        pytest.skip(str(missing))


def _no_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"no test may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", params=VARIANTS)
def build(request):
    """The C build. A test that uses it runs twice: plain, and under ASan and UBSan."""
    return built(request.param)


@pytest.fixture(scope="session")
def plain_build():
    """The build without sanitizers, for tests that are slow or that load the library."""
    return built("plain")


@pytest.fixture
def cli(build):
    """The rtsstats command of each build: cli("fields"), cli.get(pid), cli.refusal(3, ...)."""
    return Command(build.command)


@pytest.fixture
def plain_cli(plain_build):
    """The rtsstats command without sanitizers."""
    return Command(plain_build.command)


@pytest.fixture
def children():
    """The processes that end with the test."""
    with Children() as started:
        yield started


@pytest.fixture
def spawn(children):
    """spawn(*argv, **popen_options) starts a process that ends with the test."""
    return children.spawn


@pytest.fixture
def workload(children):
    """workload(way, *rts_flags) starts the Haskell workload: workload("threaded", "-T")."""
    return functools.partial(Workload.start, children)


@pytest.fixture
def gc_log(tmp_path):
    """A file for +RTS -S: workload("threaded", gc_log.flag), and later gc_log.check(sample)."""
    return GcLog(tmp_path / "gc.log")


@pytest.fixture
def probe(children, build):
    """probe(pid) opens a source in a C program of each build, and its read() takes a sample."""
    opened = []

    def open_probe(pid, *fields):
        opened.append(Probe(children, build, pid, *fields))
        return opened[-1]

    yield open_probe
    for each in opened:
        each.close()


@pytest.fixture
def stalled(spawn, gc_log):
    """Start a filter and let it work until it blocks on its output, which nobody reads."""

    def start(argv, text, **environment):
        with gc_log.path.open("w") as log:
            child = spawn(*argv, stderr=log, env=os.environ | environment, pipesize=4096)
        child.stdin.write(text)
        child.stdin.close()
        assert select.select([child.stdout], [], [], PATIENCE)[0]
        return child

    return start
