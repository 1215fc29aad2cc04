"""The figures of a page, and what becomes of odd or damaged recordings."""

import json
import os
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from rtsstats import BadDataError
from rtsstats._commands.main import run as command
from rtsstats._commands.report.plot import thinned
from rtsstats._commands.report.recording import read
from rtsstats._commands.report.series import Series
from support.command import USAGE, Command
from support.host import ROOT, output_of

MIB = 2**20


def line(second, **fields):
    sample = {"format_version": 1, "pid": 7, "sampled_ns": int(second * 1e9), "heap_bytes": MIB}
    return json.dumps(sample | fields) + "\n"


JSON = line(0) + line(1)
CSV = f"format_version,pid,sampled_ns,heap_bytes,partial\n1,7,0,{MIB},false\n1,7,1,{MIB},true\n"
ISABELLE = f"now=1.7E9,size_heap={MIB},time_elapsed_GC=9.9E~5\nnow=1700000001,size_heap={MIB}\n"
FORMATS = pytest.mark.parametrize("text", [JSON, CSV, ISABELLE], ids=["json", "csv", "isabelle"])


def test_averages_are_weighted_by_time(report):
    points = [(0, 10, 0), (9, 110, 90), (10, 10, 200)]
    done = report(
        "".join(line(t, heap_bytes=h * MIB, allocated_bytes=a * MIB) for t, h, a in points)
    )
    assert done.row("Heap held by the runtime") == ("110 MiB", "20.0 MiB")
    assert done.row("Allocation") == ("110 MiB/s", "20.0 MiB/s")


def test_thinning_keeps_peaks():
    values = np.ones(170_000)
    values[[77_777, 77_779]] = 9, -9
    values[:5000] = np.nan
    seconds, kept = thinned(Series("", np.arange(170_000.0), values))
    assert len(kept) < 2100
    assert [seconds[np.nanargmax(kept)], seconds[np.nanargmin(kept)]] == [77_777, 77_779]


@FORMATS
def test_a_file_as_an_editor_saves_it(text, report):
    clean = report(text)
    assert clean.status == 0
    assert report("\ufeff\r\n" + text.replace("\n", "\r\n\r\n")) == clean


def test_csv_as_a_spreadsheet_saves_it(report):
    text = CSV.replace("partial", "gcs").replace("false", "").replace("true", "3")
    clean = report(text)
    assert clean.status == 0
    assert report(text.replace(",", ", ") + ",,,,\n") == clean


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: "Memory of the shop,,,,\n,,,,\n" + text,
        lambda text: text.replace(str(MIB), "1.048576E+06"),
        lambda text: text.replace(",", ";").replace(str(MIB), "1,048576E+06"),
        lambda text: text.replace(str(MIB), f"{MIB}.0").upper(),
    ],
    ids=["semicolons", "tabs", "title", "exponent", "decimal comma", "pandas in capitals"],
)
def test_csv_in_another_spelling(respell, report):
    assert report(respell(CSV)) == report(CSV)


def test_only_the_date_may_have_lost_digits(report):
    dated = CSV.replace("partial", "sampled_unix_ns").replace("false", "1.79823E+18")
    done = report(dated.replace("true", "1.79823E+18"))
    assert (done.status, done.messages.count("the date is rough")) == (0, 1)


def test_a_census_may_be_longer_than_a_sample(report):
    def census(size):
        rows = [{"name": f"main:Main.C{n}", "bytes": size} for n in range(3000)]
        summary = {"format_version": 1, "table": "heap", "pid": 7, "method": "walk"}
        return json.dumps(summary | {"total_bytes": 3000 * size, "rows": rows}) + "\n"

    done = report(line(0) + census(8) + line(1) + census(16))
    assert done.charts == ["Memory", "The heap by constructor"]


