"""The targets, and where this machine keeps their system headers."""

import platform
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    triple: str
    multiarch: str
    debian: str
    machines: tuple[str, ...]
    bits: int = 64
    byte_order: str = "little"

    @property
    def package(self) -> str:
        return f"libc6-dev-{self.debian}-cross"


TARGETS = {
    "x86-64": Target("x86_64-linux-gnu", "x86_64-linux-gnu", "amd64", ("x86_64", "amd64")),
    "i386": Target("i686-linux-gnu", "i386-linux-gnu", "i386", ("i686",), 32),
    "aarch64": Target("aarch64-linux-gnu", "aarch64-linux-gnu", "arm64", ("arm64",)),
    "armhf": Target("arm-linux-gnueabihf", "arm-linux-gnueabihf", "armhf", ("armv7l",), 32),
    "s390x": Target("s390x-linux-gnu", "s390x-linux-gnu", "s390x", (), 64, "big"),
}

#: libclang comes without the headers that a compiler provides, such as stddef.h.
BUILTIN_HEADERS = Path(__file__).with_name("include")
SHARED_HEADERS = Path("/usr/local/include"), Path("/usr/include")


def named(word: str) -> str | None:
    """The target with this name or alias."""
    word = word.lower()
    return next((n for n, t in TARGETS.items() if word == n or word in t.machines), None)


def native() -> str | None:
    return named(platform.machine())


def libc_folders(name: str) -> list[Path]:
    """The folders with the target's own C library headers. Empty if it has none here."""
    target = TARGETS[name]
    folders = [Path("/usr/include", target.multiarch), Path("/usr", target.triple, "include")]
    if name == native():
        folders.append(Path("/usr/include"))
    return [folder for folder in folders if (folder / "bits").is_dir()][:1]


def system_folders(name: str) -> list[Path]:
    libc = libc_folders(name)
    # Without that, /usr/include would supply this machine's sizes for another.
    shared = SHARED_HEADERS if libc else ()
    # An installed clang has the rarer compiler headers, such as stdatomic.h.
    compilers = sorted(Path("/usr/lib").glob("llvm-*/lib/clang/*/include"))[-1:]
    return [BUILTIN_HEADERS, *libc, *shared, *compilers]
