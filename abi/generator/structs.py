"""The public structs, as the headers declare them.

A member is written once, in its header. The descriptors and the bindings' options follow from that.
"""

import re
from dataclasses import dataclass

from . import c_types, compat
from .c_tables import c_array
from .manifest import NOTICE, WORD, Manifest, ManifestError

_STRUCT = re.compile(r"^typedef struct \w+ \{(.*?)^\} (\w+)", re.MULTILINE | re.DOTALL)
_MEMBER = re.compile(
    r"\s*(?:/\*(?!\*)[^*]*\*/\s*)*(?:/\*\*(?P<before>(?:(?!\*/).)*)\*/\s*)?"
    r"(?P<type>[\w ]+?[ *]+)(?P<name>\w+)(?:\[\w+\])?(?:\s+RTSS_USE_\(.*?\))?;"
    r"(?:[ \t]*/\*\*<(?P<after>.*?)\*/)?",
    re.DOTALL,
)
#: The types of the options that a binding passes on as they are.
NUMBERS = "int32_t", "uint32_t", "int64_t", "uint64_t"
TEXT = "const char *"


@dataclass(frozen=True)
class Member:
    name: str
    type: str
    doc: str


def _members(struct: str, body: str) -> list[Member]:
    members, position = [], 0
    while body[position:].strip():
        match = _MEMBER.match(body, position)
        if match is None:
            line = body[position:].strip().partition("\n")[0]
            raise ManifestError(f"{struct}: write one member to a declaration, unlike `{line}`")
        doc = re.sub(
            r"^\s*\*|@since \S+", "", match["before"] or match["after"] or "", flags=re.MULTILINE
        )
        members.append(
            Member(match["name"], " ".join(match["type"].split()), " ".join(doc.split()))
        )
        position = match.end()
    return members


def _structs(text: str) -> dict[str, list[Member]]:
    return {name: _members(name, body) for body, name in _STRUCT.findall(text)}


def of_library(manifest: Manifest) -> dict[str, list[Member]]:
    folder = manifest.directory.parent / "capi/include/rtsstats"
    written = (path for path in sorted(folder.glob("*.h")) if path.name != "types.h")
    texts = [c_types.header(manifest), *(path.read_text(encoding="utf-8") for path in written)]
    return _structs("".join(texts))


def of_gcstats(manifest: Manifest) -> dict[str, list[Member]]:
    return _structs(compat.header(manifest))


def options(manifest: Manifest, struct: str) -> list[Member]:
    """The numbers and strings that a binding lets its caller set."""
    return [
        member
        for member in of_library(manifest)[struct]
        if member.type in (*NUMBERS, TEXT)
        and not re.match(r"(size|flags|reserved\d*)$", member.name)
    ]


def places(manifest: Manifest) -> str:
    """The sizes and offsets, for core/descriptors.c."""
    rows, library = [], of_library(manifest)
    for struct, members in library.items():
        rows.append(f'{{"{struct}", 0, sizeof({struct})}}')
        rows += (f"MEMBER({struct}, {member.name})" for member in members)
    rows += (f"MEMBER(rtss_stats, gc.{member.name})" for member in library["rtss_gc_details"])
    # That layer is built on this library, which cannot include its header. It has only words.
    for struct, members in of_gcstats(manifest).items():
        rows.append(f'{{"{struct}", 0, {WORD * len(members)}}}')
        rows += (f'{{"{struct}.{m.name}", {WORD * i}, {WORD}}}' for i, m in enumerate(members))
    return f"/* {NOTICE} */\n{c_array('static const struct place places', rows)}"


def table_options(manifest: Manifest) -> str:
    """For bindings/host.c."""
    rows = (
        f"TEXT({each.name})\n" if each.type == TEXT else f"NUMBER({each.name}, {each.type})\n"
        for each in options(manifest, "rtss_table_options")
    )
    return f"/* {NOTICE} */\n{''.join(rows)}"
