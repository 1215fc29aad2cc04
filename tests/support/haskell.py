"""The Haskell package, compiled from an installation with each GHC."""

import hashlib
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from .host import TESTS, locked, output_of, tool
from .workload import WAYS, compiler

DRIVER = TESTS / "bindings/drivers/Driver.hs"


def _accessors(prefix):
    """A module that lists the function for each field, so that the driver names none."""
    items = []
    for field in json.loads(output_of(prefix / "bin/rtsstats", "fields", "--format=json"))[
        "fields"
    ]:
        flat = field["name"].replace("gc.", "last_gc_")
        function = re.sub(r"_(.)", lambda match: match[1].upper(), flat)
        text = "R.codeWord" if field["kind"] == "code" else "show"
        items.append(f'("{field["name"]}", fmap {text} . R.{function})')
    return (
        "module Accessors (accessors) where\nimport qualified Rtsstats as R\n"
        f"accessors :: [(String, R.Stats -> Maybe String)]\naccessors = [{', '.join(items)}]\n"
    )


def _prepare(prefix, folder):
    """Run hsc2hs and the C compiler, whose output serves every GHC."""
    shutil.copytree(prefix / "share/rtsstats/haskell/rtsstats/src", folder, dirs_exist_ok=True)
    hsc2hs = tool("hsc2hs"), f"-I{prefix}/include"
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda path: output_of(*hsc2hs, path), folder.rglob("*.hsc")))
    job = prefix / "share/rtsstats/haskell/rtsstats/cbits/job.c"
    flags = "-std=c11", "-Wall", "-Wextra", "-Werror", "-fPIC", f"-I{prefix}/include"
    output_of(tool("cc"), *flags, "-c", job, "-o", folder / "job.o")
    (folder / "Accessors.hs").write_text(_accessors(prefix))


def driver(prefix, way="threaded", optimisation="-O0"):
    """The driver, in one of the workload's ways. It is kept until something in it changes."""
    files = [
        DRIVER,
        *prefix.glob("include/rtsstats/*"),
        *prefix.glob("share/rtsstats/haskell/**/*"),
    ]
    key = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files) if path.is_file()))
    folder = prefix.parent / "haskell" / key.hexdigest()[:12]
    with locked(folder):
        if not (folder / "src/Accessors.hs").exists():
            _prepare(prefix, folder / "src")
    ghc = compiler(way)
    objects = folder / f"{output_of(ghc, '--numeric-version').strip()}{optimisation}"
    with locked(objects):
        if not (objects / way).exists():
            libraries = next(prefix.rglob("librtsstats.so")).parent
            flags = [optimisation, "-Wall", "-Werror", "-with-rtsopts=-T", *WAYS[way]]
            flags += [f"-i{folder}/src", "-outputdir", objects, folder / "src/job.o"]
            flags += [f"-L{libraries}", f"-optl-Wl,-rpath,{libraries}", "-lrtsstats"]
            output_of(ghc, *flags, DRIVER, "-o", objects / "new")
            (objects / "new").replace(objects / way)
    return objects / way
