"""A recording of one process, read a line at a time into columns."""

import math
import sys
import time
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from .lines import NUMBERS, Sample, parser_for

Column = NDArray[np.float64]

MAX_GIB = 32
MAX_LINES = 10_000_000
MAX_LINE = 65536
_SHORTEN = "split the file, or keep every tenth sample"
_PROGRESS_EVERY = 10_000


@dataclass
class Recording:
    """Each of NUMBERS is a column, with NaN where it is absent."""

    columns: dict[str, Column]
    seconds: Column
    first: Sample
    warnings: list[str]

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. A terminal is shown how far a slow read has come."""
    show_from = time.monotonic() + 0.5 if sys.stderr.isatty() else math.inf
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise ValueError(f"line {number}: longer than {MAX_LINE:,} characters")
        if number > MAX_LINES:
            raise ValueError(f"has more than {MAX_LINES:,} lines: {_SHORTEN}")
        if number % _PROGRESS_EVERY == 0 and time.monotonic() > show_from:
            print(f"read {number:,} lines", end="\r", file=sys.stderr, flush=True)
        if not line.isspace():
            yield number, line


def _row(sample: Sample) -> list[float]:
    if "missed" in sample:
        raise ValueError("a collection from --each-gc, not a sample: record without that option")
    if sample.get("format_version") != 1:
        raise ValueError("not a sample with format_version 1")
    for name in (*NUMBERS, "pid", "sampled_unix_ns"):
        value = sample.get(name)
        if value is not None and (type(value) is not int or value.bit_length() > 64):
            raise ValueError(f"{name} is not an integer of up to 64 bits")
    if sample.get("sampled_ns") is None:
        raise ValueError("the sample has no time (sampled_ns, or Isabelle's now)")
    return [math.nan if value is None else value for value in map(sample.get, NUMBERS)]


def _check_follows(before: Sample, sample: Sample) -> None:
    if sample.get("pid") != before.get("pid"):
        raise ValueError(
            f"process {sample.get('pid')} after {before.get('pid')}: choose with --pid"
        )
    for name in "process_start_ns", "runtime":
        if sample.get(name) != before.get(name):
            raise ValueError(f"{name} changes, so another program starts here: split the file")
    for name in "sampled_ns", "gcs":
        if sample.get(name) is not None and sample[name] < (before.get(name) or 0):
            what = "the count of GCs" if name == "gcs" else "the time"
            raise ValueError(f"{what} goes back, as if another recording starts: split the file")


def _samples(file: TextIO, warnings: list[str]) -> Iterator[tuple[int, Sample]]:
    parse = None
    for number, line in _lines(file):
        text = line.strip()
        # Only JSON shows that it is whole. In the others the last number may have lost digits.
        maybe_cut = not line.endswith("\n")
        try:
            parse = parse or parser_for(text)
            sample = parse(text)
            maybe_cut = maybe_cut and not text.startswith("{")
        except ValueError as error:
            if not (maybe_cut and parse):
                raise ValueError(f"line {number}: {error}") from None
        if maybe_cut:
            warnings.append(f"line {number} is left out: it has no end, so it was cut short")
        elif sample is not None:
            yield number, sample


def read(path: Path, pid: int | None) -> Recording:
    """The samples of the only process, or of `pid`. Damage raises ValueError."""
    if path.stat().st_size > MAX_GIB << 30:
        raise ValueError(f"is larger than {MAX_GIB} GiB: {_SHORTEN}")
    values = array("d")
    warnings: list[str] = []
    first: Sample = {}
    last: Sample = {}
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, sample in _samples(file, warnings):
            try:
                row = _row(sample)
                if pid is not None and sample.get("pid") != pid:
                    continue
                _check_follows(last or sample, sample)
                values.fromlist(row)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None
            except MemoryError:
                raise ValueError(f"line {number}: out of memory: {_SHORTEN}") from None
            first, last = first or sample, sample
    if not first:
        raise ValueError("holds no whole sample" + ("" if pid is None else f" of process {pid}"))
    columns = dict(zip(NUMBERS, np.frombuffer(values).reshape(-1, len(NUMBERS)).T, strict=True))
    seconds = (columns["sampled_ns"] - columns["sampled_ns"][0]) / 1e9
    return Recording(columns, seconds, first, warnings)
