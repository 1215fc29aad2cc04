"""The exported symbols of a shared library."""

from pathlib import Path
from typing import Any

from .model import CheckError, Interface

MAX_SECTIONS = 10_000
MAX_SYMBOLS = 1_000_000
MAX_VERSIONS = 10_000
_VERSION_INDEX = 0x7FFF  # The top bit marks a version that is not the default.


class _LimitError(Exception):
    """Its text is the limit."""


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise _LimitError(f"{most:,} {what}")


def read(path: Path) -> Interface:
    # Imported here, because most runs have no library and it takes longer than they do.
    from elftools.elf.elffile import ELFFile

    if not path.is_file():
        raise CheckError(f"{path} is not a file: check the path")
    try:
        with path.open("rb") as stream:
            interface = _exports(ELFFile(stream))
    except _LimitError as error:
        raise CheckError(f"{path} has more than {error}, the limit: leave out --library") from error
    except Exception as error:  # pyelftools has no one class for damaged input.
        raise CheckError(f"{path} is not a whole ELF library ({error}): give the .so") from error
    if not any(key.startswith("symbol ") for key in interface):
        raise CheckError(f"{path} exports nothing, so there is nothing to compare: give the .so")
    return dict(sorted(interface.items()))


def _exports(elf: Any) -> Interface:
    _limit(elf.num_sections(), MAX_SECTIONS, "sections")
    sections = {section["sh_type"]: section for section in elf.iter_sections()}
    if "SHT_DYNSYM" not in sections:
        return {}
    _limit(sections["SHT_DYNSYM"].num_symbols(), MAX_SYMBOLS, "dynamic symbols")
    sonames = [tag.soname for tag in sections["SHT_DYNAMIC"].iter_tags("DT_SONAME")]
    interface: Interface = {"library soname": {"soname": sonames[0] if sonames else None}}
    versions = {}
    if "SHT_GNU_verdef" in sections:
        _limit(sections["SHT_GNU_verdef"].num_versions(), MAX_VERSIONS, "versions")
        versions = {
            v["vd_ndx"]: next(names).name for v, names in sections["SHT_GNU_verdef"].iter_versions()
        }

    for index, symbol in enumerate(sections["SHT_DYNSYM"].iter_symbols()):
        if (
            symbol["st_shndx"] in ("SHN_UNDEF", "SHN_ABS")
            or symbol["st_info"]["bind"] == "STB_LOCAL"
        ):
            continue
        number = sections["SHT_GNU_versym"].get_symbol(index)["ndx"] if versions else None
        version = versions.get(number & _VERSION_INDEX) if isinstance(number, int) else None
        is_object = symbol["st_info"]["type"] in ("STT_OBJECT", "STT_TLS")
        name = f"{symbol.name}@{version}" if version else symbol.name
        interface[f"symbol {name}"] = {"size": symbol["st_size"]} if is_object else {}
    return interface
