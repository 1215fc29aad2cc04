"""Naming processes so that their series outlast a restart."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

Labels = dict[str, str]

#: The labels that our own series use.
RESERVED_LABELS = frozenset(
    ["pid", "service", "replica", "runtime", "runtime_version", "command", "le", "name", "space"]
)


@dataclass
class Match:
    """One --match, and the --service that follows it."""

    pattern: re.Pattern[str]
    service: str | None = None


def first_match(matches: list[Match], command: str) -> Match | None:
    """A process belongs to the first pattern that its command line has."""
    return next((match for match in matches if match.pattern.search(command)), None)


def labels_for(pid: int, service: str | None, in_use: Iterable[Labels]) -> Labels:
    """A service's process takes the lowest free number, which a restart will give it again."""
    if service is None:
        return {"pid": str(pid)}
    taken = {labels["replica"] for labels in in_use if labels.get("service") == service}
    replica = next(number for number in map(str, itertools.count()) if number not in taken)
    return {"service": service, "replica": replica}
