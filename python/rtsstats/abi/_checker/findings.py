"""What a comparison finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Breaks = Literal["binary", "source", "note"]
#: From the worst to the mildest.
LEVELS: list[Breaks] = ["binary", "source", "note"]
#: In place of a target, for a change that is the same on all: one of a symbol or a file.
NO_TARGET = ""
#: The subject of the finding that stands for all the symbols that lost their version.
SYMBOL_VERSIONS = "library symbol-versions"


class Change(NamedTuple):
    """A change on one target. `text` completes a sentence whose subject is `subject`."""

    kind: str
    subject: str
    text: str
    breaks: Breaks
    #: Why a note is no break, or a sentence to follow a break.
    remark: str = ""
    #: A narrower id, by which it can also be waived.
    alias: str | None = None
    #: The subject of the change that brought this one about.
    cause: str | None = None
    #: The old and the new type, if a type changed.
    types: tuple[str, str] | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.subject.split(' ', 1)[1]}"


@dataclass(eq=False)
class Finding:
    """One change, over all the targets that have it."""

    changes: dict[str, Change]
    waiver: str | None = None
    #: The findings that this one brought about, and that are reported with it.
    consequences: list["Finding"] = field(default_factory=list)
    waiver_covers_consequences: bool = False

    @property
    def worst(self) -> Change:
        return min(self.changes.values(), key=lambda change: LEVELS.index(change.breaks))

    @property
    def id(self) -> str:
        return self.worst.id

    @property
    def subject(self) -> str:
        return self.worst.subject

    @property
    def breaks(self) -> Breaks:
        return self.worst.breaks

    @property
    def alias(self) -> str | None:
        aliases = {c.alias for c in self.changes.values() if c.breaks == self.breaks}
        return aliases.pop() if len(aliases) == 1 else None

    def is_at_least(self, level: Breaks) -> bool:
        return LEVELS.index(self.breaks) <= LEVELS.index(level)

    @property
    def sentence(self) -> str:
        targets: dict[str, list[str]] = {}
        for target, change in self.changes.items():
            targets.setdefault(change.text, []).append(target)
        what = ", and ".join(
            text if names == [NO_TARGET] else f"{text} on {', '.join(names)}"
            for text, names in targets.items()
        )
        remark = self.worst.remark
        if self.breaks == "note":
            return f"{self.subject} {what}; this is a note, as {remark}."
        effect = "binaries" if self.breaks == "binary" else "only source"
        return f"{self.subject} {what}; this breaks {effect}.{f' {remark}.' if remark else ''}"


def gather(changes: dict[str, list[Change]]) -> list[Finding]:
    """Join each target's changes. The worst findings come first."""
    findings: dict[tuple[str, str], Finding] = {}
    for target, listed in changes.items():
        for change in listed:
            findings.setdefault((change.id, change.subject), Finding({})).changes[target] = change
    return sorted(findings.values(), key=lambda finding: LEVELS.index(finding.breaks))
