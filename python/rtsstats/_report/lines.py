"""One line of a recording, in any of its three formats, as a sample with CSV's names."""

import csv
import json
import re
from collections.abc import Callable
from typing import Any

Sample = dict[str, Any]

MAX_BRACKETS = 500

#: The numbers that a report uses.
NUMBERS = (
    "sampled_ns", "gcs", "major_gcs", "allocated_bytes", "max_live_bytes", "mutator_elapsed_ns",
    "gc_elapsed_ns", "last_gc_live_bytes", "last_gc_elapsed_ns", "major_live_bytes", "heap_bytes",
    "heap_free_last_gc_bytes", "process_rss_bytes", "process_lazy_free_bytes",
    "process_memory_limit_bytes", "threads_total", "threads_running", "threads_wait_io",
    "threads_wait_mutex", "threads_wait_condvar", "threads_wait_signal",
    *(f"user_counter_{index}" for index in range(8)),
)  # fmt: skip
_CSV_INTEGERS = (*NUMBERS, "format_version", "pid", "process_start_ns", "sampled_unix_ns")

#: What Isabelle keeps in the user counters, in their order.
TASKS = ("tasks_ready", "tasks_pending", "tasks_running", "tasks_passive", "tasks_urgent")
WORKERS = ("workers_total", "workers_active", "workers_waiting")
_PROPERTIES = {
    "now": "sampled_ns",
    "time_elapsed": "mutator_elapsed_ns",
    "time_elapsed_gc": "gc_elapsed_ns",
    "full_gcs": "major_gcs",
    "partial_gcs": "partial_gcs",
    "size_heap": "heap_bytes",
    "size_heap_free_last_gc": "heap_free_last_gc_bytes",
    "threads_total": "threads_total",
    "threads_in_ml": "threads_running",
    **{f"threads_wait_{on}": f"threads_wait_{on}" for on in ("io", "mutex", "condvar", "signal")},
    **{key: f"user_counter_{index}" for index, key in enumerate(TASKS + WORKERS)},
}


def _json(line: str) -> Sample:
    if line.count("{") + line.count("[") > MAX_BRACKETS:  # It bounds the parser's recursion.
        raise ValueError(f"JSON with more than {MAX_BRACKETS} opening brackets")
    try:
        sample = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"broken JSON at column {error.colno}") from None
    except ValueError:  # Python's own words would advise a change to its settings.
        raise ValueError("a number with thousands of digits") from None
    if not isinstance(sample, dict):
        raise ValueError("not a JSON object")
    if isinstance(gc := sample.get("gc"), dict):
        sample["last_gc_live_bytes"] = gc.get("live_bytes")
        sample["last_gc_elapsed_ns"] = gc.get("elapsed_ns")
    return sample


def _isabelle(line: str) -> Sample:
    sample: Sample = {"format_version": 1, "isabelle": True}
    pairs = line.lower().split(",")
    if len(pairs) != line.count("=") or line.count("now=") > 1:
        raise ValueError("not a list of key=value")
    for pair in pairs:
        key, _, text = pair.partition("=")
        if name := _PROPERTIES.get(key.strip()):
            # Older releases print ML's minus sign, as in 9.9E~5.
            number = text.replace("~", "-")
            try:
                sample[name] = round(float(number) * 1e9) if name.endswith("_ns") else int(number)
            except (ValueError, OverflowError):
                raise ValueError(f"{key.strip()} is not a number") from None
    if "major_gcs" in sample and "partial_gcs" in sample:
        sample["gcs"] = sample["major_gcs"] + sample["partial_gcs"]
    sample["sampled_unix_ns"] = sample.get("sampled_ns")
    return sample


def _cells(line: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], strict=True))]
    except csv.Error as error:
        raise ValueError(f"broken CSV: {error}") from None


class _Csv:
    """Rows under the latest header, of which joined files have several."""

    def __init__(self) -> None:
        self.header: list[str] = []

    def __call__(self, line: str) -> Sample | None:
        cells = _cells(line)
        if "format_version" in line.lower():
            self.header = [cell.lower() for cell in cells]
            return None
        if not any(cells):  # A spreadsheet's blank line.
            return None
        if len(cells) != len(self.header):
            raise ValueError(f"{len(cells)} columns under a header of {len(self.header)}")
        sample: Sample = dict(zip(self.header, cells, strict=True))
        try:
            for name in _CSV_INTEGERS:
                sample[name] = int(text) if (text := sample.get(name)) else None
        except ValueError:
            raise ValueError(f"{name} is not an integer") from None
        return sample


def parser_for(first: str) -> Callable[[str], Sample | None]:
    """The parser of a file that starts so. It raises ValueError, and gives None for no sample."""
    if first.startswith("{"):
        return _json
    if re.match(r"\w+=", first):
        return _isabelle
    if "format_version" in _cells(first.lower()):
        return _Csv()
    raise ValueError(
        "not UTF-8 JSON lines, comma-separated CSV or Isabelle's properties: "
        "record with `rtsstats watch PID -o FILE`"
    )
