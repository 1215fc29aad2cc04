"""Counting with ticky.h."""

import os
import subprocess

import pytest

from support.command import NO_STATS
from support.host import TESTS, output_of, tool
from support.ticky import PLAIN, Row, globals_in, shown

MACROS = TESTS / "c_programs/ticky_macros.c"
FORMS = {"off": [], "plain": ["-DRTSS_TICKY"], "atomic": ["-DRTSS_TICKY", "-DRTSS_TICKY_ATOMIC"]}
EXPORT = {"RTSSTATS_EXPORT": "1"}


@pytest.fixture
def ticker(build):
    return build.program("ticky", "-pthread")


def check_counts(rows, found):
    assert rows == [Row(0, 8, 0, 0, "", "TOP"), Row(1, 24, 16, 2, "Li", "f")]
    assert found.keys() == globals_in(PLAIN.read_text("latin-1")).keys() | {"mine"}
    bins = {"RET_NEW_hst_6": 1, "RET_NEW_hst_7": 1, "RET_NEW_hst_8": 4}
    assert {name: n for name, n in found.items() if n} == {"ALLOC_CON_ctr": 5, "mine": 7} | bins


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("compiler", ["cc -std=c99", "clang -std=c99", "c++ -xc++ -std=c++11"])
def test_arguments_are_evaluated_once_or_not_at_all(plain_build, tmp_path, compiler, form):
    name, *flags = compiler.split()
    flags += ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror", *FORMS[form]]
    library = [] if form == "off" else ["-xnone", plain_build.static_library, "-pthread"]
    output_of(tool(name), *flags, f"-I{plain_build.include}", MACROS, *library, cwd=tmp_path)
    assert subprocess.run(tmp_path / "a.out", check=False).returncode == (0 if form == "off" else 5)


def test_when_off_the_macros_leave_no_code(plain_build):
    def assembly(source):
        return output_of(
            tool("cc"), f"-I{plain_build.include}", "-S", "-xc", "-o-", "-", input=source
        )

    lines = MACROS.read_text().splitlines(keepends=True)
    without = [line for line in lines if "RTSS_TICK" not in line]
    assert assembly("".join(lines)) == assembly("".join(without))


def test_read_in_the_process(cli, ticker, saved):
    check_counts(*shown(cli, saved(output_of(ticker, "report"))))


@pytest.mark.parametrize(("case", "env"), [("exported", {}), ("unexported", EXPORT)])
def test_read_by_pid(cli, ticker, spawn, case, env):
    pid = int(spawn(ticker, case, env=os.environ | env).stdout.readline())
    check_counts(*shown(cli, "--pid", pid))


def test_counters_are_private_unless_exported(cli, ticker, spawn):
    pid = int(spawn(ticker, "unexported").stdout.readline())
    assert "RTSSTATS_EXPORT=1" in cli.refusal(NO_STATS, "ticky", "show", "--pid", pid)


def test_parent_and_child_count_apart(cli, ticker, spawn):
    parent = spawn(ticker, "forked", env=os.environ | EXPORT)
    for pid in [int(parent.stdout.readline()) for _ in range(2)]:
        [row], _ = shown(cli, "--pid", pid)
        assert row.entries == (2 if pid == parent.pid else 4)
    parent.stdin.close()
    assert parent.wait() == 0


def test_threads_register_each_counter_once(ticker):
    assert 0 < float(output_of(ticker, "threads")) <= 1


def test_atomic_ticks_are_never_lost(build):
    assert output_of(build.program("ticky", "-pthread", "-DRTSS_TICKY_ATOMIC"), "threads") == "1\n"


def test_a_counter_that_is_not_kept_fails_the_reading(ticker):
    assert subprocess.run([ticker, "bad_name"], check=False).returncode == 0
