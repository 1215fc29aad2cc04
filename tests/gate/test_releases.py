"""What was written against a release, or stored with it, works today."""

import csv
import json
import lzma
import os
import pickle
import re
import struct

import pytest

from gate import names
from gate.releases import BASELINES, RELEASES
from gate.stored import SAMPLES, STORED, client_of
from rtsstats._commands.report.recording import read
from support.gclog import flat
from support.host import ROOT, RTSSTATS, TESTS, output_of, tool
from support.segments import hold

pytestmark = pytest.mark.parametrize("release", RELEASES)


def with_pid_at(offset, segment):
    return lambda pid: segment[:offset] + struct.pack("=Q", pid) + segment[offset + 8 :]


def test_no_name_is_lost(release):
    promised = (BASELINES / release / "names.txt").read_text().splitlines()
    assert {line.split()[0] for line in promised} == {"metric", "option", "python"}
    assert sorted(set(promised) - set(names.today())) == []


@pytest.mark.parametrize("headers", ["its own", "today's"])
def test_its_client_builds_and_passes(release, headers, plain_build, tmp_path):
    include = BASELINES / release if headers == "its own" else ROOT / "capi"
    libraries, client = plain_build.library.parent, tmp_path / "client"
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{include}/include", f"-L{libraries}"]
    output_of(tool("cc"), *flags, TESTS / client_of(release), "-lrtsstats", "-o", client)
    env = os.environ | {"LD_LIBRARY_PATH": str(libraries)}
    assert output_of(client, input="", env=env) == "ready\n"
    if headers == "its own":
        declared = "".join(path.read_text() for path in include.glob("include/rtsstats/*.h"))
        functions = set(re.findall(r"RTSS_API_ [^(;]*\b(rtss_\w+)\(", declared))
        called = set(re.findall(r"U (\w+)", output_of(tool("nm"), client)))
        assert functions - called == {"rtss_gcstats_derive"}


def test_its_segment_is_read_whole(release, cli, plain_build, spawn):
    segment = lzma.decompress((STORED / release / "segment.xz").read_bytes())
    pid = hold(spawn, plain_build, with_pid_at(24, segment), len(segment))
    then = flat(json.loads((STORED / release / "segment.json").read_text()))
    now = flat(cli.get(pid))
    kept = [name for name in then if not name.startswith(("pid", "sampled_", "process_"))]
    assert {name: now[name] for name in kept} == {name: then[name] for name in kept}
    event = json.loads(cli.output("watch", pid, "--each-gc", "--count=1", "--format=json"))
    assert event["gc"]["live_bytes"] == then["gc.live_bytes"] > 0


def test_its_ticky_segment_has_what_its_client_counted(release, cli, plain_build, spawn):
    segment = (STORED / release / "ticky-segment.bin").read_bytes()
    pid = hold(spawn, plain_build, with_pid_at(16, segment), 64 * 2**20, "rtsstats-ticky")
    shown = json.loads(cli.output("ticky", "show", "--pid", pid, "--format=json"))
    rows = [(c["name"], c["entries"], c["alloc"], c["allocd"]) for c in shown["counters"]]
    assert rows == [("List.cons", 1, 24, 8), ("TOP", 0, 16, 0)]
    assert (shown["globals"]["ALLOC_HEAP_tot"], shown["globals"]["RET_NEW_hst_3"]) == (40, 1)


@pytest.mark.parametrize("name", ["recording.jsonl", "recording.csv"])
def test_its_recording_opens_whole(release, name, tmp_path):
    path = STORED / release / name
    lines = path.read_text().splitlines()
    rows = list(csv.DictReader(lines) if name.endswith(".csv") else map(json.loads, lines))
    recording = read(path, None)
    assert not recording.warnings
    assert list(recording["gcs"]) == [int(row["gcs"]) for row in rows]
    output_of(RTSSTATS, "report", path, "-o", tmp_path / "page.html")
    assert f"{SAMPLES} samples over" in (tmp_path / "page.html").read_text()


def test_its_pickle_loads(release):
    stats, then = pickle.loads((STORED / release / "sample.pickle").read_bytes())
    assert flat(stats.as_dict()).items() >= flat(then).items()
    assert stats.major_live_bytes > 4 * 2**20
