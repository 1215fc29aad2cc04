"""Today's headers and libraries keep every released ABI, and the gate would notice if not."""

import random
import re
import subprocess
import sys

import pytest

from gate.releases import (
    BASELINES,
    LIBRARIES,
    RELEASES,
    binary_of,
    check_arguments,
    dump_arguments,
    headers_of,
)
from rtsstats.abi._checker.cli import main as abi
from support.ages import add_fields, copy_of_project
from support.host import ROOT, output_of, tool

MANIFEST = "abi/rtsstats.toml"
HEADERS = [f"capi/include/rtsstats/{name}.h" for name in ("rtsstats", "record")]
NAMED = r'(\[\[field\]\]\nname = "\w+"\noffset = )(\d+)'

#: Ways to break the ABI: the files, a pattern, and what one of its matches becomes.
MUTATIONS = {
    "rename a field": ([MANIFEST], r'(field\]\]\nname = ")', r"\1new_"),
    "swap two fields": ([MANIFEST], rf"{NAMED}(\n(?:.+\n)+\n){NAMED}", r"\1\5\3\4\2"),
    "sign a field": ([MANIFEST], r'(?m)^type = "uint64"', 'type = "int64"'),
    "drop the last field": ([MANIFEST], r"\[\[field\]\]\n(.+\n)+\Z", ""),
    "renumber a code": ([MANIFEST], r"\{ value = (\d+),", r"{ value = 9\1,"),
    "drop a code": ([MANIFEST], r'  \{ value = \d+, word = "(polyml|sharing|system)".*\n', ""),
    "drop a function": (HEADERS, r"\nRTSS_API_ [^;]+;", ""),
    "add a parameter": (HEADERS, r"(\nRTSS_API_ [^;]+)\);", r"\1, int more);"),
    "narrow a parameter": (HEADERS, r"\bint64_t (\w+[,)])", r"int32_t \1"),
    "widen a result": (HEADERS, r"RTSS_API_ rtss_status ", "RTSS_API_ int64_t "),
    "widen a member": (HEADERS, r"\n    uint32_t (?!reserved)(\w+;)", r"\n    uint64_t \1"),
    "insert a member": (HEADERS, r"\n    (const char \*\w+;)", r"\n    void *inserted; \1"),
    "take const away": (HEADERS, r"\(const (rtss_\w+ \*)", r"(\1"),
    "change the callback": (
        HEADERS,
        r"typedef void rtss_gc_callback",
        "typedef int rtss_gc_callback",
    ),
    "drop a macro": (HEADERS, r"#define RTSS_\w+_INIT .*\n", ""),
}


def gate(library, release, folder, project=ROOT):
    assert abi(dump_arguments(library, folder / "today.json", project)) == 0
    return abi(check_arguments(library, release, folder / "today.json"))


def regenerate(project):
    output_of(
        sys.executable, "-B", project / "abi/generate.py", project / "capi/include/rtsstats/types.h"
    )


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_released_abi_is_kept(library, release, tmp_path):
    assert gate(library, release, tmp_path) == 0


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("library", LIBRARIES)
def test_abidiff_agrees(library, release):
    folders = {header.parent for name in LIBRARIES for header in headers_of(name)}
    options = ["--no-added-syms", "--exported-interfaces-only", "--drop-private-types"]
    if f'abi_version = "{release}"' not in (ROOT / MANIFEST).read_text():
        options += ["--suppressions", BASELINES / "abidiff.ini"]
    options += [word for folder in folders for word in ("--headers-dir2", folder)]
    argv = [tool("abidiff"), *options, BASELINES / release / f"{library}.abi", binary_of(library)]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_new_fields_pass_the_gate(tmp_path):
    project = copy_of_project(tmp_path / "project")
    add_fields(project)
    regenerate(project)
    assert gate("librtsstats", RELEASES[0], tmp_path, project) == 0


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    path = tmp_path_factory.mktemp("today") / "today.json"
    assert abi(dump_arguments("librtsstats", path)) == 0
    return path


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("mutation", MUTATIONS)
def test_every_breaking_mutation_fails_the_gate(mutation, seed, today, tmp_path):
    """The baseline here is today's, since a mutation may hit what no release has yet."""
    names, pattern, replacement = MUTATIONS[mutation]
    project = copy_of_project(tmp_path / "project")
    places = [
        (project / n, m) for n in names for m in re.finditer(pattern, (project / n).read_text())
    ]
    path, match = random.Random(f"{mutation} {seed}").choice(places)
    path.write_text(
        match.string[: match.start()] + match.expand(replacement) + match.string[match.end() :]
    )
    regenerate(project)
    assert abi(dump_arguments("librtsstats", tmp_path / "after.json", project)) == 0
    arguments = check_arguments("librtsstats", RELEASES[0], tmp_path / "after.json")
    assert abi(["check", str(today), *arguments[2:]]) == 1, match[0]
