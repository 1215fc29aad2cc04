"""JSON, of which a recording has many lines that differ only in their digits."""

import itertools
import json
import re
from typing import Any

from .._api.table import Table
from .values import Sample, sample_of, table_of

_START = '{"format_version":1,'
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
#: A number with a fraction, an exponent or 20 digits must be looked at each time.
_UNUSUAL = re.compile(rb":\s*-?0+[.eE]|0{20}")
_MAX_SHAPES = 200


class BrokenJsonError(ValueError):
    """The text is no JSON, as when its end is missing."""


class JsonLines:
    """A line with the shape of a sample that has been checked needs no check of its own."""

    def __init__(self, *, only_tables: bool) -> None:
        self._only_tables = only_tables
        #: For a line with each digit made 0, the names in its sample.
        self._shapes: dict[bytes, list[str]] = {}

    def parse(self, text: str) -> list[Sample | Table]:
        """The entries in one value of JSON. Damage raises ValueError."""
        shape = text.encode().translate(_ZEROS) if text.startswith(_START) else b""
        names = self._shapes.get(shape)
        if names and self._only_tables:
            return []
        saved = _decode(text)
        if names:
            last_gc = saved.pop("gc").values()
            return [dict(zip(names, itertools.chain(saved.values(), last_gc), strict=True))]
        if isinstance(saved, list):
            return list(map(_entry_of, saved))
        last_gc = saved.get("gc") if shape else None
        count = len(saved) - 1 + len(last_gc) if isinstance(last_gc, dict) else None
        entry = _entry_of(saved)
        if isinstance(entry, dict) and len(entry) == count and not _UNUSUAL.search(shape):
            if len(self._shapes) == _MAX_SHAPES:
                self._shapes.clear()
            self._shapes[shape] = list(entry)
        return [entry]


def _decode(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if re.match(r'[^{"]*[^{"\s][^{"]*\{"', text[:200]) and not re.match(r"\s*\[\s*\{", text):
            raise ValueError(
                "text stands before the JSON, as a log's time does: remove it"
            ) from None
        raise BrokenJsonError(f"broken JSON at character {error.pos + 1}") from None
    except ValueError:  # Python's own words would advise a change to its settings.
        raise ValueError("a number with thousands of digits") from None
    except RecursionError:
        raise ValueError("JSON that is nested too deeply") from None


def _entry_of(saved: Any) -> Sample | Table:
    if not isinstance(saved, dict):
        raise ValueError("not a JSON object")
    return table_of(saved) if "table" in saved else sample_of(saved)
