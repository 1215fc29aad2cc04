"""What a comparison finds, and the file that waives some of it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from .model import CheckError, require_file

Breaks = Literal["binary", "source"]
_ID = re.compile(r"\[?([a-z][a-z\d-]*:[^\s:\]]+)\]?:?(?:\s+(.*))?", re.IGNORECASE)
MAX_WAIVERS_MIB = 16


class Change(NamedTuple):
    """A break on one target. `text` completes a sentence whose subject is `subject`."""

    kind: str
    subject: str
    text: str
    breaks: Breaks

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.subject.split(' ', 1)[1]}"


@dataclass
class Finding:
    """One change, over all the targets that have it."""

    id: str
    subject: str
    breaks: Breaks = "source"
    #: Each wording, with its targets.
    texts: dict[str, list[str]] = field(default_factory=dict)
    waiver: str | None = None

    @property
    def targets(self) -> list[str]:
        return [target for targets in self.texts.values() for target in targets]

    @property
    def sentence(self) -> str:
        parts = (f"{text} on {', '.join(targets)}" for text, targets in self.texts.items())
        effect = "binaries" if self.breaks == "binary" else "only source"
        return f"{self.subject} {', and '.join(parts)}; this breaks {effect}."


def gather(changes: dict[str, list[Change]]) -> list[Finding]:
    """Join each target's changes. Those that break binaries come first."""
    findings: dict[tuple[str, str], Finding] = {}
    for target, listed in changes.items():
        for change in listed:
            finding = findings.setdefault(
                (change.id, change.subject), Finding(change.id, change.subject)
            )
            finding.texts.setdefault(change.text, []).append(target)
            if change.breaks == "binary":
                finding.breaks = "binary"
    return sorted(findings.values(), key=lambda finding: finding.breaks != "binary")


def read_waivers(path: Path) -> dict[str, str]:
    """The reason for each id, from lines of "ID REASON"."""
    require_file(path, "waivers", MAX_WAIVERS_MIB)
    waivers = {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        match = _ID.fullmatch(line.strip())
        if not match or not (match[2] or "").strip("# "):
            raise CheckError(
                f"{path}:{number}: a waiver is a finding's id and then the reason; "
                "start a comment with #"
            )
        kind, _, name = match[1].partition(":")
        waivers[f"{kind.lower()}:{name}"] = match[2].strip("# ")
    return waivers
