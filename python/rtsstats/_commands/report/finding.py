"""One thing that a report has to say."""

from dataclasses import dataclass, field

#: The ids that say that memory does not grow.
ALL_CLEARS = ("levelled", "spike", "steady")


@dataclass
class Finding:
    """Its members are the keys of the JSON. The text may hold a target's names, unescaped."""

    id: str
    headline: str
    reason: str
    bytes_per_second: float | None = None
    seconds_to_limit: float | None = None
    suspects: list[str] = field(default_factory=list)
    retainer: str | None = None


def sentences(*parts: str | None) -> str:
    """Join those that are there."""
    return " ".join(filter(None, parts))
