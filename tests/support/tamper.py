"""Making a workload into something that no compiler here builds."""

from pathlib import Path

from .host import output_of, tool
from .workload import executable


def patched_copy(way, destination, old, new):
    """A copy of the workload with some bytes replaced."""
    image = executable(way).read_bytes()
    assert old in image
    assert len(old) == len(new)
    destination.write_bytes(image.replace(old, new))
    destination.chmod(0o755)
    return destination


def with_version(program, destination, old, new):
    """A copy of a program whose runtime gives another version of GHC, which is no longer."""
    image = program.read_bytes()
    assert len(new) <= len(old)
    string = old.encode() + b"\0"
    destination.write_bytes(image.replace(string, new.encode().ljust(len(string), b"\0")))
    destination.chmod(0o755)
    return destination


def address_of(way, symbol):
    """Where a variable of the runtime lies, in a way that is static, unstripped and not PIE."""
    rows = [line.split() for line in output_of(tool("nm"), executable(way)).splitlines()]
    [address] = [row[0] for row in rows if row[-1] == symbol]
    return int(address, 16)


def poke(child, address, data):
    """Write into the memory of a child process."""
    with open(f"/proc/{child.pid}/mem", "r+b", buffering=0) as memory:
        memory.seek(address)
        memory.write(data)


def shared_runtime(child):
    """The libHSrts that a child process has mapped."""
    words = Path(f"/proc/{child.pid}/maps").read_text().split()
    [path] = {word for word in words if "/libHSrts" in word}
    return Path(path)
