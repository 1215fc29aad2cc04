"""Profiles."""

import collections
import json
import os
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import rtsstats
from bench.bench_names import PATHS_HAPPY
from bench.measure import Figure, in_turns
from support import profiles
from support.build import built
from support.host import BUILD, cached_program, output_of, unpacked
from support.pandoc import MARKDOWN
from support.processes import Children, threads_of, wait_until
from support.workload import compiler

BUSY_PYTHON = "def f(n):\n  return sum(i * i for i in range(n))\nwhile True: f(1000)"
KILLS = 1000


def table(pid, seconds, allocation=False):
    with rtsstats.attach(pid) as process:
        return process.profile(seconds, allocation)


def worst(what, shares, truths, against, goal):
    error = max(abs(shares[name] - truth) for name, truth in truths.items())
    return Figure(f"{what}: the worst error", 100 * error, against, goal, 1, "points")


def known_programs():
    with Children() as children:
        target = profiles.start(children, "split")
        before = profiles.clocks(target)
        counts = profiles.totals(table(target.pid, 30))
        spent = [new - old for old, new in zip(before, profiles.clocks(target), strict=True)]
    samples = sum(counts[part] for part in profiles.PARTS)
    shares = {part: counts[part] / samples for part in profiles.PARTS}
    truths = {part: ns / sum(spent) for part, ns in zip(profiles.PARTS, spent, strict=True)}
    yield worst("30 s of three parts that time themselves", shares, truths, "the goal", 3)

    with Children() as children:
        in_leaves, wrong = profiles.wrong_callers(table(profiles.start(children, "leaves").pid, 20))
    yield Figure("Wrong callers, with calls of 2 µs", wrong, "all", in_leaves, 0, "samples")

    with Children() as children:
        shares = profiles.totals(table(profiles.start(children, "allocate").pid, 20, True), "share")
    whole = sum(profiles.BYTES_IN_ROUND.values())
    truths = {name: size / whole for name, size in profiles.BYTES_IN_ROUND.items() if name}
    yield worst("20 s of allocation of known objects", shares, truths, "the goal", 2)


def ticky_bytes(report):
    """What each top-level function allocated, with the closures within it."""
    row = r"^ *\d+ +(\d+) .* (\S+)\{v ?(\w*)\}(?: \(([A-Z]\S*)\))?[^\n]*?(?: in (\w+))?$"
    names, parents, counts = {}, {}, collections.Counter()
    for size, name, unique, module, parent in re.findall(row, report, re.MULTILINE):
        key = unique or name.removeprefix("sat_")
        names[key] = re.sub(r"\$[ws]", "", f"{module}.{name}" if module else name)
        parents[key], counts[key] = parent, int(size)
    sums = collections.Counter()
    for key, size in counts.items():
        top = key
        while parents.get(top):
            top = parents[top]
        sums[names.get(top, top)] += size
    return sums


def happy():
    """One run gives both the counters and the profile."""
    source, folder = unpacked("happy-source"), BUILD / "bench/happy-ticky"
    if not (folder / "counted").exists():
        for part in "src", "data":
            shutil.copytree(source / part, folder, dirs_exist_ok=True)
        (folder / "Paths_happy.hs").write_text(PATHS_HAPPY)
        flags = "-O -w -XHaskell98 -XCPP -XMagicHash -XFlexibleContexts -rtsopts -ticky"
        flags += " -ticky-dyn-thunk -fexpose-internal-symbols Main.lhs -o counted"
        output_of(compiler("9.6"), *flags.split(), cwd=folder)
    argv = "./counted", source / "tests/issue93.y", "-o", os.devnull, "+RTS", "-rticky"
    output_of(built().command, "profile", "--allocation", "-o", "a.json", "--", *argv, cwd=folder)
    profile = json.loads((folder / "a.json").read_text())
    largest = ticky_bytes((folder / "ticky").read_text()).most_common(10)
    truths = {name: size / profile["total_bytes"] for name, size in largest}
    shares = profiles.totals(profile["rows"], "share")
    yield worst("happy's ten largest functions by `-ticky`", shares, truths, "the goal", 2)


