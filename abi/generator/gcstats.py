"""Load abi/gcstats.toml: the mapping behind the deprecated GCStats layer."""

from dataclasses import dataclass
from typing import Literal

from .manifest import Manifest, ManifestError, read_toml

DIVISORS = {None: 1, "mebibytes": 2**20, "seconds": 10**9}


@dataclass(frozen=True)
class OldField:
    """One field of GCStats. The file explains the members."""

    name: str
    c_name: str
    source: str
    c_offset: int | None = None
    conversion: Literal["mebibytes", "seconds"] | None = None
    pitfall: str | None = None
    warning: str | None = None

    @property
    def divisor(self) -> int:
        return DIVISORS[self.conversion]

    @property
    def is_double(self) -> bool:
        return self.conversion == "seconds"

    @property
    def in_ghc_8_0(self) -> bool:
        return self.c_offset is not None


def old_fields(manifest: Manifest) -> list[OldField]:
    entries = read_toml(manifest.directory / "gcstats.toml")["field"]
    fields = [OldField(**entry) for entry in entries]
    units = {field.name: field.unit for field in manifest.fields}
    for field in fields:
        if field.source not in units or field.is_double != (units[field.source] == "ns"):
            raise ManifestError(f"{field.name} cannot come from {field.source} with its conversion")
    return fields
