"""docs/examples/boehm.c, held against the collector's own counts."""

import os
import re

from support.host import ROOT, Missing, output_of, tool


def test_the_example_publishes_boehms_own_counts(installed, spawn, plain_cli, tmp_path):
    if "bdw-gc" not in output_of(tool("pkg-config"), "--list-all"):
        raise Missing("the Boehm collector is not installed: see tests/packages.txt")
    source = (ROOT / "docs/examples/boehm.c").read_text()
    (tmp_path / "boehm.c").write_text(source)
    [command] = re.findall(r"cc boehm\.c .*", source)
    env = os.environ | installed
    output_of("sh", "-c", f"{command} -Wall -Wextra -Werror", cwd=tmp_path, env=env)

    program = spawn(tmp_path / "boehm", env=env)
    for _ in range(3):
        own = list(map(int, re.findall(r"\d+", program.stdout.readline())))
        sample = plain_cli.get(program.pid)
        assert [sample["gcs"], sample["allocated_bytes"], sample["gc"]["mem_in_use_bytes"]] == own
        assert 0 < sample["gc_elapsed_ns"] < sample["elapsed_ns"]
        assert sample["major_live_bytes"] is None
        print(file=program.stdin, flush=True)
