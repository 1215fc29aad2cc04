"""A reader trusts nothing in a segment, yet reads one from a newer writer."""

import fcntl
import json
import struct

import pytest

from support.command import NO_STATS, USAGE
from support.segments import SEALS, hold, segment_of

AREAS = ("state", "live", "totals", "ring")
#: As docs/segment.md states it.
HEADER = struct.Struct("=8sII4Q32s32s12Q")
NAMES = ["magic", "version", "header_size", "size", "pid", "serial", "flags"]
NAMES += ["name", "runtime_version"]
NAMES += [f"{area}_{part}" for area in AREAS for part in ("offset", "stride", "count")]


@pytest.fixture
def writer(plain_build, spawn):
    process = spawn(plain_build.program("writer"))
    assert process.stdout.readline() == "ready\n"
    return process


@pytest.fixture
def genuine(writer):
    return segment_of(writer.pid)


def header_of(segment):
    return dict(zip(NAMES, HEADER.unpack_from(segment), strict=True))


@pytest.fixture
def forge(plain_build, spawn):
    """forge(bytes, **changes to the header) is the pid of a process that holds that segment."""

    def forge(segment, seals=SEALS, length=None, **changes):
        def content(pid):
            header = header_of(segment) | {"pid": pid} | changes
            return HEADER.pack(*header.values()) + segment[HEADER.size :]

        length = len(segment) if length is None else length
        return hold(spawn, plain_build, content, length, seals=seals)

    return forge


def figures(cli, pid):
    sample = cli.get(pid)
    assert sample["gcs"] == 3
    return {k: v for k, v in sample.items() if not k.startswith(("pid", "sampled_", "process_"))}


def collections(cli, pid):
    lines = cli.output("watch", pid, "--each-gc", "--count=3", "--format=json").splitlines()
    return [(each["gc"]["number"], each["gc"]["live_bytes"]) for each in map(json.loads, lines)]


def lengthened(segment, extra):
    """The segment as a writer would lay it out whose header and structs are `extra` longer."""
    header = header_of(segment)
    body = bytearray(segment[: HEADER.size]) + b"\xff" * extra
    changes = {"header_size": len(body)}
    for area in AREAS:
        offset, stride, count = (header[f"{area}_{part}"] for part in ("offset", "stride", "count"))
        changes |= {f"{area}_offset": len(body), f"{area}_stride": stride + extra}
        for start in range(offset, offset + stride * count, stride):
            body += segment[start : start + stride] + b"\xff" * extra
    return bytes(body), changes | {"size": len(body)}


def test_a_faithful_copy_is_read(cli, writer, genuine, forge):
    assert figures(cli, forge(genuine)) == figures(cli, writer.pid)


def test_a_newer_writers_longer_header_and_structs_are_read(cli, writer, genuine, forge):
    segment, changes = lengthened(genuine, 64)
    pid = forge(segment, **changes)
    assert figures(cli, pid) == figures(cli, writer.pid)
    assert collections(cli, pid) == [(1, 3), (2, 6), (3, 9)]


#: Words of the message, and the damage that must bring them.
DAMAGE = {
    "does not start as": [{"magic": b"RTSSTATZ"}],
    "version is not": [{"version": 0}, {"version": 2}],
    "wrong size": [
        *({"header_size": size} for size in (16, 2**31)),
        *({"size": size} for size in (4096, 2**63)),
        {"length": 8192},
    ],
    "longer than 64 MiB": [{"length": size, "size": size} for size in (0, HEADER.size - 8, 2**40)],
    "not sealed": [{"seals": 0}, {"seals": SEALS & ~fcntl.F_SEAL_SHRINK}],
    "not allowed": [
        *({"name": name} for name in (b"", b"x" * 32, b"a\x1b[2J")),
        {"runtime_version": b'1"\n'},
    ],
    "areas": [
        {"state_offset": 2**64 - 8},
        {"state_stride": 8},
        {"live_offset": 513},
        {"live_count": 0},
        {"totals_stride": 8},
        {"ring_stride": 385},
        {"ring_count": 2**61},
    ],
}


def test_damaged_segments_are_refused_with_the_cause(cli, genuine, forge):
    # Start all first, because a target is not refused until it is half a second old.
    targets = [(forge(genuine, **d), words, d) for words, kinds in DAMAGE.items() for d in kinds]
    for pid, words, damage in targets:
        message = cli.refusal(USAGE, "get", pid)
        assert words in message, damage
        assert message[:-1].isprintable(), damage


def test_a_segment_of_another_process_is_passed_over(plain_cli, genuine, forge):
    assert "exports no recorder" in plain_cli.refusal(NO_STATS, "get", forge(genuine, pid=1))
