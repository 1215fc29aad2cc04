"""The formats of get and watch, and how watch runs and ends."""

import csv
import json
import re
import signal
import sys
from itertools import pairwise

import pytest

from support.command import NO_PROCESS, NO_STATS, USAGE
from support.host import output_of
from support.processes import PATIENCE, wait_for_state
from support.workload import executable

UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


@pytest.fixture
def target(workload):
    started = workload("threaded", "-T")
    started.do("retain 4", "major")
    return started


def amount(cell):
    number, unit = re.fullmatch(r"(?:<=)?([\d.]+) ?(\w+)", cell).groups()
    return pytest.approx(float(number) * UNITS[unit], rel=0.006)


class Table:
    """A running `watch`, read row by row."""

    def __init__(self, spawn, cli, pid, *options):
        self.process = spawn(*cli.argv, "watch", pid, *options)
        self.columns = self.process.stdout.readline().split()

    def row(self):
        line = self.process.stdout.readline()
        assert 0 < len(line.rstrip()) <= 80
        return dict(zip(self.columns, line.split(), strict=True))

    def row_where(self, condition):
        while not condition(row := self.row()):
            pass
        return row


def test_csv_has_the_values_of_json_under_flat_names(cli, target):
    sample = cli.get(target.pid)
    flat = sample | {f"last_gc_{name}": value for name, value in sample["gc"].items()}
    del flat["gc"]
    lines = cli.output("watch", target.pid, "--format=CSV", "--count=2", "--interval=0.01")
    rows = list(csv.DictReader(lines.splitlines()))
    assert len(rows) == 2
    assert rows[1].keys() == flat.keys()
    for name, value in flat.items():
        if not name.startswith(("sampled_", "process_", "observed_")):
            assert rows[1][name] == ("" if value is None else str(value)), name


def test_the_table_marks_absent_values_and_upper_bounds(cli, target):
    def line_of(name):
        return re.search(
            rf"^  {name} +(.*)$", cli.output("get", target.pid, "--all"), re.MULTILINE
        )[1]

    exact, human = line_of("gc.live_bytes").split("  ")
    assert int(exact) == amount(human)
    assert int(exact) == target.own_stats()["gcdetails_live_bytes"]
    assert line_of("nursery_free_bytes") == "-"
    target.do("minor")
    assert line_of("gc.live_bytes").endswith("(upper bound)")


def test_watch_shows_the_heap_beside_rss_and_flushes_each_line(spawn, cli, target):
    table = Table(spawn, cli, target.pid, "--interval=0.02")
    first = table.row()
    own = target.own_stats()
    assert (int(first["GCS"]), int(first["MAJOR"])) == (own["gcs"], own["major_gcs"])
    assert own["gcdetails_live_bytes"] == amount(first["LIVE"])
    assert own["gcdetails_mem_in_use_bytes"] == amount(first["HEAP"])
    assert first["MAJOR-LIVE"] == first["LIVE"]
    assert (first["ALLOC/s"], first["GC%"]) == ("-", "-")
    assert first["RSS"].endswith("MiB")

    assert table.row()["ALLOC/s"] == "-"
    target.do("storm")
    busy = table.row_where(lambda row: row["LIVE"].startswith("<=") and row["GC%"][0].isdigit())
    assert 0 < float(busy["GC%"]) <= 100
    assert busy["ALLOC/s"].endswith("iB")


def test_the_nonmoving_collectors_live_data_is_marked_as_an_estimate(cli, workload):
    target = workload("threaded", "--nonmoving-gc")
    target.do("major")
    assert " ~" in cli.output("watch", target.pid, "--count=1")


def test_a_process_that_only_maps_the_runtime_as_data_is_not_ghc(spawn, cli):
    runtime = re.search(r"/\S+/libHSrts\S+", output_of("ldd", executable("dynamic")))[0]
    script = f"import mmap, os; m = mmap.mmap(os.open({runtime!r}, 0), 0, prot=1); print(); input()"
    mapper = spawn(sys.executable, "-uc", script)
    mapper.stdout.readline()
    cli.refusal(NO_STATS, "get", mapper.pid)


def test_watch_does_not_drift(plain_cli, target):
    interval = 10_000_000
    lines = plain_cli.output("watch", target.pid, "--format=json", "--interval=0.01", "--count=150")
    times = [json.loads(line)["sampled_ns"] for line in lines.splitlines()]
    assert len(times) == 150
    assert all(before < after for before, after in pairwise(times))
    # Load makes some samples late, but a good part stay at one phase. Drift would spread them all.
    phases = [time % interval for time in times]
    together = max(sum((b - a) % interval < interval // 20 for b in phases) for a in phases)
    assert together > len(times) // 5


def test_watch_ends_with_status_0_when_the_process_does(spawn, cli, target):
    table = Table(spawn, cli, target.pid, "--interval=0.02")
    target.process.kill()
    assert table.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, "closed pipe"])
def test_watch_ends_cleanly_in_a_long_interval(spawn, cli, target, tmp_path, ending):
    with open(tmp_path / "errors", "w") as errors:
        watch = spawn(*cli.argv, "watch", target.pid, "--interval=1000", stderr=errors)
    watch.stdout.readline()
    if ending == "closed pipe":
        watch.stdout.close()
    else:
        watch.send_signal(ending)
    assert watch.wait(PATIENCE) == 0
    assert (tmp_path / "errors").read_text() == ""


def test_ctrl_c_ends_a_watch_whose_reader_has_stalled(spawn, cli, target):
    watch = spawn(*cli.argv, "watch", target.pid, "--interval=0.000001", "--format=json")
    watch.stdout.readline()
    wait_for_state(watch.pid, "S")
    watch.send_signal(signal.SIGINT)
    assert watch.wait(PATIENCE) == 0


def test_a_recording_is_json_lines_unless_it_is_named_csv(cli, target, tmp_path):
    for name in ("run.jsonl", "run.csv"):
        assert not cli.output(
            "watch", target.pid, "--count=2", "--interval=0.01", "-o", tmp_path / name
        )
    samples = [json.loads(line) for line in (tmp_path / "run.jsonl").read_text().splitlines()]
    assert [(s["format_version"], s["pid"]) for s in samples] == [(1, target.pid)] * 2
    assert (tmp_path / "run.csv").read_text().startswith("format_version,runtime_version,pid,")


def test_a_failed_attach_leaves_the_output_file_alone(cli, tmp_path):
    (tmp_path / "kept").write_text("precious")
    cli.refusal(NO_PROCESS, "watch", 2**31 - 1, "-o", tmp_path / "kept")
    assert (tmp_path / "kept").read_text() == "precious"


@pytest.mark.parametrize("command", ["get", "watch"])
def test_a_full_disk_is_an_error(cli, target, command):
    assert "No space left" in cli.refusal(USAGE, command, target.pid, "-o", "/dev/full")
