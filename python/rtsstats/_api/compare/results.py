"""Reading results of `run`, and pairing those of the same benchmark."""

import csv
import itertools
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from ..._native.errors import BadDataError, PermissionDeniedError, SystemCallError
from ..stats import FORMAT_VERSION

MAX_LINE = 2**20
MAX_RESULTS = 1_000_000
#: How far down a header may be, under a title.
MAX_TITLE_LINES = 20

_TEXT_COLUMNS = {"name", "command", "runtime", "runtime_version", "partial"}
_NUMBER_COLUMNS = {"format_version", "pid", "process_start_ns", "exit_status"}


@dataclass(slots=True)
class Result:
    """The totals of one process. `values` has the fields that are compared, by flat name."""

    name: str | None
    command: str | None
    runtime: str
    partial: bool
    exit_status: int | None
    process: str
    values: dict[str, int | None]


def _number(sample: Mapping[str, Any], key: str) -> int | None:
    value = sample.get(key)
    if value is None and key.startswith("last_gc_") and isinstance(sample.get("gc"), dict):
        value = sample["gc"].get(key.removeprefix("last_gc_"))
    if value is None or (type(value) is int and abs(value) < 2**64):
        return value
    raise ValueError(f"{key} is {value!r:.40}, but `rtsstats run` writes a whole number of 64 bits")


def _text(sample: Mapping[str, Any], key: str) -> str | None:
    value = sample.get(key)
    if value is None or isinstance(value, str):
        return value or None
    raise ValueError(f"{key} is {value!r:.40}, but `rtsstats run` writes text")


def result_of(sample: Any, fields: Sequence[str]) -> Result:
    """From an object as `run` writes it. Raises ValueError."""
    if not isinstance(sample, dict) or not isinstance(sample.get("partial"), bool):
        raise ValueError(
            "it does not say whether it is partial, so `rtsstats run` did not write it"
        )
    if (version := _number(sample, "format_version")) != FORMAT_VERSION:
        raise ValueError(f"its format_version is {version}, and this rtsstats reads only 1")
    return Result(
        name=_text(sample, "name"),
        command=_text(sample, "command"),
        runtime=" ".join(
            filter(None, [_text(sample, "runtime"), _text(sample, "runtime_version")])
        ),
        partial=sample["partial"],
        exit_status=_number(sample, "exit_status"),
        process=f"{sample.get('pid')} {sample.get('process_start_ns')}",
        values={field: _number(sample, field) for field in fields},
    )


class _Lines:
    """The lines of a file, counted for messages."""

    def __init__(self, file: IO[str]) -> None:
        self.file = file
        self.number = 0

    def __iter__(self) -> Iterator[str]:
        while line := self.file.readline(MAX_LINE + 1):
            self.number += 1
            if len(line) > MAX_LINE:
                raise ValueError("it is longer than 1 MiB, which is the limit")
            if line.strip():
                yield line


def _json_sample(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not one whole JSON object, as `rtsstats run` writes") from None


def _cell(column: str, text: str) -> Any:
    if column == "partial":
        return {"true": True, "false": False}.get(text.lower())
    if column in _TEXT_COLUMNS:
        # `run` puts an apostrophe before what a spreadsheet would take for a formula.
        is_guarded = text.startswith("'") and text[1:].lstrip().startswith(tuple("=+-@"))
        return text[1:] if is_guarded else text
    whole = text.removesuffix(".0")  # As pandas writes a column that has gaps.
    return int(whole) if whole.removeprefix("-").isdecimal() else text or None


def _csv_samples(header: str, lines: Iterable[str], fields: Sequence[str]) -> Iterator[Any]:
    rows = csv.reader(itertools.chain([header], lines), delimiter=max(",;\t", key=header.count))
    columns = [name.strip().lower() for name in next(rows)]
    wanted = _TEXT_COLUMNS | _NUMBER_COLUMNS | set(fields)
    places = {name: i for i, name in enumerate(columns) if name in wanted}
    for row in rows:
        if not any(row) or row[0].strip().lower() == columns[0] != "":  # Files may be joined.
            continue
        if len(row) != len(columns):
            raise ValueError(f"it has {len(row)} cells, and the header has {len(columns)}")
        yield {name: _cell(name, row[i].strip()) for name, i in places.items()}


def _samples(lines: Iterator[str], fields: Sequence[str]) -> Iterator[Any]:
    line = None
    for line in itertools.islice(lines, MAX_TITLE_LINES):
        # A result that has lost its start must not pass for a title.
        if line.lstrip().startswith(("{", "[")) or line.rstrip().endswith("}"):
            return map(_json_sample, itertools.chain([line], lines))
        if "format_version" in line.lower():
            return _csv_samples(line, lines, fields)
    if line is None:
        return iter(())
    raise ValueError("neither JSON nor a CSV header has come: give a file from `rtsstats run -o`")


def _without_samples(results: list[Result]) -> list[Result]:
    """Leave out what `run --interval` recorded on the way to the totals."""
    recorded = Counter(each.process for each in results if not each.command)
    # A recording may also have samples of the processes that ran before the one that is reported.
    is_one_run = recorded.total() == len(results) and len({each.name for each in results}) == 1
    if is_one_run and len(recorded) < len(results) and all(r.partial for r in results[:-1]):
        return results[-1:]
    last = {each.process: each for each in results}
    return [r for r in results if not r.partial or r.command or last[r.process] is r]


def read(path: str | os.PathLike[str], fields: Sequence[str]) -> list[Result]:
    """The results in a file of JSON lines or CSV."""
    results = []
    try:
        with open(path, encoding="utf-8-sig") as file:
            lines = _Lines(file)
            for sample in _samples(iter(lines), fields):
                results.append(result_of(sample, fields))
                if len(results) > MAX_RESULTS:
                    raise ValueError(f"the limit is {MAX_RESULTS:,} results")
    except OSError as error:
        kind = PermissionDeniedError if isinstance(error, PermissionError) else SystemCallError
        raise kind(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadDataError(f"{os.fspath(path)} is not UTF-8 text: save it as that") from None
    except (ValueError, csv.Error) as error:
        raise BadDataError(f"{os.fspath(path)}, line {lines.number}: {error}") from None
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
