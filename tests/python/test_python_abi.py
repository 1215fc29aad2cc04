"""rtsstats.abi, and the check of the layout at import."""

import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import rtsstats
from rtsstats import abi
from support.build import C_FLAGS
from support.host import ROOT, TESTS, output_of, tool

HEADER = (ROOT / "capi/include/rtsstats/types.h").read_text()


def test_sizes_and_offsets_are_those_that_the_header_asserts():
    offsets = re.findall(r"offsetof\(rtss_stats, ([\w.]+)\) == (\d+)", HEADER)
    assert [(f.name, str(f.offset)) for f in abi.fields()] == offsets
    assert all(abi.offsetof(name) == int(offset) for name, offset in offsets)
    assert re.search(rf"RTSS_GC_OFFSET +{abi.offsetof('gc')} ", HEADER)
    for name in ("rtss_stats", "rtss_gc_details"):
        assert f"sizeof({name}) == {abi.sizeof(name)})" in HEADER


def test_constants_are_those_of_the_header():
    defined = dict(re.findall(r"#define (RTSS_\w+) +(\d+) ", HEADER))
    assert defined["RTSS_TIME_RESOLUTION"] == "1000000000"
    assert {name: str(abi.constant(name)) for name in defined} == defined


def test_a_field_is_described_in_words():
    field = next(field for field in abi.fields() if field.name == "gc.cpu_ns")
    assert (field.flat_name, field.since) == ("last_gc_cpu_ns", (1, 0))
    assert (field.type, field.unit, field.kind) == ("int64", "ns", "gauge")
    assert f"/**< {field.doc} @since" in HEADER


@pytest.mark.parametrize("kind", [bytes, bytearray, lambda raw: memoryview(b"x" + raw)[1:]])
def test_peek_reads_any_buffer_and_stays_within_it(kind):
    pid_and_runtime = 1 << 5 | 1 << 6
    raw = struct.pack("=II4Q3Q", 64, 0, pid_and_runtime, 0, 0, 0, 4242, 1, 7)
    peeked = [abi.peek(kind(raw), name) for name in ("pid", "runtime", "consistency", "gc.gen")]
    assert peeked == [4242, 1, None, None]
    assert abi.peek(kind(raw[:55]), "runtime") is None
    with pytest.raises(rtsstats.InvalidError, match="does not hold"):
        abi.peek(kind(raw[:8]), "pid")


@pytest.mark.parametrize("function", [abi.sizeof, abi.offsetof, abi.constant])
@pytest.mark.parametrize("name", ["nonsense", "gcs\0", "\udc80"])
def test_an_unknown_name_is_refused(function, name):
    with pytest.raises(rtsstats.InvalidError, match=re.escape(repr(name))):
        function(name)


@pytest.fixture
def import_with(tmp_path):
    """Import the package with a library whose last field is altered by a C statement."""
    package = Path(rtsstats.__file__).parent

    def run(change):
        shim = tmp_path / "shim.so"
        flags = [*C_FLAGS, "-shared", "-fPIC", f"-DCHANGE={change}", f"-I{package}/include"]
        link = [package / "librtsstats.so.1", f"-Wl,-rpath,{package}", "-ldl"]
        output_of(tool("cc"), *flags, TESTS / "c_programs/altered_fields.c", *link, "-o", shim)
        script = "import rtsstats; print(*(field.name for field in rtsstats.abi.fields()))"
        env = os.environ | {"LD_PRELOAD": str(shim)}
        argv = [sys.executable, "-c", script]
        return subprocess.run(argv, env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    "change",
    ["last.offset += 8", "last.type ^= RTSS_TYPE_INT64 ^ RTSS_TYPE_UINT64", 'last.name = "other"'],
)
def test_import_names_a_field_that_disagrees(import_with, change):
    message = import_with(change).stderr.splitlines()[-1]
    assert message.startswith("ImportError: ")
    assert re.findall(r"the package has (\S+)", message) == [abi.fields()[-1].name]


@pytest.mark.parametrize(
    ("change", "added"), [("return NULL", []), ('last.name = "new"; last.offset += 8', ["new"])]
)
def test_import_accepts_a_field_that_only_one_side_knows(import_with, change, added):
    done = import_with(change)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == [field.name for field in abi.fields()[:-1]] + added
