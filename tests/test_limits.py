"""Input past each stated limit is refused by name, in little memory and time.

The cap is on data, which is what a command allocates. One on address space would also count the
code of libclang and NumPy. Time is CPU time, since that does not grow with the machine's load.
"""

import json
import os
import struct
import sys

import pytest

from rtsstats import BadDataError
from rtsstats._commands.report import recording
from support.command import NO_STATS, USAGE, Command
from support.host import tool
from support.polyml import FIXTURES
from support.segments import hold
from support.ticky import Row, eventlog, sample, table
from support.workload import Workload

KIB, MIB, GIB = 2**10, 2**20, 2**30
RUN_FAILED = 125
ROW = table([Row(1, 8)])


def capped(command):
    # OpenBLAS would take a buffer for each of the machine's cores.
    limits = "--data=256000000", "--cpu=10", "--core=0"
    return command.under(tool("prlimit"), *limits, "env", "OPENBLAS_NUM_THREADS=1")


@pytest.fixture
def native(plain_cli):
    return capped(plain_cli)


@pytest.fixture
def python():
    return capped(Command(sys.executable, "-m", "rtsstats"))


@pytest.fixture
def save(tmp_path):
    """save(name, content) is a file. A number is its size, and takes no room on the disk."""

    def write(name, content):
        with (tmp_path / name).open("wb") as file:
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.write(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def limits(*cases):
    """A test for each case of (content, words of the message). A function makes a large one."""
    return pytest.mark.parametrize(("content", "words"), cases, ids=[words for _, words in cases])


def made(content):
    return content() if callable(content) else content


def test_a_polyml_file(native, save):
    path = save("stats", (FIXTURES / "5.7.1-quiet.bin").read_bytes().ljust(64 * KIB + 1, b"\0"))
    assert "byte 65536" in native.refusal(USAGE, "get", "--file", path)


def test_a_segment(native, plain_build, spawn):
    pid = hold(spawn, plain_build, lambda _: b"", 64 * MIB + 8)
    assert "64 MiB" in native.refusal(USAGE, "get", pid)


def test_the_code_that_is_searched_for_ghc(native, spawn, save):
    # An x86-64 program that pauses. Its 16 segments all map one hole, to spare the page cache.
    count, size, base = 16, 130 * MIB, 0x400000
    entry = base + 64 + 56 * count
    header = struct.pack("<16sHHIQQ", b"\x7fELF\2\1\1", 2, 62, 1, entry, 64)
    header += struct.pack("<QIHHH6x", 0, 0, 64, 56, count)
    starts = range(base, base + count * size, size)
    segments = (struct.pack("<IIQQQQQQ", 1, 5, 0, at, at, size, size, 4096) for at in starts)
    program = save("program", header + b"".join(segments) + bytes.fromhex("b822000000 0f05 ebf7"))
    os.truncate(program, size)
    program.chmod(0o755)
    assert "last 2 GiB" in native.refusal(NO_STATS, "get", spawn(program).pid)


@limits(
    (["--fail-if=gcs>1"] * 65, "more than 64"),
    (["--fail-if=gcs>" + "1" * 31], "more than 30 digits"),
)
def test_conditions(native, content, words):
    assert words in native.refusal(RUN_FAILED, "run", *content, "--", "true")


@limits(
    (GIB + 1, "past 1 GiB"),
    (lambda: ROW + "".join(f"1 {'A' * 1000}_{i}\n" for i in range(10_001)), "10,000 global"),
    (b"hdrbhetbetb\0" + struct.pack(">HHI", 0, 0, 65536) + bytes(65536), "65,535 bytes"),
)
def test_a_ticky_file(native, save, content, words):
    assert words in native.refusal(USAGE, "ticky", "show", save("app.ticky", made(content)))


def test_the_most_globals_are_all_kept(native, save):
    values = {f"G_{i * 7919 % 10_007}": i for i in range(9_999)} | {"GC_FAILED_PROMOTION_ctr": 3}
    path = save("app.ticky", ROW + "".join(f"{n} {name}\n" for name, n in values.items()) * 3)
    assert json.loads(native.output("ticky", "show", path, "--format=json"))["globals"] == values


class TestLimitsBeyondTheCap:
    """These show only after more has been read than the cap holds, so memory runs out first."""

    def test_a_report_from_a_pipe(self, native, spawn):
        done = native("ticky", "show", "-", stdin=spawn("yes", ROW.rstrip()).stdout)
        assert (done.returncode, done.stdout) == (USAGE, "")
        assert "out of memory" in done.stderr
        assert "1 GiB" in done.stderr

    def test_counters(self, native, save):
        message = native.refusal(USAGE, "ticky", "show", save("rows", "1 8 0 0 f\n" * 4_300_000))
        assert "out of memory" in message
        assert "20 million" in message

    def test_the_names_of_counters(self, plain_cli, save):
        # A byte of Latin-1 takes two as UTF-8, so a report within its own limit can pass this one.
        path = save("rows", 0)
        with path.open("wb") as file:
            for number in range(135_000):
                file.write(b"1 8 0 0 f%d%s\n" % (number, b"\xe9" * 4000))
        assert "names take more than 1 GiB" in plain_cli.refusal(USAGE, "ticky", "show", path)
        path.unlink()

    def test_the_lines_of_a_recording(self, save, monkeypatch):
        monkeypatch.setattr(recording, "MAX_LINES", 3)
        assert len(recording.read(save("three", "now=1\n" * 3), None).seconds) == 3
        with pytest.raises(BadDataError, match="more than 3 lines"):
            recording.read(save("four", "now=1\n" * 4), None)

    def test_the_samples_of_a_recording(self, save, monkeypatch):
        # A million real samples would take seconds to read.
        monkeypatch.setattr(recording, "_block", lambda rows: [0.0] * 2**60)
        with pytest.raises(BadDataError, match="line 1: out of memory"):
            recording.read(save("log", "now=1\n"), None)


def test_an_eventlog_may_be_larger_than_the_cap(native, save):
    start = eventlog(sample(1, Row(2, 16)))[:-2]
    path = save("app.eventlog", start)
    with path.open("r+b") as file:
        for _ in range(300 * MIB // 0xFFF0):
            file.seek(0, os.SEEK_END)
            file.write(struct.pack(">HQH", 19, 0, 0xFFF0))
            file.truncate(file.tell() + 0xFFF0)
        file.seek(0, os.SEEK_END)
        file.write(b"\xff\xff")
    [counter] = json.loads(native.output("ticky", "show", path, "--format=json"))["counters"]
    assert counter["alloc"] == 16


@limits(((1, 4096), "4,096 bytes"), ((17_000, 4000), "64 MiB"))
def test_the_counters_that_a_program_keeps(native, plain_build, spawn, content, words):
    target = Workload(spawn(plain_build.program("many_counters"), *content))
    assert words in native.refusal(USAGE, "ticky", "show", "--pid", target.pid)


def test_a_string_in_a_ghc_program(native, workload):
    target = workload("plain", "-I" + "0" * 16 * KIB)
    assert "16 KiB" in native.refusal(USAGE, "ticky", "show", "--pid", target.pid)


@limits(
    (32 * GIB + 1, "larger than 32 GiB"),
    (GIB, "longer than 1 MiB"),
    ('{"gc":' + "[" * 100_000 + "\n", "nested too deeply"),
)
def test_a_recording(python, save, tmp_path, content, words):
    assert words in python.refusal(USAGE, "report", save("log", content), "-o", tmp_path / "page")


CALLBACKS = "".join(f"typedef int (*t{i + 1})(t{i}, t{i});" for i in range(40))


@limits(
    (64 * MIB + 1, "above 64 MiB"),
    ("int " + "(" * 257 + "p" + ")" * 257 + ";", "maximum of 256"),
    ('#include "api.h"\n', "#include nested too deeply"),
    ("int " + "*" * 100 + "p;", "nested more than 100 deep"),
    ("typedef int t0;" + CALLBACKS, "more than 16,384 characters"),
)
def test_a_header(python, save, content, words):
    assert words in python.refusal(USAGE, "abi", "dump", save("api.h", content))


def test_a_header_that_exhausts_libclang(python, save):
    done = python("abi", "dump", save("api.h", '#include "/dev/zero"\n'))
    assert (done.returncode, done.stdout) == (USAGE, "")
    assert "memory runs out" in done.stderr.splitlines()[-1]


def nested_baseline(depth):
    head = {"format": "rtsstats-abi", "format_version": 1, "targets": ["i386"], "library": None}
    text = json.dumps(head | {"defines": [], "only": [], "declarations": "DEEP"})
    return text.replace('"DEEP"', "[" * depth + "]" * depth)


@limits(
    (256 * MIB + 1, "above 256 MiB"),
    (256 * MIB, "out of memory"),
    (nested_baseline(101), "more than 100 deep"),
    (lambda: nested_baseline(MIB), "nested more than 100 deep"),
)
def test_a_baseline(python, save, content, words):
    path = save("old.json", made(content))
    assert words in python.refusal(USAGE, "abi", "check", path, path)


def test_waivers(python, save):
    header, waivers = save("api.h", "int f(void);"), save("waivers", 16 * MIB + 1)
    message = python.refusal(USAGE, "abi", "check", header, header, "--waivers", waivers)
    assert "above 16 MiB" in message


DYNSYM, VERDEF, SIZE, INFO = 11, 0x6FFFFFFD, 32, 44


@limits(
    ((None, 60, "<H", 10_001), "10,000 sections"),
    ((DYNSYM, SIZE, "<Q", 24 * 1_000_001), "1,000,000 dynamic symbols"),
    ((VERDEF, INFO, "<I", 10_001), "10,000 versions"),
)
def test_a_library(python, plain_build, save, content, words):
    kind, offset, layout, value = content
    image = bytearray(plain_build.library.read_bytes())
    [first] = struct.unpack_from("<Q", image, 40)
    headers = {
        struct.unpack_from("<I", image, at + 4)[0]: at for at in range(first, len(image), 64)
    }
    struct.pack_into(layout, image, (headers[kind] if kind else 0) + offset, value)
    arguments = save("api.h", "int f(void);"), "--target=i386", "--library", save("lib.so", image)
    assert words in python.refusal(USAGE, "abi", "dump", *arguments)


OLD = "import GHC.Stats\nmain = getGCStats\n"
ALTERNATIVES = "".join(f"#if A{number}\n#else\n" for number in range(64)) + "#endif\n" * 64
DEEP = "(" * 2000 + "1" + ")" * 2000


@limits(
    (("A.hs", GIB), "larger than 2 MiB"),
    (("A.hs", OLD + "f = " + "(" * 2_000_000), "more than 150,000 words and signs"),
    (("A.hs", OLD + "f = " + "1 : " * 2000 + "[]"), "A.hs: is nested more than 2,000 deep"),
    (("a.c", f"GCStats s;\n#define ONE {DEEP}\n"), "a.c: is nested more than 2,000 deep"),
    (("a.py", f"GCStats = {DEEP}\n"), "a.py: is nested more than 2,000 deep"),
    (("A.hs", OLD + "#if A\n" + "#elif B\n" * 250_000), "more than 32 alternative CPP branches"),
    (("A.hs", OLD + ALTERNATIVES), "32 alternative CPP branches"),
    (("A.hs", OLD + "#if A\n" * 300_000), "#if nested more than 64 deep"),
    (("A.hs", OLD + "f = " + "g $ " * 301 + "getGCStats\n"), "more than 300 operators"),
)
def test_source_to_migrate(python, save, content, words):
    done = python("migrate", save(*content))
    assert done.returncode == USAGE
    assert words in done.stderr.splitlines()[0]


def test_folders_to_migrate(python, tmp_path):
    (tmp_path / ("a/" * 201)).mkdir(parents=True)
    done = python("migrate", tmp_path)
    assert done.returncode == USAGE
    assert "more than 200 folders deep" in done.stderr
