"""Run the fuzz targets: run.py SECONDS [TARGET...]. Findings are saved in the build folder."""

import functools
import os
import struct
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from fuzz import go_seed
from fuzz.heap_seed import seed_core, seed_heap
from support.host import BUILD, ROOT, TESTS, locked, output_of, tool
from support.ticky import FUSED, Row, eventlog_of, rows_in, table

HERE = TESTS / "fuzz"
FOLDER = BUILD / "fuzz"
SANITIZERS = "address,undefined"
NO_RECOVERY = "-fno-sanitize-recover=all"


def seed_image(corpus):
    link = ["-nostdlib", "-s", "-Wl,-e,start,--unresolved-symbols=ignore-all,-z,noseparate-code"]
    for name, flags in {"fixed": ["-fno-pie", "-no-pie"], "pie": ["-fpie", "-pie"]}.items():
        output_of(tool("cc"), "-O2", *flags, *link, HERE / "image_seed.c", "-o", corpus / name)
    arm = tool("aarch64-linux-gnu-gcc")
    link = [*link[:1], *link[2:], "-Wl,-z,max-page-size=4096"]
    output_of(arm, "-O2", *link, HERE / "image_seed.c", "-o", corpus / "aarch64")


def seed_names(corpus):
    link = "-Wl,-e,0,-z,noseparate-code,-z,max-page-size=64,-z,norelro,-z,noexecstack"
    source = HERE / "names_seed.s"
    output_of(tool("cc"), "-nostdlib", "-static", link, source, "-o", corpus / "small")


def seed_go(corpus):
    for machine in go_seed.X86_64, go_seed.AARCH64:
        (corpus / str(machine)).write_bytes(go_seed.program(machine))


def seed_jvm(corpus):
    for path in (TESTS / "fixtures/jvm").glob("*.hsperfdata"):
        (corpus / path.name).write_bytes(path.read_bytes() * 2)


def seed_polyml(corpus):
    for path in (TESTS / "fixtures/polyml").glob("*.bin"):
        (corpus / path.name).write_bytes(path.read_bytes())


def seed_segment(corpus):
    """The smallest whole segment: one version of the totals, and a ring of two GCs."""
    every = 2**64 - 1
    stats = [1, *[every] * 4, *range(5, 45), every, *range(46, 122)]
    areas = [[[1, 2, 0]], [stats], [stats], [[every, number, *range(46)] for number in (1, 2)]]
    offset, places, words = 208, [], []
    for items in areas:
        places += [offset + 8 * len(words), 8 * len(items[0]), len(items)]
        words += [word for item in items for word in item]
    head = (b"RTSSTATS", 1, offset, offset + 8 * len(words), 1, 1, 1, b"name", b"1.0")
    segment = struct.pack(f"=8sII4Q32s32s{12 + len(words)}Q", *head, *places, *words)
    (corpus / "small").write_bytes(segment)


def seed_ticky_report(corpus):
    rows = rows_in(FUSED.read_text("latin-1"))[:7]
    end = "***\n 8 ALLOC_HEAP_tot\n 0 E!NT_ctr requires +RTS -Z\n 0 GC_FAILED_PROMOTION_ctr\n"
    (corpus / "rows").write_bytes(table(rows).encode("latin-1"))
    (corpus / "whole").write_text(f"STACK USAGE:\nEntries STG Name\n{table(rows[:2], 'new')}{end}")


def seed_ticky_eventlog(corpus):
    (corpus / "small").write_bytes(eventlog_of([Row(1, 8), Row(2, 16)])[4:])


def seed_ticky_memory(corpus):
    """A function, a global and a histogram."""
    records = b"".join(
        struct.pack(f"=IHHII{words}Q8s", 24 + 8 * words, kind, words, 1, 0, *range(words), b"f\0I")
        for kind, words in ((1, 3), (2, 1), (3, 9))
    )
    header = struct.pack("=8sII3Q", b"RTSTICKY", 1, 40, 1, 40 + len(records), 0)
    (corpus / "small").write_bytes(header + records)


def seed_condition(corpus):
    (corpus / "bytes").write_text("allocated_bytes > 2.5GiB")
    (corpus / "time").write_text("gc.cpu_ns<=-10 ms")


#: Each target is tests/fuzz/NAME.c, with a function that puts its first inputs in a folder.
TARGETS = {
    "condition": seed_condition,
    "core": seed_core,
    "heap": seed_heap,
    "go": seed_go,
    "image": seed_image,
    "jvm": seed_jvm,
    "names": seed_names,
    "polyml": seed_polyml,
    "segment": seed_segment,
    "ticky_eventlog": seed_ticky_eventlog,
    "ticky_memory": seed_ticky_memory,
    "ticky_report": seed_ticky_report,
}


@functools.cache
def libraries():
    with locked(FOLDER):
        if not (FOLDER / "build.ninja").exists():
            options = [f"-Db_sanitize={SANITIZERS}", "-Db_lundef=false"]
            options.append(f"-Dc_args=-fsanitize=fuzzer-no-link {NO_RECOVERY}")
            env = os.environ | {"CC": str(tool("clang"))}
            output_of(tool("meson"), "setup", *options, FOLDER, ROOT, env=env)
        names = ["capi/librtsstats-format.a", "capi/librtsstats.a"]
        output_of(tool("ninja"), "-C", FOLDER, *names)
    return [FOLDER / name for name in names]


def fuzz(name, *options):
    """Build a target and run it with libFuzzer's options."""
    linked = libraries()
    corpus = FOLDER / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    TARGETS[name](corpus)
    flags = ["-O1", "-g", "-D_GNU_SOURCE", f"-fsanitize=fuzzer,{SANITIZERS}", NO_RECOVERY]
    includes = [f"-I{ROOT}/capi/include", f"-I{ROOT}/capi/src", f"-I{FOLDER}/capi"]
    output_of(tool("clang"), *flags, *includes, HERE / f"{name}.c", *linked, "-o", FOLDER / name)
    argv = [FOLDER / name, f"-artifact_prefix={FOLDER}/{name}-", "-timeout=10", *options, corpus]
    return subprocess.run(argv, capture_output=True, text=True, errors="replace", check=False)


def main(seconds, *names):
    failed = False
    for name in names or TARGETS:
        done = fuzz(name, f"-max_total_time={seconds}")
        print(f"{name}:", done.stderr[-6000:] if done.returncode else done.stderr.splitlines()[-1])
        failed |= done.returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
