"""A verdict as text, Markdown, JSON, or waivers to start from."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..._native.text import printable
from .check import Verdict
from .findings import LEVELS, Finding
from .targets import TARGETS

FORMAT_VERSION = 1
_EXAMPLES = 3
_HEADINGS = {"binary": "Breaks binaries", "source": "Breaks only source", "note": "Notes"}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _consequences(finding: Finding) -> str:
    """A sentence that counts the declarations which changed with it, and names a few."""
    if not finding.consequences:
        return ""
    subjects = dict.fromkeys(other.subject for other in finding.consequences)
    if all(subject.partition(".")[0] == finding.subject.partition(".")[0] for subject in subjects):
        where = ""
    else:
        kinds = Counter(owner.split()[0] for owner in {s.partition(".")[0] for s in subjects})
        *first, last = (count(kinds[kind], kind) for kind in sorted(kinds))
        where = f", in {', '.join(first)} and {last}" if first else f", in {last}"
    ids = [other.id for other in finding.consequences]
    examples = ", ".join(ids[:_EXAMPLES]) + (" and more" if len(ids) > _EXAMPLES else "")
    verb = "comes" if len(ids) == 1 else "come"
    return f" With it {verb} {count(len(ids), 'more change')}{where}: {examples}."


def _message(finding: Finding) -> str:
    return finding.sentence + _consequences(finding)


def _with_waiver(finding: Finding) -> str:
    return _message(finding) + ("" if finding.waiver is None else f" Waived: {finding.waiver}")


def _outcome(verdict: Verdict) -> str:
    failing = verdict.failing
    notes = sum(finding.breaks == "note" for finding in failing)
    failures = [
        count(n, noun) for n, noun in ((len(failing) - notes, "break"), (notes, "note")) if n
    ]
    passing = Counter(
        "waived" if finding.waiver else finding.breaks
        for finding in verdict.findings
        if not verdict.fails(finding)
    )
    wording = {
        "source": f"{count(passing['source'], 'source break')} accepted",
        "note": count(passing["note"], "note"),
        "waived": f"{count(passing['waived'], 'finding')} waived",
    }
    outcome = " and ".join(failures) + " under --strict" * bool(notes)
    outcome = outcome or ("Compatible for binaries" if passing["source"] else "Compatible")
    rest = " and ".join(words for name, words in wording.items() if passing[name])
    return f"{outcome}, with {rest}" if rest else outcome


def _scope(verdict: Verdict) -> str:
    checked = ", ".join(count(number, kind) for kind, number in verdict.checked.items())
    return f"Checked {checked} on {', '.join(verdict.targets)}."


def _unchecked(verdict: Verdict) -> list[str]:
    return [f"Not checked: {'; '.join(verdict.unchecked)}."] if verdict.unchecked else []


def as_table(verdict: Verdict) -> Iterator[str]:
    lines = [f"[{finding.id}] {_with_waiver(finding)}" for finding in verdict.findings]
    lines += [*_unchecked(verdict), f"{_outcome(verdict)}. {_scope(verdict)}"]
    return map(printable, lines)


def _escaped(text: str) -> str:
    # An underscore inside a word means nothing in Markdown.
    return re.sub(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def as_markdown(verdict: Verdict) -> Iterator[str]:
    yield f"## ABI check: {_outcome(verdict)}"
    sections: dict[str, list[Finding]] = {_HEADINGS[level]: [] for level in LEVELS}
    for finding in verdict.findings:
        heading = "Waived" if finding.waiver else _HEADINGS[finding.breaks]
        sections.setdefault(heading, []).append(finding)
    for heading, findings in sections.items():
        if findings:
            yield f"\n### {heading}\n\n| Id | Finding |\n|---|---|"
        for finding in findings:
            name = re.sub("[`|]", "?", printable(finding.id))
            yield f"| `{name}` | {_escaped(_with_waiver(finding))} |"
    for line in *_unchecked(verdict), _scope(verdict):
        yield f"\n{_escaped(line)}"


def as_json(verdict: Verdict) -> Iterator[str]:
    def entry(finding: Finding) -> dict[str, Any]:
        return {
            "id": finding.id,
            "breaks": finding.breaks,
            "targets": [target for target in TARGETS if target in finding.changes],
            "message": _message(finding),
            "waiver": finding.waiver,
        }

    findings = [
        entry(f) | {"fails": verdict.fails(f), "consequences": list(map(entry, f.consequences))}
        for f in verdict.findings
    ]
    yield json.dumps(
        {
            "format_version": FORMAT_VERSION,
            "compatible": not verdict.failing,
            "targets": verdict.targets,
            "checked": verdict.checked,
            "unchecked": verdict.unchecked,
            "findings": findings,
        }
    )


def as_waivers(verdict: Verdict) -> Iterator[str]:
    yield "# Keep the lines for the changes that you accept, and replace each TODO with the reason."
    for finding in verdict.failing:
        yield printable(f"# {_message(finding)}")
        others = [] if finding.waiver_covers_consequences else finding.consequences
        needed = [finding, *(other for other in others if verdict.fails(other))]
        for name in dict.fromkeys(each.alias or each.id for each in needed):
            yield printable(f"{name}  TODO")


FORMATS = {"table": as_table, "json": as_json, "markdown": as_markdown}
