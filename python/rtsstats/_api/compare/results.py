"""Reading results of `run`, and pairing those of the same benchmark."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..._native.errors import BadDataError
from ..._saved.reader import reading
from ..._saved.values import Sample
from ..table import Table

MAX_RESULTS = 1_000_000


@dataclass(slots=True)
class Result:
    """The totals of one process. `values` has the fields that are compared, by flat name."""

    name: str | None
    command: str | None
    runtime: str
    partial: bool
    exit_status: int | None
    process: tuple[int | None, int | None]
    #: A figure that hardly varies between runs of one program, with its name.
    scale: tuple[str, int | None]
    values: dict[str, int | None]


def result_of(sample: Sample, fields: Sequence[str]) -> Result:
    """From a sample that `run` wrote."""
    get = sample.get
    scale = "allocated_bytes" if get("allocated_bytes") else "process_peak_rss_bytes"
    return Result(
        name=get("name") or None,
        command=get("command") or None,
        runtime=" ".join(filter(None, [get("runtime"), get("runtime_version")])),
        partial=sample["partial"],
        exit_status=get("exit_status"),
        process=(get("pid"), get("process_start_ns")),
        scale=(scale, get(scale)),
        values={field: get(field) for field in fields},
    )


def _without_samples(results: list[Result]) -> list[Result]:
    """Leave out what `run --interval` recorded on the way to the totals."""
    recorded = Counter(each.process for each in results if not each.command)
    # A pipe, or a file of release 1.1, may also have samples of the processes that ran earlier.
    is_one_run = recorded.total() == len(results) and len({each.name for each in results}) == 1
    if is_one_run and len(recorded) < len(results) and all(r.partial for r in results[:-1]):
        return results[-1:]
    last = {each.process: each for each in results}
    return [r for r in results if not r.partial or r.command or last[r.process] is r]


def read(path: str | os.PathLike[str], fields: Sequence[str]) -> list[Result]:
    """The results in a file of JSON lines or CSV."""
    results: list[Result] = []
    with reading(path) as reader:
        for entry in reader.entries():
            if isinstance(entry, Table) or entry.get("partial") is None:
                raise reader.refusal("it lacks `partial`, so `rtsstats run` did not write it")
            if len(results) == MAX_RESULTS:
                raise reader.refusal(f"the limit is {MAX_RESULTS:,} results")
            results.append(result_of(entry, fields))
    if reader.is_cut:  # A gate must not pass with a result missing.
        raise BadDataError(f"{reader.name}, {reader.notes[-1]}")
    return _without_samples(results)


@dataclass(slots=True)
class Benchmark:
    """The runs of one benchmark on each side. Either list may be empty."""

    name: str
    old: list[Result]
    new: list[Result]


def _without_folder(command: str | None) -> str:
    program, space, arguments = (command or "").partition(" ")
    return program.rpartition("/")[2] + space + arguments


def _pair_by_command(name: str | None, old: list[Result], new: list[Result]) -> list[Benchmark]:
    """The benchmarks among results that share a name, or that have none."""
    commands = [{each.command for each in side} for side in (old, new)]
    if name and all(len(side) <= 1 for side in commands):
        return [Benchmark(name, old, new)]
    # A build tool's folders hold version numbers, so they count only if they tell programs apart.
    counts = [Counter(map(_without_folder, side)) for side in commands]
    benchmarks: dict[str, Benchmark] = {}
    for side, results in enumerate((old, new)):
        for result in results:
            command = _without_folder(result.command)
            if any(count[command] > 1 for count in counts):
                command = result.command or ""
            title = ": ".join(filter(None, [name, command])) or "(unnamed)"
            benchmark = benchmarks.setdefault(command, Benchmark(title, [], []))
            (benchmark.old, benchmark.new)[side].append(result)
    return list(benchmarks.values())


def pair(old: list[Result], new: list[Result]) -> list[Benchmark]:
    """The benchmarks of both sides, in order of name."""
    by_name: dict[str | None, tuple[list[Result], list[Result]]] = {}
    for side, results in enumerate((old, new)):
        for result in results:
            by_name.setdefault(result.name, ([], []))[side].append(result)
    found = [each for name, sides in by_name.items() for each in _pair_by_command(name, *sides)]
    # A plain `run -o` labels nothing, so its result stands for the other side's only benchmark.
    olds, news = [each for each in found if each.old], [each for each in found if each.new]
    if len(olds) == len(news) == 1:
        if not (old[0].name or old[0].command):
            return [Benchmark(news[0].name, old, new)]
        if not (new[0].name or new[0].command):
            return [Benchmark(olds[0].name, old, new)]
    return sorted(found, key=lambda benchmark: benchmark.name)
