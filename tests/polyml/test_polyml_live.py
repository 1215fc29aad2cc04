"""Finding and reading a running poly."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from polyml.expected import fields_of, saved_bytes
from support.command import NO_PROCESS, NO_STATS, PERMISSION, USAGE, Command
from support.isolation import NOBODY, need_root, own_pids, unprivileged
from support.polyml import COUNTERS, SCRIPT
from support.probe import RefusedError
from support.processes import wait_for_exit, wait_for_state, wait_until


def counters(sample):
    return tuple(sample[f"user_counter_{i}"] for i in range(8))


def plant(home, pid):
    """Leave another process's statistics where this one's would be."""
    (home / ".polyml").mkdir(exist_ok=True)
    (home / f".polyml/poly-stats-{pid}").write_bytes(saved_bytes())


def test_a_sample_equals_get_remote_stats(cli, poly):
    target, reader = poly(), poly()
    target.do("churn", "major", "churn")

    def at_rest():
        before, sample = reader.remote_stats(target.pid), cli.get(target.pid)
        settled = sample["nursery_bytes"] is not None and before["threadsWaitCondVar"] >= 2
        return settled and before == reader.remote_stats(target.pid) and (before, sample)

    record, sample = wait_until(at_rest, "a sample between two equal readings")
    expected = {name: n for name, n in fields_of(record).items() if n is not None}
    assert {name: sample[name] for name in expected} == expected
    assert counters(sample) == COUNTERS
    assert sample["threads_total"] >= 4
    assert sample["gcs"] > sample["major_gcs"] > 0
    assert (sample["pid"], sample["runtime"]) == (target.pid, "polyml")
    assert sample["runtime_version"] == target.do("version").split()[0]


def test_an_open_source_follows_changes(probe, poly):
    target = poly()
    source = probe(target.pid)
    before = source.read()
    target.do("set 8 7 6 5 4 3 2 -1", "major")
    after = source.read()
    assert (counters(before), counters(after)) == (COUNTERS, (8, 7, 6, 5, 4, 3, 2, -1))
    assert after["major_gcs"] > before["major_gcs"]


def test_without_the_flag_even_a_file_under_its_pid_is_not_used(cli, poly, tmp_path):
    target = poly(flags=())
    plant(tmp_path, target.pid)
    same_home = cli.under("env", f"HOME={tmp_path}", f"POLYSTATSDIR={tmp_path}/.polyml")
    assert "--exportstats" in same_home.refusal(NO_STATS, "get", target.pid)


def test_a_file_under_the_pid_of_another_program_is_not_used(cli, spawn, tmp_path):
    target = spawn("cat", env=os.environ | {"HOME": str(tmp_path)})
    plant(tmp_path, target.pid)
    cli.under("env", f"HOME={tmp_path}").refusal(NO_STATS, "get", target.pid)


def test_the_file_that_a_killed_process_leaves_is_not_used(cli, poly, tmp_path):
    target = poly()
    target.process.kill()
    wait_for_exit(target.pid)
    assert target.file.exists()
    cli.under("env", f"HOME={tmp_path}").refusal(NO_PROCESS, "get", target.pid)


def test_a_deleted_file_is_still_read_and_its_replacement_is_not(cli, poly, tmp_path):
    target = poly()
    target.file.unlink()
    assert counters(cli.get(target.pid)) == COUNTERS
    plant(tmp_path, target.pid)
    assert counters(cli.get(target.pid)) == COUNTERS


def test_a_truncated_file_is_refused(cli, probe, poly):
    target = poly()
    source = probe(target.pid)
    # Running, it would die of SIGBUS.
    target.process.send_signal(signal.SIGSTOP)
    wait_for_state(target.pid, "T")
    os.chmod(target.file, 0o600)
    os.truncate(target.file, 0)
    assert "at byte 0" in cli.refusal(USAGE, "get", target.pid)
    with pytest.raises(RefusedError, match=r"bad_data .* at byte 0"):
        source.read()


@pytest.mark.parametrize("name", ["two words", "caf\u00e9 (deleted)", "two\nlines", r"not\012one"])
def test_a_private_directory(cli, poly, tmp_path, name):
    (tmp_path / name).mkdir()
    assert counters(cli.get(poly(home=tmp_path / name).pid)) == COUNTERS


def test_another_users_home(cli, build, poly, tmp_path):
    need_root("start a process as another user")
    # Paths are relative, because the folders above are closed to other users.
    for path in SCRIPT, build.command:
        Path(shutil.copy(path, tmp_path)).chmod(0o755)
    os.chown(tmp_path, NOBODY, NOBODY)
    tmp_path.chmod(0o755)
    target = poly(home=Path(), script=SCRIPT.name, under=unprivileged(), cwd=tmp_path)

    def user(uid):
        return Command("env", "-C", tmp_path, *unprivileged(uid), "./rtsstats")

    assert counters(cli.get(target.pid)) == COUNTERS
    assert counters(user(NOBODY).get(target.pid)) == COUNTERS
    assert "user" in user(NOBODY - 1).refusal(PERMISSION, "get", target.pid)


def test_a_container_whose_path_names_another_file_outside(cli, poly, tmp_path):
    plant(tmp_path, 1)
    own_home = ("sh", "-ec", 'mount -t tmpfs none "$HOME"; exec "$@"', "sh")
    wrapper = poly(under=(*own_pids(), *own_home)).pid
    pid = int(Path(f"/proc/{wrapper}/task/{wrapper}/children").read_text())
    sample = cli.get(pid)
    assert (sample["pid"], counters(sample)) == (pid, COUNTERS)
