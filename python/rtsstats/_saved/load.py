"""`rtsstats.load`: any recording or saved table."""

import os
import warnings
from collections.abc import Iterable

from .._api.table import Table
from .._native.errors import BadDataError
from .reader import reading
from .values import Sample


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


def load(path: str | os.PathLike[str]) -> Recording | Table:
    """Open a file that the command saved as JSON or CSV, or a file of Isabelle's lines.

    A file with one table and nothing else gives that `Table`. Any other gives a `Recording`, whose
    samples have the keys of `Stats.as_dict(flat=True)` that the file has. A last line that was cut
    short is left out, with a `RuntimeWarning`.

    Raises:
        BadDataError: The file is damaged, empty or of another format.
        OSError: The file cannot be read.
    """
    recording = Recording()
    with reading(path) as reader:
        for entry in reader.entries():
            (recording.tables if isinstance(entry, Table) else recording).append(entry)
    for note in reader.notes:
        warnings.warn(f"{reader.name}, {note}", RuntimeWarning, stacklevel=2)
    if not recording and not recording.tables:
        raise BadDataError(f"{reader.name} holds no table and no sample")
    return recording.tables[0] if not recording and len(recording.tables) == 1 else recording
