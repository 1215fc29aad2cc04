"""What grows in the heap: which constructors, threads or pinned blocks, and what holds them."""

from dataclasses import dataclass

import numpy as np

from ..._api.table import Table
from ..heap_diff import Change, changes, seconds_between
from .evidence import old_data
from .finding import Finding, sentences
from .recording import Recording
from .trend import Margins, Trend, trend_of
from .units import MIB, human

_MOST_SUSPECTS, _LEAST_SHARE = 4, 0.03
_THREADS = Margins(noise=200, noise_share=0.05, tolerance=10, creep=1)
#: Less than this is not worth calling the bulk of a heap.
_BULK_BYTES = 16 * MIB
_PINNED = (
    "A pinned object, such as a ByteString, cannot be moved, so a small one keeps its whole block "
    "alive. Keep long-lived strings in an unpinned type, such as ShortByteString."
)


def short_name(name: str, space: str | None = None, place: str | None = None) -> str:
    """A row of a census for people: without its package, and with where it is from."""
    package, colon, rest = name.partition(":")
    shown = rest if colon and package and "." in rest else name
    return f"{shown} ({place or space})" if place or space else shown


@dataclass
class Suspects:
    """The rows that grew between two censuses, most first."""

    rows: list[Change]
    newer: Table

    @property
    def total(self) -> int:
        return sum(row.growth_bytes for row in self.rows)

    @property
    def chief(self) -> list[Change]:
        least = _LEAST_SHARE * self.total
        return [row for row in self.rows[:_MOST_SUSPECTS] if row.growth_bytes >= least]

    def __str__(self) -> str:
        named = ", ".join(
            f"{short_name(row.name, row.space, row.location or row.module)} "
            f"+{human(row.growth_bytes)}"
            for row in self.chief
        )
        counted = "" if self.newer.method == "live" else ", counting garbage"
        return f"What grew most{counted}: {named}."


def suspects_of(r: Recording, *, live: bool, within: Trend | None = None) -> Suspects | None:
    """From the first and last marks or censuses, perhaps only those in the time of a trend."""
    start, stop = (within.start, within.stop) if within else (0, np.inf)
    tables = [table for at, table in r.censuses(live=live) if start <= at <= stop]
    if len(tables) < 2:
        return None
    grown = [
        row for row in changes(tables[0], tables[-1]) if row.growth_bytes > (row.error_bytes or 0)
    ]
    found = Suspects(grown, tables[-1])
    return found if found.chief else None


def retainer_of(r: Recording) -> str | None:
    """`report --live` has asked for the retainers of a chief suspect, so the first row is that."""
    tables = r.tables_named("retainers")
    row = tables[-1][1][0] if tables and tables[-1][1] else {}
    return str(row["path"]) if row.get("count") and row["path"] else None


def _thread_group(before: Table, after: Table) -> tuple[str, str]:
    """The name and a description of the group of threads that grew most."""
    counts = {(row["state"], row["label"]): int(row["count"] or 0) for row in before}
    row = max(
        after, key=lambda row: int(row["count"] or 0) - counts.get((row["state"], row["label"]), 0)
    )
    label = f' and labelled "{row["label"]}"' if row["label"] else ""
    return str(
        row["label"] or row["state"]
    ), f"Most of the new ones are in state {row['state']}{label}."


def _stack_bytes(threads: Table) -> int:
    return sum(int(row["stack_bytes"] or 0) for row in threads)


def thread_counts(r: Recording) -> Trend | None:
    """From the samples if they count threads, and else from the tables."""
    tables = [(at, table.total) for at, table in r.tables_named("threads") if table.total]
    counted = np.array(tables, dtype=np.float64).reshape(-1, 2)
    return trend_of(r.seconds, r["threads_total"], _THREADS) or trend_of(
        counted[:, 0], counted[:, 1], _THREADS
    )


def in_threads(r: Recording) -> Finding | None:
    """Threads that pile up, or whose stacks are most of the heap."""
    tables = [table for _, table in r.tables_named("threads") if table.total and table]
    if (counts := thread_counts(r)) and counts.grows:
        finding = Finding(
            "threads",
            f"Threads pile up, by {human(counts.rate, '')} a second.",
            f"Their number rose from {counts.base.value:,.0f} to {counts.end.value:,.0f}.",
        )
        if len(tables) > 1 and (seconds := seconds_between(tables[0], tables[-1])):
            name, group = _thread_group(tables[0], tables[-1])
            stacks = _stack_bytes(tables[-1])
            finding.reason += f" {group} The stacks of all threads take {human(stacks)}."
            finding.bytes_per_second = (stacks - _stack_bytes(tables[0])) / seconds
            finding.suspects = [name]
        finding.reason += " Look for threads that wait for something that never comes."
        return finding
    stacks = _stack_bytes(tables[-1]) if tables else 0
    if stacks > _BULK_BYTES and stacks > old_data(r)[-1] / 2:
        return Finding(
            "threads",
            "Most of the heap is in threads.",
            f"The stacks of {tables[-1].total:,} threads take {human(stacks)}.",
        )
    return None


def _pinned_bytes(census: Table, column: str) -> int:
    return sum(int(row[column] or 0) for row in census if row["space"] == "pinned")


def _payload(census: Table) -> str | None:
    if census.method != "live":
        return None
    blocks, payload = (human(_pinned_bytes(census, name)) for name in ("bytes", "payload_bytes"))
    return f"Blocks of {blocks} are kept for {payload} of live objects."


def _large_without_census(r: Recording, growth: Trend) -> Finding | None:
    within = (r.seconds >= growth.start) & (r.seconds <= growth.stop)
    large = trend_of(r.seconds[within], r["last_gc_large_objects_bytes"][within], growth.margins)
    if not large or not large.grows or large.rate < growth.rate / 2:
        return None
    return Finding(
        "pinned",
        "The growth is in pinned or large objects.",
        f"They rose {large}. It takes a census, as from `rtsstats heap`, to tell the two apart. "
        + _PINNED,
        large.rate,
    )


def in_pinned(r: Recording, growth: Trend | None, suspects: Suspects | None) -> Finding | None:
    """Pinned blocks that are most of the growth, or most of the heap and half empty."""
    if growth and not suspects:
        return _large_without_census(r, growth)
    if growth and suspects:
        rows = [row for row in suspects.rows if row.space == "pinned"]
        if (share := sum(row.growth_bytes for row in rows) / suspects.total) > 0.5:
            return Finding(
                "pinned",
                "The growth is in pinned blocks.",
                sentences(f"They are {share:.0%} of it.", _payload(suspects.newer), _PINNED),
                share * growth.rate,
                suspects=[row.name for row in rows],
            )
    for _, mark in r.censuses(live=True)[-1:]:
        unused = _pinned_bytes(mark, "bytes") - _pinned_bytes(mark, "payload_bytes")
        if unused > max(_BULK_BYTES, mark.total_bytes / 2):
            headline = "Most of the heap is unused room in pinned blocks."
            return Finding("pinned", headline, sentences(_payload(mark), _PINNED))
    return None
