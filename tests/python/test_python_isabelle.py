"""rtsstats.read_file and rtsstats.isabelle."""

import json
import os
import re
import shutil

import pytest

import rtsstats
from rtsstats import isabelle
from support.host import ROOT, TESTS, output_of, tool
from support.processes import PATIENCE
from support.python import python_argv, run_python

SAVED = TESTS / "fixtures/polyml/5.9.2-quiet.bin"
COUNTS = "3, 2, 1, 0, -4, workers_total=2**40, workers_active=5, workers_waiting=6"


@pytest.fixture
def poly(spawn, tmp_path):
    env = os.environ | {"HOME": str(tmp_path), "POLYSTATSDIR": str(tmp_path)}
    process = spawn(tool("poly"), "-q", "--exportstats", env=env)
    script = 'PolyML.Statistics.setUserCounter (2, ~7); PolyML.fullGC (); print "set\\n";'
    print(script, file=process.stdin, flush=True)
    assert process.stdout.readline() == "set\n"
    return process


def test_read_file_gives_what_polyml_read_and_what_the_command_prints(plain_cli):
    stats = rtsstats.read_file(SAVED)
    theirs = json.loads(SAVED.with_suffix(".json").read_text())
    assert (stats.heap_bytes, stats.user_counter_7) == (
        theirs["sizeHeap"],
        theirs["userCounters"][7],
    )
    assert (stats.runtime, stats.pid, stats.gc.live_bytes) == ("polyml", None, None)
    assert stats.as_dict() == json.loads(plain_cli.output("get", "--file", SAVED, "--format=json"))


def test_read_file_refuses_what_it_cannot_read(tmp_path):
    (tmp_path / "cut").write_bytes(SAVED.read_bytes()[:100])
    with pytest.raises(rtsstats.BadDataError, match="byte 1"):
        rtsstats.read_file(tmp_path / "cut")
    with pytest.raises(OSError, match="No such file"):
        rtsstats.read_file(tmp_path / "missing")
    with pytest.raises(rtsstats.InvalidError, match="NUL"):
        rtsstats.read_file("a\0b")


def test_get_external_reads_polyml(poly):
    properties = isabelle.get_external(poly.pid)
    assert next(iter(properties)) == "now"
    assert (properties["tasks_running"], properties["tasks_total"]) == ("-7", "-7")
    assert int(properties["full_GCs"]) >= 1


def test_what_set_publishes_is_seen_inside_and_outside(spawn):
    program = f"""
        gc.disable()
        rtsstats.isabelle.set({COUNTS})
        gc.collect()
        print(__import__("json").dumps([rtsstats.isabelle.get(), gc.get_stats()[2]["collections"]]))
        input()
    """
    process = spawn(*python_argv(program))
    inside, full_gcs = json.loads(process.stdout.readline())
    for properties in (inside, isabelle.get_external(process.pid)):
        assert list(properties.values())[1:10] == [*map(str, [3, 2, 1, 0, -4, 2, 2**40, 5, 6])]
        assert properties["full_GCs"] == str(full_gcs)
        assert "size_heap" not in properties


def test_a_wrong_count_changes_nothing():
    program = f"""
        rtsstats.isabelle.set({COUNTS})
        try:
            rtsstats.isabelle.set(9, 9, 9, 9, 9, 9, 9, 2**63)
        except rtsstats.InvalidError as error:
            print(rtsstats.isabelle.get()["tasks_ready"], error)
    """
    assert run_python(program).startswith("3 workers_waiting must be")


def test_the_monitor_ends_quietly_when_the_process_is_killed(spawn, poly):
    monitor = spawn(*python_argv(f"rtsstats.isabelle.monitor({poly.pid}, 0.02)"))
    assert ",tasks_running=-7," in monitor.stdout.readline()
    poly.kill()
    assert monitor.wait(PATIENCE) == 0


def test_the_examples_in_the_manual_run(poly, plain_build, tmp_path):
    page = (ROOT / "docs/polyml.md").read_text()
    shutil.copy(SAVED, tmp_path / "poly-stats-copy")
    path = f"{plain_build.command.parent}:{os.environ['PATH']}"
    shell = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    output_of("sh", "-ec", shell, cwd=tmp_path, env={"PATH": path, "PID": str(poly.pid)})
    assert (tmp_path / "session.log").read_text().count("now=") == 2
    (python,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert int(run_python(f"pid = {poly.pid}\n{python}")) > 0
