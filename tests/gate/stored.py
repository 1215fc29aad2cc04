"""What users store or run with a release, kept in tests/fixtures/releases/ for later ones."""

import json
import lzma
import pickle
import re
import shutil
import struct
import tempfile

import rtsstats
from support.build import built
from support.command import Command
from support.host import TESTS
from support.known_heaps import KnownHeap
from support.processes import Children
from support.segments import segment_of
from support.workload import Workload, executable

STORED = TESTS / "fixtures/releases"
SAMPLES = 8
ORDERS = 20_000
#: As docs/segment.md states it. Its fifth member is the end of the last record.
TICKY_HEADER = struct.Struct("=8sIIQQQ")


def client_of(release):
    return f"fixtures/releases/{release}/client.c"


def record(release):
    """Store today's files as those of a release. Its client.c is written by hand."""
    folder = STORED / release
    with Children() as children:
        _record_segments(folder, children)
        _record_samples(folder, children)
        _record_tables(folder, children)
    _record_results(folder)


def _record_segments(folder, children):
    writer = children.spawn(built().program("any_age"), "write")
    client = children.spawn(built().program(client_of(folder.name)))
    assert writer.stdout.readline() == client.stdout.readline() == "ready\n"
    (folder / "segment.xz").write_bytes(lzma.compress(segment_of(writer.pid)))
    (folder / "segment.json").write_text(
        json.dumps(Command(built().command).get(writer.pid)) + "\n"
    )
    ticks = segment_of(client.pid, "rtsstats-ticky")
    (folder / "ticky-segment.bin").write_bytes(ticks[: TICKY_HEADER.unpack_from(ticks)[4]])


def _record_samples(folder, children):
    target = Workload.start(children, "threaded", "-T")
    target.do("retain 4", "major")
    with rtsstats.attach(target.pid) as process:
        stats = process.read()
    (folder / "sample.pickle").write_bytes(pickle.dumps((stats, stats.as_dict())))
    print("allocate 1000000", file=target.process.stdin, flush=True)
    for name in ("recording.jsonl", "recording.csv"):
        options = ["--interval=0.1", f"--count={SAMPLES}", "-o", folder / name]
        Command(built().command).output("watch", target.pid, *options)


def _record_tables(folder, children):
    cli = Command(built().command)
    target = KnownHeap(children, "mixed", ORDERS, "9.6")
    busy = KnownHeap(children, "churn", ORDERS)
    for name, words in {
        "heap": ["heap", target.pid],
        "retainers": ["heap", target.pid, "--retainers"],
        "threads": ["threads", target.pid],
        "pauses": ["pauses", busy.pid, "--for=0.5"],
        "stacks": ["stacks", target.pid],
        "cpu_profile": ["profile", busy.pid, "--for=0.5"],
        "allocation_profile": ["profile", busy.pid, "--for=0.5", "--allocation"],
    }.items():
        for suffix in "json", "csv":
            cli.output(*words, "-o", folder / f"table-{name}.{suffix}")
    options = ["--heap", "--interval=0.1", "--count=2", "-o", folder / "recording-with-heap.jsonl"]
    cli.output("watch", target.pid, *options)
    cli.output(
        "report", "--pid", target.pid, "--for=0.3", "--live", "--save", folder / "report.jsonl"
    )
    saved = folder / "report.jsonl"
    saved.write_text(re.sub(r'"command":"[^"]*/', '"command":"', saved.read_text()))
    with rtsstats.attach(target.pid) as process:
        table = process.heap(live=True)
    (folder / "table.pickle").write_bytes(pickle.dumps((table, table.as_dict())))


def _record_results(folder):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(executable("plain"), f"{scratch}/bench")
        for name in "results.jsonl", "results.csv":
            (folder / name).unlink(missing_ok=True)
            for mib in 10, 20:
                words = (
                    "run",
                    "--each",
                    f"--name=allocate {mib}",
                    "--append",
                    "-o",
                    folder / name,
                    "./bench",
                )
                assert (
                    Command(built().command)(
                        *words, input=f"allocate {mib}\n", cwd=scratch
                    ).returncode
                    == 0
                )
        result = rtsstats.run(["./bench"], input=b"allocate 10\n", cwd=scratch, name="one")
    (folder / "result.pickle").write_bytes(pickle.dumps((result, result.as_dict())))
