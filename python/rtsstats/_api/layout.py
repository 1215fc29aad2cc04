"""The check, at import, that the package and the loaded library mean the same struct."""

from collections.abc import Iterator

from .. import abi
from .._generated.fields import Fields


def check() -> None:
    """Raise ImportError, naming each field that disagrees."""
    found = "; ".join(_disagreements())
    if found:
        raise ImportError(
            f"rtsstats does not match the librtsstats that was loaded: {found}. "
            "Reinstall the package, and look for another copy in LD_LIBRARY_PATH or LD_PRELOAD"
        )


def _disagreements() -> Iterator[str]:
    # A field that only one side knows is fine, as long as the other has nothing in its place.
    fields = abi.fields()
    by_name = {field.name: field for field in fields}
    by_offset = {field.offset: field for field in fields}
    for slot in Fields._SLOTS:
        theirs = by_name.get(slot.name) or by_offset.get(slot.offset)
        if theirs and (theirs.name, theirs.offset, theirs.type) != slot:
            yield (
                f"the package has {slot.name} as {slot.type} at offset {slot.offset}, "
                f"but the library has {theirs.name} as {theirs.type} at offset {theirs.offset}"
            )
