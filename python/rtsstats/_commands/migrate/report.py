"""What the command prints."""

import difflib
import io
import json
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from ..._native.text import printable
from .files import language
from .source import Source

PROGRESS_SECONDS = 0.1


def progress(label: str, sources: list[Source]) -> Iterator[Source]:
    """Go through files, counting them on a terminal."""
    if not sys.stderr.isatty():
        yield from sources
        return
    due = 0.0
    for number, source in enumerate(sources, 1):
        if time.monotonic() >= due:
            due = time.monotonic() + PROGRESS_SECONDS
            print(f"\r{label} {number}/{len(sources)}", end="", file=sys.stderr, flush=True)
        yield source
    print("\r\033[K", end="", file=sys.stderr, flush=True)


def _records(sources: list[Source]) -> Iterator[dict[str, Any]]:
    for source in sources:
        for use in sorted(source.uses, key=lambda each: each.offset):
            line, column = source.position(use.offset)
            yield {
                "file": str(source.path),
                "line": line,
                "column": column,
                "language": language(source.path),
                "name": use.name,
                "replacement": use.replacement,
                "warning": use.warning,
                "manual": use.manual,
                "rewritable": source.rewritten is not None,
            }


def table(sources: list[Source]) -> Iterator[str]:
    """The uses, in the form of a compiler's messages."""
    for use in _records(sources):
        head = "{file}:{line}:{column}: {name}".format_map(use)
        yield printable(f"{head} -> {use['replacement']}" if use["replacement"] else head)
        for key, label in {"warning": "warning", "manual": "by hand"}.items():
            if use[key]:
                yield printable(f"    {label}: {use[key]}")


def document(sources: list[Source], written: list[Source], left: list[Source]) -> str:
    """The whole outcome as one line of JSON."""
    problems = [{"file": str(s.path), "message": s.problem} for s in sources if s.problem]
    return json.dumps(
        {
            "format_version": 1,
            "files": len(sources),
            "uses": list(_records(left)),
            "rewritten": list(_records(written)),
            "problems": problems,
        }
    )


def diff(source: Source) -> bytes:
    """A file's rewrite, for `patch -p0`."""
    old = io.BytesIO(source.bom + source.data).readlines()
    new = io.BytesIO(source.bom + (source.rewritten or source.data)).readlines()
    name = os.fsencode(printable(str(source.path))) + b"\t"
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, name, name)
    unended = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + unended for line in lines)


def for_terminal(patch: bytes) -> bytes:
    """A patch to be read and not applied, so that the file's control characters can go."""
    lines = patch.decode(errors="surrogateescape").replace("\r\n", "\n").split("\n")
    return "\n".join(printable(line.expandtabs()) for line in lines).encode()
