"""rtsstats.ticky."""

import json
import os
import re
import shutil
from dataclasses import astuple

import pytest

import rtsstats
from rtsstats import ticky
from support.host import ROOT, TESTS, output_of
from support.python import python_argv, run_python

REPORTS = TESTS / "fixtures/ticky"
PLAIN, FUSED = REPORTS / "ghc-9.0.2-plain.ticky", REPORTS / "ghc-9.0.2-fused.ticky"


def test_a_report_has_the_figures_that_ghc_wrote():
    profile = ticky.read_file(FUSED)
    assert astuple(profile.counters[0]) == (
        "$wpair{v r4M1} (Main) (fun)",
        32000000,
        10752000000,
        0,
        1,
        "I",
    )
    assert profile.counters[5].name.startswith("$wgröße")
    assert (
        sum(c.alloc for c in profile.counters) == profile.globals["ALLOC_HEAP_tot"] == 11264009624
    )
    assert profile.globals["ENT_PERM_IND_ctr"] is None


def test_the_text_is_the_commands(plain_cli):
    before, after = ticky.read_file(PLAIN), ticky.read_file(FUSED)
    options = "--sort=entries", "--top=2", "--filter=$w"
    assert after.show(sort="entries", top=2, filter="$w") == plain_cli.output(
        "ticky", "show", FUSED, *options
    )
    assert after.as_dict() == json.loads(plain_cli.output("ticky", "show", FUSED, "--format=json"))
    assert ticky.diff(before, after, "csv") == plain_cli.output(
        "ticky", "diff", PLAIN, FUSED, "--format=csv"
    )


def test_what_is_written_reads_back(tmp_path):
    profile = ticky.read_file(FUSED)
    with open(tmp_path / "report", "wb") as report, open(tmp_path / "log", "wb") as log:
        profile.write_report(report)
        profile.write_eventlog(log)
    assert ticky.read_file(tmp_path / "report").as_dict() == profile.as_dict()
    assert ticky.read_file(tmp_path / "log").counters == profile.counters


def test_counts_from_threads_are_read_by_pid_and_sampled_without_a_reset(spawn, tmp_path):
    program = f"""
        from rtsstats import ticky
        rtsstats.cpython.enable()
        cons = ticky.Function("List.cons", "..")
        def work():
            for _ in range(5000):
                cons.enter(), cons.alloc(24), ticky.tick("MINE_ctr", 2)
        with open({str(tmp_path / "log")!r}, "wb") as log:
            work()
            first = ticky.read_self()
            first.write_eventlog(log, end=False)
            threads = [threading.Thread(target=work) for _ in range(3)]
            [thread.start() for thread in threads], [thread.join() for thread in threads]
            ticky.tick_histogram("RET_NEW_hst", 50), cons.allocd(8)
            ticky.read_self().write_eventlog(log, previous=first)
        print()
        input()
    """
    process = spawn(*python_argv(program))
    process.stdout.readline()
    live = ticky.read_pid(process.pid)
    assert [*map(astuple, live.counters)] == [("List.cons", 20000, 480000, 8, 2, "..")]
    assert (live.globals["MINE_ctr"], live.globals["RET_NEW_hst_8"]) == (40000, 1)
    assert ticky.read_file(tmp_path / "log").counters == live.counters


def test_mistakes_raise_and_spoil_nothing(tmp_path):
    (tmp_path / "cut").write_bytes(PLAIN.read_bytes()[:3000])
    with pytest.raises(rtsstats.BadDataError, match="line"):
        ticky.read_file(tmp_path / "cut")
    with pytest.raises(rtsstats.NoProcessError):
        ticky.read_pid(2**31 - 1)
    for mistake in (
        lambda: ticky.tick("two words"),
        lambda: ticky.tick("FINE_ctr", -1),
        lambda: ticky.Function(""),
        lambda: ticky.read_file(PLAIN).show("xml"),
    ):
        with pytest.raises(rtsstats.InvalidError):
            mistake()
    assert ticky.read_self().globals["FINE_ctr"] == 0


def test_the_examples_in_the_manual_run(plain_build, tmp_path):
    page = (ROOT / "docs/ticky.md").read_text()
    shutil.copy(REPORTS / "ghc-8.2.2-plain.ticky", tmp_path / "before.ticky")
    shutil.copy(PLAIN, tmp_path / "app.ticky")
    shell, python = (
        re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("sh", "python")
    )
    env = {"PATH": f"{plain_build.command.parent}:{os.environ['PATH']}"}
    assert "(+1.80%)" in output_of("sh", "-ec", shell, cwd=tmp_path, env=env)
    printed = run_python(python, cwd=tmp_path)
    assert printed.startswith("$wpair")
    assert "List.cons" in printed
    assert [name for name in ticky.__all__ if f"`{name}" not in page] == []
