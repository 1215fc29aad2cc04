"""What is read of a GHC program as it exits: whether it is final, and the mutator's times."""

import json
import re

import pytest

from support.workload import executable

WORK = "retain 4\nmajor\nallocate 8\n"


@pytest.mark.parametrize(
    ("way", "flags"),
    [
        ("threaded-stripped", ["--nonmoving-gc"]),
        ("threaded-stripped", ["--nonmoving-gc", "-N2"]),
        ("stripped", ["--nonmoving-gc"]),
        ("threaded-dynamic", ["-c"]),
        ("threaded-stripped", ["-G1"]),
        ("8.2-threaded", ["-G3"]),
        ("9.6-threaded", ["--nonmoving-gc"]),
    ],
)
def test_totals_are_final_with_every_collector(plain_cli, way, flags):
    for _ in range(8):  # Whether the nonmoving collector's last GC is major is a matter of chance.
        argv = ["--fail-if=allocated_bytes > 1TB", executable(way), "+RTS", *flags]
        done = plain_cli("run", *argv, input=WORK)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("way", "flags"), [("threaded", []), ("9.6-threaded", []), ("profiled", ["-hr", "-i0.01"])]
)
def test_the_mutators_times_equal_the_exit_report(plain_cli, tmp_path, way, flags):
    argv = [executable(way), "+RTS", "-t", "--machine-readable", *flags]
    done = plain_cli("run", "-o", tmp_path / "out", *argv, input=WORK, cwd=tmp_path)
    sample = json.loads((tmp_path / "out").read_text())
    report = dict(re.findall(r'\("(\w+)", "(.*?)"\)', done.stderr))
    assert sample["mutator_cpu_ns"] / 1e9 == pytest.approx(
        float(report["mut_cpu_seconds"]), abs=1e-6
    )
    assert sample["mutator_elapsed_ns"] / 1e9 == pytest.approx(
        float(report["mut_wall_seconds"]), abs=1e-6
    )
