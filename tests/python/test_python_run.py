"""rtsstats.run behaves as subprocess.run does."""

import dataclasses
import json
import pickle
import subprocess
from pathlib import Path

import pytest

import rtsstats
from support.processes import wait_until
from support.workload import executable


@pytest.mark.parametrize("text", [False, True])
def test_output_and_status_are_those_of_subprocess(text):
    argv = ["sh", "-c", f"{executable()}; echo oops >&2; exit 3"]
    options = {"input": "minor\n" if text else b"minor\n", "capture_output": True, "text": text}
    expected = subprocess.run(argv, check=False, **options)
    result = rtsstats.run(argv, name="one", **options)
    assert {name: getattr(result, name) for name in vars(expected)} == vars(expected)
    assert (result.name, result.exit_status) == ("one", 0)
    with pytest.raises(subprocess.CalledProcessError) as raised:
        rtsstats.run(argv, check=True, **options)
    assert (raised.value.cmd, raised.value.stderr) == (argv, expected.stderr)


def test_a_timeout_kills_the_command_and_keeps_its_output():
    argv = ["sh", "-c", "echo $$; exec sleep 60"]
    with pytest.raises(subprocess.TimeoutExpired) as raised:
        rtsstats.run(argv, timeout=2, capture_output=True)
    assert (raised.value.cmd, raised.value.timeout) == (argv, 2)
    wait_until(lambda: has_ended(int(raised.value.stdout)))


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def test_each_gives_results_that_can_be_stored_and_compared(tmp_path):
    def measure(mib):
        script = f"echo allocate {mib} | {executable()} big; {executable()} small"
        return rtsstats.run(["sh", "-c", script], each=True, input=b"", capture_output=True)

    results = measure(50)
    assert [round(each.stats.allocated_bytes / 2**20) for each in results] == [50, 0]
    (tmp_path / "old").write_text("".join(json.dumps(each.as_dict()) + "\n" for each in results))
    found = rtsstats.compare(tmp_path / "old", measure(60), fail_above={"allocated_bytes": "1MB"})
    assert not found
    assert [(row.name, row.verdict) for row in found.rows] == [
        ("workload big", "regression"),
        ("workload small", "ok"),
    ]
    assert pickle.loads(pickle.dumps(results)) == results


def test_a_result_that_release_1_0_pickled_opens(monkeypatch):
    members = ["stats", "returncode", "partial"]
    former = dataclasses.make_dataclass("RunResult", members, frozen=True, slots=True)
    former.__module__ = "rtsstats"
    with monkeypatch.context() as patch:
        patch.setattr(rtsstats, "RunResult", former)
        stored = pickle.dumps(former(None, 3, True))
    assert pickle.loads(stored) == rtsstats.RunResult(stats=None, returncode=3, partial=True)


def test_a_captured_cause_is_in_the_exception():
    with pytest.raises(rtsstats.NoStatsError, match="had statistics"):
        rtsstats.run(["true"], capture_output=True, check=True)


@pytest.mark.parametrize("wrong", [{"shell": True}, {"capture_output": True, "stdout": 1}])
def test_keywords_that_cannot_work_are_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        rtsstats.run(["true"], **wrong)
