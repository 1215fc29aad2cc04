"""What `rtsstats ticky show` and `diff` print."""

import csv
import json
import random
import re

import pytest

from support.command import USAGE
from support.ticky import (
    PLAIN,
    REPORTS,
    Row,
    definition,
    eventlog,
    eventlog_of,
    report,
    rows_in,
    shown,
    table,
)

ROWS = [
    Row(1, 600, name="$wgo{v r1} (Data.Map) (fun)"),
    Row(70, 200, name="containers-0.6.4.1:Data.Map.insert{v r2} (fun)"),
    Row(20, 120, name="sat_s3{v} (main:Main) (thk) in r1"),
    Row(9, 80, name="TOP"),
]
HOSTILE = ['a"b\\c,d', "=1+1", "\x1b[2J\x9b0m\x7f", "one\n  1 2 3 4 I two\r", "%s%n", "λ→😀"]


def lines(cli, *arguments):
    return [line.split() for line in cli.output("ticky", *arguments).splitlines()[1:]]


def diff(cli, *arguments):
    return json.loads(cli.output("ticky", "diff", *arguments, "--format", "json"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--top 2", ["60.0% 600", "20.0% 200", "20.0% 200"]),
        ("--sort entries", ["70.0% 200", "20.0% 120", "9.0% 80", "1.0% 600"]),
        ("--filter Main", ["12.0% 120"]),
        ("--by-module", ["80.0% 800", "12.0% 120", "8.0% 80"]),
    ],
)
def test_the_table_has_shares_of_the_total(cli, saved, options, expected):
    found = lines(cli, "show", saved(table(ROWS[::-1])), *options.split())
    assert [" ".join(words[:2]) for words in found] == [*expected, "100.0% 1000"]


def test_modules_are_named(cli, saved):
    found = lines(cli, "show", saved(table(ROWS)), "--by-module")
    assert [words[-1] for words in found[:-1]] == ["Data.Map", "Main", "-"]


def test_json_has_every_row_whatever_the_top(cli, saved):
    assert shown(cli, saved(table(ROWS)), "--top", 1)[0] == sorted(ROWS)


def test_hostile_names_stay_text(cli, saved):
    rows = [Row(i, 800 - 8 * i, name=name) for i, name in enumerate(HOSTILE)]
    path, empty = saved(eventlog_of(rows)), saved(table([Row(0, 0)]))
    harmless = [re.sub("[\0-\x1f\x7f-\x9f]", "?", name) for name in HOSTILE]
    assert shown(cli, path)[0] == rows
    assert [change["name"] for change in diff(cli, empty, path)["counters"][:-1]] == HOSTILE
    for command in (["show", path], ["diff", empty, path]):
        text = cli.output("ticky", *command)
        assert all(f"  {name}\n" in text for name in harmless)
        cells = csv.DictReader(cli.output("ticky", *command, "--format", "csv").splitlines())
        assert [cell["name"] for cell in cells][:6] == [n.replace("=", "'=") for n in harmless]
    again = saved(cli.output("ticky", "show", path, "--format", "report").encode())
    assert [row.name for row in shown(cli, again)[0]] == harmless


def test_other_uniques_are_no_change(cli, saved):
    text = REPORTS[2].read_text("latin-1")
    renamed = re.sub(r"(?<=[ _][rs])4(?=\w\w\b)", "9x", text)
    assert renamed != text
    found = diff(cli, saved(text), saved(renamed))
    assert (found["counters"], found["globals"]) == ([], {})


def test_changed_rows_come_before_new_and_vanished_ones(cli, saved):
    before = [Row(1, n, name=name) for name, n in {"up": 8, "down": 80, "gone": 800}.items()]
    after = [Row(1, n, name=name) for name, n in {"up": 16, "down": 8, "born": 8000}.items()]
    found = diff(cli, saved(report(before)), saved(report(after)))
    assert [(c["name"], c["status"], c["alloc_change"]) for c in found["counters"]] == [
        ("down", "changed", -72),
        ("up", "changed", 8),
        ("born", "new", 8000),
        ("gone", "vanished", -800),
    ]
    assert found["globals"] == {"ALLOC_HEAP_tot": {"before": 888, "after": 8024}}


@pytest.mark.parametrize("options", [[], ["--top", "3"], ["--by-module"]])
def test_the_rows_add_up_to_the_change_in_the_total(cli, saved, options):
    rng = random.Random(8)

    def row():
        name = f"f{rng.randrange(90)}{{v r{rng.randrange(999)}}} (M{rng.randrange(9)}) (fun)"
        return Row(rng.randrange(99), 8 * rng.randrange(10**6), name=name)

    sides = [[row() for _ in range(300)] for _ in range(2)]
    paths = [saved(table(rows)) for rows in sides]
    change = sum(r.alloc for r in sides[1]) - sum(r.alloc for r in sides[0])
    *parts, total = (int(w[0]) for w in lines(cli, "diff", *paths, *options) if len(w) > 1)
    assert sum(parts) == total == change
    assert sum(c["alloc_change"] for c in diff(cli, *paths, *options)["counters"]) == change


@pytest.mark.parametrize(
    ("before", "after", "limit", "status"),
    [(800, 880, 10, 0), (800, 888, 10, 1), (800, 8, 0, 0), (0, 8, 1000, 1), (0, 0, 0, 0)],
)
def test_fail_above(cli, saved, before, after, limit, status):
    paths = [saved(table([Row(1, alloc)])) for alloc in (before, after)]
    assert cli("ticky", "diff", *paths, "--fail-above", limit).returncode == status


def test_the_gate_refuses_a_log_with_no_sample(cli, saved):
    full, empty = saved(eventlog_of(ROWS)), saved(eventlog(definition(1, ROWS[0])))
    for pair in (full, empty), (empty, full), (empty, empty):
        assert f"{empty} has no counts" in cli.refusal(
            USAGE, "ticky", "diff", *pair, "--fail-above=2"
        )


def test_the_gate_sees_growth_that_is_only_in_the_globals(cli, saved):
    text = report(rows_in(PLAIN.read_text("latin-1")))
    grown = re.sub(r"\d+ ALLOC_HEAP_tot", "99999999 ALLOC_HEAP_tot", text)
    assert cli("ticky", "diff", saved(text), saved(grown), "--fail-above", 5).returncode == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "show",
        "show /nonexistent",
        "show /",
        "show F --format xml",
        "show F --format report --filter x",
        "show F --format report --output /dev/full",
        "diff F",
        "diff F /dev/null",
        "diff F F --format report",
        "diff F F --fail-above nan",
    ],
)
def test_what_cannot_be_done_is_status_2(cli, arguments):
    cli.refusal(USAGE, "ticky", *(PLAIN if word == "F" else word for word in arguments.split()))
