"""What abi/baselines/ holds of each release. `releases.py RELEASE` records today's as that."""

import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from gate import names, stored
from support.build import built
from support.host import ROOT, RTSSTATS, output_of, tool

BASELINES = ROOT / "abi/baselines"
RELEASES = sorted(path.name for path in BASELINES.iterdir() if path.is_dir())
#: Each library, and the folder of the tree that has its headers and builds it.
LIBRARIES = {"librtsstats": "capi", "librtsstats-gcstats": "compat/c"}


def headers_of(library, project=ROOT):
    return sorted((project / LIBRARIES[library] / "include/rtsstats").glob("*.h"))


def binary_of(library):
    return built().folder / LIBRARIES[library] / f"{library}.so"


def dump_arguments(library, output, project=ROOT):
    options = [f"-I{project}/capi/include", "--library", binary_of(library), "-o", output]
    return ["dump", *map(str, [*headers_of(library, project), *options])]


def check_arguments(library, release, dumped):
    baseline = BASELINES / release / f"{library}.json"
    options = ["--strict", "--waivers", BASELINES / "waivers.txt"]
    return ["check", *map(str, [baseline, dumped, *options])]


def record(release):
    folder = BASELINES / release
    (folder / "include/rtsstats").mkdir(parents=True, exist_ok=True)
    for library in LIBRARIES:
        for header in headers_of(library):
            shutil.copy(header, folder / "include/rtsstats")
        output_of(RTSSTATS, "abi", *dump_arguments(library, folder / f"{library}.json"))
        options = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--short-locs"]
        options += ["--no-elf-needed", "--drop-undefined-syms", "--exported-interfaces-only"]
        options += ["--drop-private-types", "--headers-dir", folder / "include"]
        text = output_of(tool("abidw"), *options, binary_of(library))
        (folder / f"{library}.abi").write_text(text)
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in names.today()))
    stored.record(release)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("name the release: make baseline RELEASE=1.1")
    record(sys.argv[1])
