"""Clients, libraries, writers and readers of different ages work together."""

import functools
import json
import os
import subprocess
from itertools import product

import pytest

from gate.releases import BASELINES, RELEASES
from support.ages import (
    DROPPED,
    DROPPED_GC,
    NEW_FIELD,
    NEW_GC_FIELD,
    add_fields,
    copy_of_project,
    drop_fields,
)
from support.build import C_FLAGS
from support.host import ROOT, TESTS, output_of, tool


class Age:
    """The headers and the library in a build folder, and the client compiled with those headers."""

    def __init__(self, folder, sources, scratch):
        self.libraries = folder / "capi"
        self.client = compile_client(
            scratch, self, folder / "capi/include", sources / "capi/include"
        )
        listed = output_of(self.libraries / "rtsstats", "fields", "--format=json")
        self.offsets = {field["name"]: field["offset"] for field in json.loads(listed)["fields"]}

    def env(self):
        return os.environ | {"LD_LIBRARY_PATH": str(self.libraries)}


def compile_client(folder, age, *includes):
    flags = [*C_FLAGS, *(f"-I{include}" for include in includes), f"-L{age.libraries}"]
    output_of(
        tool("cc"), *flags, TESTS / "c_programs/any_age.c", "-lrtsstats", "-o", folder / "client"
    )
    return folder / "client"


@pytest.fixture(scope="module")
def ages(plain_build, tmp_path_factory):
    found = {"today": Age(plain_build.folder, ROOT, tmp_path_factory.mktemp("today"))}
    for name, change in {"fewer": drop_fields, "more": add_fields}.items():
        project = copy_of_project(tmp_path_factory.mktemp(name))
        change(project)
        output_of(tool("meson"), "setup", "--buildtype=plain", project / "build", project)
        output_of(
            tool("ninja"), "-C", project / "build", "capi/librtsstats.so.1.2.0", "capi/rtsstats"
        )
        found[name] = Age(project / "build", project, project)
    return found


def exchange(spawn, writer, writer_library, reader, reader_library):
    """The values by offset that one client reads of what another has written."""
    process = spawn(writer, "write", env=writer_library.env(), stderr=subprocess.STDOUT)
    assert process.stdout.readline() == "ready\n"
    lines = output_of(reader, "read", process.pid, env=reader_library.env()).splitlines()
    return dict(map(functools.partial(map, int), map(str.split, lines)))


# One test, so that parallel runs build the two other libraries once.
def test_a_field_arrives_if_every_party_knows_it_and_is_absent_otherwise(ages, spawn):
    offsets = ages["more"].offsets
    recorded = [
        "gc.live_bytes",
        "user_counter_7",
        f"gc.{DROPPED_GC[0]}",
        NEW_FIELD,
        f"gc.{NEW_GC_FIELD}",
    ]
    assert len({len(age.offsets) for age in ages.values()}) == 3
    for parties in product(ages.values(), repeat=4):
        writer, writer_library, reader, reader_library = parties
        values = exchange(spawn, writer.client, writer_library, reader.client, reader_library)
        for name in recorded:
            known = all(name in party.offsets for party in parties)
            # An older client's reserved words are filled all the same. It just never looks at them.
            in_reserve = name.startswith("gc.") and all(
                name in party.offsets for party in (writer, writer_library, reader_library)
            )
            assert values.get(offsets[name]) == (offsets[name] if known or in_reserve else None)
        known = all(DROPPED[0] in party.offsets for party in (reader, reader_library))
        assert (offsets[DROPPED[0]] in values) == known


@pytest.mark.parametrize("release", RELEASES)
def test_a_client_with_the_headers_of_a_release_runs_today(release, plain_build, spawn, tmp_path):
    today = Age(plain_build.folder, ROOT, tmp_path)
    (tmp_path / "old").mkdir()
    old = compile_client(tmp_path / "old", today, BASELINES / release / "include")
    for writer, reader in ((old, today.client), (today.client, old)):
        values = exchange(spawn, writer, today, reader, today)
        for name in ("gc.live_bytes", "heap_bytes", "user_counter_7"):
            assert values[today.offsets[name]] == today.offsets[name]
