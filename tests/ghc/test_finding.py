"""Finding the statistics in odd executables, and refusing what cannot be trusted."""

import os
import random
import shutil
import signal
import struct
from pathlib import Path

import pytest

from support.command import NO_STATS, USAGE
from support.gclog import flat
from support.host import TESTS, Missing, output_of, tool
from support.isolation import own_pids, with_mounts
from support.probe import RefusedError
from support.processes import wait_for_state
from support.tamper import address_of, patched_copy, poke, shared_runtime
from support.workload import executable

#: The format of a -S row, which leads to the struct, and one that prints the same but does not.
ROW_FORMAT, OTHER_FORMAT = b"%9lu %9lu %9lu", b"%9zu %9zu %9zu"


@pytest.fixture
def start(workload, gc_log):
    """Start a workload with a log, and make it collect."""

    def start_and_collect(way, **options):
        target = workload(way, gc_log.flag, **options)
        target.do("retain 2", "major", "minor")
        return target

    return start_and_collect


@pytest.fixture
def with_own_runtime(workload, start, tmp_path):
    """A dynamic workload, and the private copy of the shared runtime that it has loaded."""
    original = shared_runtime(workload("threaded-dynamic"))
    runtime = tmp_path / original.name
    shutil.copy(original, runtime)
    target = start("threaded-dynamic", env=os.environ | {"LD_PRELOAD": str(runtime)})
    assert shared_runtime(target) == runtime
    return target, runtime


def remove(path, successor):
    path.unlink()
    if successor:
        shutil.copy(executable(successor), path)


@pytest.mark.parametrize("successor", [None, "8.2"])
def test_a_deleted_or_replaced_executable(cli, start, gc_log, tmp_path, successor):
    program = tmp_path / "program"
    shutil.copy(executable("stripped"), program)
    target = start("stripped", program=program)
    remove(program, successor)
    gc_log.check(flat(cli.get(target.pid)))


@pytest.mark.parametrize("successor", [None, "8.2"])
def test_a_deleted_or_replaced_shared_runtime(cli, with_own_runtime, gc_log, successor):
    target, runtime = with_own_runtime
    remove(runtime, successor)
    gc_log.check(flat(cli.get(target.pid)))


def test_a_programs_own_runtime_goes_before_a_plugins(plain_cli, workload, start, gc_log):
    maps = Path(f"/proc/{workload('dynamic').pid}/maps").read_text()
    libraries = ":".join({word for word in maps.split() if "/libHS" in word})
    target = start("stripped", env=os.environ | {"LD_PRELOAD": libraries})
    assert shared_runtime(target)
    gc_log.check(flat(plain_cli.get(target.pid)))


def test_a_path_in_another_mount_namespace_is_not_opened_here(cli, start, gc_log, tmp_path):
    program = tmp_path / "program"
    shutil.copy(executable("8.2"), program)
    container = with_mounts(f"mount --bind '{executable('stripped')}' '{program}'")
    sample = flat(cli.get(start("stripped", program=program, under=container).pid))
    gc_log.check(sample)
    assert sample["runtime_version"] == output_of(tool("ghc"), "--numeric-version").strip()


@pytest.mark.parametrize("name", ["a) S 1 (b", "two\nlines", "x (deleted)"])
def test_a_misleading_name(cli, start, gc_log, tmp_path, name):
    shutil.copy(executable("dynamic"), tmp_path / name)
    gc_log.check(flat(cli.get(start("dynamic", program=tmp_path / name).pid)))


def test_a_program_started_through_the_dynamic_loader(cli, start, gc_log):
    gc_log.check(flat(cli.get(start("stripped", under=["/lib64/ld-linux-x86-64.so.2"]).pid)))


class TestNewerGhc:
    @pytest.fixture
    def version(self):
        return output_of(tool("ghc"), "--numeric-version").strip()

    @pytest.fixture
    def target(self, start, tmp_path, version):
        old = version.encode() + b"\0"
        new = b"99.2".ljust(len(old), b"\0")
        return start("static", program=patched_copy("static", tmp_path / "new", old, new))

    def test_is_refused_by_name(self, cli, target):
        message = cli.refusal(NO_STATS, "get", target.pid)
        assert "99.2" in message
        assert "--ghc-layout" in message

    def test_is_read_with_a_named_layout(self, cli, target, gc_log, version):
        sample = flat(cli.get(target.pid, "--ghc-layout", version))
        gc_log.check(sample)
        assert (sample["runtime_version"], sample["consistency"]) == ("99.2", "exact")

    @pytest.mark.parametrize("layout", ["8.2", "8.4"])
    def test_a_layout_that_does_not_fit_gives_no_numbers(self, cli, target, layout):
        assert "do not fit" in cli.refusal(USAGE, "get", target.pid, "--ghc-layout", layout)

    def test_an_unknown_layout_is_answered_with_the_known_ones(self, cli, target):
        assert "9.6" in cli.refusal(USAGE, "get", target.pid, "--ghc-layout", "newest")


