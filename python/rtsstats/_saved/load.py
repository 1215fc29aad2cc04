"""`rtsstats.load`: any recording or saved table."""

import os
import warnings
from collections.abc import Iterable

from .._api.stats import FORMAT_VERSION
from .._api.table import Table
from .._native.errors import BadDataError
from .samples import LoneTableError, Sample, entries
from .tables import read_tables, reading


class Recording(list[Sample]):
    """The samples of a file: a list of dictionaries, so `pandas.DataFrame(recording)` works.

    Attributes:
        tables: The tables that lie between the samples, such as the censuses of `watch --heap`.
    """

    __module__ = "rtsstats"

    def __init__(self, samples: Iterable[Sample] = (), tables: Iterable[Table] = ()) -> None:
        super().__init__(samples)
        self.tables = list(tables)

    def __repr__(self) -> str:
        return f"<rtsstats.Recording of {len(self)} samples and {len(self.tables)} tables>"


def _read(path: str | os.PathLike[str], notes: list[str]) -> Recording:
    recording = Recording()
    try:
        with reading(path), open(path, encoding="utf-8-sig") as file:
            for number, entry in entries(file, notes):
                if isinstance(entry, Table):
                    recording.tables.append(entry)
                elif "counters" in entry:
                    raise ValueError(f"line {number}: ticky counters, which rtsstats.ticky reads")
                elif entry.get("format_version") == FORMAT_VERSION:
                    recording.append(entry)
                else:
                    raise ValueError(f"line {number}: not a sample with format_version 1")
    except LoneTableError:
        return Recording(tables=read_tables(path))
    except ValueError as error:
        raise BadDataError(f"{os.fspath(path)}, {error}") from None
    return recording


def load(path: str | os.PathLike[str]) -> Recording | Table:
    """Open a file that the command saved as JSON or CSV, or a file of Isabelle's lines.

    A file with one table and nothing else gives that `Table`. Any other gives a `Recording`, whose
    samples have the keys of `Stats.as_dict(flat=True)` that the file has. A last line that was cut
    short is left out, with a `RuntimeWarning`.

    Raises:
        BadDataError: The file is damaged, empty or of another format.
        OSError: The file cannot be read.
    """
    notes: list[str] = []
    recording = _read(path, notes)
    for note in notes:
        warnings.warn(f"{os.fspath(path)}: {note}", RuntimeWarning, stacklevel=2)
    if not recording and not recording.tables:
        raise BadDataError(f"{os.fspath(path)} holds no table, and no sample on a line of its own")
    return recording.tables[0] if not recording and len(recording.tables) == 1 else recording
