"""Saved statistics files, whole and damaged."""

import json
import os
import re

import pytest

from polyml.expected import SAVED, fields_of, saved_bytes, saved_record
from support.command import USAGE
from support.polyml import FIXTURES

LIMIT = 64 * 1024
WHOLE = saved_bytes()
END = 4 + int.from_bytes(WHOLE[2:4], "big")
ENTRIES = WHOLE[4:END]


def element(tag, *parts):
    value = b"".join(parts)
    return bytes([tag, 0x82, *len(value).to_bytes(2, "big")]) + value


def counter(entry_id, value, *more):
    return element(0x61, bytes([0x44, 1, entry_id]), *more, element(0x46, value))


def changed(offset, *new):
    return WHOLE[:offset] + bytes(new) + WHOLE[offset + len(new) :]


def read(cli, path):
    return json.loads(cli.output("get", "--file", path, "--format=json"))


def refused_at(cli, path):
    message = cli.refusal(USAGE, "get", "--file", path)
    assert path.name in message
    return int(re.search(r"at byte (\d+)", message)[1])


@pytest.fixture
def save(tmp_path):
    def write(data):
        (tmp_path / "saved").write_bytes(data)
        return tmp_path / "saved"

    return write


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_what_polyml_read_from_it_and_nothing_else(cli, name):
    record = saved_record(name)
    expected = fields_of(record)
    state = {"MLCode": ("mutator", 0), "MajorGC:75": ("major", 75), None: (None, None)}
    expected["gc_state"], expected["gc_percent"] = state[record.get("gcState")]
    expected |= {"runtime": "polyml", "consistency": "best_effort", "times_at": "sample"}
    sample = read(cli, FIXTURES / f"{name}.bin")
    if expected["gc_state"] == "mutator":  # Poly/ML then shows no percentage to compare with.
        del expected["gc_percent"], sample["gc_percent"]
    assert {field: sample.pop(field) for field in expected} == expected
    assert not any((sample.pop("gc") or {}).values())
    assert [field for field, value in sample.items() if value is not None] == ["format_version"]


def test_a_file_cut_at_any_length_is_refused(plain_cli, save):
    for length in range(END):
        assert refused_at(plain_cli, save(WHOLE[:length])) <= length


@pytest.mark.parametrize("length", [END, LIMIT])
def test_the_padding_does_not_matter(cli, save, length):
    assert read(cli, save(WHOLE[:END].ljust(length, b"\0"))) == read(cli, save(WHOLE))


DAMAGED = {
    "empty": (b"", 0),
    "cut in the length": (WHOLE[:3], 1),
    "zeros": (bytes(4096), 0),
    "json": (b'{"gcs": 1}\n', 0),
    "text that opens with the right tag": (b"```sh\nls\n```\n", 1),
    "oversized": (WHOLE.ljust(LIMIT + 1, b"\0"), LIMIT),
    "two files in one": (WHOLE + WHOLE, len(WHOLE)),
    "no entries": (element(0x60), 4),
    "the file's length runs over": (changed(2, 0xFF, 0xFF), 1),
    "a length of eight bytes": (changed(1, 0x88, *[0xFF] * 8), 1),
    "an indefinite length": (changed(1, 0x80), 1),
    "an entry's length runs over": (changed(5, 0x82, 0x10, 0), 5),
    "a name runs out of its entry": (changed(10, 0x7F), 10),
    "a value runs out of its entry": (changed(23, 9), 23),
    "an empty number": (element(0x60, counter(1, b"")), 15),
    "a number of 65 bits": (element(0x60, counter(1, b"\1" + bytes(8))), 15),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_file_is_refused_with_the_offset(cli, save, case):
    data, offset = DAMAGED[case]
    assert refused_at(cli, save(data)) == offset


def test_a_huge_file_is_refused_unread(cli, save):
    path = save(WHOLE)
    os.truncate(path, 1 << 40)
    assert refused_at(cli, path) == LIMIT


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_what_is_not_a_regular_file_is_refused_without_waiting(cli, tmp_path, make):
    make(tmp_path / "special")
    assert refused_at(cli, tmp_path / "special") == 0


def test_a_missing_file_is_named(cli, tmp_path):
    assert "nowhere" in cli.refusal(USAGE, "get", "--file", tmp_path / "nowhere")


UNKNOWN = {
    "id": counter(99, b"\7"),
    "id 0": counter(0, b"\7"),
    "negative id": counter(0xFF, b"\7"),
    "id with a value too wide for us": counter(33, b"\7" * 16),
    "tag": element(0x7E, b"\xff" * 300),
    "kind of entry for a known id": counter(9, b"\7"),
    "tag within an entry": counter(1, b"\5", element(0x5E, b"\xff")),
}


@pytest.mark.parametrize("case", UNKNOWN)
def test_the_unknown_is_skipped(cli, save, case):
    extended = element(0x60, UNKNOWN[case], ENTRIES, UNKNOWN[case])
    assert read(cli, save(extended)) == read(cli, save(WHOLE))


def test_a_negative_count_is_absent_and_so_is_its_total(cli, save):
    sample = read(cli, save(element(0x60, counter(7, b"\xff"), counter(8, b"\2"))))
    assert (sample["major_gcs"], sample["gcs"]) == (None, None)
