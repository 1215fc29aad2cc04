"""Releases of GHC that are newer than the library: copies of real programs with another version."""

import json
import os
import re

import pytest

from support.command import NO_STATS, USAGE
from support.gclog import flat
from support.host import ROOT, cached_program
from support.tamper import with_version
from support.workload import executable, release

LAYOUTS = [
    row["name"] for row in json.loads((ROOT / "abi/ghc-layouts.json").read_text())["layouts"]
]
#: The time of a sample, and what the system adds to it, differ between any two.
VOLATILE = re.compile("sampled_|process_|runtime_version|consistency")


@pytest.fixture(scope="module")
def new_patch(tmp_path_factory):
    """pandoc from GHC 9.10.3, which has the layout of 9.14.1, calling itself 9.14.2."""
    copy = tmp_path_factory.mktemp("patch") / "pandoc"
    return with_version(cached_program("pandoc", "3.12.1"), copy, "9.10.3", "9.14.2")


def test_a_new_patch_release_is_read_with_a_note(cli, stalled, gc_log, new_patch):
    pandoc = stalled([new_patch], "*a* b\n\n" * 3000, GHCRTS="-S -I0")
    sample = gc_log.sample_at_rest(cli, pandoc.pid)
    gc_log.check(sample)
    assert sample["runtime_version"] == "9.14.2"
    assert "9.14.2 is newer than this rtsstats" in cli("get", pandoc.pid).stderr


def test_a_new_patch_release_passes_a_gate_in_ci(plain_cli, new_patch):
    env = os.environ | {"GHCRTS": "-t"}
    done = plain_cli("run", "--format=json", "--fail-if=gcs > 999", new_patch, input="a", env=env)
    assert done.returncode == 0, done.stderr
    allocated = re.search(r"<<ghc: (\d+) bytes", done.stderr)[1]
    assert f'"allocated_bytes":{allocated},' in done.stderr


def test_a_patch_release_that_moved_a_field_is_refused(cli, stalled, tmp_path):
    # GHC 8.10.7 lacks one of the fields of 9.14.1.
    original = cached_program("pandoc", "2.19.2")
    program = with_version(original, tmp_path / "pandoc", "8.10.7", "9.14.2")
    pandoc = stalled([program], "*a* b\n\n" * 3000)
    assert "does not have the layout of its series" in cli.refusal(NO_STATS, "get", pandoc.pid)


@pytest.mark.parametrize(("way", "own_layout"), [("static", "8.10.2"), ("9.6-threaded", "9.6")])
@pytest.mark.parametrize("timing", [["-T"], []])
def test_a_new_series_names_the_layouts_that_pass_and_refuses_the_others(
    plain_cli, workload, tmp_path, way, own_layout, timing
):
    version = ".".join(map(str, release(way)))
    program = with_version(executable(way), tmp_path / "new", version, "99.2")
    target = workload(way, *timing, program=program)
    target.do("retain 2", "major", "minor")
    message = plain_cli.refusal(NO_STATS, "get", target.pid)
    passed = re.search(r"GHC 99\.2.*--ghc-layout (.*), which passed", message)[1].split(" or ")
    assert own_layout in passed

    truth = flat(plain_cli.get(target.pid, "--ghc-layout", own_layout))
    for layout in LAYOUTS:
        if layout not in passed:
            assert "do not fit" in plain_cli.refusal(
                USAGE, "get", target.pid, "--ghc-layout", layout
            )
            continue
        sample = flat(plain_cli.get(target.pid, "--ghc-layout", layout))
        given = {n: v for n, v in sample.items() if v is not None and not VOLATILE.match(n)}
        assert given == {name: truth[name] for name in given}, layout
