"""The tables and results that releases since 1.1 have stored open whole."""

import csv
import json
import pickle

import pytest

import rtsstats
from gate.stored import ORDERS, STORED
from support.command import Command
from support.host import RTSSTATS

FOLDERS = sorted(path.parent for path in STORED.glob("*/table.pickle"))
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def has_all_of(now, then):
    """A later release may add keys."""
    return {key: now[key] for key in then} == then


def test_each_table(folder):
    names = {path.stem.removeprefix("table-") for path in folder.glob("table-*.json")}
    assert names >= {"heap", "retainers", "threads", "pauses"}
    for name in names:
        check_table(folder, name)


def check_table(folder, name):
    then = json.loads((folder / f"table-{name}.json").read_text())
    table = rtsstats.load(folder / f"table-{name}.json")
    rows = then.pop("rows")
    assert rows
    assert all(has_all_of(*pair) for pair in zip(table, rows, strict=True))
    assert has_all_of(table.as_dict(), then)

    with (folder / f"table-{name}.csv").open() as file:
        lines = list(csv.DictReader(file))
    table = rtsstats.load(folder / f"table-{name}.csv")
    assert table.table == name
    column = "count" if "count" in lines[0] else "samples"
    assert [row[column] for row in table] == [
        int(line[column]) if line[column] else None for line in lines
    ]


def test_a_report_can_be_made_of_each_recording(folder):
    for path in [folder / "recording-with-heap.jsonl", *folder.glob("report.jsonl")]:
        assert "[unknown]" in Command(RTSSTATS).output("report", path)


def test_censuses_can_be_compared_with_a_recording(folder):
    recording = rtsstats.load(folder / "recording-with-heap.jsonl")
    assert len(recording) == 2
    assert {row["name"]: row["count"] for row in recording.tables[0]}["main:Main.Order"] == ORDERS
    diff = Command(RTSSTATS).output(
        "heap",
        "diff",
        folder / "table-heap.csv",
        folder / "recording-with-heap.jsonl",
        "--format=json",
    )
    assert json.loads(diff)["growth_bytes"] == 0


@pytest.mark.parametrize("name", ["table.pickle", "result.pickle"])
def test_a_pickle(folder, name):
    loaded, then = pickle.loads((folder / name).read_bytes())
    now = loaded.as_dict()
    assert has_all_of(now.get("gc", {}), then.pop("gc", {}))
    assert has_all_of(now, then)


def test_results(folder):
    comparison = rtsstats.compare(
        folder / "results.jsonl", folder / "results.csv", fail_above={"allocated_bytes": "1%"}
    )
    assert comparison.status == 0
    sizes = {row.name: row.old >> 20 for row in comparison.rows if row.field == "allocated_bytes"}
    assert sizes == {"allocate 10": 10, "allocate 20": 20}
