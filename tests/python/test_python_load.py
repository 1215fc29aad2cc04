"""rtsstats.load, on what the command saves."""

import json
import pickle

import pandas
import pytest

import rtsstats
from support.host import TESTS
from support.workload import executable

RELEASE = TESTS / "fixtures/releases/1.0"


@pytest.fixture
def target(workload):
    started = workload("threaded", "-T")
    started.do("retain 1", "major")
    return started


@pytest.mark.parametrize("name", ["r.jsonl", "r.csv"])
def test_a_recording_has_the_keys_and_values_of_a_sample(name, target, plain_cli, tmp_path):
    plain_cli.output("watch", target.pid, "--count=2", "--interval=.01", "-o", tmp_path / name)
    with rtsstats.attach(target.pid) as process:
        now = process.read().as_dict(flat=True)
    recording = rtsstats.load(tmp_path / name)
    assert (len(recording), recording.tables) == (2, [])
    assert recording[0].keys() == now.keys()
    for key in "runtime", "runtime_version", "gcs", "last_gc_live_bytes", "threads_wait_io":
        assert recording[1][key] == now[key]
    assert list(pandas.DataFrame(recording)["major_gcs"]) == [now["major_gcs"]] * 2


def test_the_censuses_of_a_recording(target, plain_cli, tmp_path):
    plain_cli.output("watch", target.pid, "--count=1", "--heap", "-o", tmp_path / "r")
    recording = pickle.loads(pickle.dumps(rtsstats.load(tmp_path / "r")))
    assert (len(recording), [table.table for table in recording.tables]) == (1, ["heap"])


@pytest.mark.parametrize("form", ["json", "csv", "indented"])
def test_a_saved_table(form, target, plain_cli, tmp_path):
    text = plain_cli.output("heap", target.pid, "--format", "csv" if form == "csv" else "json")
    (tmp_path / "t").write_text(
        json.dumps(json.loads(text), indent=2) if form == "indented" else text
    )
    table = rtsstats.load(tmp_path / "t")
    assert table[0]["name"] == "ghc-prim:GHC.Types.:"
    assert pandas.DataFrame(table)["bytes"].sum() == table.total_bytes > 2**20


@pytest.mark.parametrize("name", ["r.json", "r.csv"])
def test_results_and_collections(name, target, plain_cli, tmp_path):
    path = tmp_path / name
    assert plain_cli("run", "--name==1", "-o", path, "--", executable(), input="").returncode == 0
    [result] = rtsstats.load(path)
    assert (result["name"], result["partial"], result["exit_status"]) == ("=1", False, 0)
    plain_cli.output("watch", target.pid, "--each-gc", "--count=1", "-o", path)
    [collection] = rtsstats.load(path)
    assert collection["last_gc_major"] == 1


@pytest.mark.parametrize("name", ["recording.jsonl", "recording.csv"])
def test_a_recording_of_release_1_0_opens_whole(name):
    lines = (RELEASE / name).read_text().splitlines()
    assert len(rtsstats.load(RELEASE / name)) == len(lines) - name.endswith(".csv")


def test_isabelles_lines_keep_their_own_properties(tmp_path):
    (tmp_path / "r").write_text("now=1.5,size_heap=8,size_code=3\n")
    [sample] = rtsstats.load(tmp_path / "r")
    assert (sample["sampled_ns"], sample["heap_bytes"], sample["size_code"]) == (1.5e9, 8, 3)


def test_a_cut_line_is_a_warning(tmp_path):
    (tmp_path / "r").write_text('{"format_version":1}\n{"form')
    with pytest.warns(RuntimeWarning, match="line 2 is left out"):
        assert len(rtsstats.load(tmp_path / "r")) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no table"),
        (b"\xff\xfe{\0", "not UTF-8"),
        (b'{"format_version":1}\n{]\n', "line 2: broken JSON"),
        (b'{"format_version":2}\n', "line 1: its format_version is 2"),
        (b"format_version,table,bytes\nTotal,,8\n", "line 2: it names no table"),
    ],
)
def test_damage_is_named(content, message, tmp_path):
    (tmp_path / "r").write_bytes(content)
    with pytest.raises(rtsstats.BadDataError, match=message):
        rtsstats.load(tmp_path / "r")


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="cannot read"):
        rtsstats.load(tmp_path / "missing")
