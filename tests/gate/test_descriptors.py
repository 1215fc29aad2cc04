"""The library describes every public struct and member as the compiler lays it out."""

import json
import subprocess
import sys

import rtsstats
from gate.releases import LIBRARIES, headers_of
from support.host import ROOT, RTSSTATS, output_of
from support.processes import is_idle, wait_until


def layouts():
    """From clang, and so by another way than the generator's."""
    headers = [header for library in LIBRARIES for header in headers_of(library)]
    options = f"-I{ROOT}/capi/include", "--target=x86-64"
    declared = json.loads(output_of(RTSSTATS, "abi", "dump", *headers, *options))["declarations"]
    names = {d["type"]: key.split()[1] for key, d in declared.items() if key.startswith("typedef ")}
    return {names[key]: struct for key, struct in declared.items() if "members" in struct}


def test_every_struct_and_member_is_described():
    structs = layouts()
    assert {"rtss_stats", "rtss_error", "rtss_value", "rtss_ticky_global", "GCStats"} < set(structs)
    for name, struct in structs.items():
        assert rtsstats.abi.sizeof(name) == struct["size"]
        for member, _, offset, size in struct["members"]:
            path = f"{name}.{member}"
            assert (rtsstats.abi.offsetof(path), rtsstats.abi.sizeof(path)) == (offset, size), path
    for field in rtsstats.abi.fields():
        assert rtsstats.abi.offsetof(f"rtss_stats.{field.name}") == field.offset


def test_the_example_needs_no_header(plain_build, workload):
    example = sys.executable, "-I", "-S", ROOT / "docs/examples/without_header.py"
    target = workload("threaded", "-T")
    target.do("retain 2", "major", "major")
    wait_until(lambda: is_idle(target.pid))
    printed = output_of(*example, plain_build.library, target.pid).splitlines()
    with rtsstats.attach(target.pid) as process:
        largest = process.heap(live=True)[0]
    assert printed[:2] == [f"{target.own_stats()['gcs']} GCs", "{count} {name}".format_map(largest)]
    gone = [*example, plain_build.library, str(2**31 - 1)]
    assert subprocess.run(gone, capture_output=True, text=True).stderr.startswith(
        "there is no proc"
    )
