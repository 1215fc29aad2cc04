"""rtsstats compare."""

import html
import json
import re

import pytest

import rtsstats
from support.command import Command
from support.host import RTSSTATS, TESTS, cached_program, output_of
from support.workload import executable

command = Command(RTSSTATS)
OLD_RELEASE = TESTS / "fixtures/run-1.0"  # Release 1.0 wrote these, for "allocate 100".
LIMIT = {"allocated_bytes": "2%"}


def result(name="a", allocated=1000, **others):
    usual = {"format_version": 1, "runtime": "ghc", "runtime_version": "9.6.4", "partial": False}
    return usual | {"name": name, "allocated_bytes": allocated} | others


@pytest.fixture
def files(tmp_path):
    def write(*sides):
        paths = [tmp_path / "old", tmp_path / "new"]
        for path, side in zip(paths, sides, strict=True):
            path.write_text("".join(json.dumps(each) + "\n" for each in side))
        return paths

    return write


def measure(path, mib, *options):
    done = command("run", "-o", path, *options, executable("plain"), input=f"allocate {mib}\n")
    assert done.returncode == 0, done.stderr
    return path


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_real_runs_are_matched_by_name_and_a_regression_fails(tmp_path, form):
    old, new = tmp_path / f"old.{form}", tmp_path / "new.jsonl"
    for path, name, mib in (old, "=a", 100), (old, "b", 50), (new, "b", 55), (new, "=a", 101):
        measure(path, mib, "--each", "--append", f"--name={name}")
    done = command("compare", old, new, "--fail-above=allocated_bytes=2%", "--format=json")
    rows = json.loads(done.stdout)["rows"]
    assert done.returncode == 1
    assert [(row["name"], round(row["percent"]), row["verdict"]) for row in rows] == [
        ("=a", 1, "ok"),
        ("b", 10, "regression"),
    ]
    assert command("compare", old, new, "--fail-above=allocated_bytes=6MiB").returncode == 0
    assert re.search(r"b +allocated_bytes +50.0 MiB +55.0 MiB", command.output("compare", old, new))


@pytest.mark.parametrize("name", ["totals.json", "totals.csv", "recording.jsonl"])
def test_files_of_release_1_0_are_baselines(tmp_path, name):
    for mib, status in (100, 0), (110, 1):
        new = measure(tmp_path / "new", mib, "--each", "--name=bench")
        assert rtsstats.compare(OLD_RELEASE / name, new, fail_above=LIMIT).status == status


@pytest.mark.parametrize(
    ("old", "new", "limit", "status"),
    [
        (1000, 1020, "2%", 0),
        (1000, 1021, "2%", 1),
        (1000, 1001, "0.1 %", 0),
        (1000, 1001, "0%", 1),
        (1000, 10, "0%", 0),
        (0, 1, "500%", 1),
        (1000, 2024, "1KiB", 0),
        (1000, 2024, "1kB", 1),
        (2**60, 2**60 + 1, 0, 1),
    ],
)
def test_limits_are_exact(files, old, new, limit, status):
    paths = files([result(allocated=old)], [result(allocated=new)])
    assert rtsstats.compare(*paths, fail_above={"allocated_bytes": limit}).status == status


def test_each_of_several_limits_must_hold(files):
    paths = files([result(gcs=10)], [result(allocated=1100, gcs=10)])
    limits = ["--fail-above=allocated_bytes=5%", "--fail-above=allocated_bytes=1MB"]
    assert command("compare", *paths, *limits, "--fail-above=gcs=0").returncode == 1


@pytest.mark.parametrize(
    ("news", "median", "within_spread", "status"),
    [
        ([1010, 9000, 1005], 1010, True, 0),
        ([1200, 1300], 1250, False, 1),
        ([1050, 1200, 1200], 1200, True, 1),
    ],
)
def test_repeated_runs_count_by_their_median(files, news, median, within_spread, status):
    paths = files(*([result(allocated=n) for n in side] for side in ([900, 1100, 1000], news)))
    found = rtsstats.compare(*paths, fail_above=LIMIT)
    (row,) = found.rows
    assert (row.old, row.new, row.within_spread) == (1000, median, within_spread)
    assert (found.status, "within the spread" in str(found)) == (status, within_spread)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ([result(), result("b")], [result()], "b: it is missing"),
        ([result()], [result("renamed")], "a: it is missing"),
        ([result()], [result(partial=True, pid=1), result(pid=2)], "new totals are partial"),
        ([result(partial=True)], [result()], "old totals are partial"),
        ([result()], [result(), result("b", partial=True)], "b: its new totals are partial"),
        ([result()], [result(), result(allocated=None)], "absent from its new"),
        ([result(allocated=None)], [result()], "absent from its old"),
        ([result(exit_status=0)], [result(allocated=5, exit_status=1)], "status 1"),
        ([result(command="x 1"), result(command="x 2")], [result(command="x 1")], "a: x 2: it is"),
        ([result(allocated=227_000), result()], [result()], "old runs are not of one program"),
        ([result()], [result(), result(allocated=3000)], "new runs are not of one program"),
        ([result()], [], "no results"),
        ([], [result()], "no results"),
        ([result()], [result(allocated=float("nan"))], "line 1: allocated_bytes is not an integer"),
        ([result()], [result(format_version=2)], "format_version is 2"),
        ([result()], [{"format_version": 1, "allocated_bytes": 5}], "did not write it"),
    ],
)
def test_what_cannot_be_judged_never_passes(files, old, new, said):
    done = command("compare", *files(old, new), "--fail-above=allocated_bytes=2%")
    assert (done.returncode, said in done.stderr, "Passed" in done.stdout) == (2, True, False)


