"""The names of code, against the source and the linker's map."""

import re
import shutil

import pytest

from support.command import USAGE
from support.host import TESTS, cached_program, output_of, tool
from support.isolation import need_root, with_mounts
from support.known_heaps import largest_thunk, table
from support.naming import entries_of, judge_modules, names_in
from support.pandoc import MARKDOWN
from support.workload import built

N = 10_000


@pytest.fixture
def start(spawn):
    def start(*argv):
        process = spawn(*argv)
        assert process.stdout.readline() == "ready\n"
        return process.pid

    return start


def large_rows(census):
    return [row for row in census["rows"] if row["count"] >= N and row["module"]]


def functions(census):
    return {(row["function"], row["closure_type"][:3]) for row in large_rows(census)}


APPLIED = {("Main.price", "THU"), ("Main.tax", "THU"), ("Main.rate", "PAP")}


@pytest.mark.parametrize("method", ["--exact", "--live"])
@pytest.mark.parametrize("way", ["threaded", "dynamic", "8.2-named"])
def test_an_application_is_named_by_its_function(cli, start, way, method):
    census = table(cli, "heap", start(built("Thunks.hs", way)), method)
    assert functions(census) >= APPLIED | {("Main.discounts", "THU")}
    for row in large_rows(census):
        assert (row["module"], row["package"], row["count"]) == ("Main", "main", N)
    [price] = [row for row in census["rows"] if row["function"] == "Main.price"]
    assert re.fullmatch(r"THUNK@(libHSrts\+)?0x\w+", price["name"])
    assert (price["description"], price["module_guessed"]) == ("thunk that calls Main.price", 0)
    selectors = [row["applies"][:7] for row in census["rows"] if row["name"] == "THUNK_SELECTOR"]
    assert {"field 1", "field 2"} <= set(selectors)
    assert census["rows"][0]["description"] == "list cell"


def test_a_function_that_is_not_exported(plain_cli, start):
    census = table(plain_cli, "heap", start(built("Thunks.hs", "threaded")))
    assert any("used by Main.halves" in row["description"] for row in large_rows(census))
    assert "-fexpose-internal-symbols" in census["note"]
    exposed = built("Thunks.hs", "9.6-named", "-fexpose-internal-symbols")
    rows = large_rows(table(plain_cli, "heap", start(exposed)))
    assert len(rows) > 4
    assert all(re.fullmatch(r"Main\.[a-z]\w*", row["function"]) for row in rows)


@pytest.fixture
def stripped(tmp_path):
    """A stripped program, with its debug file beside it."""
    program = built("Thunks.hs", "threaded")
    output_of(tool("objcopy"), "--only-keep-debug", program, tmp_path / "thunks.debug")
    output_of(tool("strip"), program, "-o", tmp_path / "thunks")
    return tmp_path / "thunks"


def test_a_stripped_program_has_modules_and_marks_its_guesses(cli, start, stripped):
    census = table(cli, "heap", start(stripped))
    assert len(large_rows(census)) == 8
    for row in large_rows(census):
        assert (row["function"], row["module"]) == (None, "Main")
        assert ("Main? (0x" in row["description"]) == row["module_guessed"]
    assert "--symbols" in census["note"]


@pytest.mark.parametrize("has_build_id", [True, False])
def test_symbols_from_another_file(cli, start, stripped, has_build_id):
    if not has_build_id:
        output_of(tool("objcopy"), "--remove-section=.note.gnu.build-id", stripped)
    pid = start(stripped)
    files = [built("Thunks.hs", "threaded"), *[stripped.with_suffix(".debug")] * has_build_id]
    for symbols in files:
        assert functions(table(cli, "heap", pid, "--symbols", symbols)) >= APPLIED
    for other in built("Waits.hs", "threaded"), TESTS / "workloads/Thunks.hs":
        assert "is not of the build" in cli.refusal(USAGE, "heap", pid, "--symbols", other)
    assert "No such file" in cli.refusal(USAGE, "stacks", pid, "--symbols", "/no/file")


@pytest.mark.parametrize("has_build_id", [True, False])
def test_a_debug_file_is_found_by_its_link(plain_cli, start, stripped, has_build_id):
    debug = stripped.with_suffix(".debug")
    removal = [] if has_build_id else ["--remove-section=.note.gnu.build-id"]
    output_of(tool("objcopy"), *removal, f"--add-gnu-debuglink={debug}", stripped)
    pid = start(stripped)
    assert functions(table(plain_cli, "heap", pid)) >= APPLIED
    shutil.copy(built("Waits.hs", "threaded"), debug)
    assert {row["function"] for row in table(plain_cli, "heap", pid)["rows"]} == {None}


def test_a_debug_file_is_found_by_its_build_id(plain_cli, start, stripped, tmp_path):
    need_root("read a process from another mount namespace")
    build_id = re.search(r"Build ID: (\w+)", output_of(tool("readelf"), "-n", stripped))[1]
    folder = tmp_path / "debug/.build-id" / build_id[:2]
    folder.mkdir(parents=True)
    stripped.with_suffix(".debug").rename(folder / f"{build_id[2:]}.debug")
    overlay = f"mount -t overlay overlay -o lowerdir={tmp_path}:/usr/lib /usr/lib"
    pid = start(*with_mounts(overlay), stripped)
    assert functions(table(plain_cli, "heap", pid)) >= APPLIED


@pytest.mark.parametrize("arguments", [[], ["look up"]])
def test_a_line_from_the_info_table_map(cli, start, arguments):
    pid = start(built("Located.hs", "9.6", "-finfo-table-map"), *arguments)
    thunk = largest_thunk(table(cli, "heap", pid))
    line = int(re.match(r".*/Located.hs:(\d+):", thunk["location"])[1])
    assert "product" in (TESTS / "workloads/Located.hs").read_text().splitlines()[line - 1]
    assert thunk["description"] == f"thunk in Main.main (Located.hs:{line})"


def test_data_that_looks_like_a_part_of_the_info_table_map_names_nothing(start):
    program = built("Located.hs", "9.6-named")
    address = re.search(r"(\w+) T base_GHCziBase_map_info", output_of("nm", program))[1]
    [name] = names_in(start(program), [int(address, 16)])
    assert name == ("GHC.Base.map", "GHC.Base", "base", False)


def test_the_modules_of_a_stripped_program_against_the_linkers_map(start, tmp_path):
    flags = "-O", "-threaded", "-outputdir", ".", "-optl-Wl,-Map=map", "-o", "whole"
    output_of(tool("ghc"), *flags, TESTS / "workloads/Thunks.hs", cwd=tmp_path)
    output_of(tool("strip"), "whole", "-o", "stripped", cwd=tmp_path)
    addresses = entries_of(tmp_path / "whole").values()
    counts = judge_modules(start(tmp_path / "stripped"), addresses, (tmp_path / "map").read_text())
    assert counts["wrongly_proved"] == 0 < counts["proved"]
    assert counts["package"] > 0.95 * counts["all"]
    assert counts["module"] > 0.6 * counts["all"]  # Most of this program is scraps of base.


def test_a_large_stripped_program(plain_cli, stalled):
    pandoc = stalled([cached_program("pandoc", "3.12.1")], MARKDOWN * 10)
    rows = [row for row in table(plain_cli, "heap", pandoc.pid)["rows"] if row["module"]]
    assert any(row["module"].startswith("Text.DocLayout") for row in rows)
    assert all(row["package"] for row in rows)
