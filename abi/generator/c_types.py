"""types.h: the two frozen structs, their constants and their static assertions."""

from string import Template

from .manifest import GC_SIZE, NOTICE, Constant, Field, Manifest


def header(manifest: Manifest) -> str:
    before = [f for f in manifest.top_fields if f.offset < manifest.gc_offset]
    after = [f for f in manifest.top_fields if f.offset > manifest.gc_offset]
    template = (manifest.directory / "generator/types.h.in").read_text(encoding="utf-8")
    return Template(template).substitute(
        notice=NOTICE,
        constants=_constants(manifest),
        gc_members=_members(manifest.gc_fields, manifest.gc_offset) + _reserved(manifest),
        members_before_gc=_members(before, 0),
        gc_offset=f"{manifest.gc_offset:4}",
        members_after_gc=_members(after, 0),
        assertions=_assertions(manifest),
    )


def _defines(constants: list[Constant]) -> str:
    return "\n".join(f"#define {c.name:<28} {c.value:<10} /**< {c.doc} */" for c in constants)


def _constants(manifest: Manifest) -> str:
    sets = (f"/* {codes.doc} */\n{_defines(codes.values)}" for codes in manifest.codes.values())
    return "\n\n".join([_defines(manifest.constants), *sets])


def _members(fields: list[Field], base: int) -> str:
    lines = []
    group = None
    for field in fields:
        if field.group != group and not field.in_gc:
            lines += ["", f"    /* {field.group} */"]
        group = field.group
        declaration = f"{field.type + '_t':<8} {field.member};"
        comment = f"/**< {field.doc} @since {field.since} */"
        lines.append(f"    /* {field.offset - base:4} */ {declaration:<47} {comment}")
    return "\n".join(lines)


def _reserved(manifest: Manifest) -> str:
    words = manifest.gc_reserved_words
    return f"\n    /* {GC_SIZE - 8 * words:4} */ uint64_t reserved[{words}];" if words else ""


def _assertions(manifest: Manifest) -> str:
    claims = [
        f"sizeof(rtss_gc_details) == {GC_SIZE}",
        f"sizeof(rtss_stats) == {manifest.size}",
        "offsetof(rtss_stats, gc) == RTSS_GC_OFFSET",
        *(f"offsetof(rtss_stats, {field.name}) == {field.offset}" for field in manifest.fields),
    ]
    return "\n".join(f"RTSS_ASSERT_({claim});" for claim in claims)
