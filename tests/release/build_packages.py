"""Build the packages of a release from the last commit. Usage: build_packages.py FOLDER

The wheel and the commands are built from the sdist, which shows that it is complete.
"""

import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.arm import CROSS_FILE
from support.host import GLIBC_2_17, ROOT, cached_program, output_of, tool
from support.installed import PIP

PLATFORM = "manylinux_2_17_x86_64"
#: The level of optimization that the tests cover, without debug information.
OPTIONS = ["-Dwerror=true", "-Ddebug=false", "-Doptimization=2"]


def build_sdist(work: Path) -> Path:
    output_of(sys.executable, "-m", "build", "--no-isolation", "--sdist", "--outdir", work, ROOT)
    [sdist] = work.glob("*.tar.gz")
    return sdist


def old_glibc_compiler() -> str:
    """gcc, with the headers and libraries of glibc 2.17 in place of this machine's."""
    if not GLIBC_2_17.is_dir():
        sys.exit("glibc 2.17 is not installed: `make dist` needs micromamba or conda")
    words = ["gcc", f"--sysroot={GLIBC_2_17}", f"-B{GLIBC_2_17}/usr/lib64"]
    words += [f"-L{GLIBC_2_17}/lib64", f"-L{GLIBC_2_17}/usr/lib64"]
    # The kernel's headers still come from this machine.
    words += ["-idirafter/usr/include", "-idirafter/usr/include/x86_64-linux-gnu"]
    return shlex.join(words)


def build_wheel(source: Path, work: Path) -> Path:
    options = [*OPTIONS, "-Dpython.allow_limited_api=true"]
    settings = [f"--config-settings=setup-args={option}" for option in options]
    env = os.environ | {"CC": old_glibc_compiler()}
    # A wheel installs on the Python that built it and on later ones.
    build = [*PIP, "--python", cached_program("python", "3.10"), "wheel", "--no-deps"]
    output_of(*build, *settings, "--wheel-dir", work / "untagged", source, env=env)
    [untagged] = (work / "untagged").glob("*.whl")
    # auditwheel refuses to give this tag to a wheel that needs a newer glibc.
    repair = [tool("auditwheel"), "repair", "--plat", PLATFORM, "--only-plat"]
    output_of(*repair, "--wheel-dir", work, untagged)
    [wheel] = work.glob("*.whl")
    return wheel


def build_command(source: Path, work: Path, processor: str) -> Path:
    folder, options = work / processor, OPTIONS
    if processor == "aarch64":
        cross = work / "cross.ini"
        cross.write_text(CROSS_FILE.format(compiler=tool("aarch64-linux-gnu-gcc")))
        options = [*options, f"--cross-file={cross}"]
    output_of(tool("meson"), "setup", *options, folder, source)
    output_of(tool("ninja"), "-C", folder, "capi/rtsstats-static")
    command = work / f"{source.name}-linux-{processor}"
    strip = tool(f"{processor}-linux-gnu-strip")
    output_of(strip, "-o", command, folder / "capi/rtsstats-static")
    return command


def main(folder: Path) -> None:
    if platform.machine() != "x86_64":
        sys.exit("the packages are built on x86-64")
    if subprocess.run([tool("git"), "diff", "--quiet", "HEAD"], cwd=ROOT).returncode != 0:
        print("The packages leave out the changes that are not committed.", file=sys.stderr)
    folder.mkdir(exist_ok=True)
    for earlier in [*folder.glob("rtsstats-*"), folder / "SHA256SUMS"]:
        earlier.unlink(missing_ok=True)

    def keep(package: Path) -> None:
        print(shutil.copy(package, folder), flush=True)
        with open(folder / "SHA256SUMS", "a") as sums:
            print(hashlib.sha256(package.read_bytes()).hexdigest(), "", package.name, file=sums)

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        sdist = build_sdist(work)
        keep(sdist)
        output_of(tool("tar"), "-xf", sdist, "-C", work)
        source = work / sdist.name.removesuffix(".tar.gz")
        keep(build_wheel(source, work))
        keep(build_command(source, work, "x86_64"))
        keep(build_command(source, work, "aarch64"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
