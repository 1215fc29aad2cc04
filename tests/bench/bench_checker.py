"""The ABI checker and its peers, on pairs of headers."""

import contextlib
import os
import re
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bench.measure import Figure
from support.abi_pairs import PAIRS
from support.host import RTSSTATS, output_of, tool


def build_library(header):
    """The peers judge libraries. This one defines what the header declares, with its types."""
    declared = header.with_suffix(".aux")
    output_of(tool("gcc"), "-fsyntax-only", "-aux-info", declared, "-xc", header)
    source = f'#include "{header}"\n'
    for prototype in re.findall(r"api\.h:\d+:NC \*/ extern (.*);", declared.read_text()):
        source += f"{prototype} {{}}\n"
    source += "".join(re.findall(r"extern ([^;]*;)", header.read_text()))
    flags = ["-std=c2x", "-w", "-g", "-fno-eliminate-unused-debug-types", "-shared", "-fPIC"]
    library = header.with_suffix(".so")
    output_of(tool("gcc"), *flags, "-xc", "-", "-o", library, input=source)
    header.with_suffix(".xml").write_text(
        f"<version>{header.parent.name}</version>\n"
        f"<headers>{header}</headers>\n<libs>{library}</libs>\n"
    )


def commands(old, new):
    """Each tool's command, and the statuses that mean a break. Any other but 0 is a failure."""
    libraries, descriptors = ([h.with_suffix(s) for h in (old, new)] for s in (".so", ".xml"))
    acc = [tool("abi-compliance-checker"), "-lang", "C", "-l", "api"]
    return {
        "rtsstats": ([RTSSTATS, "abi", "check", old, new], {1}),
        "abidiff": ([tool("abidiff"), "--no-added-syms", "-t", *libraries], {4, 12}),
        "abi-compliance-checker": ([*acc, "-old", descriptors[0], "-new", descriptors[1]], {1}),
    }


def status_of(argv, folder):
    """When abi-compliance-checker fails it leaves a child that loops, so the group is ended."""
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    process = subprocess.Popen(argv, cwd=folder, start_new_session=True, **quiet)
    try:
        return process.wait()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def judge(pair, folder):
    """For each tool, its verdict and the milliseconds that it took."""
    headers = pair.write(folder)
    for header in headers:
        build_library(header)
    results = {}
    for name, (argv, breaks) in commands(*headers).items():
        start = time.perf_counter()
        status = status_of(argv, folder)
        verdict = "compatible" if status == 0 else "breaks" if status in breaks else "failed"
        results[name] = verdict, (time.perf_counter() - start) * 1e3
    return results


def figures(children):
    root = Path(children.enter_context(tempfile.TemporaryDirectory()))
    # The peers need a symbol to judge, so the pairs that declare none are left out.
    pairs = [p for p in PAIRS if re.search(r"\b(f|stats_get)\(|extern", p.old)]
    results = [judge(pair, root / pair.name) for pair in pairs]
    times = {name: statistics.median(r[name][1] for r in results) for name in results[0]}
    for peer, goal in ("abi-compliance-checker", 1 / 3), ("abidiff", None):
        what = "Check a pair on five targets"
        yield Figure(what, times["rtsstats"], f"`{peer}`, one target", times[peer], goal, "ms")

    expected = ["compatible" if pair.breaks == "none" else "breaks" for pair in pairs]
    print(f"\n| Pair | Expected | {' | '.join(times)} |\n|---|---|---|---|---|")
    for pair, verdict, result in zip(pairs, expected, results, strict=True):
        cells = " | ".join(f"{theirs}, {ms:.0f} ms" for theirs, ms in result.values())
        print(f"| {pair.name} | {verdict} | {cells} |")
    right = (sum(r[name][0] == e for r, e in zip(results, expected, strict=True)) for name in times)
    print(f"| Right | {len(pairs)} | {' | '.join(map(str, right))} |")
