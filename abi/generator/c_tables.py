"""The tables behind the descriptor functions, for core/descriptors.c."""

import json
from collections.abc import Iterable

from .manifest import MAX_SIZE, NOTICE, WORD, Field, Manifest, pack_version


def c_string(text: str | None) -> str:
    return "NULL" if text is None else json.dumps(text)


def c_array(declaration: str, rows: list[str]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def descriptors(manifest: Manifest) -> str:
    codes = [
        f"{{{c_string(name)}, {code.name}, {c_string(code.word)}}}"
        for name, code_set in manifest.codes.items()
        for code in code_set.values
    ]
    constants = [f"{{{c_string(c.name)}, {c.name}}}" for c in manifest.all_constants]
    rising = [str(f.offset) for f in manifest.fields if f.rises]
    return "\n".join(
        [
            f"/* {NOTICE} */\n",
            c_array("static const rtss_field fields", [_row(manifest, f) for f in manifest.fields]),
            c_array("static const struct code codes", codes),
            c_array("static const struct constant constants", constants),
            c_array("const uint16_t rtssi_rising_offsets", [*rising, "0"]),
            _traits(manifest),
            _masks(manifest),
        ]
    )


def _traits(manifest: Manifest) -> str:
    def of(field: Field) -> str:
        traits = {
            "RTSSI_RISES": field.rises,
            "RTSSI_SETTABLE": field.settable,
            "RTSSI_TIME": field.unit == "ns",
            "RTSSI_MAY_BE_NEGATIVE": field.type == "int64" and field.unit != "ns",
        }
        return " | ".join(name for name, holds in traits.items() if holds) or "0"

    rows = [f"[{field.offset // WORD}] = {of(field)}" for field in manifest.fields]
    return c_array("const uint8_t rtssi_traits", rows)


def _masks(manifest: Manifest) -> str:
    def mask(fields: Iterable[Field], first: int) -> str:
        bits = sum(1 << (f.offset - first) // WORD for f in fields if f.offset >= first)
        return f"UINT64_C({bits % 2**64:#x})"

    # A reader fills these two groups itself.
    from_reader = ("Sample", "Operating system", "Observed")
    recorded = [f for f in manifest.top_fields if f.group not in from_reader]
    times = [field for field in manifest.gc_fields if field.unit == "ns"]
    words = [mask(recorded, first) for first in range(0, MAX_SIZE, 64 * WORD)]
    return (
        c_array("const uint64_t rtssi_recorded_masks", words)
        + f"const uint64_t rtssi_gc_mask = {mask(manifest.gc_fields, manifest.gc_offset)};\n"
        + f"const uint64_t rtssi_gc_time_mask = {mask(times, manifest.gc_offset)};\n"
    )


def _row(manifest: Manifest, field: Field) -> str:
    members = {
        "size": "sizeof(rtss_field)",
        "offset": f"offsetof(rtss_stats, {field.name})",
        "type": manifest.codes["type"].c_name(field.type),
        "unit": manifest.codes["unit"].c_name(field.unit),
        "kind": manifest.codes["kind"].c_name(field.kind),
        "since": str(pack_version(field.since)),
        **{
            name: c_string(getattr(field, name))
            for name in ("name", "flat_name", "codes", "group", "updated", "doc")
        },
    }
    return "{" + ", ".join(f".{name} = {value}" for name, value in members.items()) + "}"
