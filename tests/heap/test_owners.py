"""The retainers name what lasts, by a path that stays the same."""

import contextlib
import re
import socket
import subprocess
import urllib.request

import pytest

import rtsstats
from support.host import tool
from support.known_heaps import row, table
from support.processes import is_idle, wait_until
from support.workload import built

MIB = 2**20
#: A node of a map, its key, its Text, and at least the header of that.
ENTRY_BYTES = 48 + 16 + 32 + 16


@pytest.fixture
def owners(spawn):
    def start(mode, count):
        process = spawn(built("Owners.hs", "threaded"), mode, count, "+RTS", "-N2")
        first_line = process.stdout.readline().strip()
        wait_until(lambda: is_idle(process.pid))
        return process.pid, first_line

    return start


def large_rows(retainers, least=100_000):
    return {each["path"]: each for each in retainers if each["bytes"] >= least}


def maps(retainers):
    return {path: each for path, each in large_rows(retainers).items() if "Map.Bin" in path}


def add_entries(port):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.open(f"http://127.0.0.1:{port}/add").close()


def test_two_maps_of_one_type_keep_their_paths_under_load(owners, spawn):
    pid, port = owners("service", 300_000)
    with rtsstats.attach(pid) as process:
        idle = maps(process.retainers())
        constant, growing = idle
        assert re.fullmatch(r"thread \d+ > (Main.Env > )?TVar > Map.Bin", constant)
        assert growing == constant.replace("TVar", "TVar #2")
        assert idle[constant]["code"].startswith("Main")
        spawn(tool("wrk"), "-t1", "-c32", "-d600", f"http://127.0.0.1:{port}/")
        wait_until(lambda: process.threads().total > 32)
        for turn in range(2, 7):
            add_entries(port)
            busy = maps(process.retainers())
            assert busy[constant]["bytes"] == idle[constant]["bytes"]
            assert (busy[constant]["count"], busy[growing]["count"]) == (300_000, 1000 * turn)
            assert busy.keys() == idle.keys()


def test_what_only_new_threads_hold_is_transient(owners):
    pid, port = owners("service", 1000)
    with rtsstats.attach(pid) as process, contextlib.ExitStack() as connections:
        assert process.retainers().transient_bytes is None
        for _ in range(5):
            connection = connections.enter_context(socket.create_connection(("127.0.0.1", port)))
            connection.sendall(b"GET /hold HTTP/1.1\r\nHost: here\r\n\r\n")
        wait_until(lambda: process.heap(live=True).total_bytes > 5_000_000 and is_idle(pid))
        assert process.retainers().transient_bytes == pytest.approx(5_000_000, rel=0.1)
        assert process.retainers().transient_bytes == 0


def test_a_diff_of_retainers_gives_the_path_that_grew(plain_cli, owners, tmp_path):
    pid, port = owners("service", 300_000)
    files = tmp_path / "old.json", tmp_path / "new.csv"
    for file in files:
        add_entries(port)
        plain_cli.output("heap", pid, "--retainers", "-o", file)
    first = table(plain_cli, "heap", "diff", *files)["rows"][0]
    assert first["path"].endswith("TVar #2 > Map.Bin")
    assert first["count_growth"] == 1000
    assert 1000 * ENTRY_BYTES < first["growth_bytes"] < 2000 * ENTRY_BYTES
    assert first["path"] in plain_cli.output("heap", "diff", *files).splitlines()[3]

    plain_cli.output("heap", pid, "-o", files[0])
    mixed = subprocess.run(
        [tool("rtsstats"), "heap", "diff", *files], capture_output=True, text=True, check=False
    )
    assert mixed.returncode != 0
    assert "save both in the same way" in mixed.stderr