@pytest.mark.parametrize("way", ["stripped", "threaded-stripped", "8.2-threaded"])
class TestUnfamiliarCode:
    @pytest.fixture
    def program(self, tmp_path, way):
        return patched_copy(way, tmp_path / "program", ROW_FORMAT, OTHER_FORMAT)

    def test_the_struct_is_found_by_its_values(self, cli, start, gc_log, way, program):
        sample = flat(cli.get(start(way, program=program).pid))
        gc_log.check(sample)
        assert sample["consistency"] == "best_effort"

    def test_nothing_is_guessed_before_the_first_gc(self, cli, workload, way, program):
        assert "GC" in cli.refusal(NO_STATS, "get", workload(way, program=program).pid)


def test_a_program_that_is_not_ghc(cli, spawn):
    pid = spawn("cat").pid
    message = cli.refusal(NO_STATS, "get", pid)
    assert str(pid) in message
    assert "GHC" in message


@pytest.fixture
def start_32_bits(spawn, tmp_path):
    def start_program(*flags):
        flags = ["-m32", "-nostdlib", "-static", "-Wl,--entry=wait_for_ever", *flags]
        output_of(tool("cc"), *flags, TESTS / "workloads/pause32.c", "-o", tmp_path / "pause32")
        try:
            return spawn(tmp_path / "pause32").pid
        except OSError as error:
            raise Missing("this kernel does not run 32-bit programs") from error

    return start_program


def test_a_32_bit_ghc_program_is_refused_as_such(cli, start_32_bits):
    assert "32-bit" in cli.refusal(NO_STATS, "get", start_32_bits("-DLIKE_GHC"))


def test_another_32_bit_program_has_no_runtime_and_is_not_listed(
    plain_cli, start_32_bits, tmp_path
):
    assert "is not a GHC program" in plain_cli.refusal(NO_STATS, "get", start_32_bits())
    script = f'{tmp_path}/pause32 & until grep -q pause32 /proc/$!/maps; do :; done; exec "$@"'
    listing = plain_cli.under(*own_pids(), "sh", "-c", script, "sh").output("ps")
    assert listing.split() == ["PID", "RUNTIME", "VERSION", "COMMAND"]


def test_verbose_names_each_step_and_the_addresses_of_the_symbols(cli, start):
    target = start("threaded")
    steps = cli("get", target.pid, "--verbose").stderr
    assert f"searching {executable('threaded')} at" in steps
    for label, symbol in [("statistics", "stats"), ("stats_mutex",) * 2, ("flags", "RtsFlags")]:
        assert f"{label} at {address_of('threaded', symbol):#x}" in steps
    assert "search:" not in cli("get", target.pid).stderr


def test_verbose_says_where_a_search_failed(cli, spawn):
    steps = cli("get", spawn("cat").pid, "--verbose").stderr.splitlines()
    assert "rtsstats: search: runtime ghc: not in this process" in steps
    assert len(steps) < 20  # Although a young process is searched hundreds of times.


class TestDamage:
    def test_section_headers_do_not_matter(self, cli, start, gc_log, tmp_path):
        header = executable("plain").read_bytes()[:64]
        wild = bytearray(header)
        struct.pack_into("Q", wild, 40, 2**63 + 1)  # e_shoff
        struct.pack_into("HHH", wild, 58, 1, 0xFFFF, 0xFFFE)  # e_shentsize, e_shnum, e_shstrndx
        program = patched_copy("plain", tmp_path / "program", header, wild)
        gc_log.check(flat(cli.get(start("plain", program=program).pid)))

    @pytest.mark.parametrize(
        ("size", "cause"), [(0, "damaged"), (40, "damaged"), (8192, "no memory")]
    )
    def test_a_truncated_runtime_is_refused(self, cli, with_own_runtime, size, cause):
        target, runtime = with_own_runtime
        self.freeze(target)
        os.truncate(runtime, size)
        assert cause in cli.refusal(USAGE, "get", target.pid)

    def test_damaged_headers_give_the_truth_or_one_line(self, cli, with_own_runtime, gc_log):
        target, runtime = with_own_runtime
        self.freeze(target)
        intact = runtime.read_bytes()[:512]
        chance = random.Random(1)
        statuses = set()
        for _ in range(60):
            headers = bytearray(intact)
            for offset in chance.sample(range(0, len(headers), 8), 4):
                word = chance.choice([0, 1, 2**31, 2**63, 2**64 - 1, chance.getrandbits(20)])
                struct.pack_into("Q", headers, offset, word)
            with runtime.open("r+b") as file:
                file.write(headers)
            status = cli("get", target.pid).returncode
            statuses.add(status)
            if status == 0:
                gc_log.check(flat(cli.get(target.pid)))
            else:
                assert status in {USAGE, NO_STATS}
                cli.refusal(status, "get", target.pid)
        assert statuses > {0}

    @pytest.mark.parametrize("way", ["plain", "threaded"])
    def test_a_struct_full_of_garbage_gives_no_numbers(self, cli, probe, start, way):
        target = start(way)
        source = probe(target.pid)
        source.read()
        poke(target, address_of(way, "stats"), random.Random(1).randbytes(256))
        with pytest.raises(RefusedError, match=r"^bad_data"):
            source.read()
        done = cli("get", target.pid)
        assert done.returncode in {USAGE, NO_STATS}
        assert (done.stdout, done.stderr.count("\n")) == ("", 1)

    @staticmethod
    def freeze(target):
        """Keep it from running into the damage."""
        os.kill(target.pid, signal.SIGSTOP)
        wait_for_state(target.pid, "T")
