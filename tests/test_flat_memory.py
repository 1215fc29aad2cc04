"""Attaching and reading again and again takes no more memory, descriptors or mappings.

CHURN_ATTACHES sets how often each source is attached to. It is read 1,000 times as often.
"""

import os
import re
from pathlib import Path

import pytest

from support import go, jvm
from support.polyml import Poly
from support.python import python_argv
from support.workload import Workload

ATTACHES = int(os.environ.get("CHURN_ATTACHES", "100"))
READS = 1000 * ATTACHES
#: Without these caches, what is freed no longer counts as in use.
NO_CACHES = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0", "PYTHONMALLOC": "malloc"}
#: malloc gives at least 32 bytes, so one block lost in each attach is well past the first.
MAY_GROW = {"heap": 1024, "resident": 256 * 1024, "descriptors": 0, "mappings": 0}
#: As tests/c_programs/churn.c.
PYTHON_CHURN = """
    import ctypes

    class Heap(ctypes.Structure):
        _fields_ = [("words", ctypes.c_size_t * 10)]

    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = Heap
    pid = int(sys.argv[1])
    process = rtsstats.attach(pid)
    print("ready")
    for line in sys.stdin:
        attaches, reads = map(int, line.split())
        for _ in range(attaches):
            with rtsstats.attach(pid, os_fields=True) as another:
                assert another.read().process_rss_bytes > 0
        for _ in range(reads):
            assert process.read().gcs > 0
        gc.collect()
        _, _, _, _, hblkhd, _, _, uordblks, _, _ = mallinfo2().words
        print(uordblks + hblkhd)
"""


TABLE_CHURN = PYTHON_CHURN.replace(
    "assert another.read().process_rss_bytes > 0",
    "another.heap(), another.heap(live=True), another.retainers(), another.threads()",
)


@pytest.fixture(params=["ghc", "go", "jvm", "polyml", "recorder"])
def target(request, children, plain_build, tmp_path):
    if request.param == "recorder":
        return Workload(children.spawn(plain_build.program("writer")))
    started = {
        "ghc": lambda: Workload.start(children, "threaded", "-T"),
        "go": lambda: go.start(children),
        "jvm": lambda: jvm.start(children),
        "polyml": lambda: Poly.start(children, tmp_path),
    }[request.param]()
    started.do("major")
    return started


def use_after(reader, attaches, reads):
    heap = int(reader.do(f"{attaches} {reads}"))
    folder = Path(f"/proc/{reader.pid}")
    anonymous = re.search(
        r"^Anonymous: +(\d+) kB", (folder / "smaps_rollup").read_text(), re.MULTILINE
    )
    return {
        "heap": heap,
        "resident": 1024 * int(anonymous[1]),
        "descriptors": len(os.listdir(folder / "fd")),
        "mappings": (folder / "maps").read_text().count("\n"),
    }


@pytest.mark.parametrize("language", ["c", "python"])
def test_memory_stays_flat(target, language, plain_build, spawn):
    argv = [plain_build.program("churn")] if language == "c" else python_argv(PYTHON_CHURN)
    check_flat(spawn, argv, target)


def test_memory_stays_flat_over_censuses_and_marks(workload, spawn):
    target = workload("threaded")
    target.do("major")
    check_flat(spawn, python_argv(TABLE_CHURN), target)


def check_flat(spawn, argv, target):
    reader = Workload(spawn(*argv, target.pid, env=os.environ | NO_CACHES))
    for _ in range(3):  # Until all that is made on first use is there.
        before = use_after(reader, 10, 1000)
    after = use_after(reader, ATTACHES, READS)
    print(f"before: {before}\nafter:  {after}")
    assert [name for name, most in MAY_GROW.items() if after[name] - before[name] > most] == []
