"""Judging each benchmark's change."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..._native.errors import BadDataError
from ..._native.human import size
from ..._saved.values import sample_of
from ..run import RunResult
from ..stats import FORMAT_VERSION
from . import render
from .change import Change
from .limits import Limit, limit_of
from .results import Benchmark, Result, pair, read, result_of

_Side = str | os.PathLike[str] | RunResult | Iterable[RunResult]

#: What is shown if there is no limit.
_USUAL_FIELDS = ["allocated_bytes", "max_live_bytes", "process_peak_rss_bytes"]

_SAMPLED_PEAK = (
    "max_live_bytes is sampled only at major GCs, and can miss a peak between two. "
    'See "Guarding residency" in docs/ci.md.'
)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Comparison:
    """What `compare` returns. It is true only if it has passed, and prints as a table.

    Attributes:
        rows: A `Change` for each benchmark and field.
        problems: Why some benchmarks cannot be judged.
        notes: What else a reader should know, such as a change of compiler.
    """

    __module__ = "rtsstats"

    rows: tuple[Change, ...]
    problems: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def status(self) -> int:
        """The command's exit status: 2 if there are problems, else 1 for a regression, else 0."""
        return 2 if self.problems else int(any(row.verdict == "regression" for row in self.rows))

    def __bool__(self) -> bool:
        return self.status == 0

    def __repr__(self) -> str:
        return render.table(self.rows, self.problems, self.notes)

    def as_markdown(self) -> str:
        """What `rtsstats compare --format markdown` prints."""
        return render.markdown(self.rows, self.problems, self.notes)

    def as_dict(self) -> dict[str, Any]:
        """The object that `rtsstats compare --format json` prints."""
        return {
            "format_version": FORMAT_VERSION,
            "status": self.status,
            "rows": [row._asdict() for row in self.rows],
            "problems": list(self.problems),
            "notes": list(self.notes),
        }


def _unlike_runs(results: list[Result]) -> str | None:
    """The range of runs that are too far apart to be of one program. One stray run is allowed."""
    sizes = sorted(filter(None, (result.scale[1] for result in results)))
    majority = len(sizes) // 2
    if len(sizes) < 2 or (
        sizes[-1] <= 10 * sizes[0]
        and any(high <= 2 * low for low, high in zip(sizes, sizes[majority:], strict=False))
    ):
        return None
    return f"{results[0].scale[0]} goes from {size(sizes[0])} to {size(sizes[-1])}"


def _obstacle(benchmark: Benchmark) -> str | None:
    """Why none of its fields can be judged."""
    if not benchmark.new:
        return "it is missing from the new results; if it is gone for good, renew the baseline"
    for side, results in ("old", benchmark.old), ("new", benchmark.new):
        if any(result.partial for result in results):
            return f"its {side} totals are partial, as the program was not seen to shut down"
        if spread := _unlike_runs(results):
            return (
                f"its {side} runs are not of one program and input, as {spread}: "
                "give each its own --name, or use `run --each`"
            )
    # A program that fails early allocates little.
    old, new = ({r.exit_status for r in side} - {None} for side in (benchmark.old, benchmark.new))
    if unusual := new - (old or new) - {0}:
        return f"it exited with status {unusual.pop()}, which it did not in the baseline"
    return None


def _values(results: list[Result], field: str) -> list[int]:
    """Empty unless each run has a final value."""
    values = [v for r in results if not r.partial and (v := r.values[field]) is not None]
    return values if len(values) == len(results) else []


def _median(values: list[int]) -> float | None:
    if not values:
        return None
    ordered, middle = sorted(values), len(values) // 2
    doubled = ordered[middle] + ordered[-middle - 1]
    return doubled / 2 if doubled % 2 else doubled // 2


