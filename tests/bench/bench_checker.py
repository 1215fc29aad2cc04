"""The ABI checker on real releases."""

import itertools
import json
import re
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench.history import CLIENTS, HELD_OUT, STUDIED, fetch
from bench.measure import Figure
from support.host import RTSSTATS, output_of, tool

GOAL_SECONDS = 8
#: The bits of abidiff's exit status.
ABIDIFF_FAILED, ABIDIFF_CHANGED, ABIDIFF_INCOMPATIBLE = 3, 4, 8


class Release:
    def __init__(self, library, version):
        self.library, self.version, prefix = library, version, fetch(library, version)
        self.include, self.lib = prefix / "include", prefix / "lib"
        self.header, self.binary = self.include / library.header, self.lib / library.binary

    @property
    def soname(self):
        return re.search(r"SONAME +(\S+)", output_of(tool("objdump"), "-p", self.binary))[1]


class Row(NamedTuple):
    releases: str
    soname: str
    truth: str
    ours: str
    abidiff: str


def check(old, new, *options):
    """The findings, and the seconds of CPU time that they took."""
    argv = [RTSSTATS, "abi", "check", old.header, new.header, "--format=json", *options]
    argv += ["--old-include", old.include, "--new-include", new.include, *old.library.defines]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout)["findings"], seconds


def our_verdict(old, new):
    """The packages' headers are configured for x86-64. The soname would give the answer away."""
    libraries = "--old-library", old.binary, "--library", new.binary
    findings, _ = check(old, new, "--target=x86-64", *libraries)
    levels = {finding["breaks"] for finding in findings if finding["id"] != "changed:soname"}
    return "breaks" if "binary" in levels else "source" if "source" in levels else "compatible"


def with_types(release, folder):
    """The packages lack debug information. This library has that of each exported function."""
    compiler = tool("gcc"), "-w", f"-I{release.include}", *release.library.defines
    source, listing = f'#include "{release.header}"\n', folder / "declared"
    output_of(*compiler, "-fsyntax-only", "-aux-info", listing, "-xc", "-", input=source)
    declared = set(re.findall(r"(\w+) \(", listing.read_text()))
    exported = re.findall(r" T (\w+)", output_of(tool("nm"), "-D", release.binary))
    for name in sorted(declared.intersection(exported)):
        source += f"#undef {name}\n__typeof__({name}) *type_of_{name};\n"
    library = folder / f"{release.version}.so"
    output_of(*compiler, "-g", "-shared", "-fPIC", "-xc", "-", "-o", library, input=source)
    return library


def abidiffs_verdict(old, new, folder):
    status = 0
    for pair in (old.binary, new.binary), (with_types(old, folder), with_types(new, folder)):
        argv = [tool("abidiff"), "--no-added-syms", "--ignore-soname", *pair]
        status |= subprocess.run(argv, stdout=subprocess.DEVNULL, check=False).returncode
    if status & ABIDIFF_FAILED:
        return "failed"
    if status & ABIDIFF_INCOMPATIBLE:
        return "breaks"
    return "changed" if status & ABIDIFF_CHANGED else "compatible"


def really_breaks(old, new, folder):
    if (old.library.name, old.version) not in CLIENTS:
        return old.soname != new.soname
    source, libraries = CLIENTS[old.library.name, old.version]
    client, flags = folder / "client", [f"-I{old.include}", f"-L{old.lib}", *libraries.split()]
    output_of(tool("gcc"), "-w", "-xc", "-", *flags, "-o", client, input=source)
    output_of(client, env={"LD_LIBRARY_PATH": old.lib})
    (folder / old.soname).unlink(missing_ok=True)
    (folder / old.soname).symlink_to(new.binary)
    env = {"LD_LIBRARY_PATH": f"{folder}:{new.lib}"}
    return subprocess.run(client, env=env, check=False).returncode != 0


def rows_of(libraries, folder):
    for library in libraries:
        releases = [Release(library, version) for version in library.versions.split()]
        for old, new in itertools.pairwise(releases):
            yield Row(
                f"{library.name} {old.version} to {new.version}",
                "same" if old.soname == new.soname else "new",
                "breaks" if really_breaks(old, new, folder) else "compatible",
                our_verdict(old, new),
                abidiffs_verdict(old, new, folder),
            )


def print_table(title, rows):
    print(f"\n| {title} | Soname | Truth | rtsstats | `abidiff` |\n|---|---|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    for what, truth in ("Breaks found", "breaks"), ("False alarms", "compatible"):
        cases = [row for row in rows if row.truth == truth]
        ours = sum(row.ours == "breaks" for row in cases)
        theirs = sum(row.abidiff == "breaks" for row in cases)
        print(f"| **{what}** | | of {len(cases)} | {ours} | {theirs} |")


def figures(children):
    openssl = next(library for library in STUDIED if library.name == "OpenSSL")
    _, seconds = check(*(Release(openssl, version) for version in openssl.versions.split()[-2:]))
    what = "CPU time for two releases of OpenSSL's `ssl.h`, on five targets"
    yield Figure(what, seconds, "the goal", GOAL_SECONDS, 1, "s")

    folder = Path(children.enter_context(tempfile.TemporaryDirectory()))
    print_table("Studied releases", list(rows_of(STUDIED, folder)))
    print_table("Held-out releases", list(rows_of(HELD_OUT, folder)))
