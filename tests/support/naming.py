"""Holding the names of code against what the compiler and the linker say of it."""

import bisect
import collections
import re
import struct
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from .build import built
from .host import ROOT, output_of

#: With these, local closures keep their labels, and the linker says which object each came from.
TRUTH_FLAGS = ["-ddump-stg-final", "-ddump-to-file", "-opta-Wa,-L", "-optl-Wl,--discard-none"]


class Name(NamedTuple):
    function: str
    module: str
    package: str
    is_guess: bool


def names_in(pid, addresses):
    build = built()
    includes = f"-I{ROOT}/capi/src", f"-I{build.folder}/capi"
    program = build.program("names", *includes, build.static_library)
    lines = output_of(program, pid, input="".join(f"{address:x}\n" for address in addresses))
    return [
        Name(*cells[:3], cells[3] == "1") for cells in (x.split("\t") for x in lines.splitlines())
    ]


def entries_of(program):
    """The info pointers of functions and thunks that have a symbol or a label, by name."""
    with program.open("rb") as file:
        elf = ELFFile(file)
        text = elf.get_section_by_name(".text")
        start, code = text["sh_addr"], text.data()
    found = re.findall(r"^(\w+) [tT] (\S+)_info$", output_of("nm", "-a", program), re.MULTILINE)
    addresses = {name: int(address, 16) for address, name in found}
    return {
        name: address
        for name, address in addresses.items()
        if 8 <= struct.unpack_from("<I", code, address - start - 8)[0] <= 21
    }


def origins_in(link_map):
    """A function from an address to the package and the last part of the module that has it."""
    pattern = r"^ \.text\S*\s+0x(\w+) +0x(\w+) (?:\S*libHS(\S+?)-\d\S*\.a\(|\S*/)(\w+)\.o\)?$"
    pieces = sorted(
        (int(start, 16), package or "main", module)
        for start, size, package, module in re.findall(pattern, link_map, re.MULTILINE)
        if int(size, 16) and int(start, 16)
    )
    return lambda address: pieces[bisect.bisect(pieces, (address, "~")) - 1][1:]


def judge_modules(pid, addresses, link_map):
    """How many addresses there are of each outcome, in a process that is stripped."""
    origin_of, counts = origins_in(link_map), collections.Counter()
    addresses = [address for address in addresses if origin_of(address)[0] != "rts"]
    for address, name in zip(addresses, names_in(pid, addresses), strict=True):
        package, module = origin_of(address)
        has_package = re.sub(r"-[\d.]+$", "", name.package) == package
        has_module = has_package and name.module.rpartition(".")[2] == module
        is_proved = bool(name.module) and not name.is_guess
        counts.update(all=1, package=has_package, module=has_module, proved=is_proved)
        counts.update(wrongly_proved=is_proved and not has_module)
    return counts


def parents_in(dump):
    """The top-level binding that each local one is part of, by its unique, from GHC's STG."""
    parents, top = {}, None
    for line in dump.splitlines():
        if binder := re.match(r"(?:[A-Z][\w.]*\.)?([^\sA-Z\[=]\S*)(?: |$)", line):
            top = binder[1] if not line.startswith("end Rec") else top
        elif local := re.match(r"\s+(?:let \{ )?\S*_(s\w+)\b(?: \[.*| ::.*|$)", line):
            parents.setdefault(local[1], top)
    return parents


def judge_functions(pid, entries, dumps):
    """The same for the local closures of the dumped modules, in a process with ordinary symbols."""
    parents = {unique: top for dump in dumps for unique, top in parents_in(dump).items()}
    uniques = {name: name.removeprefix(".L").rpartition("_")[2] for name in entries}
    local = {
        entries[name]: parents[unique] for name, unique in uniques.items() if unique in parents
    }
    counts = collections.Counter()
    for parent, name in zip(local.values(), names_in(pid, local), strict=True):
        plain = re.sub(r"^(\$[wsc])+", "", parent)
        plain = re.sub(r"^\$f(.*?)_\$c(.*)", r"\2 (instance \1)", plain)
        counts.update(
            all=1, named=bool(name.function), right=name.function == f"{name.module}.{plain}"
        )
    return counts
