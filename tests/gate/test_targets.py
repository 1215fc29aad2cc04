"""The headers on all five targets, and the library on a 32-bit and a big-endian one."""

import functools

import pytest

from support.build import C_FLAGS
from support.cases import cases_of
from support.host import BUILD, ROOT, TESTS, locked, output_of, tool

TRIPLES = [
    "x86_64-linux-gnu",
    "i686-linux-gnu",
    "aarch64-linux-gnu",
    "arm-linux-gnueabihf",
    "s390x-linux-gnu",
]
INCLUDES = f"-I{ROOT}/capi/include", f"-I{ROOT}/compat/c/include"
#: Meson's name for the processor, its byte order, and what runs its programs.
RUN_ON = {"i686": ("x86", "little", []), "s390x": ("s390x", "big", ["qemu-s390x"])}


@pytest.mark.parametrize("triple", TRIPLES)
def test_the_static_assertions_hold_and_no_struct_has_padding(triple):
    source = """
        #include <rtsstats/gcstats.h>
        #include <rtsstats/record.h>
        #include <rtsstats/table.h>
        #include <rtsstats/ticky.h>
        int sizes[] = {sizeof(rtss_error), sizeof(rtss_options), sizeof(rtss_recorder_options),
                       sizeof(rtss_field), sizeof(rtss_gcstats), sizeof(struct _GCStats),
                       sizeof(rtss_ticky_counter), sizeof(rtss_ticky_global)};
    """
    flags = [f"--target={triple}", "-ffreestanding", "-std=c11", "-Wpadded", "-Werror"]
    output_of(tool("clang"), *flags, *INCLUDES, "-fsyntax-only", "-xc", "-", input=source)


@functools.cache
def cross_library(processor):
    family, order, _ = RUN_ON[processor]
    folder = BUILD / processor
    with locked(folder):
        if not (folder / "build.ninja").exists():
            (folder / "cross.ini").write_text(
                f"[binaries]\nc = '{tool(f'{processor}-linux-gnu-gcc')}'\n"
                f"ar = '{processor}-linux-gnu-ar'\n[host_machine]\nsystem = 'linux'\n"
                f"cpu_family = '{family}'\ncpu = '{processor}'\nendian = '{order}'\n"
            )
            options = ["-Dwerror=true", "-Ddebug=false", f"--cross-file={folder}/cross.ini"]
            output_of(tool("meson"), "setup", *options, folder, ROOT)
        output_of(tool("ninja"), "-C", folder, "capi/librtsstats.a")
    return folder / "capi/librtsstats.a"


def cross_program(processor, name, folder):
    """The words that run a program of tests/c_programs/."""
    compiler = [tool(f"{processor}-linux-gnu-gcc"), *C_FLAGS, *INCLUDES, "-static"]
    output_of(
        *compiler, TESTS / f"c_programs/{name}.c", cross_library(processor), "-o", folder / name
    )
    return [*map(tool, RUN_ON[processor][2]), folder / name]


@pytest.mark.parametrize("processor", RUN_ON)
def test_the_core_and_the_recorder(processor, tmp_path):
    for name in ("core", "recorder"):
        program = cross_program(processor, name, tmp_path)
        for case in cases_of(name):
            output_of(*program, case)


def test_a_64_bit_reader_reads_a_32_bit_writer(plain_cli, spawn, tmp_path):
    writer = spawn(*cross_program("i686", "any_age", tmp_path), "write")
    assert writer.stdout.readline() == "ready\n"
    sample = plain_cli.get(writer.pid)
    assert (sample["gcs"], sample["gc"]["live_bytes"], sample["heap_bytes"]) == (1, 408, 752)
