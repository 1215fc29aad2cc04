"""GHC's layouts as C tables, for runtimes/ghc/layout.c.

A member of RTSStats is copied to our field of the same name. One that we lack is left out.
"""

import itertools
import json
import operator
from typing import Any, NamedTuple

from .c_tables import c_array, c_string
from .manifest import NOTICE, Manifest

WIDTHS = {"uint32_t": 4, "uint64_t": 8, "Time": 8}
LAST_PATCH = 0xFFFFFFFF


class Member(NamedTuple):
    offset: int
    width: int


def tables(manifest: Manifest) -> str:
    data = json.loads((manifest.directory / "ghc-layouts.json").read_text(encoding="utf-8"))
    ours = {field.name for field in manifest.fields} - set(data["never_written"])
    parts = [f"/* {NOTICE} */\n"]
    layouts = []
    for index, layout in enumerate(data["layouts"]):
        members = _members(layout)
        moves = [
            f"{{{offset}, offsetof(rtss_stats, {name}), {width}, {_needs(data, name)}}}"
            for name, (offset, width) in members.items()
            if name in ours and name not in layout.get("miscounted", [])
        ]
        parts += [
            c_array(f"static const rtssi_ghc_move moves_{index}", moves),
            f'_Static_assert({layout["RTSStats"]["size"]} <= RTSSI_GHC_MAX_SIZE, "too large");\n',
        ]
        layouts.append(_layout(layout, members, f"moves_{index}"))
    flags = [
        f"{{{_release(row['first'], 0)}, {row['pcFreeHeap']}, {row['useNonmoving'] or 0}, "
        f"{row['generations']}}}"
        for row in data["gc_flags"]
    ]
    released = [layout for layout in data["layouts"] if layout["first"]]
    names = ", ".join(layout["name"] for layout in data["layouts"])
    parts += [
        c_array("static const rtssi_ghc_layout layouts", layouts),
        c_array("static const rtssi_ghc_flags_layout flags_layouts", flags),
        c_array("static const rtssi_ghc_ticky_layout ticky_layouts", _rows(data["ticky_counter"])),
        c_array("static const rtssi_ghc_heap_layout heap_layouts", _rows(data["heap"])),
        c_array("static const rtssi_ghc_thread_layout thread_layouts", _rows(data["gc_thread"])),
        f"const char rtssi_ghc_layout_names[] = {c_string(names)};",
        f'const char rtssi_ghc_releases[] = "{released[0]["first"]} to {released[-1]["last"]}";\n',
    ]
    return "\n".join(parts)


def constants(manifest: Manifest) -> str:
    data = json.loads((manifest.directory / "ghc-constants.json").read_text(encoding="utf-8"))
    lines = [f"/* {NOTICE} */", "#ifndef RTSSI_GHC_CONSTANTS_H", "#define RTSSI_GHC_CONSTANTS_H"]
    for title, group in data["constants"].items():
        lines.append(f"\n/* {title}. */")
        if title == "Sizes":  # These are multiplied, so they need 64 bits.
            lines += [f"#define GHC_{name} UINT64_C({value})" for name, (value, _) in group.items()]
        else:
            lines += ["enum {", *(f"    GHC_{n} = {row[0]}," for n, row in group.items()), "};"]
    return "\n".join([*lines, "\n#endif\n"])


def _rows(rows: list[dict[str, Any]]) -> list[str]:
    """A row may give only what differs from the row before it."""
    whole = itertools.accumulate(rows, operator.or_)
    return [_designated(row | {"first": _release(row["first"], 0)}) for row in whole]


def _members(layout: dict[str, Any]) -> dict[str, Member]:
    members = {}
    for name, c_type, offset in layout["RTSStats"]["fields"]:
        if name == "gc":
            for inner, inner_type, inner_offset in layout["GCDetails"]["fields"]:
                members[f"gc.{inner}"] = Member(offset + inner_offset, WIDTHS[inner_type])
        else:
            members[name] = Member(offset, WIDTHS[c_type])
    return members


def _needs(data: dict[str, Any], name: str) -> str:
    is_init = name.startswith("init_")
    needs = {
        "RTSSI_GHC_COLLECTED": name.startswith("gc.") or name == "max_mem_in_use_bytes",
        "RTSSI_GHC_INITIALISED": is_init,
        "RTSSI_GHC_TIMED": name.endswith("_ns") and not is_init,
        "RTSSI_GHC_THREADED": name in data["threaded_only"],
    }
    return " | ".join(flag for flag, needed in needs.items() if needed) or "0"


def _release(version: str | None, default_patch: int) -> str:
    if version is None:
        return "0"
    major, minor, patch = [*version.split("."), f"{default_patch}U"][:3]
    return f"RTSSI_GHC_RELEASE({major}, {minor}, {patch})"


def _layout(layout: dict[str, Any], members: dict[str, Member], moves: str) -> str:
    values = {
        "name": c_string(layout["name"]),
        "first": _release(layout["first"], 0),
        "last": _release(layout["last"], LAST_PATCH),
        "has_lock": int(layout["has_lock"]),
        "totals_lag": int(layout.get("totals_lag", False)),
        "size": layout["RTSStats"]["size"],
        "gc_elapsed_ns": members["gc_elapsed_ns"].offset,
        "gc_allocated_bytes": members["gc.allocated_bytes"].offset,
        "elapsed_ns": members["elapsed_ns"].offset,
        "last_gc_elapsed_ns": members["gc.elapsed_ns"].offset,
        "last_gc_sync_ns": members["gc.sync_elapsed_ns"].offset,
        "last_gc_threads": members["gc.threads"].offset,
        "unwritten_time": members.get("gc.nonmoving_gc_sync_cpu_ns", Member(0, 0)).offset,
        "init_elapsed_ns": members.get("init_elapsed_ns", Member(0, 0)).offset,
        "moves": moves,
        "move_count": f"RTSSI_COUNT({moves})",
    }
    return _designated(values)


def _designated(values: dict[str, Any]) -> str:
    return "{" + ", ".join(f".{name} = {value}" for name, value in values.items()) + "}"
