"""The threads of a program whose threads are known."""

import collections

import pytest

from support.known_heaps import table

N = 500


def counts(threads, column):
    found = collections.Counter()
    for each in threads["rows"]:
        found[each[column]] += each["count"]
    return found


@pytest.mark.parametrize("way", ["stripped", "8.2", "9.6"])
def test_the_unthreaded_runtime_shows_each_state(cli, known_heap, way):
    threads = table(cli, "threads", known_heap("threads", N, way).pid)
    # The main thread waits for its input.
    assert counts(threads, "state") == {"mvar": N + 6, "stm": 2 * N, "delay": 3 * N, "io": 7 + 1}
    assert threads["total"] == 6 * N + 14
    assert counts(threads, "label")["taker"] == (N if way == "9.6" else 0)
    # One thread is a million frames of two words deep.
    assert (
        16_000_000
        < sum(r["stack_bytes"] for r in threads["rows"] if r["state"] == "mvar")
        < 20_000_000
    )


@pytest.mark.parametrize("way", ["threaded-stripped", "8.2-threaded", "9.6-threaded"])
@pytest.mark.parametrize("flag", ["-N2", "-G1", "-G3", "-c"])
def test_the_threaded_runtime_shows_each_state(plain_cli, known_heap, way, flag):
    threads = table(plain_cli, "threads", known_heap("threads", N, way, flag).pid)
    states = counts(threads, "state")
    assert [states[name] for name in ("mvar", "stm", "delay", "io")] == [N + 6, 2 * N, 3 * N, 7 + 1]


def test_many_small_threads_are_one_retainer(plain_cli, known_heap):
    rows = table(plain_cli, "heap", known_heap("threads", N, "9.6").pid, "--retainers")["rows"]
    by_path = {each["path"]: each for each in rows}
    assert by_path['threads "taker" > stack']["count"] == N
    assert rows[0]["path"].startswith("thread ")
    assert rows[0]["bytes"] > 16_000_000


def test_a_busy_program_always_has_the_same_threads(plain_cli, known_heap):
    target = known_heap("churn", 20_000, "stripped")
    assert {table(plain_cli, "threads", target.pid)["total"] for _ in range(50)} == {2}
