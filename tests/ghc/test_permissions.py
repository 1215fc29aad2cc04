"""A refusal by the system is status 4, with a remedy that fits. The reader is never root."""

import shutil
import tempfile
from pathlib import Path

import pytest

from support.command import PERMISSION, Command
from support.isolation import NOBODY, need_root, unprivileged, with_mounts
from support.workload import executable

STRANGER = NOBODY - 1


@pytest.fixture
def publish():
    """Copy a program to where any user can run it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)

        def copy(program):
            path = Path(shutil.copy(program, folder))
            path.chmod(0o755)
            return path

        yield copy


@pytest.fixture
def reader(build, publish):
    return Command(publish(build.command))


@pytest.fixture
def start(workload, publish):
    program = publish(executable("threaded-dynamic"))
    return lambda **ids: workload(program=program, under=unprivileged(**ids), cwd="/")


@pytest.fixture
def denied(plain_build, publish, reader):
    """The reader with process_vm_readv failing, though it runs as the target's user."""
    return reader.under(*unprivileged(), publish(plain_build.program("deny_vm_read")))


def with_yama(scope):
    """Show this Yama setting, whatever the kernel has."""
    need_root("show another user a different /proc")
    return with_mounts(
        "mount -t tmpfs -o mode=755 none /proc/sys/kernel; umask 022; mkdir /proc/sys/kernel/yama\n"
        f"echo {scope} > /proc/sys/kernel/yama/ptrace_scope"
    )


def test_a_user_reads_their_own_process(reader, start):
    target = start()
    target.do("major")
    sample = reader.under(*unprivileged()).get(target.pid)
    assert (sample["gcs"], sample["consistency"]) == (1, "exact")


def test_a_user_profiles_their_own_process(reader, start):
    target, user = start(), reader.under(*unprivileged())
    assert "total samples" in user.output("profile", target.pid, "--for=0.05")
    done = user("profile", target.pid, "--for=0.05", "--allocation")
    is_allowed = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) <= 2
    assert done.returncode == 0 or (done.returncode == PERMISSION and not is_allowed), done.stderr


@pytest.mark.parametrize(
    ("ids", "cause"), [({"uid": STRANGER}, "user"), ({"gid": STRANGER}, "group")]
)
def test_another_user_or_group(reader, start, ids, cause):
    need_root("start a process as another user")
    message = reader.under(*unprivileged()).refusal(PERMISSION, "get", start(**ids).pid)
    assert cause in message
    assert "ptrace_scope" not in message


def test_cap_sys_ptrace_opens_another_users_memory_but_not_their_files(
    plain_build, publish, start, spawn
):
    need_root("start a process as another user")
    capable = *unprivileged(), "--inh-caps=+sys_ptrace", "--ambient-caps=+sys_ptrace"
    reader = Command(*capable, publish(plain_build.command))
    assert reader.get(start(uid=STRANGER).pid)["runtime"] == "ghc"
    writer = spawn(plain_build.program("writer"))
    assert writer.stdout.readline()
    assert "another user's files" in reader.refusal(PERMISSION, "get", writer.pid)


def test_a_process_that_is_not_dumpable(reader, start):
    target = start()
    target.do("undumpable")
    assert "dumpable" in reader.under(*unprivileged()).refusal(PERMISSION, "get", target.pid)


def test_a_container_that_denies_the_system_call(denied, start):
    message = denied.under(*with_yama(0)).refusal(PERMISSION, "get", start().pid)
    assert "SYS_PTRACE" in message
    assert "container" in message
    assert "ptrace_scope" not in message


@pytest.mark.parametrize("scope", [1, 2, 3])
def test_yama(denied, start, scope):
    assert "ptrace_scope" in denied.under(*with_yama(scope)).refusal(PERMISSION, "get", start().pid)


def test_losing_permission_while_watching(reader, start, spawn, tmp_path):
    target = start()
    with (tmp_path / "errors").open("w") as errors:
        argv = reader.under(*unprivileged()).argv
        watch = spawn(*argv, "watch", target.pid, "--interval", 0.01, stderr=errors)
    assert watch.stdout.readline()
    target.do("undumpable")
    watch.stdout.read()
    assert watch.wait() == PERMISSION
    assert "dumpable" in (tmp_path / "errors").read_text()
