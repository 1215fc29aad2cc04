"""The generator keeps the committed files fresh and the manifest within the ABI's rules."""

import shutil
import subprocess
import sys

import pytest

from support.host import ROOT


def generate(root, *arguments):
    argv = [sys.executable, "-B", root / "abi/generate.py", *arguments]
    return subprocess.run(argv, capture_output=True, text=True, check=False)


def with_edit(tmp_path, old, new):
    shutil.copytree(ROOT / "abi", tmp_path / "abi")
    manifest = tmp_path / "abi/rtsstats.toml"
    assert old in manifest.read_text()
    manifest.write_text(manifest.read_text().replace(old, new, 1))
    return tmp_path


def test_the_committed_files_are_fresh():
    done = generate(ROOT, "--check")
    assert done.returncode == 0, done.stderr


def test_a_stale_file_is_noticed(tmp_path):
    root = with_edit(tmp_path, "minor and major", "of both kinds")
    done = generate(root, "--check", ROOT / "capi/include/rtsstats/types.h")
    assert (done.returncode, "types.h is stale" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"gcs"\noffset = 104', '"gcs"\noffset = 108', "gcs leaves a gap"),
        ('\nname = "major_gcs"', '\nname = "gcs"', "same name"),
        ('\nname = "major_gcs"', '\nname = "missed"', "name is taken"),
        ('name = "max_live_bytes"', 'name = "max_live"', "end in _bytes"),
        ('type = "int64"\nunit = "ns"', 'type = "uint64"\nunit = "ns"', "times are signed"),
        ('kind = "counter"', 'kind = "tally"', "unknown"),
        ('since = "1.0"', 'since = "9.1"', "newer than abi_version"),
        ('since = "1.0"', "", "malformed"),
    ],
)
def test_a_manifest_that_breaks_a_rule_is_refused(tmp_path, old, new, complaint):
    done = generate(with_edit(tmp_path, old, new), tmp_path / "types.h")
    assert done.returncode == 2
    assert complaint in done.stderr
