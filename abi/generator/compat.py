"""What the deprecated layer's C, Haskell, Python and guide take from the mapping."""

from string import Template

from .c_tables import c_string
from .gcstats import OldField, old_fields
from .manifest import NOTICE, Manifest

CONVERSIONS = {None: "", "mebibytes": " / 2^20", "seconds": " / 1e9"}


def _fill(manifest: Manifest, template: str, **values: str) -> str:
    text = (manifest.directory / "generator" / template).read_text(encoding="utf-8")
    return Template(text).substitute(notice=NOTICE, **values)


def _members(fields: list[OldField]) -> str:
    return "\n".join(
        f"    {'double' if f.is_double else 'uint64_t':<8} {f.c_name:<24} "
        f'RTSS_USE_("{f.source}{CONVERSIONS[f.conversion]} of rtss_stats");'
        for f in fields
    )


def header(manifest: Manifest) -> str:
    fields = old_fields(manifest)
    in_c = sorted((f for f in fields if f.in_ghc_8_0), key=lambda f: f.c_offset or 0)
    return _fill(manifest, "gcstats.h.in", all_members=_members(fields), members=_members(in_c))


def rows(manifest: Manifest) -> str:
    """Macro calls for C files to give a meaning to."""
    lines = [f"/* {NOTICE} */"]
    for f in old_fields(manifest):
        arguments = f"{c_string(f.name)}, {f.c_name}, {f.source}, {f.divisor}"
        lines.append(f"{'REAL' if f.is_double else 'WHOLE'}({arguments})")
        if f.in_ghc_8_0:
            lines.append(f"IN_GHC_8_0({f.c_name}, {f.c_offset})")
    return "\n".join(lines) + "\n"


def python(manifest: Manifest) -> str:
    fields = old_fields(manifest)
    members = "\n".join(
        f"    {f.name}: {'float' if f.is_double else 'int'} | None  # {f.source}"
        f"{CONVERSIONS[f.conversion]}"
        for f in fields
    )
    table = "\n".join(
        f"    OldField({f.name!r}, {f.c_name!r}, {f.source!r}, {f.divisor}, {f.is_double}, "
        f"{f.in_ghc_8_0}, {f.pitfall!r}, {f.warning!r}),"
        for f in fields
    )
    return _fill(manifest, "gcstats.py.in", members=members, table=table)


def guide(manifest: Manifest) -> str:
    table = "\n".join(
        f"| `{f.name}` | `{f.c_name}` | `{f.source}`{CONVERSIONS[f.conversion]} "
        f"| {f.warning or f.pitfall or ''} |"
        for f in old_fields(manifest)
    )
    return _fill(manifest, "gcstats.md.in", table=table)


def _haskell_value(field: OldField) -> str:
    in_gc, _, member = field.source.rpartition(".")
    value = f"gcdetails_{member} (gc stats)" if in_gc else f"{member} stats"
    if field.is_double:
        return f"fromIntegral ({value}) / 1e9"
    return f"fromIntegral ({value}{f' `quot` {field.divisor}' if field.conversion else ''})"


def _record(indent: str, members: list[str]) -> str:
    return f"{indent}{{ " + f"\n{indent}, ".join(members)


def _haskell(manifest: Manifest, module: str, release: str, fields: list[OldField]) -> str:
    return _fill(
        manifest,
        "Compat.hs.in",
        module=module,
        release=release,
        members=_record(
            "  ", [f"{f.name} :: !{'Double' if f.is_double else 'Int64'}" for f in fields]
        ),
        values=_record("    ", [f"{f.name} = {_haskell_value(f)}" for f in fields]),
        pragmas="\n".join(
            f'{{-# DEPRECATED {f.name} "Use {_haskell_value(f)}, with stats from getRTSStats" #-}}'
            for f in fields
        ),
    )


def haskell(manifest: Manifest) -> str:
    return _haskell(manifest, "GHC.Stats.Compat", "8.2", old_fields(manifest))


def haskell_8_0(manifest: Manifest) -> str:
    fields = [field for field in old_fields(manifest) if field.in_ghc_8_0]
    return _haskell(manifest, "GHC.Stats.Compat80", "8.0", fields)