def _change(benchmark: Benchmark, field: str, limits: list[Limit], is_blocked: bool) -> Change:
    olds, news = _values(benchmark.old, field), _values(benchmark.new, field)
    old, new = _median(olds), _median(news)
    percent = verdict = None
    within_spread = False
    if old is not None and new is not None:
        percent = 100 * (new - old) / abs(old) if old else None
        within_spread = old != new and min(news) <= max(olds) and min(olds) <= max(news)
        if limits:
            verdict = "regression" if any(each.is_exceeded(old, new) for each in limits) else "ok"
    elif new is not None and not benchmark.old:
        verdict = "new"
    elif limits:
        verdict = "unknown"
    return Change(
        benchmark.name,
        field,
        old,
        new,
        percent,
        len(benchmark.old),
        len(benchmark.new),
        within_spread,
        "unknown" if is_blocked else verdict,
    )


def _absence(row: Change) -> str:
    side = "new" if row.new is None else "old"
    remedy = "; use process_peak_rss_bytes" if row.field == "max_live_bytes" else ""
    if row.field.endswith("_ns"):
        remedy = "; times may need `run --timing`"
    return f"{row.field} is absent from its {side} results{remedy}"


def _changed_runtimes(benchmarks: list[Benchmark]) -> list[str]:
    changes: dict[tuple[str, ...], list[str]] = {}
    for benchmark in benchmarks:
        sides = [
            {r.runtime for r in side if not r.partial} for side in (benchmark.old, benchmark.new)
        ]
        if all(sides) and len(sides[0] | sides[1]) > 1:
            key = tuple(" and ".join(sorted(side)) for side in sides)
            changes.setdefault(key, []).append(benchmark.name)
    return [
        f"The runtime differs for {names[0] if len(names) == 1 else f'{len(names)} benchmarks'}: "
        f"{old} before, {new} now. That alone can change the figures."
        for (old, new), names in changes.items()
    ]


def _results(side: _Side, fields: list[str]) -> list[Result]:
    if isinstance(side, str | os.PathLike):
        results, source = read(side, fields), os.fspath(side)
    else:
        runs = [side] if isinstance(side, RunResult) else side
        results, source = [result_of(sample_of(run.as_dict()), fields) for run in runs], "the list"
    if not results:
        raise BadDataError(f"{source} has no results, so there is nothing to compare")
    return results


def compare_with_limits(old: _Side, new: _Side, limits: Sequence[Limit]) -> Comparison:
    """`compare`, once the limits are parsed."""
    limits_of = {each.field: [x for x in limits if x.field == each.field] for each in limits}
    fields = list(limits_of) or _USUAL_FIELDS
    benchmarks = pair(_results(old, fields), _results(new, fields))
    rows, problems = [], []
    for benchmark in benchmarks:
        if obstacle := _obstacle(benchmark):
            problems.append(f"{benchmark.name}: {obstacle}")
        for field in fields:
            row = _change(benchmark, field, limits_of.get(field, []), bool(obstacle))
            if row.verdict == "unknown" and not obstacle:
                problems.append(f"{benchmark.name}: {_absence(row)}")
            if row.verdict or row.old is not None or row.new is not None:
                rows.append(row)
    notes = _changed_runtimes(benchmarks)
    if "max_live_bytes" in limits_of:
        notes.append(_SAMPLED_PEAK)
    return Comparison(rows=tuple(rows), problems=tuple(problems), notes=tuple(notes))


def compare(
    old: _Side, new: _Side, *, fail_above: Mapping[str, str | int] | None = None
) -> Comparison:
    """Compare results of `run` with a baseline, as `rtsstats compare` does.

    >>> assert rtsstats.compare("main.jsonl", result, fail_above={"allocated_bytes": "2%"})

    Args:
        old, new: Each is a file that `rtsstats run -o` wrote, a `RunResult`, or several of those.
        fail_above: How much each field may grow: "2%", "10MB", or a number in the field's unit.

    Raises:
        InvalidError: A field or a limit is wrong.
        BadDataError: A file is damaged or of another kind, or a side has no results.
        OSError: A file cannot be read.
    """
    limits = [limit_of(field, amount) for field, amount in (fail_above or {}).items()]
    return compare_with_limits(old, new, limits)
