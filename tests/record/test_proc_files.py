"""Files of /proc and of cgroups, in the less usual forms that the kernel gives them."""

from pathlib import Path

import pytest

from support.host import tool
from support.isolation import need_root, own_pids, with_mounts

MIB = 1 << 20
#: As systemd names a machine's cgroup, and as mountinfo then shows that.
SCOPE, ESCAPED_SCOPE = r"/machine-a\x2db.scope", r"/machine-a\134x2db.scope"
V1, V2 = "cgroup cgroup rw,cpu,memory", "cgroup2 cgroup2 rw"
OTHER_CONTROLLERS = "".join(f"{n}:name=other{n}:/{'x' * 400}\n" for n in range(2, 14))


@pytest.fixture
def start_writer(plain_build, spawn):
    def start(*wrapper):
        writer = spawn(*wrapper, plain_build.program("writer"))
        assert writer.stdout.readline()
        return writer.pid

    return start


def test_a_container_whose_user_is_in_thousands_of_groups(cli, start_writer):
    need_root("join groups")
    groups = ",".join(str(2_000_000_000 + n) for n in range(2000))
    wrapper = start_writer(*own_pids(), tool("setpriv"), f"--groups={groups}")
    pid = int(Path(f"/proc/{wrapper}/task/{wrapper}/children").read_text())
    assert cli.get(pid)["gcs"] == 3


@pytest.mark.parametrize(
    ("mounts", "cgroups", "limit_mib"),
    [
        ([("/", V2)], "0::/a/b\n", 7),
        ([("/", V2)], "0::/a/b/c\n", 5),
        ([("/", V2)], "0::/a/high\n", 4),
        ([("/", V2)], "0::/\n", None),
        ([("/", V2)], "0::/../a/b\n", None),
        ([("/", V1)], "1:cpu,memory:/a/b\n0::/\n", 6),
        ([("/", V1)], "1:cpu,memory:/\n", None),
        ([("/", V1)], OTHER_CONTROLLERS + "1:cpu,memory:/a/b\n", 6),
        ([(ESCAPED_SCOPE, V2)], f"0::{SCOPE}/a/b\n", 7),
        ([("/a", V2), ("/", V2)], "0::/a/b\n", 7),
    ],
    ids=["above", "own", "high", "none", "outside", "v1", "v1-none", "long", "escaped", "covered"],
)
def test_the_memory_limit(cli, start_writer, tmp_path, mounts, cgroups, limit_mib):
    top = tmp_path / "two words"
    (top / "a/b/c").mkdir(parents=True)
    (top / "a/high").mkdir()
    for name, value in {
        "a/high/memory.high": 4 * MIB,
        "a/memory.high": "max",
        "a/memory.max": 7 * MIB,
        "a/b/memory.max": "max",
        "a/b/c/memory.max": 5 * MIB,
        "memory.limit_in_bytes": 2**63 - 4096,
        "a/b/memory.limit_in_bytes": 6 * MIB,
    }.items():
        (top / name).write_text(f"{value}\n")
    point = str(top).replace(" ", r"\040")
    lines = [f"1 0 0:1 / / rw - overlay overlay lowerdir={'layer:' * 2000}\n"]
    lines += [f"2 1 0:2 {root} {point} rw shared:9 - {kind}\n" for root, kind in mounts]
    (tmp_path / "mountinfo").write_text("".join(lines))
    (tmp_path / "cgroup").write_text(cgroups)

    pid = start_writer()
    script = f"mount --bind {tmp_path}/cgroup /proc/{pid}/cgroup\n"
    script += f"mount --bind {tmp_path}/mountinfo /proc/$$/mountinfo"
    need_root("read a process from another mount namespace")
    limit = cli.under(*with_mounts(script)).get(pid)["process_memory_limit_bytes"]
    assert limit == (limit_mib and limit_mib * MIB)