@FORMATS
def test_a_cut_last_line_is_left_out_with_a_warning(text, report):
    done = report(text[:-3])
    assert done.status == 0
    assert f"line {len(text.splitlines())} is left out" in done.messages
    assert "cut short" in done.page
    assert done.row("Heap held by the runtime") == ("1.00 MiB", "-")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no sample"),
        ("TIME GCS\n", "line 1: not JSON, CSV"),
        (line(0) + "{\n" + line(1), "line 2: broken JSON"),
        (line(0) + "[" * 500 + "]" * 500 + "\n", "line 2: not a JSON object"),
        (line(0) + "x" * 2**21, "line 2: it is longer than"),
        ("{" + '"gcs":' + "1" * 5000 + "}\n", "line 1: a number with thousands of digits"),
        (line(0, gcs="3"), "line 1: gcs is not an integer"),
        (line(0, gcs=10**400), "line 1: gcs is not an integer"),
        (line(0, format_version=2), "line 1: its format_version is 2"),
        (line(0, sampled_ns=None), "line 1: the sample has no time"),
        (line(0) + line(1, pid=8), "line 2: process 8 after 7: choose with --pid"),
        (
            line(0, process_start_ns=4) + line(1, process_start_ns=5),
            "line 2: process_start_ns changes",
        ),
        (JSON + JSON, "line 3: the time goes back"),
        (CSV + "1,7\n", "line 4: 2 columns"),
        (CSV + "1,7,x,1,true\n", "line 4: sampled_ns is not an integer"),
        (CSV + "1,7,2,1.2E+09,true\n", "line 4: heap_bytes has lost digits"),
        (CSV + "1,7,2,1.000,true\n", "line 4: heap_bytes is not an integer"),
        (line(0, gc={}) + line(1, gc={}, gcs=10**400), "line 2: gcs is not an integer"),
        (line(0) + '{"format_version":1,"table":"heap"}\n', "line 2: the table has no list"),
        ("now=inf\n", "line 1: now is not a number"),
        ("now=1,full_GCs=1,partial_GCs=1\nnow=2,full_GCs=0,partial_GCs=0\n", "line 2: the count"),
    ],
    ids=lambda value: value[:30],
)
def test_damage_is_named_and_the_old_page_stays(text, message, report, tmp_path):
    (tmp_path / "out.html").write_text("old")
    done = report(text)
    assert (done.status, done.page, done.messages.count("\n")) == (2, "old", 1)
    assert message in done.messages


@FORMATS
def test_random_damage_is_read_or_refused(text, tmp_path):
    chance, refusals = random.Random(1), []
    for _ in range(300):
        data = bytearray(text.encode())
        data[chance.randrange(len(data))] = chance.choice(b'\0\xff\n",=~-e9{[')
        (tmp_path / "r").write_bytes(data)
        try:
            assert np.isfinite(read(tmp_path / "r", None).seconds).all()
        except BadDataError as error:
            refusals.append(str(error))
    assert refusals
    assert all(re.search(", line |holds no|not UTF-8", each) for each in refusals)


def test_one_of_several_processes(report):
    done = report(line(0) + line(1, pid=8, heap_bytes=9 * MIB) + line(2), "--pid=8")
    assert done.row("Heap held by the runtime")[0] == "9.00 MiB"


def test_hostile_text_stays_text(report):
    done = report(line(0, runtime_version="<script>\x1b\ud800"), name="<script>\n")
    assert "<script" not in done.page
    assert "&lt;script&gt;??" in done.page
    assert done.all("<h1>(.*)</h1>") == ["<script>?"]


def test_hostile_names_in_a_census_stay_text(report):
    name = "<script>$\\x$\x1b\ud800漢"

    def mark(second, size):
        summary = {"format_version": 1, "table": "heap", "pid": 7, "total_bytes": size}
        summary |= {"sampled_unix_ns": second * 10**9, "rows": [{"name": name, "bytes": size}]}
        return "".join(json.dumps(summary | {"method": how}) + "\n" for how in ("live", "walk"))

    done = report("".join(line(at, command=name) + mark(at, (1 + at) * MIB) for at in range(9)))
    assert (done.ids, done.findings[0]["suspects"]) == (["live_growth"], ["<script>$\\x$??漢"])
    assert "<script" not in done.page
    assert done.page.count("&lt;script&gt;$\\x$??漢") == 4  # The title twice, a finding, a legend.


@pytest.mark.parametrize(("out", "message"), [("/dev/full", "No space"), ("r", "would replace")])
def test_a_page_that_cannot_be_written(out, message, tmp_path, capsys):
    (tmp_path / "r").write_text(JSON)
    assert command("report", [str(tmp_path / "r"), "-o", os.path.join(tmp_path, out)]) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "r").read_text() == JSON


def test_the_manuals_example(workload, tmp_path):
    script = (ROOT / "docs/report.md").read_text().split("```sh\n")[1].split("```")[0]
    folder = Path(sys.executable).parent
    env = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}", "PID": str(workload().pid)}
    output_of("sh", "-ec", script, env=env, cwd=tmp_path)
    assert "<svg" in (tmp_path / "report.html").read_text()
    assert "--pid" in Command(folder / "rtsstats").refusal(USAGE, "report")
