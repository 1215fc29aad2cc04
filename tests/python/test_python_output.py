"""What the commands in Python write: files named by -o, and text for a terminal."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.host import TESTS

COMMAND = [sys.executable, "-m", "rtsstats"]
UNSAFE = "\x1b\x7f\x9b\u061c\u200f\u202e\u2066\u2028\u2029"


@pytest.fixture(params=["report", "abi dump"])
def command(request, tmp_path):
    """The words of a command, of which the last is its input."""
    if request.param == "report":
        recording = shutil.copy(TESTS / "fixtures/releases/1.0/recording.jsonl", tmp_path)
        return [*COMMAND, "report", recording]
    (tmp_path / "lib.h").write_text("int f(void);\n")
    return [*COMMAND, "abi", "dump", tmp_path / "lib.h"]


def test_the_output_is_checked_before_the_input_is_read(command, tmp_path):
    os.unlink(command[-1])
    done = subprocess.run([*command, "-o", tmp_path / "missing/out"], capture_output=True)
    assert (done.returncode, b"cannot write" in done.stderr) == (2, True)


def test_standard_output_by_name_adds_to_a_log(command, tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as file:
        subprocess.run([*command, "-o", "/dev/stdout"], stdout=file, check=True)
    assert log.read_text()[:9] in {"earlier\n<", "earlier\n{"}


def test_the_library_is_not_replaced_by_its_baseline(tmp_path):
    (tmp_path / "lib.h").write_text("int f(void);\n")
    (tmp_path / "lib.c").write_text("int f(void) { return 0; }\n")
    subprocess.run(["cc", "-shared", "lib.c", "-o", "lib.so"], cwd=tmp_path, check=True)
    words = ["abi", "dump", "lib.h", "--library", "lib.so", "-o", "lib.so"]
    assert subprocess.run([*COMMAND, *words], cwd=tmp_path).returncode == 2
    assert (tmp_path / "lib.so").read_bytes().startswith(b"\x7fELF")


def test_control_characters_are_replaced_for_a_terminal_and_escaped_in_json(tmp_path):
    name = f"é{UNSAFE}.hs"
    (tmp_path / name).write_text("import GHC.Stats\nf = getGCStats\n")
    table, document = (
        subprocess.run([*COMMAND, "migrate", ".", form], cwd=tmp_path, capture_output=True).stdout
        for form in ("--format=table", "--format=json")
    )
    assert table.decode().startswith(f"é{'?' * len(UNSAFE)}.hs:2:5")
    assert not set(document.decode()) & set(UNSAFE)
    assert json.loads(document)["uses"][0]["file"] == name