def test_a_partial_run_is_not_taken_for_a_sample_of_a_recording(files):
    runs = [result(partial=True, pid=1), result("b", partial=True, pid=1), result(pid=2)]
    assert rtsstats.compare(*files([result()], runs), fail_above=LIMIT).status == 2


def test_a_new_benchmark_and_another_compiler_are_pointed_out(files):
    paths = files([result()], [result(runtime_version="9.8.2"), result("b")])
    found = rtsstats.compare(*paths, fail_above=LIMIT)
    assert (found.status, [row.verdict for row in found.rows]) == (0, ["ok", "new"])
    assert "ghc 9.6.4 before, ghc 9.8.2 now" in str(found)


def test_a_programs_folder_counts_only_if_it_tells_programs_apart(files):
    def names(*sides):
        paths = files(*([result(None, command=each) for each in side] for side in sides))
        return [(row.name, row.verdict) for row in rtsstats.compare(*paths, fail_above=LIMIT).rows]

    assert names(["/9.6/x a/b"], ["/9.8/x a/b"]) == [("x a/b", "ok")]
    assert names(["a/x", "b/x"], ["a/x"]) == [("a/x", "ok"), ("b/x", "unknown")]


def test_names_stay_text_in_markdown_and_in_a_terminal(files):
    names = ["a|b", "`x` ``", "<img src=x>", "[a](b) *c* @d #1 :+1:", "e\n# f\x1b", "g\\", "&lt;"]
    paths = files([result(name) for name in [*names, "<b>gone"]], [result(name) for name in names])
    markdown = command("compare", *paths, "--format=markdown").stdout
    page = output_of(cached_program("pandoc", "3.12.1"), "-fgfm", "--wrap=none", input=markdown)
    cells = re.findall(r"<tr.*>\n<td><code>([^<]*)</code></td>", page)
    assert {html.unescape(cell) for cell in cells} == {*names, "<b>gone", "e?# f?"} - {names[4]}
    assert not re.search("<(img|b|a|em|h1)[ >]", page)
    assert "\x1b" not in command("compare", *paths).stdout


@pytest.mark.parametrize("name", ["totals.json", "totals.csv"])
def test_files_as_people_save_them(tmp_path, name):
    text = (OLD_RELEASE / name).read_text()
    variants = ["\ufeff" + text.replace("\n", "\r\n\r\n"), f"Results\n\n{text}", text + text]
    if name.endswith("csv"):
        variants += [text.replace(",", ";").replace("false", "FALSE")]
    for variant in variants:
        (tmp_path / "saved").write_text(variant, newline="")
        (row,) = rtsstats.compare(OLD_RELEASE / name, tmp_path / "saved", fail_above=LIMIT).rows
        assert (row.verdict, row.percent) == ("ok", 0)
    for damaged in text[:-30], '"a":1}\n' + text, "[" * 100_000, "x" * 2**21:
        (tmp_path / "saved").write_text(damaged)
        with pytest.raises(rtsstats.BadDataError, match="saved, line"):
            rtsstats.compare(OLD_RELEASE / name, tmp_path / "saved")


@pytest.mark.parametrize(
    "limit", ["gcs", "nonsense=2%", "runtime=1", "gcs=2MB", "gcs=0.02", "gcs=-1"]
)
def test_wrong_limits_are_refused(limit):
    assert "--fail-above" in command.refusal(2, "compare", "a", "b", "--fail-above", limit)


def test_a_missing_file_is_refused(tmp_path):
    assert "No such file" in command.refusal(2, "compare", tmp_path / "a", tmp_path / "b")
