"""load, report, compare and heap diff read a file alike."""

import csv
import io
import json

import pytest

import rtsstats
from rtsstats._commands.main import run as command
from support.host import TESTS

RELEASES = TESTS / "fixtures/releases"
RESULTS = (RELEASES / "1.1/results.csv").read_text()
RECORDING = (RELEASES / "1.1/recording.csv").read_text()
CENSUS = (RELEASES / "1.1/table-heap.csv").read_text()
SAMPLES = [json.loads(line) for line in (RELEASES / "1.1/recording.jsonl").read_text().splitlines()]
RESULT = SAMPLES[0] | {"partial": False}
LIMIT = {"allocated_bytes": "2%"}


@pytest.fixture
def save(tmp_path):
    def write(text, name="saved"):
        (tmp_path / name).write_text(text, newline="")
        return tmp_path / name

    return write


def edited(text, change):
    """CSV in which `change` has been applied to the list of rows, each a dictionary."""
    rows = list(csv.DictReader(io.StringIO(text)))
    rows = change(rows) or rows
    writer = csv.DictWriter(out := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def with_cell(text, row, **cells):
    return edited(text, lambda rows: rows[row].update(cells))


def lines(*objects):
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in objects)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_cell(CENSUS, 1, bytes=""), "line 3: bytes is empty"),
        (CENSUS.replace("name,", "nom,", 1), "line 2: name is missing"),
        (with_cell(CENSUS, 1, total_bytes="5"), "line 3: total_bytes differs"),
        (with_cell(RESULTS, 0, par_copied_bytes="n/a"), "line 2: par_copied_bytes is not an int"),
        (with_cell(RESULTS, 0, gcs=str(2**64)), "line 2: gcs is not an integer of up to 64"),
        (lines(SAMPLES[0] | {"par_copied_bytes": "n/a"}), "line 1: par_copied_bytes is not an int"),
        (lines(SAMPLES[0] | {"gc": {"gen": 0.5}}), "line 1: last_gc_gen is not an integer"),
        (lines(*(RESULT | {"gcs": n} for n in (1.0, 1.5))), "line 2: gcs is not an integer"),
        (lines(RESULT, RESULT | {"format_version": 2}), "line 2: its format_version is 2"),
        (lines(SAMPLES[0] | {"runtime": 7.5}), "line 1: runtime is not text"),
        ("2026-01-02T03:04:05Z " + lines(SAMPLES[0]), "line 1: text stands before the JSON"),
        (RESULTS.replace("gcs,", "pid,", 1), "line 1: the header has the column pid twice"),
    ],
    ids=lambda value: value if value.startswith("line") else "",
)
def test_damage_gets_one_message_from_all_four(save, capsys, text, message):
    path = str(save(text))
    with pytest.raises(rtsstats.BadDataError, match=message) as refusal:
        rtsstats.load(path)
    for name, *files in ["report", path], ["compare", path, path], ["diff", path, path]:
        assert (command(name, files), capsys.readouterr().err) == (
            2,
            f"rtsstats: {refusal.value}\n",
        )


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SAMPLES),
        json.dumps(SAMPLES, indent=2),
        "".join(json.dumps(each, indent=2) + "\n" for each in SAMPLES),
        "[" + ",\n".join(map(json.dumps, SAMPLES)) + "]\n",
        f"```json\n{lines(*SAMPLES)}```\n",
        lines(*SAMPLES[:2]) + "\ufeff" + lines(*SAMPLES[2:]),
        lines(*(each | {"gcs": float(each["gcs"])} for each in SAMPLES)),
    ],
    ids=["array", "indented array", "indented", "array in lines", "fenced", "joined", "pandas"],
)
def test_json_in_another_layout(save, capsys, text):
    clean = save(lines(*SAMPLES), "clean")
    assert rtsstats.load(save(text)) == rtsstats.load(clean)
    reports = [(command("report", [str(p)]), capsys.readouterr()) for p in (clean, save(text))]
    assert reports[0] == reports[1]


