"""The tables behind the descriptor functions, for core/descriptors.c."""

import json

from .manifest import NOTICE, Field, Manifest, pack_version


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
    rising = [str(f.offset) for f in manifest.fields if f.kind in ("counter", "maximum")]
    return "\n".join(
        [
            f"/* {NOTICE} */\n",
            c_array("static const rtss_field fields", [_row(manifest, f) for f in manifest.fields]),
            c_array("static const struct code codes", codes),
            c_array("static const struct constant constants", constants),
            c_array("const uint16_t rtssi_rising_offsets", [*rising, "0"]),
        ]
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