def pandoc():
    argv = built().command, "profile", "--format=json", "--", cached_program("pandoc", "3.12.1")
    done = subprocess.run(argv, input=MARKDOWN * 60, capture_output=True, text=True, check=True)
    modules = collections.Counter()
    for frames, share in profiles.stacks(json.loads(done.stderr.splitlines()[-1])["rows"]).items():
        modules[frames[0].rstrip("?")] += share if frames[0][0] != "[" else 0
    reader = modules.pop("Text.Pandoc.Readers.Markdown")
    [(name, other)] = modules.most_common(1)
    yield Figure(f"Stripped pandoc: `{name}`", other, "its Markdown reader", reader, 1, "samples")


def core_share(*argv):
    """The percentage of a core that a sampler takes, less its start, which a short run shows."""

    def used(seconds):
        words = [*map(str, argv), str(seconds)]
        sampler = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, sampler.returncode, usage = os.wait4(sampler.pid, 0)
        assert sampler.returncode == 0
        return usage.ru_utime + usage.ru_stime

    return 100 * (used(11) - used(1)) / 10


def costs():
    command = built().command
    with Children() as children:
        python = children.spawn(sys.executable, "-c", BUSY_PYTHON)
        spy = Path(sys.executable).with_name("py-spy")
        theirs = core_share(spy, "record", "-p", python.pid, "-fraw", "-o", os.devnull, "-d")
    with Children() as children:
        pid = profiles.start(children, "leaves").pid
        ours = core_share(command, "profile", pid, "--for")
        watching = core_share(command, "profile", pid, "--allocation", "--for")
    yield Figure("The sampler's share of a core", ours, "`py-spy record`", theirs, 1, "%")
    yield Figure("The same", ours, "the goal", 1, 1, "%")
    yield Figure("The same with `--allocation`", watching, "the goal", 1, 1, "%")


def slowdown():
    """One steady program is left alone and profiled in short turns, so that all meet one load."""
    with Children() as children:
        process = rtsstats.attach(profiles.start(children, "allocate", "threaded", "-A4m").pid)

        def pace(action, *arguments):
            def measure():
                start_ns, before = time.monotonic_ns(), process.read().allocated_bytes
                action(0.2, *arguments)
                allocated = process.read().allocated_bytes - before
                return (time.monotonic_ns() - start_ns) / (allocated / 1000)

            return measure

        ways = pace(time.sleep), pace(process.profile), pace(process.profile, True)
        alone, sampled, watched = in_turns(*ways, turns=60, keep=statistics.median)
    yield Figure("A program's time for each kB, under `profile`", sampled, "alone", alone, 1.01)
    yield Figure("Under `profile --allocation`", watched, "alone", alone, None)


def memory():
    """The stacks of pandoc hardly ever repeat, which is the worst case."""
    with Children() as children:
        target = children.spawn(cached_program("pandoc", "3.12.1"))
        target.stdin.write(MARKDOWN * 1000)
        target.stdin.close()
        sampler = children.spawn(
            built().command, "profile", target.pid, "--for=100", stderr=subprocess.DEVNULL
        )

        def after(seconds):
            time.sleep(seconds)
            status = Path(f"/proc/{sampler.pid}/status").read_text()
            return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6

        early, late = after(10), after(30)
    yield Figure("Memory after 40 s of pandoc", late, "after 10 s", early, None, "MB")


def kills():
    """The sampler's group gets SIGKILL, and every other time so does its tracer."""
    moments, harmed = random.Random(1), 0
    with Children() as children:
        target = profiles.start(children, "split")
        for turn in range(KILLS):
            mode = ["--allocation"] * (turn % 4 == 0)
            argv = built().command, "profile", str(target.pid), *mode
            with subprocess.Popen(argv, stderr=subprocess.PIPE) as sampler:
                sampler.stderr.readline()
                time.sleep(moments.uniform(0, 0.02))
                lists = Path(f"/proc/{sampler.pid}/task").glob("*/children") if turn % 2 else []
                for tracer in " ".join(path.read_text() for path in lists).split():
                    os.kill(int(tracer), signal.SIGKILL)
                sampler.kill()
                sampler.stderr.read()
            states = (Path(f"/proc/{id}/status").read_text() for id in threads_of(target.pid))
            harmed += any(re.search("State:\t[TZ]", state) for state in states)
        before = profiles.clocks(target)
        wait_until(lambda: profiles.clocks(target) != before)
    yield Figure("Kills of the sampler that harmed the program", harmed, "all", KILLS, 0, "kills")


def figures(_children):
    for part in known_programs, happy, pandoc, costs, slowdown, memory, kills:
        yield from part()
