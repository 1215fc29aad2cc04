"""The allocation profiles of programs whose objects are known."""

import os
from pathlib import Path

import pytest

import rtsstats
from support.command import PERMISSION
from support.host import output_of, tool
from support.processes import threads_of
from support.profiles import BYTES_IN_ROUND, start, totals
from support.workload import built


def profile_of(pid, samples, **options):
    """One profile, which is made longer until it has this many samples."""
    with rtsstats.attach(pid) as process:
        seconds = samples / 500
        while (table := process.profile(seconds, True, **options)).total_samples < samples:
            assert seconds < 60
            seconds *= 1.3 * samples / max(table.total_samples, samples / 4)
    assert sum(row["bytes"] for row in table) == pytest.approx(table.total_bytes, abs=len(table))
    return table


@pytest.mark.parametrize("way", ["threaded", "dynamic", "9.6-named"])
def test_each_function_has_the_share_of_its_objects(children, way):
    table = profile_of(start(children, "allocate", way, "-A16m").pid, 1000)
    shares = totals(table, "share")
    whole = sum(BYTES_IN_ROUND.values())
    for name in "Main.wide", "Main.narrow", "Main.lazy":
        assert shares[name] == pytest.approx(BYTES_IN_ROUND[name] / whole, abs=0.07)
    assert shares["[not seen]"] < 0.1
    assert all(" < " not in row["frames"] for row in table)


def test_the_cost_of_watching_is_not_taken_for_unseen_bytes(children):
    """With so many GCs, watchpoints are off most of the time, and the program runs faster."""
    table = profile_of(start(children, "allocate", "plain", "-A512k").pid, 200)
    assert totals(table, "share")["[not seen]"] < 0.1


def test_the_sizes_of_the_objects_add_up_to_what_the_runtime_counts():
    argv = [built("Profiled.hs", "threaded"), "allocate", "1000000"]
    in_round = rtsstats.run(argv, capture_output=True).stats.allocated_bytes / 1_000_000
    assert in_round == pytest.approx(sum(BYTES_IN_ROUND.values()), abs=1)


def test_updates_are_not_taken_for_allocation_in_a_stripped_program(children, tmp_path):
    output_of(tool("strip"), built("Profiled.hs", "threaded"), "-o", tmp_path / "stripped")
    target = children.spawn(tmp_path / "stripped", "allocate", 0, "+RTS", "-A16m")
    target.stdout.readline()
    shares = totals(profile_of(target.pid, 300), "share")
    assert shares["[runtime]"] < 0.02
    assert shares["Main"] + shares["Main?"] > 0.8


@pytest.mark.parametrize("flags", [["-A8m"], ["-A16m", "-n2m"]])
def test_capabilities_count_by_what_each_allocates(children, flags):
    shares = totals(
        profile_of(start(children, "pair", "threaded", "-N2", *flags).pid, 300), "share"
    )
    assert shares["Main.narrow"] == pytest.approx(0.1, abs=0.08)
    assert shares["Main.wide"] == pytest.approx(0.9, abs=0.15)


def test_large_objects_are_counted_as_not_seen(children):
    table = profile_of(start(children, "large", "threaded", "-A16m", "-AL64m").pid, 400)
    assert totals(table, "share")["[not seen]"] == pytest.approx(0.5, abs=0.12)
    assert "large and pinned" in table.note


def test_nothing_is_traced_and_no_descriptor_is_left(children, plain_cli, tmp_path):
    target = start(children, "allocate")
    strace = plain_cli.under(tool("strace"), "-f", "-e", "ptrace", "-o", tmp_path / "calls")
    assert "Main.wide" in strace.output("profile", target.pid, "--allocation", "--for=0.3")
    assert "ptrace" not in (tmp_path / "calls").read_text()
    before = set(Path("/proc/self/fd").iterdir()), threads_of(os.getpid())
    with rtsstats.attach(target.pid) as process:
        process.profile(0.02, allocation=True)
        process.profile(0.02)
    assert (set(Path("/proc/self/fd").iterdir()), threads_of(os.getpid())) == before


@pytest.mark.parametrize("cause", ["EACCES", "EPERM", "ENOSYS"])
def test_forbidden_perf_events_are_refused_with_the_remedy(workload, plain_cli, cause):
    fault = f"inject=perf_event_open:error={cause}"
    done = plain_cli.under(tool("strace"), "-e", fault, "-o", os.devnull)(
        "profile", workload().pid, "--allocation"
    )
    assert (done.returncode, done.stdout) == (PERMISSION, "")
    assert "perf_event_paranoid" in done.stderr
    assert "PERFMON" in done.stderr
