"""`rtsstats migrate`: C and Python, files, output and exit status."""

import os
import pty
import re
import subprocess
import sys

import pytest

from support.host import ROOT, output_of

OLD = "import GHC.Stats\nmain = getGCStats >>= print . numGcs\n"
COMMAND = [sys.executable, "-m", "rtsstats", "migrate"]
C = """\
#include <rtsstats/gcstats.h>
#define TAKE(s) getGCStats(s) /* getGCStats */
struct mine { double cpu_seconds; };
double own(struct mine *s) { return s->cpu_seconds + sizeof "getGCStats"; }
double old(GCStats *s) { return s->cpu_seconds + s[0].peak_megabytes_allocated; }
"""
PYTHON = """\
from rtsstats import compat as old
s = old.getGCStats(pid)  # getGCStats
print("é cpuSeconds", f"{s.wallSeconds}")
def own(old):
    return old.getGCStats()
"""


def found(report):
    return [(use["line"], use["column"], use["replacement"]) for use in report["uses"]]


def test_c(migrate):
    status, report = migrate({"a.c": C, "own.c": "int getGCStats(void) { return getGCStats(); }"})
    assert status == 1
    assert found(report) == [
        (2, 17, "getRTSStats"),
        (5, 12, "RTSStats"),
        (5, 36, "(double)s->cpu_ns / 1e9"),
        (5, 55, "s[0].max_mem_in_use_bytes / 1048576"),
    ]


@pytest.mark.parametrize("ending", [" \n", " \t\r\n"])
def test_c_with_blanks_after_its_directives(migrate, ending):
    code = C + "#define BARE\nGCStats last;\nint gcs(void) { return last.num_gcs; }\n#include <a.h>"
    clean = migrate({"a.c": code + "\n"})
    assert found(clean[1])[-1] == (8, 29, "last.gcs")
    assert migrate({"a.c": code.replace("\n", ending)}) == clean


def test_python(migrate):
    own = "import rtsstats\ndef getGCStats(): pass\ngetGCStats().numGcs\n"
    status, report = migrate({"a.py": PYTHON, "own.py": own})
    assert status == 1
    assert found(report) == [(2, 9, "rtsstats.attach(pid).read()"), (3, 28, "s.elapsed_ns / 1e9")]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (OLD + "f = (\n", "does not parse"),
        ("MORE_IMPORTS\n" + OLD, "an import follows a declaration or a macro"),
        (OLD + "#if A\n", "#if without #endif"),
        (OLD + "\0", "UTF-8"),
        (OLD + " " * 2**21, "larger than 2 MiB"),
        (OLD + "f = " + "1 : " * 3000 + "[]", "nested"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_and_the_others_go_on(migrate, tmp_path, code, cause):
    status, report = migrate({"Bad.hs": code, "Good.hs": OLD}, "--write")
    [problem] = report["problems"]
    assert (status, problem["file"]) == (2, "Bad.hs")
    assert cause in problem["message"]
    assert (tmp_path / "Bad.hs").read_text() == code
    assert "getRTSStats" in (tmp_path / "Good.hs").read_text()


def test_build_folders_are_skipped(migrate):
    status, report = migrate({f"{f}/A.hs": OLD for f in ["dist-newstyle", ".stack-work", ".git"]})
    assert (status, report["files"]) == (0, 0)


def test_the_mode_and_a_link_are_kept(migrate, tmp_path):
    real = tmp_path / "real"
    real.write_text(OLD)
    real.chmod(0o751)
    (tmp_path / "A.hs").symlink_to("real")
    assert migrate({}, "--write")[0] == 0
    assert (tmp_path / "A.hs").is_symlink()
    assert ("getRTSStats" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o751)


def test_a_read_only_file_holds_back_those_tied_to_it(migrate, tmp_path):
    library = "module Lib where\nimport GHC.Stats\nsample = getGCStats\n"
    migrate({"Lib.hs": library, "A.hs": "import Lib\n" + OLD})
    (tmp_path / "A.hs").chmod(0o444)
    assert migrate({}, "--write")[0] == 2
    assert (tmp_path / "Lib.hs").read_text() == library
    assert sorted(os.listdir(tmp_path)) == ["A.hs", "Lib.hs"]


def test_the_diff_applies_and_gives_what_write_does(migrate, tmp_path):
    migrate({"A.hs": OLD.rstrip()})
    done = subprocess.run([*COMMAND, "--diff", "A.hs"], capture_output=True, text=True)
    assert done.returncode == 1
    output_of("git", "apply", "-p0", input=done.stdout)
    assert migrate({"B.hs": OLD.rstrip()}, "--write")[0] == 0
    assert (tmp_path / "A.hs").read_text() == (tmp_path / "B.hs").read_text()


def test_progress_shows_on_a_terminal(tmp_path):
    (tmp_path / "A.hs").write_text(OLD)
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run([*COMMAND, tmp_path], stdout=subprocess.DEVNULL, stderr=terminal)
        assert screen.read(1) + screen.read(7) == b"\rreading"


def test_the_manuals_example(tmp_path):
    page = (ROOT / "docs/migrate.md").read_text()
    old, listing, new = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    (tmp_path / "Main.hs").write_text(old)
    done = subprocess.run([*COMMAND, "Main.hs"], cwd=tmp_path, capture_output=True, text=True)
    assert "$ rtsstats migrate Main.hs\n" + done.stdout + done.stderr == listing
    output_of(*COMMAND, "--write", tmp_path)
    assert (tmp_path / "Main.hs").read_text() == new
