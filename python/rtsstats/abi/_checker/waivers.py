"""The file of findings that a project accepts."""

import fnmatch
import re
from dataclasses import dataclass, field
from pathlib import Path

from .findings import Finding
from .model import CheckError, require_file

MAX_MIB = 16
_LINE = re.compile(r"\[?([a-z*?][a-z\d*?-]*:[^\s:\]]+)\]?:?(?:\s+(.*))?", re.IGNORECASE)


@dataclass
class Waivers:
    #: The reason for each id or pattern.
    reasons: dict[str, str] = field(default_factory=dict)

    def apply(self, findings: list[Finding]) -> list[str]:
        """Give each finding its waiver, and return the ids and patterns that match none."""
        patterns = [waiver for waiver in self.reasons if "*" in waiver or "?" in waiver]
        used = set()
        for finding in findings:
            ids = list(filter(None, [finding.id, finding.alias]))
            matches = [name for name in ids if name in self.reasons]
            matches += [p for p in patterns if any(fnmatch.fnmatchcase(name, p) for name in ids)]
            finding.waiver = self.reasons[matches[0]] if matches else None
            used.update(matches)
        return sorted(self.reasons.keys() - used)


def read(path: Path) -> Waivers:
    """From lines of "ID REASON"."""
    require_file(path, "waivers", MAX_MIB)
    reasons = {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        match = _LINE.fullmatch(line.strip())
        if not match or not (match[2] or "").strip("# "):
            raise CheckError(
                f"{path}:{number}: a waiver is a finding's id and then the reason; "
                "start a comment with #"
            )
        kind, _, name = match[1].partition(":")
        reasons[f"{kind.lower()}:{name}"] = match[2].strip("# ")
    return Waivers(reasons)
