"""The sizes that each GC zeroes and adds up again are whole or absent in a live sample."""

import json
import mmap
import signal
import sys
from collections import defaultdict

import pytest

from polyml import fake_writer as fake
from support.polyml import FIXTURES
from support.processes import wait_for_state, wait_until

SIZES = [
    "heap_free_last_gc_bytes",
    "heap_free_last_major_gc_bytes",
    "nursery_bytes",
    "nursery_free_bytes",
]
WHOLE = fake.SPACES * fake.SPACE_BYTES


@pytest.fixture
def writer(spawn, tmp_path):
    process = spawn(sys.executable, fake.__file__, FIXTURES / "5.9.2-quiet.bin", cwd=tmp_path)
    assert process.stdout.readline() == "ready\n"
    return process


def samples_by_gc(source, gcs):
    """Read at full speed until so many counts of GCs have been seen."""
    seen = defaultdict(list)

    def enough():
        source.ask(50_000)
        for _, sample in source.runs():
            seen[sample["gcs"]].append(sample)
        return len(seen) >= gcs

    wait_until(enough, f"{gcs} collections")
    return seen


def test_a_storm_in_real_polyml(probe, poly):
    target = poly()
    target.do("churn", "major")
    source = probe(target.pid, "gcs", SIZES[0])
    target.do("storm")
    seen = samples_by_gc(source, 300).values()
    free = [{sample[SIZES[0]] for sample in samples} - {None} for samples in seen]
    assert sum(map(bool, free)) > len(free) / 10
    # A GC is counted as it starts, so each count has the figure before it and the one after.
    assert [values for values in free if 0 in values or len(values) > 2] == []


def test_a_storm_with_a_gc_state(probe, writer):
    source = probe(writer.pid, "gcs", *SIZES)
    print(file=writer.stdin, flush=True)
    seen = samples_by_gc(source, 50).values()
    values = {sample[size] for samples in seen for sample in samples for size in SIZES}
    assert values - {None} == {WHOLE}


def sizes(sample):
    return {sample[size] for size in SIZES}


@pytest.fixture
def path(writer, tmp_path):
    return tmp_path / f"poly-stats-{writer.pid}"


@pytest.fixture
def write(path):
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:

        def write(state, gcs, size):
            values = {fake.GC_STATE: state, fake.FULL_GCS: gcs}
            for entry, number in (values | dict.fromkeys(fake.SUMMED_SIZES, size)).items():
                fake.put(data, fake.value_of(data, entry), number)

        yield write


def hold_up(writer):
    writer.send_signal(signal.SIGSTOP)
    wait_for_state(writer.pid, "T")


def test_a_writer_held_up_in_the_middle_of_adding(cli, probe, writer, path, write):
    source = probe(writer.pid)
    hold_up(writer)
    write(fake.MAJOR_GC, 2, 4096)
    assert sizes(source.read()) == {WHOLE}
    assert sizes(cli.get(writer.pid)) == {None}
    assert sizes(json.loads(cli.output("get", "--file", path, "--format=json"))) == {4096}
    write(fake.MAJOR_GC, 3, 4096)
    assert sizes(source.read()) == {None}
    write(fake.RUNNING_ML, 3, 8192)
    assert sizes(source.read()) == {8192}


def test_sizes_from_before_one_gc_are_not_given_in_the_next(probe, writer, write):
    source = probe(writer.pid)
    wait_for_state(writer.pid, "S")
    write(fake.MAJOR_GC, 2, WHOLE)
    assert sizes(source.read()) == {WHOLE}
    hold_up(writer)
    write(fake.MAJOR_GC, 3, 4096)
    assert sizes(source.read()) == {None}
