"""The rows of a comparison."""

from typing import NamedTuple


class Change(NamedTuple):
    """One field of one benchmark. `old` and `new` are medians, and None where there is none.

    `verdict` is "ok", "regression", "unknown" (it cannot be judged), "new" (it has no baseline), or
    None if the field has no limit. `within_spread` says that it changed, but that the old runs'
    range overlaps the new runs'.
    """

    name: str
    field: str
    old: float | None
    new: float | None
    percent: float | None
    old_runs: int
    new_runs: int
    within_spread: bool
    verdict: str | None


Change.__module__ = "rtsstats"
