"""Inside a cgroup that is nearly full, each command and Python call works or refuses."""

import re
import subprocess
import sys

import pytest

from support.cgroup import memory_cgroup
from support.command import USAGE, Command, commands_in
from support.host import RTSSTATS, TESTS
from support.isolation import need_root, own_pids, with_mounts
from support.processes import Children
from support.terminal import Terminal
from support.workload import Workload, executable

MIB = 2**20
SAVED = TESTS / "fixtures/releases/1.1"
NO_ROOM = "outside this cgroup|more memory is free|are free"
COMMANDS = [
    "get {pid}",
    "watch {pid} --count=2 --interval=0.01 --heap --format=json",
    "pauses {pid} --for=0.05",
    "heap {pid}",
    "heap {pid} --live",
    "heap {pid} --retainers",
    "stacks {pid}",
    "threads {pid}",
    "profile {pid} --for=0.05",
    "profile {pid} --for=0.05 --allocation",
    "fields",
    "run {workload}",
    "ticky show {folder}/rows",
    "report --pid {pid} --for 0.2",
    "report --pid {pid} --for 0.2 -o {folder}/page",
    "report {folder}/recording",
    "compare {folder}/recording {folder}/recording",
    "heap diff {saved}/table-heap.csv {saved}/table-heap.json",
    "migrate {tests}/migrate/old/Main.hs",
    "abi dump {tests}/../capi/include/rtsstats/types.h",
]
CALLS = """
import sys, rtsstats
folder, pid = sys.argv[1], int(sys.argv[2])
print("ready", flush=True)
for line in sys.stdin:
    try:
        eval(line)
        print("done", flush=True)
    except rtsstats.Error as error:
        print(error, flush=True)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has files that would take about 100 MiB to hold."""
    made = tmp_path_factory.mktemp("large")
    (made / "rows").write_text("1 8 0 0 f\n" * 2_000_000)
    (made / "recording").write_text((SAVED / "results.jsonl").read_text() * 3000)
    return made


@pytest.fixture
def container():
    """A cgroup, a steady program of about 180 MiB in it, and what ends its processes."""
    with memory_cgroup() as cgroup, Children() as children:
        target = Workload.start(children, "threaded", under=cgroup.wrapper)
        target.do("retain 30", "malloc 120", "major")
        yield cgroup, target, children
        assert (cgroup.kills(), target.do("rest")) == (0, "ok")


@pytest.mark.parametrize("free_mib", [8, 40])
def test_no_command_gets_the_program_killed(container, folder, free_mib):
    cgroup, target, children = container
    cgroup.leave_free(free_mib * MIB)
    inside = Command(RTSSTATS).under(*cgroup.wrapper)
    places = {"folder": folder, "saved": SAVED, "tests": TESTS, "workload": executable()}
    worked = set()
    for line in COMMANDS:
        done = inside(*(word.format(pid=target.pid, **places) for word in line.split()), input="")
        assert done.returncode == 0 or re.search(NO_ROOM, done.stderr), (line, done.stderr)
        assert cgroup.kills() == 0, line
        worked |= {line} if done.returncode == 0 else set()
    assert {"get {pid}", "pauses {pid} --for=0.05", "run {workload}"} <= worked
    assert "outside this cgroup" in inside.refusal(USAGE, "serve", target.pid, "--port=0")
    # This looks at every process, so it gets a pid namespace of its own.
    assert Command(RTSSTATS).under(*cgroup.wrapper, *own_pids())("ps").returncode == 0
    top = Terminal(children, *inside.argv, "top", target.pid)
    top.wait_for("q quit")
    tried = {line.split()[0] for line in COMMANDS} | {"serve", "ps", "top"}
    assert tried >= set(commands_in(inside.output("--help")))


def test_report_leaves_out_only_the_page_if_the_rest_fits(container, tmp_path):
    cgroup, target, _ = container
    cgroup.leave_free(80 * MIB)
    report = Command(RTSSTATS, "report", "--pid", target.pid, "--for=0.2").under(*cgroup.wrapper)
    assert "--save" in report.refusal(USAGE, "-o", tmp_path / "page")
    assert report().returncode == 0


@pytest.mark.parametrize("free_mib", [3, 16])
def test_no_python_call_gets_the_program_killed(container, folder, free_mib):
    cgroup, target, children = container
    python = children.spawn(*cgroup.wrapper, sys.executable, "-c", CALLS, folder, target.pid)
    assert python.stdout.readline() == "ready\n"
    cgroup.leave_free(free_mib * MIB)
    for call in [
        "rtsstats.attach(pid, os_fields=True).read()",
        "rtsstats.attach(pid).heap()",
        "rtsstats.attach(pid).heap(live=True)",
        "rtsstats.attach(pid).retainers()",
        "rtsstats.attach(pid).stacks()",
        "rtsstats.attach(pid).threads()",
        "rtsstats.attach(pid).profile(0.05)",
        "rtsstats.load(folder + '/recording')",
        "rtsstats.compare(folder + '/recording', folder + '/recording')",
        "rtsstats.ticky.read_file(folder + '/rows').counters",
    ]:
        print(call, file=python.stdin, flush=True)
        assert re.search(f"^done|{NO_ROOM}", python.stdout.readline()), call


def test_a_command_that_is_alone_in_its_cgroup_may_use_nearly_all_of_it(workload):
    target = workload()
    with memory_cgroup() as cgroup, Children() as children:
        cgroup.leave_free(36 * MIB)
        argv = *cgroup.wrapper, RTSSTATS, "serve", target.pid, "--port=0"
        assert "serving" in children.spawn(*argv, stderr=subprocess.PIPE).stderr.readline()


@pytest.mark.parametrize(
    ("limit", "statistics", "has_room"),
    [
        ("memory.max", {}, False),
        ("memory.high", {}, False),
        ("memory.max", {"inactive_file": 50 * MIB}, True),
        ("memory.max", {"active_file": 50 * MIB}, True),
        ("memory.max", {"active_file": 50 * MIB, "file_mapped": 50 * MIB}, False),
    ],
)
def test_the_room_in_a_cgroup_of_version_2(cli, tmp_path, limit, statistics, has_room):
    need_root("mount over /proc")
    (tmp_path / "a").mkdir()
    for name, text in {
        "a/memory.max": "max",
        f"a/{limit}": 100 * MIB,
        "a/memory.current": 99 * MIB,
        "a/memory.stat": "\n".join(f"{key} {size}" for key, size in statistics.items()),
        "cgroup": "0::/a",
        "mountinfo": f"2 1 0:2 / {tmp_path} rw - cgroup2 cgroup2 rw",
    }.items():
        (tmp_path / name).write_text(f"{text}\n")
    script = f"for f in cgroup mountinfo; do mount --bind {tmp_path}/$f /proc/$$/$f; done"
    done = cli.under(*with_mounts(script))("fields")
    assert (done.returncode == 0, "outside this cgroup" in done.stderr) == (has_room, not has_room)
