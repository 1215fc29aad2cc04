"""Reporting one cause as one finding, with what follows from it listed underneath."""

import re

from .findings import SYMBOL_VERSIONS, Finding


def fold(findings: list[Finding], written_types: dict[str, str], strict: bool) -> list[Finding]:
    """The findings that stand alone. Each other becomes a consequence of one of them.

    A waiver of a typedef covers the declarations that are written with it, unless `strict`. Other
    causes are inferred, so their waivers cover nothing more, and the consequences stand alone.
    """
    causes = _Causes(findings, written_types)
    kept = []
    for finding in findings:
        is_typedef = finding.subject.startswith("typedef ")
        finding.waiver_covers_consequences = is_typedef and bool(written_types) and not strict
        if finding.subject == SYMBOL_VERSIONS:  # It says no more and no less than its parts.
            finding.waiver_covers_consequences = True
            waivers = [f.waiver for f in findings if f.worst.cause == SYMBOL_VERSIONS]
            finding.waiver = finding.waiver or (waivers[0] if all(waivers) else None)
    for finding in findings:
        root = causes.root_of(finding)
        is_left_over = root.waiver and not finding.waiver and not root.waiver_covers_consequences
        if root is finding or is_left_over:
            kept.append(finding)
        else:
            finding.waiver = finding.waiver or root.waiver
            root.consequences.append(finding)
    return kept


class _Causes:
    def __init__(self, findings: list[Finding], written_types: dict[str, str]) -> None:
        self._written = written_types
        self._by_subject: dict[str, Finding] = {}
        #: The changed typedefs and sizes of arrays, which can be part of another type.
        self._ingredients: list[Finding] = []
        self._uses: dict[str, set[str]] = {}
        self._direct: dict[Finding, Finding | None] = {}
        for finding in findings:
            change = finding.worst
            if change.kind not in ("moved", "realigned", "passing"):
                self._by_subject.setdefault(change.subject, finding)
            if change.text.startswith("was appended to"):  # It stands for the struct's growth.
                self._by_subject.setdefault(change.subject.rpartition(".")[0], finding)
            if change.types and change.subject.startswith(("typedef ", "constant ")):
                self._ingredients.append(finding)

    def root_of(self, finding: Finding) -> Finding:
        """The first cause that is at least as bad as the finding, or else the finding itself."""
        chain = [finding]
        while cause := self._cause_of(chain[-1]):
            if cause in chain:
                # Two typedefs changed alike, and baselines do not say which uses which.
                return min(chain[chain.index(cause) :], key=lambda f: f.subject)
            chain.append(cause)
        return chain[-1]

    def _cause_of(self, finding: Finding) -> Finding | None:
        if finding not in self._direct:
            subjects = {change.cause for change in finding.changes.values()}
            named = [self._by_subject.get(subject or "") for subject in subjects]
            cause: Finding | None
            if all(named):
                cause = min(filter(None, named), key=lambda f: f.subject)
            else:
                cause = next((i for i in self._ingredients if self._explains(i, finding)), None)
            is_as_bad = cause and cause is not finding and cause.is_at_least(finding.breaks)
            self._direct[finding] = cause if is_as_bad else None
        return self._direct[finding]

    def _explains(self, ingredient: Finding, finding: Finding) -> bool:
        """Whether the finding's type changed in the same way, and in no other, on each target."""
        if ingredient is finding or finding.subject.startswith("constant "):
            return False
        for target, change in finding.changes.items():
            theirs = ingredient.changes.get(target)
            if not (change.types and theirs and theirs.types):
                return False
            if not _differ_only_by(change.types, theirs.types):
                return False
        kind, name = ingredient.subject.split(" ", 1)
        return kind == "constant" or not self._written or name in self._typedefs_in(finding.subject)

    def _typedefs_in(self, subject: str) -> set[str]:
        """The words of its written type, and of the typedefs among those, and so on."""
        if subject not in self._uses:
            words = self._uses[subject] = set()
            waiting = [subject]
            while waiting:
                new = set(re.findall(r"\w+", self._written.get(waiting.pop(), ""))) - words
                words |= new
                waiting += (f"typedef {word}" for word in new)
        return self._uses[subject]


def _differ_only_by(whole: tuple[str, str], part: tuple[str, str]) -> bool:
    """Whether replacing the old part by the new one, in some places, gives the new whole."""
    if part[0] not in whole[0] or part[1] not in whole[1]:
        return False
    either = "|".join(map(re.escape, sorted(part, key=len, reverse=True)))
    return re.split(either, whole[0]) == re.split(either, whole[1])
