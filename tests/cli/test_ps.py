"""rtsstats ps, always in a pid namespace of its own."""

import json
import os
import shlex
import sys

import pytest

from support.command import USAGE
from support.host import ROOT, cached_program, output_of, tool
from support.isolation import need_root, own_pids, unprivileged
from support.python import python_argv
from support.workload import executable

HOSTILE = 'a"b\n\x1b[2J<script>'


def in_namespace(tmp_path, script, *programs):
    """Start programs that each print a line when ready, and then run a script beside them."""
    starts = "".join(
        f"read -r _ < <(sleep 600 | {shlex.join(map(str, argv))})\n" for argv in programs
    )
    env = os.environ | {"HOME": str(tmp_path), "POLYSTATSDIR": str(tmp_path)}
    return output_of(*own_pids(), "bash", "-ec", starts + script, env=env, cwd=tmp_path)


@pytest.fixture
def programs():
    greeting = "--eval", 'print "ready\\n"', "-q"
    return [
        [executable(), HOSTILE],
        [tool("poly"), "--exportstats", *greeting],
        python_argv("rtsstats.cpython.enable(); print(); input()"),
        [tool("poly"), *greeting],
    ]


def test_it_lists_each_runtime_and_says_why_one_cannot_be_read(cli, tmp_path, programs):
    script = "; echo; ".join(
        f"{cli.argv[0]} ps {flags}" for flags in ("--format json", "", "--stats --format json")
    )
    plain, table, with_stats = in_namespace(tmp_path, script, *programs).split("\n\n")
    rows = [json.loads(line) for line in plain.splitlines()]
    version = output_of("ghc", "--numeric-version").strip()
    assert [(row["runtime"], bool(row["problem"])) for row in rows] == [
        ("ghc", False),
        ("polyml", False),
        ("native", False),
        (None, True),
    ]
    assert (rows[0]["runtime_version"], rows[0]["stats"]) == (version, None)
    assert rows[0]["command"].endswith('a"b\n\x1b[2J<script>')
    assert "--exportstats" in rows[3]["problem"]
    assert (rows[0]["status"], rows[3]["status"]) == ("ok", "no_stats")
    assert len(table.splitlines()) == 6
    assert "\x1b" not in table
    assert json.loads(with_stats.splitlines()[0])["stats"]["gcs"] == 0


def test_an_old_ghc_is_listed_with_the_reason(plain_cli, tmp_path):
    script = f"sleep 600 | {cached_program('pandoc', '2.1.3')} &\n"
    script += f"until {plain_cli.argv[0]} ps | grep 'GHC 8.0.2'; do sleep 0.05; done"
    assert "cannot be read" in in_namespace(tmp_path, script)


def test_other_users_processes_are_counted_or_listed(plain_build, tmp_path):
    need_root("run as two users")
    ps = f"{shlex.join(map(str, unprivileged()))} /proc/self/fd/9 ps"
    script = f"exec 9< {plain_build.command}; {ps} 2>&1; echo; {ps} --all"
    counted, listed = in_namespace(tmp_path, script, [executable()]).split("\n\n")
    assert "workload" not in counted
    assert "--all" in counted
    assert "another user" in listed.split("workload")[-1]


def test_another_namespaces_proc_is_refused(plain_cli):
    inner = plain_cli.under(*own_pids(), tool("unshare"), "--pid", "--fork")
    assert "another pid namespace" in inner.refusal(USAGE, "ps")


def test_the_walk_through_runs(tmp_path):
    page = (ROOT / "docs/on-call.md").read_text()
    steps = "".join(block.split("```")[0] for block in page.split("```sh\n")[1:])
    script = f"PATH={os.path.dirname(sys.executable)}:$PATH\n"
    script += "PID=$(rtsstats ps | awk '$2 == \"ghc\" {print $1}')\n"
    in_namespace(tmp_path, script + steps, [executable()])
    assert (tmp_path / "service.html").read_text().lower().startswith("<!doctype html")
