"""The parts of the Haskell package that name a field, a code or an option. hsc2hs finishes them."""

import re
import textwrap

from . import structs
from .manifest import NOTICE, Constant, Manifest

_TYPES = {"uint64": "Word64", "int64": "Int64", "uint32": "Word32", "int32": "Int32"}
#: For each struct of options: its record, the start of its fields' names, and that of its flags'.
_OPTIONS = {
    "rtss_options": ("OpenOptions", "open", "RTSS_OPEN_", "How to open a source."),
    "rtss_table_options": ("TableOptions", "table", "RTSS_TABLE_", "How to make a table."),
}


def _title(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def _camel(name: str) -> str:
    first, _, rest = name.partition("_")
    return first + _title(rest)


def _comment(doc: str, indent: str = "", mark: str = "|") -> str:
    escaped = re.sub(r"[/@<\"\\]", r"\\\g<0>", doc)
    text = re.sub(r"`([^`]*)`", r"@\1@", escaped)
    first, rest = f"{indent}-- {mark} ", f"{indent}-- "
    return textwrap.fill(text, 100, initial_indent=first, subsequent_indent=rest) + "\n"


def _head(module: str, doc: str, imports: str, header: str) -> str:
    return (
        f"-- {NOTICE}\n\n-- | {doc}\nmodule Rtsstats.{module} where\n\n{imports}\n\n"
        f"#include <rtsstats/{header}>\n"
    )


def _code_type(name: str, values: list[Constant]) -> str:
    kind = _title(name)
    parts = [f"\n-- | The codes of the set @{name}@.\ndata {kind}\n"]
    for i, code in enumerate(values):
        parts += [
            f"  {'|' if i else '='} {kind}{_title(code.word)}\n",
            _comment(code.doc, "    ", "^"),
        ]
    parts += [
        f"  | Unknown{kind} Word64\n    -- ^ From a newer library.\n  deriving (Eq, Ord, Show)\n\n",
        f'instance Code {kind} where\n  codeSet _ = "{name}"\n  fromCode number = case number of\n',
        *(f"    #{{const {code.name}}} -> {kind}{_title(code.word)}\n" for code in values),
        f"    _ -> Unknown{kind} number\n  toCode code = case code of\n",
        *(f"    {kind}{_title(code.word)} -> #{{const {code.name}}}\n" for code in values),
        f"    Unknown{kind} number -> number\n",
    ]
    return "".join(parts)


def codes(manifest: Manifest) -> str:
    used = {field.codes for field in manifest.fields} | {"status", "unit", "kind"}
    head = _head("Codes", "A type for each set of codes.", "import Data.Word (Word64)", "types.h")
    head += """
-- | A value from one of the library's sets of codes.
class Code a where
  -- | The set's name. The argument is not used.
  codeSet :: a -> String
  fromCode :: Word64 -> a
  toCode :: a -> Word64
"""
    sets = (_code_type(name, each.values) for name, each in manifest.codes.items() if name in used)
    return head + "".join(sets)


def fields(manifest: Manifest) -> str:
    imports = (
        "import Data.Int (Int64)\nimport Data.Word (Word64)\nimport Foreign (peekByteOff)\n"
        "import Rtsstats.Codes\nimport Rtsstats.Sample (Stats, field)"
    )
    parts = [_head("Fields", "A function for each field of a sample.", imports, "types.h")]
    for each in manifest.fields:
        name, kind = _camel(each.flat_name), _title(each.codes or "") or _TYPES[each.type]
        reader = f"field (#offset rtss_stats, {each.name}) (#peek rtss_stats, {each.name})"
        parts += [
            "\n" + _comment(f"Of the last GC. {each.doc}" if each.in_gc else each.doc),
            f"{name} :: Stats -> Maybe {kind}\n",
            f"{name} = {'fmap fromCode . ' * bool(each.codes)}{reader}\n",
        ]
    return "".join(parts)


def _option(manifest: Manifest, member: structs.Member) -> tuple[str, str, str]:
    """Its type, its default, and the function that stores it."""
    if member.type == structs.TEXT:
        return "Maybe String", "Nothing", "text"
    number = _TYPES[member.type.removesuffix("_t")]
    if member.name in manifest.codes and number == "Word32":
        return f"Maybe {_title(member.name)}", "Nothing", "code"
    return number, "0", "number"


def _record(manifest: Manifest, struct: str) -> str:
    record, prefix, flag_prefix, doc = _OPTIONS[struct]
    rows, flags, stores = [], [], []
    for flag in (each for each in manifest.constants if each.name.startswith(flag_prefix)):
        name = prefix + _title(flag.name.removeprefix(flag_prefix))
        rows.append((name, "Bool", "False", re.sub(r"^A flag of \w+(, f|: )", _opening, flag.doc)))
        flags.append(f"({name} options, #{{const {flag.name}}})")
    for member in structs.options(manifest, struct):
        kind, default, store = _option(manifest, member)
        name = prefix + _title(member.name)
        rows.append((name, kind, default, member.doc.replace("NULL", "`Nothing`")))
        stores.append(f"{store} (#offset {struct}, {member.name}) ({name} options)")
    listed = "\n      , ".join(flags)
    stores.insert(0, f"flags (#offset {struct}, flags)\n      [ {listed}\n      ]")
    declared = "  , ".join(f"{n} :: {kind}\n{_comment(d, '    ', '^')}" for n, kind, _, d in rows)
    defaults = "\n  , ".join(f"{name} = {default}" for name, _, default, _ in rows)
    stored = "\n    , ".join(stores)
    return f"""
-- | {doc} Start from 'default{record}', as later releases add fields.
data {record} = {record}
  {{ {declared}  }}
  deriving (Eq, Show)

-- | The library's default for each option.
default{record} :: {record}
default{record} = {record}
  {{ {defaults}
  }}

with{record} :: {record} -> (Ptr {record} -> IO a) -> IO a
with{record} options =
  withStruct (#size {struct})
    [ {stored}
    ]
"""


def _opening(match: re.Match[str]) -> str:
    return "F" if match[1] == ", f" else "Whether to "


def options(manifest: Manifest) -> str:
    imports = "import Foreign\nimport Rtsstats.Codes\nimport Rtsstats.Struct"
    head = _head("Options", "A record for each struct of options.", imports, "table.h")
    return head + "".join(_record(manifest, struct) for struct in _OPTIONS)
