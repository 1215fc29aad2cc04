"""The statically linked command."""

import shutil

from support.command import Command
from support.gclog import flat
from support.host import locked, output_of, tool
from support.isolation import need_root, with_mounts


def test_it_reads_a_program_from_a_root_that_holds_only_proc(
    plain_build, workload, gc_log, tmp_path
):
    need_root("read a process from another mount namespace")
    with locked(plain_build.folder):
        output_of(tool("ninja"), "-C", plain_build.folder, "capi/rtsstats-static")
    root = tmp_path / "root"
    (root / "proc").mkdir(parents=True)
    shutil.copy(plain_build.folder / "capi/rtsstats-static", root / "rtsstats")
    target = workload("threaded-stripped", gc_log.flag)
    target.do("allocate 8", "major")
    jail = with_mounts(f"mount --rbind /proc {root}/proc")
    gc_log.check(flat(Command(*jail, tool("chroot"), root, "/rtsstats").get(target.pid)))
