#!/usr/bin/env python3
"""Derive files from the manifest.

With OUTPUT paths, write each one; its file name says what it is. The build does this.
With none, refresh the copies that are committed for people to read.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from generator import (
    c_tables,
    c_types,
    compat,
    ghc,
    go,
    haskell,
    java,
    metrics,
    python,
    reference,
    structs,
    tables,
)
from generator.manifest import Manifest, ManifestError, load

ROOT = Path(__file__).resolve().parent.parent

WRITERS: dict[str, Callable[[Manifest], str]] = {
    "types.h": c_types.header,
    "descriptors.inc": c_tables.descriptors,
    "ghc_constants.h": ghc.constants,
    "ghc_layouts.inc": ghc.tables,
    "go_layouts.inc": go.table,
    "tables.inc": tables.c_tables,
    "types.cdef": python.cdef,
    "fields.py": python.fields,
    "fields.md": reference.page,
    "metrics.inc": metrics.c_table,
    "Fields.java": java.fields,
    "GcDetails.java": java.gc_details,
    "places.inc": structs.places,
    "table_options.inc": structs.table_options,
    "Codes.hsc": haskell.codes,
    "Fields.hsc": haskell.fields,
    "Options.hsc": haskell.options,
    "gcstats.h": compat.header,
    "gcstats.inc": compat.rows,
    "gcstats.py": compat.python,
    "gcstats.md": compat.guide,
    "Compat.hs": compat.haskell,
    "Compat80.hs": compat.haskell_8_0,
}

COMMITTED = [
    "bindings/haskell/src/Rtsstats/Codes.hsc",
    "bindings/haskell/src/Rtsstats/Fields.hsc",
    "bindings/haskell/src/Rtsstats/Options.hsc",
    "capi/include/rtsstats/types.h",
    "compat/c/include/rtsstats/gcstats.h",
    "compat/haskell/src/GHC/Stats/Compat.hs",
    "compat/haskell/src/GHC/Stats/Compat80.hs",
    "docs/fields.md",
    "docs/gcstats.md",
    "python/rtsstats/_generated/fields.py",
    "python/rtsstats/_generated/gcstats.py",
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outputs", nargs="*", type=Path, metavar="OUTPUT")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one is stale")
    args = parser.parse_args()
    try:
        manifest = load(ROOT / "abi/rtsstats.toml")
    except ManifestError as error:
        print(f"abi/rtsstats.toml: {error}", file=sys.stderr)
        return 2
    status = 0
    for path in args.outputs or [ROOT / name for name in COMMITTED]:
        text = WRITERS[path.name](manifest)
        if not args.check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path} is stale: run `make generate`", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
