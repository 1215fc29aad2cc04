"""Spell the new names so that nothing captures them, and bring them into scope."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..source import BY_NAME, OLD_NAMES, RENAMED, Source, ancestors, text
from .layout import Edit
from .module import STATS, Import, Module, listed, qualifier

_HOMES_OF_INT64 = {"Data.Int", "GHC.Int", "Foreign", "Foreign.Safe"}
#: Any other module that is imported whole may give Int64 too, as many a project's prelude does.
_LACKS_INT64 = re.compile(
    r"(Control|Data(?!\.Int$)|Debug|System|Text|Foreign\.(?!Safe)\w+|GHC\.(Stats|Conc|Generics)|Numeric"
    r"|Prelude$)\b"
)


def path(name: str) -> list[str]:
    """The selectors that lead to an old field's source, outermost record first."""
    source = BY_NAME[name].source
    return ["gc", f"gcdetails_{source[3:]}"] if source.startswith("gc.") else [source]


NEW_NAMES = {*RENAMED.values(), "GCDetails", *(step for name in BY_NAME for step in path(name))}


def _has_int64(module: Module) -> bool:
    """Whether Int64 is in scope: the module uses it already, or imports it."""
    uses = (each for each in module.occurrences.get("Int64", []) if not qualifier(each))
    return any(all(a.type != "import" for a in ancestors(each)) for each in uses) or any(
        each.brings("", "Int64") and (each.module in _HOMES_OF_INT64 or "Int64" in each.names)
        for each in module.imports
    )


