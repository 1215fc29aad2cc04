"""Running rtsstats on an emulated aarch64 machine, with Debian's kernel and shellcheck."""

import functools
import re
import shutil
import subprocess

from .host import BUILD, ROOT, locked, output_of, tool, unpacked

CROSS_FILE = """
[binaries]
c = '{compiler}'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
"""

#: `section NAME` starts a part of the console's output, which run_script() returns by name.
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /proc /tmp /dev
mount -t proc proc /proc
mount -t devtmpfs dev /dev
section() {{ echo; echo "=== $1"; }}
{script}
section end
poweroff -f
"""


@functools.cache
def command():
    """The command, compiled for aarch64."""
    folder = BUILD / "aarch64"
    with locked(folder):
        if not (folder / "build.ninja").exists():
            cross = folder / "cross.ini"
            cross.write_text(CROSS_FILE.format(compiler=tool("aarch64-linux-gnu-gcc")))
            output_of(tool("meson"), "setup", "-Dwerror=true", "--cross-file", cross, folder, ROOT)
        output_of(tool("ninja"), "-C", folder, "capi/rtsstats")
    return folder / "capi/rtsstats"


def run_script(script, folder, programs=None):
    """Boot a machine that runs a shell script, and return the sections that the script printed.

    `programs` has more files for /bin, by name. It may have another build of rtsstats.
    """
    packages, root = unpacked("bookworm-arm64"), folder / "root"
    for libraries in ("lib", "usr/lib"):
        source = packages / libraries / "aarch64-linux-gnu"
        ignored = shutil.ignore_patterns("gconv")
        shutil.copytree(source, root / "lib", symlinks=True, ignore=ignored, dirs_exist_ok=True)
    (root / "bin").mkdir()
    for program in (packages / "bin/busybox", packages / "usr/bin/shellcheck"):
        shutil.copy(program, root / "bin")
    programs = programs or {}
    if "rtsstats" not in programs:
        shutil.copy(command(), root / "bin")
    for name, program in programs.items():
        shutil.copy(program, root / "bin" / name)
    (root / "init").write_text(INIT.format(script=script))
    (root / "init").chmod(0o755)
    names = "\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    output_of(tool("cpio"), "-o", "-H", "newc", "-O", folder / "initrd", input=names, cwd=root)

    [kernel] = (packages / "boot").glob("vmlinuz-*")
    machine = ["-M", "virt", "-cpu", "cortex-a72", "-m", "768", "-nic", "none", "-nographic"]
    boot = ["-kernel", kernel, "-initrd", folder / "initrd", "-no-reboot"]
    boot += ["-append", "console=ttyAMA0 loglevel=0 panic=-1"]
    console = output_of(
        tool("qemu-system-aarch64"), *machine, *boot, stdin=subprocess.DEVNULL, timeout=280
    )
    parts = re.split(r"^=== (\S+)\n", console, flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert "end" in sections, console
    return sections
