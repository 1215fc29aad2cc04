"""Output is checked before the work starts, and nothing in a file is lost or mixed in."""

import csv
import json
import os
import shlex
import shutil

import pytest

from support.command import USAGE
from support.host import TESTS, output_of
from support.processes import wait_until
from support.ticky import PLAIN
from support.workload import executable

POLYML_FILE = TESTS / "fixtures/polyml/5.9.2-quiet.bin"
BAD_PATHS = ["missing/x.json", ".", "new/", "", "/dev/null/x"]


@pytest.mark.parametrize("path", BAD_PATHS)
def test_run_refuses_its_output_before_the_command_starts(cli, tmp_path, path):
    done = cli("run", "-o", path, "touch", "started", cwd=tmp_path)
    assert (done.returncode, "cannot write to" in done.stderr) == (125, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "words", ["get 99999999", "watch 99999999", "ticky show no", "ticky diff no no"]
)
def test_the_output_is_checked_before_the_input(cli, tmp_path, words):
    assert "cannot write to" in cli.refusal(USAGE, *words.split(), "-o", tmp_path / "missing/x")


@pytest.mark.parametrize(
    "redirection",
    ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/7 7>>log", "log >>log"],
)
@pytest.mark.parametrize("name", ["get", "ticky", "run"])
def test_a_file_that_the_shell_opened_is_not_emptied(plain_cli, tmp_path, name, redirection):
    words = {
        "get": f"get --file {POLYML_FILE} -o {redirection}",
        "ticky": f"ticky show {PLAIN} --format json -o {redirection}",
        "run": f"run -o {redirection} {executable()}",
    }[name]
    (tmp_path / "log").write_text("precious\n")
    output_of("sh", "-c", f"{shlex.join(plain_cli.argv)} {words}", cwd=tmp_path, input="")
    assert (tmp_path / "log").read_text().startswith("precious\n")
    assert '{"format_version":' in (tmp_path / "log").read_text()


def test_the_totals_do_not_overwrite_what_the_command_printed(plain_cli, tmp_path):
    run = f"{shlex.join(plain_cli.argv)} run -o /dev/stdout {executable()}"
    output_of("sh", "-c", f"({run}; echo after) >log", cwd=tmp_path, input="")
    first, totals, last = (tmp_path / "log").read_text().splitlines()
    assert (first, json.loads(totals)["partial"], last) == ("ready", False, "after")


@pytest.mark.parametrize(
    ("words", "original"),
    [("get --file F", POLYML_FILE), ("ticky show F", PLAIN), (f"ticky diff {PLAIN} F", PLAIN)],
)
def test_an_input_is_not_replaced(cli, tmp_path, words, original):
    copy = shutil.copy(original, tmp_path / "F")
    done = cli(*words.split(), "-o", copy, cwd=tmp_path)
    assert (done.returncode, copy.read_bytes()) == (USAGE, original.read_bytes())


def test_a_recording_that_is_emptied_starts_again(plain_cli, spawn, workload, tmp_path):
    path, target = tmp_path / "recording.csv", workload()
    watch = spawn(*plain_cli.argv, "watch", target.pid, "--interval=0.2", "-o", path)
    for is_last in False, True:
        wait_until(lambda: path.exists() and path.read_text().count("\n") >= 3)
        if not is_last:
            os.truncate(path, 0)
    watch.terminate()
    watch.wait()
    assert "\0" not in path.read_text()
    assert {row["pid"] for row in csv.DictReader(path.read_text().splitlines())} == {
        str(target.pid)
    }


def test_with_the_standard_streams_closed_no_note_lands_in_the_file(plain_cli, workload, tmp_path):
    watch = f"{shlex.join(plain_cli.argv)} watch {workload().pid} --count 3 --interval 0.01"
    output_of("sh", "-c", f"{watch} -o F <&- >&- 2>&-", cwd=tmp_path)
    assert len([json.loads(line) for line in (tmp_path / "F").read_text().splitlines()]) == 3


def test_closed_streams_stay_closed_for_the_command(plain_cli):
    probe = "sh -c 'test -e /proc/$$/fd/0 || test -e /proc/$$/fd/2 || echo closed' <&- 2>&-"
    assert output_of("sh", "-c", f"{shlex.join(plain_cli.argv)} run {probe}; :") == "closed\n"
