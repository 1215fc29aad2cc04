"""run --each and compare."""

import json
import tempfile
from pathlib import Path

from bench.measure import Figure, median_ms, process
from support.build import built
from support.host import RTSSTATS, output_of
from support.workload import executable

PROCESSES = 500
RESULTS = 10_000


def figures(_children):
    each = built().command, "run", "--each", "--"
    for what, program in ("GHC programs", executable("plain")), ("C programs", "/bin/true"):
        loop = f"for i in $(seq {PROCESSES}); do {program}; done; {executable('plain')}"
        script = "sh", "-c", loop
        under, alone = median_ms(
            process(*each, *script, input=b""), process(*script, input=b""), turns=5
        )
        added = (under - alone) / PROCESSES
        yield Figure(f"What `--each` adds to each of 500 {what}", added, "the goal", 2, 1, "ms")

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.jsonl")
        output_of(built().command, "run", "--each", "-o", path, executable("plain"), input="")
        real = json.loads(path.read_text())
        for count, where in (RESULTS // 2, "in all"), (RESULTS, "on each side"):
            lines = (json.dumps(real | {"name": f"bench {n}"}) + "\n" for n in range(count))
            path.write_text("".join(lines))
            compare = process(RTSSTATS, "compare", path, path, "--fail-above=allocated_bytes=2%")
            (took,) = median_ms(compare, turns=5)
            what = f"`compare` of 10,000 results {where}, all named differently"
            yield Figure(what, took, "the goal", 1000, 1, "ms")
