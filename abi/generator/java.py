"""The typed accessors of the Java binding. Lua and Ruby make theirs from the descriptors."""

import html

from .manifest import NOTICE, Field, Manifest


def _accessors(manifest: Manifest, fields: list[Field]) -> str:
    """The jar carries its own library, so the indices are those of this manifest."""
    methods = []
    for field in fields:
        first, *rest = field.member.split("_")
        name = first + "".join(word.capitalize() for word in rest)
        result, reader = ("Optional<String>", "word") if field.codes else ("OptionalLong", "number")
        methods.append(
            f"\n    /** {html.escape(field.doc, quote=False)} */\n"
            f"    public java.util.{result} {name}() {{\n"
            f"        return {reader}({manifest.fields.index(field)});\n    }}\n"
        )
    return "".join(methods)


def fields(manifest: Manifest) -> str:
    return f"""\
// {NOTICE}
package rtsstats;

abstract class Fields extends View {{
    Fields(byte[] bytes) {{
        super(bytes);
    }}
{_accessors(manifest, manifest.top_fields)}}}
"""


def gc_details(manifest: Manifest) -> str:
    return f"""\
// {NOTICE}
package rtsstats;

/** One collection. A field that the runtime does not know is empty. */
public final class GcDetails extends View {{
    GcDetails(byte[] bytes) {{
        super(bytes);
    }}

    @Override
    public java.util.Map<String, Object> toMap() {{
        return values("gc.");
    }}
{_accessors(manifest, manifest.gc_fields)}}}
"""
