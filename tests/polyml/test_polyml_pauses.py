"""The pauses of a runtime that has only totals."""

import json
import mmap
import sys

import rtsstats
from polyml import fake_writer as fake
from support.command import NO_STATS
from support.polyml import FIXTURES

GC_ELAPSED = 27


def test_a_release_without_wall_clock_times_is_refused(poly, cli):
    assert "no wall-clock times" in cli.refusal(NO_STATS, "pauses", poly().pid)


def test_a_pause_is_the_rise_of_the_total_once_the_gc_has_ended(spawn, tmp_path, plain_cli):
    writer = spawn(sys.executable, fake.__file__, FIXTURES / "5.9.2-quiet.bin", cwd=tmp_path)
    writer.stdout.readline()
    path = tmp_path / f"poly-stats-{writer.pid}"
    with (
        path.open("r+b") as file,
        mmap.mmap(file.fileno(), 0) as data,
        rtsstats.attach(writer.pid) as process,
    ):
        time = fake.value_of(data, GC_ELAPSED)
        # A time starts with its seconds, after a tag and a length.
        seconds = slice(time.start + 2, time.start + 2 + data[time.start + 1])
        samples = process.watch(0.01)
        assert next(samples).observed_max_pause_ns is None

        # Poly/ML counts a GC when it starts, and adds its time when it ends.
        fake.put(data, fake.value_of(data, fake.GC_STATE), fake.MAJOR_GC)
        fake.put(data, fake.value_of(data, fake.FULL_GCS), 2)
        next(samples)
        table = json.loads(plain_cli.output("pauses", writer.pid, "--for=0.05", "--format=json"))
        assert (table["gcs"], table["gc_share"]) == (0, 1)
        fake.put(data, seconds, int.from_bytes(data[seconds], "big") + 100)
        fake.put(data, fake.value_of(data, fake.GC_STATE), fake.RUNNING_ML)
        assert next(samples).observed_max_pause_ns == 100 * 10**9
