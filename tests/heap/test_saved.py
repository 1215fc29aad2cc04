"""Censuses that are saved, compared and recorded, and the same tables in Python."""

import json
import pickle
import time

import pandas
import pytest

import rtsstats
from support.command import USAGE, Command
from support.host import RTSSTATS
from support.known_heaps import CONS, row, table

MIB = 2**20
installed = Command(RTSSTATS)


@pytest.fixture
def saved(plain_cli, workload, tmp_path):
    """save(name, *options) writes a census. The program keeps 4 MiB more before each."""
    target = workload("threaded")

    def save(name, *options):
        target.do("retain 4", "major")
        plain_cli.output("heap", target.pid, "-o", tmp_path / name, *options)
        return tmp_path / name

    return save


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_diff_says_what_grew_and_how_fast(saved, suffix):
    start = time.time()
    old = saved(f"old.{suffix}", "--live")
    time.sleep(0.3)
    new = saved(f"new.{suffix}", "--live")
    elapsed = time.time() - start
    diff = table(installed, "heap", "diff", old, new)
    assert diff["growth_bytes"] == pytest.approx(4 * MIB, rel=0.01)
    assert 0.3 < diff["seconds"] < elapsed
    first = diff["rows"][0]
    assert first["name"].endswith(CONS)
    assert first["growth_bytes"] == 24 * first["count_growth"] > 2 * MIB
    assert first["bytes_per_second"] == pytest.approx(first["growth_bytes"] / diff["seconds"])
    assert diff["note"] is None
    assert "list cell" in installed.output("heap", "diff", old, new).splitlines()[3]


def test_diff_adds_rows_up_for_a_census_that_lacks_applies(saved):
    old, new = saved("old.json", "--live"), saved("new.json", "--live")
    census = json.loads(new.read_text())
    rows = [{"name": "PAP", "bytes": 100 * i, "count": i, "applies": f"FUN@{i}"} for i in (1, 2)]
    described = [{**each, "description": each["applies"]} for each in rows]
    new.write_text(json.dumps(census | {"total_bytes": 300, "rows": described}))
    for before, growth in (described[:1], 200), ([{"name": "PAP", "bytes": 250, "count": 2}], 50):
        old.write_text(json.dumps(census | {"total_bytes": before[0]["bytes"], "rows": before}))
        [change] = table(installed, "heap", "diff", old, new)["rows"]
        assert (change["growth_bytes"], change["count_growth"]) == (growth, 3 - before[0]["count"])


def test_diff_says_when_censuses_are_not_alike(saved):
    diff = table(
        installed, "heap", "diff", saved("old.json", "--top", "1"), saved("new.json", "--live")
    )
    assert "--top" in diff["note"]
    assert "One census counts garbage" in diff["note"]


def test_a_leak_that_was_too_small_for_the_first_census_is_still_shown(saved):
    old, new = saved("old.json", "--live"), saved("new.json", "--live")
    census = json.loads(old.read_text())
    leak, *others = census["rows"]
    census["rows"], census["total_bytes"] = others[:2], census["total_bytes"] - leak["bytes"]
    old.write_text(json.dumps(census))
    first = table(installed, "heap", "diff", old, new)["rows"][0]
    assert (first["name"], first["old_bytes"], first["count_growth"]) == (leak["name"], None, None)
    assert first["growth_bytes"] + first["error_bytes"] == first["new_bytes"]
    assert 0 < 2 * first["error_bytes"] <= others[1]["bytes"]
    assert leak["description"] in installed.output("heap", "diff", old, new).splitlines()[3]


def test_a_recording_that_was_cut_off(saved, tmp_path):
    old, new, cut = saved("old.json"), saved("new.json"), tmp_path / "cut.jsonl"
    cut.write_text(old.read_text() + new.read_text() + new.read_text()[:100])
    assert table(installed, "heap", "diff", cut, cut) == table(installed, "heap", "diff", old, new)


def test_files_as_people_save_them(saved, tmp_path):
    old, new = saved("old.json"), saved("new.csv")
    expected = table(installed, "heap", "diff", old, new)
    old.write_text(json.dumps(json.loads(old.read_text()), indent=2))
    header, rest = new.read_text().split("\n", 1)
    new.write_text(f"\ufeffMonday\n\n{header.upper()}\n{rest}\n", newline="\r\n")
    assert table(installed, "heap", "diff", old, new) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no census"),
        ('{"table":"heap","format_version":1,"rows":[', "line 1: it has no end"),
        ('{"table":"heap","format_version":2,"rows":[]}', "format_version is 2"),
        ('{"table":"heap","format_version":1,"rows":[{"bytes":"9"}]}', "bytes is not an"),
        ('{"table":"threads","format_version":1,"rows":[]}', "has no census"),
    ],
)
def test_a_file_that_is_no_census(tmp_path, text, words):
    (tmp_path / "bad").write_text(text)
    assert words in installed.refusal(USAGE, "heap", "diff", tmp_path / "bad", tmp_path / "bad")


def test_watch_records_a_census_after_each_major_gc(plain_cli, spawn, workload):
    target = workload("threaded")
    target.do("retain 2", "major")
    watch = spawn(
        *plain_cli.argv, "watch", target.pid, "--heap", "--format", "json", "--interval", "0.02"
    )
    lines = map(json.loads, watch.stdout)
    assert "gcs" in next(lines)
    first = next(lines)
    target.do("retain 2", "major")
    second = next(
        each for each in lines if each.get("table") == "heap" and each["total_bytes"] > 4 * 10**6
    )
    assert second["major_gcs"] > first["major_gcs"]
    assert row(second, CONS)[1] == pytest.approx(2 * row(first, CONS)[1], rel=0.02)
    assert "JSON" in plain_cli.refusal(USAGE, "watch", target.pid, "--heap")


def test_python_has_the_same_tables(plain_cli, known_heap):
    target = known_heap("mixed", 20_000, "9.6")
    with rtsstats.attach(target.pid) as process:
        census, live = process.heap(), process.heap(live=True)
        frame = pandas.DataFrame(census).set_index("name")
        assert frame.loc["main:Main.Order", "count"] == 20_000
        assert census.total_bytes == table(plain_cli, "heap", target.pid)["total_bytes"]
        assert (census.paused_ns, live.method) == (0, "live")
        assert process.retainers("Held")[0]["path"] == "stable pointer > list > Main.Held"
        assert "owner" in {each["label"] for each in process.threads()}
        assert pickle.loads(pickle.dumps(census)) == census != live
        with pytest.raises(rtsstats.NoStatsError, match="paused for about"):
            process.heap(live=True, max_pause=1e-5)
        with pytest.raises(rtsstats.Error, match="no major GC"):
            process.heap(after_major_gc=True, timeout=0.1)
    # We are its parent, and still hear of its end.
    target.process.stdin.close()
    assert target.process.wait() == 0
