"""Pages from a day's recording and from ten days'."""

import json
import random
import tempfile
from pathlib import Path

from bench.measure import Figure, process
from support.command import Command
from support.host import RTSSTATS
from support.workload import Workload

DAY = 170_000


def record(path, sample, count):
    """A real sample, moved on with noise, which is the hardest to draw."""
    chance = random.Random(1)
    with path.open("w") as file:
        for _ in range(count):
            sample["sampled_ns"] += 500_000_000
            for name in (
                "gcs",
                "major_gcs",
                "allocated_bytes",
                "gc_elapsed_ns",
                "mutator_elapsed_ns",
            ):
                sample[name] += chance.randrange(1, 1000)
            for name in "major_live_bytes", "heap_bytes", "process_rss_bytes":
                sample[name] = chance.randrange(2**30)
            print(json.dumps(sample, separators=(",", ":")), file=file)


def figures(children):
    folder = Path(children.enter_context(tempfile.TemporaryDirectory()))
    target = Workload.start(children, "threaded", "-T")
    target.do("major")
    sample = Command(RTSSTATS).get(target.pid)
    recording, page = folder / "recording.jsonl", folder / "page.html"

    def seconds(days):
        record(recording, sample, days * DAY)
        return process(RTSSTATS, "report", recording, "-o", page)() / 1e3

    day = seconds(1)
    yield Figure("Report on a day's recording", day, "The goal", 3, 1, "s")
    yield Figure("Its page", page.stat().st_size / 1e6, "The goal", 10, 1, "MB")
    yield Figure("Report on ten days", seconds(10), "One day", day, 12, "s")
