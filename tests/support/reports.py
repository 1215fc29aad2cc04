"""Judging recordings in the tests' own process."""

import dataclasses
import io
import json
import lzma

from rtsstats._commands.report.judge import judge
from rtsstats._commands.report.recording import read_from
from rtsstats._saved.reader import Reader

from .host import TESTS

FOLDER = TESTS / "fixtures/report"


def text_of(name):
    return lzma.decompress((FOLDER / f"{name}.xz").read_bytes()).decode()


def recording_of(text):
    return read_from(Reader(io.StringIO(text), "recording"), None)


def findings_of(recording):
    """By id, in their order."""
    return {each["id"]: each for each in json.loads(judge(recording)[1])["findings"]}


def part(r, start, stop):
    """These samples and the tables among them, as if no more had been recorded."""
    seconds = r.seconds[start:stop]
    return dataclasses.replace(
        r,
        columns={name: column[start:stop] for name, column in r.columns.items()},
        seconds=seconds - seconds[0],
        tables=[(at - seconds[0], t) for at, t in r.tables if seconds[0] <= at <= seconds[-1]],
    )


def bounds_of(finding):
    least, most = (finding[f"bytes_per_second_at_{end}"] for end in ("least", "most"))
    return least or 0, float("inf") if most is None else most