def test_a_deep_stack_is_blamed_on_its_repeating_frame(cli, owners):
    n = 100_000
    pid, _ = owners("threads", n)
    rows = large_rows(table(cli, "heap", pid, "--retainers")["rows"])
    stacks = {
        each["code"]: each for path, each in rows.items() if re.match(r"thread \d+ > st", path)
    }
    [handlers] = [each for code, each in stacks.items() if "converse" in code]
    [frames] = [each for code, each in stacks.items() if "descend" in code]
    assert handlers["bytes"] == pytest.approx(24 * n, rel=0.1)
    assert frames["bytes"] == pytest.approx(16 * 2 * n, rel=0.1)
    assert handlers["holds"] is None
    thread = frames["path"].split()[1]
    assert "descend" in cli.output("stacks", pid, "--thread", thread)

    [small] = [each for path, each in rows.items() if re.match("threads in Main.* > stack", path)]
    assert small["count"] == 300
    queued = [each for path, each in rows.items() if path.endswith("> list")]
    assert [(each["count"], "work" in each["code"]) for each in queued] == [(n, True)]


@pytest.mark.parametrize(("mode", "used"), [("slices", 35), ("whole", 32_000)])
def test_the_bytes_that_slices_use(cli, owners, mode, used):
    pid, _ = owners(mode, 300)
    first = table(cli, "heap", pid, "--retainers")["rows"][0]
    assert first["bytes"] == pytest.approx(300 * 32_000, rel=0.01)
    assert first["used_bytes"] == pytest.approx(300 * used, rel=0.001)
    census = table(cli, "heap", pid, "--live")
    assert row(census, "ARR_WORDS", "large")[0] == pytest.approx(300, abs=10)
    # The buffers of the standard handles count as wholly used.
    assert census["rows"][0]["used_bytes"] == pytest.approx(300 * used, rel=0.001, abs=80_000)


def test_the_bytes_that_texts_use(cli, owners):
    first = table(cli, "heap", owners("texts", 300)[0], "--retainers")["rows"][0]
    assert first["bytes"] > 300 * 16_000
    assert first["used_bytes"] == 300 * 10 * 2  # This release of text has UTF-16.


def test_two_maps_in_one_record_have_two_rows(cli, owners):
    found = maps(table(cli, "heap", owners("record", 50_000)[0], "--retainers")["rows"])
    ends = {path.partition("Main.State > ")[2]: each["count"] for path, each in found.items()}
    assert ends == {"Map.Bin": 50_000, "Map.Bin #2": 1000, "IORef #3 > Map.Bin": 2000}


@pytest.mark.parametrize(
    ("mode", "secret", "shown"),
    [
        ("slices", "key", r'"key\x1b\"1' + "." * 29 + '", '),
        ("texts", "caf", r'"caf\u00e9 1....", '),
        ("texts", "name 1", '"name 1", "name 2", "name 3"'),
    ],
)
def test_strings_are_shown_only_when_asked_for(cli, owners, mode, secret, shown):
    pid, _ = owners(mode, 1000)
    rows = table(cli, "heap", pid, "--retainers", "--values")["rows"]
    assert any(shown in (each["values"] or "") for each in rows)
    assert secret not in cli.output("heap", pid, "--retainers", "--format", "json")
    with rtsstats.attach(pid) as process:
        assert any(shown in (each["values"] or "") for each in process.retainers(values=True))
        assert not any(each["values"] for each in process.retainers())


def memory_of_ours(key):
    with open("/proc/self/smaps_rollup") as lines:
        return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(key))


def test_between_marks_the_kernel_may_take_the_memory(known_heap):
    target = known_heap("list", 2_000_000)
    before = memory_of_ours("Rss")
    with rtsstats.attach(target.pid) as process:
        for _ in range(3):
            size = process.retainers().total_bytes
            assert memory_of_ours("Rss") - before < 1.5 * size
            assert memory_of_ours("Rss") - memory_of_ours("LazyFree") - before < 16 * MIB
    assert memory_of_ours("Rss") - before < 16 * MIB