def test_each_header_governs_its_rows(save):
    def swapped_and_grown(rows):
        row = rows[1] | {"allocated_bytes": 9 * int(rows[1]["allocated_bytes"])}
        names = {"allocated_bytes": "gcs", "gcs": "allocated_bytes"}
        return [{names.get(name, name): row[names.get(name, name)] for name in row}]

    joined = edited(RESULTS, lambda rows: rows[:1]) + edited(RESULTS, swapped_and_grown)
    found = rtsstats.compare(save(RESULTS, "old"), save(joined), fail_above=LIMIT)
    assert (found.status, sorted(row.percent for row in found.rows)) == (1, [0, 800])


def test_results_of_two_releases_joined_and_with_decimals(save):
    first, second = rtsstats.load(save(RESULTS))
    text = with_cell(RESULTS, 0, allocated_bytes=f"{first['allocated_bytes']}.00")
    path = save((TESTS / "fixtures/run-1.0/totals.csv").read_text() + text)
    rows = {row.name: row.new for row in rtsstats.compare(path, path, fail_above=LIMIT).rows}
    assert len(rows) == 3
    assert [rows[each["name"]] for each in (first, second)] == [
        first["allocated_bytes"],
        second["allocated_bytes"],
    ]


def test_two_censuses_joined(save, capsys):
    def later(rows):
        for row in rows:
            row["sampled_unix_ns"] = int(row["sampled_unix_ns"]) + 2 * 10**9
        rows[0]["bytes"] = int(rows[0]["bytes"]) + 4800

    path = str(save(CENSUS + edited(CENSUS, later)))
    assert [len(table) for table in rtsstats.load(path).tables] == [CENSUS.count("\n") - 1] * 2
    assert command("diff", [path, path, "--format=json"]) == 0
    [row] = json.loads(capsys.readouterr().out)["rows"]
    assert (row["growth_bytes"], row["bytes_per_second"]) == (4800, 2400)


@pytest.mark.parametrize("row", [0, 1])
def test_an_empty_pid(save, row):
    assert command("report", [str(save(with_cell(RECORDING, row, pid="")))]) == 0
    assert rtsstats.load(save(with_cell(CENSUS, row, pid=""))) == rtsstats.load(save(CENSUS, "all"))


def test_a_cell_may_have_line_breaks_and_the_name_of_a_column(save):
    name = 'two\n"lines" on format_version'
    assert rtsstats.load(save(with_cell(RESULTS, 0, name=name)))[0]["name"] == name


def test_csv_without_its_last_line_ending(save):
    for text in RESULTS, CENSUS:
        assert rtsstats.load(save(text.rstrip())) == rtsstats.load(save(text, "whole"))
    *whole, last = rtsstats.load(save(RECORDING))
    with pytest.warns(RuntimeWarning, match="process_peak_rss_bytes may have lost digits"):
        cut = rtsstats.load(save(RECORDING[:-3]))
    assert cut == [*whole, last | {"process_peak_rss_bytes": None}]


def test_a_missing_file_is_a_file_not_found(tmp_path):
    for read in rtsstats.load, lambda path: rtsstats.compare(path, path):
        with pytest.raises(FileNotFoundError, match="cannot read"):
            read(tmp_path / "missing")


def test_report_takes_times_and_writes_sizes_as_the_command_does(save, plain_cli, capsys):

    allowed = "seconds, from 0.000001 to 1000000"
    assert allowed in plain_cli.refusal(2, "report", "--pid=1", "--for=0")
    assert allowed in plain_cli.refusal(2, "pauses", 1, "--for=0")
    path = save(lines(*(each | {"heap_limit_bytes": 2**30} for each in SAMPLES)))
    assert command("report", [str(path), "-o", "-"]) == 0
    assert "limit: 1.00 GiB" in capsys.readouterr().out
