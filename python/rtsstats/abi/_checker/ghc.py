"""GHC's layouts: what moved between two, and whether a compiler's headers agree with ours."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from . import declarations, targets
from .model import CheckError, Interface, members_of
from .parse import Headers, appendix_start, parse

Layout = dict[str, Any]
STRUCTS = "RTSStats", "GCDetails"
_FLAGS = "pcFreeHeap", "useNonmoving", "generations"
_C_TYPES = {
    "uint32": "uint32_t",
    "uint64": "uint64_t",
    "int64": "Time",
    "struct GCDetails_": "GCDetails",
}


def _table(name: str = "layouts") -> Any:
    return json.loads(Path(__file__).with_name(f"ghc-{name}.json").read_bytes())


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))[:3]


def _layouts_of(version: str) -> list[Layout]:
    """Those that a release, or a whole series, has."""
    if not re.fullmatch(r"\d+(\.\d+){1,3}", version):
        return []
    ours = _numbers(version)
    return [
        layout
        for layout in _table()["layouts"]
        if layout["first"]
        and _numbers(layout["first"])[: len(ours)] <= ours
        and ours[: len(_numbers(layout["last"]))] <= _numbers(layout["last"])
    ]


def layout_named(name: str) -> Layout:
    layouts: list[Layout] = _table()["layouts"]
    found = [layout for layout in layouts if layout["name"] == name] or _layouts_of(name)
    if len(found) > 1:
        raise CheckError(
            f"GHC {name} has two layouts: give the whole version, such as {found[1]['first']}"
        )
    if not found:
        names = ", ".join(layout["name"] for layout in layouts)
        raise CheckError(
            f"the table has no GHC {name}: give a release from 8.2 on or a layout ({names})"
        )
    return found[0]


def differences(old: Layout, new: Layout) -> list[dict[str, Any]]:
    """A row for each member whose offset or type differs, and for each struct's size."""
    rows = []
    for struct in STRUCTS:
        before, after = (
            {name: rest for name, *rest in side[struct]["fields"]} for side in (old, new)
        )
        for name in {**after, **before}:
            (old_type, was), (new_type, now) = (s.get(name, [None, None]) for s in (before, after))
            if (old_type, was) != (new_type, now):
                row = {"name": f"{struct}.{name}", "change": "moved", "from": was, "to": now}
                if was is None or now is None:
                    row["change"] = "added" if was is None else "removed"
                if was != now:
                    rows.append(row)
                if old_type and new_type and old_type != new_type:
                    rows.append(row | {"change": "retyped", "from": old_type, "to": new_type})
        if old[struct]["size"] != new[struct]["size"]:
            rows.append(
                {
                    "name": struct,
                    "change": "resized",
                    "from": old[struct]["size"],
                    "to": new[struct]["size"],
                }
            )
    return rows


def _ask(*argv: str | Path) -> str:
    try:
        return subprocess.run(
            argv, capture_output=True, text=True, check=True, timeout=60
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError) as error:
        raise CheckError(
            f"cannot ask GHC about itself ({error}): give the path of a ghc"
        ) from error


def _rts_header(compiler: str) -> Path:
    library = Path(_ask(compiler, "--print-libdir"))
    # Older releases keep it in the first place, and newer ones with the rts package.
    for pattern in ("include/Rts.h", "**/rts*/include/Rts.h"):
        if found := next(library.glob(pattern), None):
            return found
    raise CheckError(f"there is no Rts.h under {library}: install GHC's development files")


def _struct(interface: Interface, typedef: str) -> dict[str, Any]:
    if f"typedef {typedef}" not in interface:
        raise CheckError(f"this GHC has no {typedef}: rtsstats needs GHC 8.2 or later")
    record = interface[interface[f"typedef {typedef}"]["type"]]
    fields = [[m.name, _C_TYPES.get(m.type, m.type), m.offset] for m in members_of(record)]
    return {"size": record["size"], "fields": fields}


def _evaluate(header: Path, target: str, expressions: list[str], way: str) -> list[int | None]:
    """The values of C expressions over GHC's headers; None for one that does not compile."""
    headers = Headers([header, header.with_name("DerivedConstants.h")], [], [way])
    lines = [f"enum {{ rtss_{i} = {expression} }};\n" for i, expression in enumerate(expressions)]
    unit = parse(headers, target, "".join(lines))
    failed = {error.location.line - appendix_start(headers) for error in unit.diagnostics}
    values = {
        member.spelling: member.enum_value
        for node in unit.cursor.get_children()
        if node.location.file and node.location.file.name == unit.spelling
        for member in node.get_children()
        if member.spelling.startswith("rtss_")
    }
    return [None if i in failed else values.get(f"rtss_{i}") for i in range(len(expressions))]


def _heap_differences(header: Path, target: str, version: str) -> list[dict[str, Any]]:
    """A row for each offset or constant that the readers of a heap assume, and that differs."""
    data, release = _table("constants"), _numbers(version)
    row: dict[str, int] = {}
    for change in _table()["heap"]:
        row |= change if _numbers(change["first"]) <= release else {}
    assumed = {name: (row.get(name, 0), text) for name, text in data["heap_members"].items()}
    for group in data["constants"].values():
        for name, (value, text, *first) in group.items():
            if text and _numbers(first[0] if first else "0") <= release:
                assumed[name] = value, text

    rows = []
    for way in "NOT_THREADED", "THREADED_RTS":
        names = [n for n in assumed if n.startswith("threaded_") == (way == "THREADED_RTS")]
        found = _evaluate(header, target, [assumed[name][1] for name in names], way)
        for name, now in zip(names, found, strict=True):
            was = assumed[name][0]
            if now != was and not (now is None and was == 0 and name in row):
                change = "removed" if now is None else "moved"
                rows.append({"name": name, "change": change, "from": was, "to": now})
    return rows


def verify(compiler: str) -> dict[str, Any]:
    """Hold the tables against a compiler. The result has the entries to add, if it disagrees."""
    version = _ask(compiler, "--numeric-version")
    target = targets.native()
    if target not in ("x86-64", "aarch64", "s390x") or not re.fullmatch(
        r"\d+(\.\d+){1,3}", version
    ):
        raise CheckError(f"{compiler} is not a GHC for a 64-bit machine: give the path of one")
    header = _rts_header(compiler)
    interface = declarations.read(Headers([header], [], []), [target])[target]
    actual = {struct: _struct(interface, struct) for struct in STRUCTS}
    offsets = {name: offset for name, _, offset in _struct(interface, "GC_FLAGS")["fields"]}
    flags = {name: offsets.get(name) for name in _FLAGS}

    known = next(iter(_layouts_of(version)), None)
    rows = differences(known, actual) if known else []
    earlier = [row for row in _table()["gc_flags"] if _numbers(row["first"]) <= _numbers(version)]
    entries: dict[str, Any] = {}
    if rows or not known:
        has_lock = (known or _table()["layouts"][-1])["has_lock"]
        entries["layouts"] = {
            "name": version,
            "first": version,
            "last": version,
            "has_lock": has_lock,
            **actual,
        }
    if not earlier or flags != {name: earlier[-1][name] for name in _FLAGS}:
        entries["gc_flags"] = {"first": version, **flags}
    if heap := _heap_differences(header, target, version):
        entries["heap"] = {"first": version} | {row["name"]: row["to"] for row in heap}
    return {
        "version": version,
        "layout": known and known["name"],
        "differences": rows + heap,
        "entries": entries,
    }
