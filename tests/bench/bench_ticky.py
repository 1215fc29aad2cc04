"""Ticky counters."""

import random
import re
import tempfile
from pathlib import Path

from bench.measure import Figure, median_ms, peak_mb, process
from support.build import built
from support.host import TESTS, output_of, tool
from support.ticky import Row, report


def tick_instructions():
    """What a registered tick runs: all up to the function's first return."""
    flags = ["-O2", "-DRTSS_TICKY", "-fno-asynchronous-unwind-tables", f"-I{built().include}"]
    assembly = output_of(tool("cc"), *flags, "-S", "-o-", TESTS / "c_programs/ticky_macros.c")
    names = re.findall(r"^\t([a-z]\w*)", assembly.split("\ntick:")[1], re.MULTILINE)
    path = names[: names.index("ret")]
    assert not {"call", "jmp", "bl", "b"} & set(path), path
    return len(path)


def write_report(path, count, seed):
    rng = random.Random(seed)

    def row(i):
        name = f"$wgo{i}{{v r{rng.randrange(2**20):x}}} (Data.Module{i % 500}) (fun)"
        return Row(rng.randrange(10**6), 8 * rng.randrange(10**7), name=name)

    path.write_text(report([row(i) for i in rng.sample(range(count), count)]), "latin-1")
    return path


def figures(_children):
    yield Figure(
        "A plain tick, with no call", tick_instructions(), "the goal", 5, 1, "instructions"
    )
    ticky = (built().command, "ticky")
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            [write_report(Path(folder, f"{count}-{seed}"), count, seed) for seed in (1, 2)]
            for count in (100_000, 1_000_000)
        )
        show = (*ticky, "show", large[0])
        by_sort = process("env", "LC_ALL=C", "sort", "-k2", "-nr", "-o/dev/null", large[0])
        ours, sort = median_ms(process(*show), by_sort, turns=5)
        yield Figure("`ticky show`, a million rows", ours, "`sort -k2 -nr`", sort, 1, "ms")
        size = large[0].stat().st_size / 1e6
        yield Figure("Its memory", peak_mb(*show), "the file", size, 3, "MB")
        ours, tenth = median_ms(
            *(process(*ticky, "diff", *pair) for pair in (large, small)), turns=5
        )
        yield Figure("`ticky diff`, a million rows", ours, "a tenth of the rows", tenth, 15, "ms")