class Imports:
    """The names that a file's rewrite needs, over all its views."""

    def __init__(self, source: Source, modules: list[Module]) -> None:
        self.source, self.modules = source, modules
        self.wanted: dict[int, set[str]] = {}
        self.added: set[str] = set()
        self.needs_view_patterns = False
        self.newline = "\r\n" if source.data.partition(b"\n")[0].endswith(b"\r") else "\n"
        self._taken: dict[str, bool] = {}

    def _is_taken(self, name: str, home: str) -> bool:
        """Whether the file binds a name anywhere, or imports it by name from elsewhere."""
        if name not in self._taken:
            self._taken[name] = any(
                name in module.top
                or any(
                    module.binder(each) or module.origin(each, "own")
                    for each in module.occurrences.get(name, [])
                    if not qualifier(each)
                )
                or any(
                    name in each.names
                    or name in getattr(module.project.get(each.module), "own", ())
                    for each in module.imports
                    if home and each.module != home and each.brings("", name)
                )
                for module in self.modules
            )
        return self._taken[name]

    def fresh(self, name: str) -> str:
        """A variable that the file does not have."""
        while any(name in module.occurrences for module in self.modules):
            name += "'"
        return name

    def _reaches(self, module: Module, each: Import, name: str) -> bool:
        """Whether an import will give a name with its qualifier, once this file is rewritten."""
        gets_hidden = each.module == STATS and not each.qualified and name in module.top
        return each.brings(each.alias, name) and not gets_hidden

    def _qualified(self, home: str, name: str) -> str:
        """A second import of what the first gives would draw a warning, so look for one."""
        aliases = [
            {e.alias for e in m.imports if e.module == home and self._reaches(m, e, name)}
            for m in self.modules
        ]
        alias = min(set.intersection(*aliases), default=None)
        if alias is None and not (home == "Prelude" and self._has_implicit_prelude()):
            self.added.add(f"import qualified {home}")
        return f"{alias or home}.{name}"

    def _has_implicit_prelude(self) -> bool:
        is_imported = any(each.module == "Prelude" for m in self.modules for each in m.imports)
        return not is_imported and "NoImplicitPrelude" not in self.modules[0].pragmas

    def stats(self, name: str, via: Import, prefix: str, item: str | None = None) -> str:
        """A name of GHC.Stats, written like the old one if it can be. `item` imports it."""
        if (via.hiding and name in via.names) or (not prefix and self._is_taken(name, STATS)):
            return self._qualified(STATS, name)
        if via.list and not via.hiding:
            if not via.qualified and self._is_taken(name, STATS):
                return self._qualified(STATS, name)
            if item or name not in via.names:
                self.wanted.setdefault(via.node.start_byte, set()).add(item or name)
        return f"{prefix}.{name}" if prefix else name

    def base(self, name: str) -> str:
        """A name of the Prelude."""
        is_in_scope = self._has_implicit_prelude() or all(
            any(each.module == "Prelude" and each.brings("", name) for each in module.imports)
            for module in self.modules
        )
        is_free = is_in_scope and not self._is_taken(name, "")
        return name if is_free else self._qualified("Prelude", name)

    def int64(self) -> str:
        """The type of most old fields."""
        if self._is_taken("Int64", ""):
            return self._qualified("Data.Int", "Int64")
        if all(map(_has_int64, self.modules)):
            return "Int64"
        imports = [each for module in self.modules for each in module.imports]
        may_have_it = (
            e for e in imports if e.brings("", "Int64") and not _LACKS_INT64.match(e.module)
        )
        if any(may_have_it) or any(
            each.module == "Data.Int" and each.qualified for each in imports
        ):
            return self._qualified("Data.Int", "Int64")
        self.added.add("import Data.Int (Int64)")
        return "Int64"

    def _lines_before(self, offset: int, lines: list[str]) -> Edit:
        margin = self.source.data[self.source.line_start(offset) : offset].decode(errors="replace")
        alone = re.fullmatch(r">?\s*", margin)
        end = self.newline + margin if alone else "; "
        return Edit(offset, offset, "".join(line + end for line in lines))

    def _pragma(self) -> Edit:
        line = "{-# LANGUAGE ViewPatterns #-}"
        if self.source.path.suffix.lower() == ".lhs":
            code = self.modules[0].code
            return self._lines_before(len(code) - len(code.lstrip()), [line])
        data = self.source.data
        at = data.find(b"\n") + 1 if data.startswith(b"#!") else 0
        return Edit(at, at, line + self.newline)

    def _list(self, module: Module, each: Import) -> Iterator[Edit]:
        """Take the old names out of an import's list, and put the new ones in their place."""
        new = set(self.wanted.get(each.node.start_byte, ()))
        new -= {name for name in new if f"{name}({name})" in new}
        if not each.qualified and (each.hiding or not each.list):
            # Code for GHC 8.0 may have top-level names that GHC.Stats has gained since.
            new = (NEW_NAMES & set(module.top)) - each.names
        words = ", ".join(sorted(new))
        old = [item for item in each.items if listed(item) & OLD_NAMES]
        if each.list is None:
            if words:
                yield Edit(each.node.end_byte, each.node.end_byte, f" hiding ({words})")
            return
        if words and old:
            yield Edit(old[0].start_byte, old.pop(0).end_byte, words)
        elif words:
            at = each.list.start_byte + 1
            yield Edit(at, at, words + ", " * bool(each.items))
        yield from remove(module.code, each.items, old)

    def edits(self) -> Iterator[Edit]:
        """The changes to the head of the file."""
        if self.needs_view_patterns and not all("ViewPatterns" in m.pragmas for m in self.modules):
            yield self._pragma()
        for module in self.modules:
            ours = [each for each in module.imports if each.module == STATS]
            lines = sorted(self.added - {text(each.node) for each in module.imports})
            if ours and lines:
                yield self._lines_before(ours[0].node.start_byte, lines)
            for each in ours:
                yield from self._list(module, each)


def remove(code: bytes, items: list[Node], unwanted: list[Node]) -> Iterator[Edit]:
    """Take items out of a list, each with one comma. Comments and CPP lines between them stay."""
    kept = False
    for item in items:
        if item not in unwanted:
            kept = True
            continue
        comma = item.prev_sibling if kept else item.next_sibling
        while comma and comma.is_named:
            comma = comma.prev_sibling if kept else comma.next_sibling
        start, end = item.byte_range
        if comma and comma.type == ",":
            gap = code[comma.end_byte : start] if kept else code[end : comma.start_byte]
            if gap.strip(b" "):
                yield Edit(*comma.byte_range, "")
            elif kept:
                start = comma.start_byte
            else:
                end = comma.end_byte + code.startswith(b" ", comma.end_byte)
        yield Edit(start, end, "")
