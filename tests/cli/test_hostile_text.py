"""One rule holds for all text that comes from a target."""

import json
import os
import re
import subprocess

import pytest

from support.command import NO_STATS, USAGE
from support.isolation import own_pids
from support.ticky import Row, eventlog_of
from support.workload import executable

CONTROLS = "\x1b\x7f\x85\x9b\u061c\u200e\u200f\u2028\u2029\u202a\u202e\u2066\u2069"
# A stray continuation, an overlong form, a surrogate, a code above U+10FFFF, and a cut sequence.
INVALID = b"\x9b\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x80"
NAME = f"λ😀{CONTROLS}".encode() + INVALID + b"z"
SHOWN = "λ😀" + "?" * (len(CONTROLS) + len(INVALID)) + "z"


def test_the_name_of_a_process_under_run(cli):
    done = cli("run", "bash", "-c", 'exec -a "$0" "$1"', os.fsdecode(NAME), executable(), input="")
    assert f"reporting {SHOWN} (pid" in done.stderr


@pytest.mark.parametrize("form", ["table", "json"])
def test_the_arguments_of_a_process_in_ps(plain_cli, form):
    script = 'read -r _ < <(sleep 600 | (exec -a "$0" "$1")); "$2" ps --format "$3"'
    argv = [*own_pids(), "bash", "-c", script, NAME, executable(), *plain_cli.argv, form]
    text = subprocess.run(argv, capture_output=True, check=True).stdout.decode()
    assert not set(text) & set(CONTROLS)
    if form == "json":
        assert json.loads(text)["command"] == f"λ😀{CONTROLS}" + "\ufffd" * len(INVALID) + "z"
    else:
        assert text.endswith(f" {SHOWN}\n")


def test_the_name_of_a_process_in_an_error(cli, spawn, tmp_path):
    program = tmp_path / "a\x9b\u202eb"
    program.symlink_to("/bin/sh")
    process = spawn(program, "-c", "echo; read _")
    process.stdout.readline()
    assert re.search(r"\(a\?+b\)", cli.refusal(NO_STATS, "get", process.pid))


def test_the_name_of_a_file_in_an_error(cli):
    assert SHOWN in cli.refusal(USAGE, "ticky", "show", os.fsdecode(NAME))


@pytest.mark.parametrize("form", ["table", "csv", "report", "json"])
def test_the_name_of_a_counter(cli, tmp_path, form):
    (tmp_path / "log").write_bytes(eventlog_of([Row(1, 8, name=f"λ{CONTROLS}z")]))
    text = cli.output("ticky", "show", tmp_path / "log", "--format", form)
    assert not set(text) & set(CONTROLS)
    if form == "json":
        assert json.loads(text)["counters"][0]["name"] == f"λ{CONTROLS}z"
    else:
        assert "λ" + "?" * len(CONTROLS) + "z" in text
