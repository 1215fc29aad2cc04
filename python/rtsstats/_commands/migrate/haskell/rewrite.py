"""The uses in one view of a module, and the edits that replace them."""

import re

from tree_sitter import Node

from ..source import (
    BY_NAME,
    OLD_NAMES,
    RENAMED,
    Use,
    advice,
    child,
    children,
    parent,
    successor,
    text,
)
from .imports import Imports, path, remove
from .layout import Edit
from .module import STATS, Import, Module, bare, listed, qualifier, whole

WORD = re.compile(rf"\b(?:{'|'.join(sorted(OLD_NAMES))})\b")
BUILT = (
    "RTSStats has other fields and units, so it cannot be built or updated in the same way: "
    "declare a record of your own, and fill it from getRTSStats"
)


class Rewrite:
    """Looks at each old name of a view."""

    def __init__(self, module: Module, imports: Imports) -> None:
        self.module, self.imports = module, imports
        self.uses: list[Use] = []
        self.edits: list[Edit] = []
        self.others: set[int] = set()
        self.old: list[Node] = []
        self.wildcards: dict[Node, set[str]] = {}
        for word in sorted(OLD_NAMES):
            for name in module.occurrences.get(word, []):
                self._classify(name)
        if self.old:
            self._hidden_uses()
        for name in self.old:
            if via := module.provider(name):
                self._name(name, via)
        for each in module.imports:
            self._import(each)

    def _classify(self, name: Node) -> None:
        if self.module.is_old(name):
            self.old.append(name)
            return
        self.others.add(name.start_byte)
        if name.type == "variable" and not qualifier(name):
            binder = self.module.lookup(text(name), name)
            if binder and binder.type == "wildcard":
                self.wildcards.setdefault(binder, set()).add(text(name))

    def _hidden_uses(self) -> None:
        """Find what may use a field without the parser seeing its name."""
        for node in self.module.nodes:
            if node.type == "quasiquote_body" and (found := WORD.search(text(node))):
                self._reword(node, "this quasi-quotation may use the name", found[0])
            elif node.type == "wildcard" and parent(node).type == "field_update":
                fields = self.module.fields(text(parent(parent(node)).children[0]))
                for name in BY_NAME:
                    binder = self.module.lookup(name, node)
                    if binder and binder.type == "wildcard" and fields is None:
                        self._manual(
                            node, "this wildcard may take fields of a GCStats{..}: name them"
                        )
                    elif binder and name in (fields or ()):
                        self.wildcards.setdefault(binder, set()).add(name)

    def _manual(self, node: Node, why: str, name: str | None = None) -> None:
        self.uses.append(Use(node.start_byte, name or text(node), manual=why))

    def _reword(self, node: Node, why: str, name: str | None = None) -> None:
        self._manual(node, f"{why}: write {successor(name or text(node))}", name)

    def _use(self, name: Node, replacement: str) -> None:
        self.uses.append(Use(name.start_byte, text(name), replacement, advice(text(name))))

    def _replace(self, node: Node, words: str) -> None:
        self.edits.append(Edit(node.start_byte, node.end_byte, words))

    def _import(self, each: Import) -> None:
        if each.module != STATS:
            return
        for item in each.items:
            name = text(item.children[0])
            # Hiding a name in order to define it is no use of it.
            if listed(item) & OLD_NAMES and (self.old or not each.hiding):
                new = RENAMED.get(name) or ", ".join(path(name) if name in BY_NAME else [])
                self.uses.append(Use(item.start_byte, name, None if each.hiding else new))
        if self.old and text(child(each.node, "package")) not in {"", '"base"'}:
            self._manual(
                each.node, "it is imported from a package other than base: drop that", STATS
            )
        export = self.module.exported_modules().get(each.alias)
        if export and any(each.brings("", name) for name in OLD_NAMES) and self.uses:
            self._manual(
                export, "importers may rely on the old names that this exports: list the new"
            )

    def _name(self, name: Node, via: Import) -> None:
        node, word = whole(name), text(name)
        around = parent(node)
        if around.type in {"export", "children"}:
            self._manual(name, "importers rely on this export: remove it, and migrate them too")
        elif around.type in {"th_quoted_name", "projection", "projection_selector"}:
            self._reword(name, "a quoted name or a dotted field has no place for a conversion")
        elif around.type == "field_update":
            self._manual(name, BUILT)
        elif name.type == "constructor":
            self._constructor(name, via)
        elif word in RENAMED:
            new = self.imports.stats(RENAMED[word], via, qualifier(name))
            self._replace(node, new)
            self._use(name, new)
        elif around.type != "field_pattern":
            self._selector(name, via)
        if via.module != STATS:
            self._manual(name, f"it comes through {via.module}: import GHC.Stats instead")

    def _conversion(self, word: str) -> tuple[str, str]:
        """The text before and after an atom of the new type that gives the old value and type."""
        old, base = BY_NAME[word], self.imports.base
        before = f"{base('fromIntegral')} "
        if old.is_double:
            return before, f" {base('/')} 1e9 :: {base('Double')}"
        divide = f" `{base('div')}` {old.divisor}" if old.divisor > 1 else ""
        return before, f"{divide} :: {self.imports.int64()}"

    def _selector(self, name: Node, via: Import) -> None:
        node, around = whole(name), parent(whole(name))
        steps = [self.imports.stats(step, via, qualifier(name)) for step in path(text(name))]
        before, after = self._conversion(text(name))
        before += " ".join(f"({step}" for step in reversed(steps))
        after = ")" * len(steps) + after
        argument = child(around, "argument") if child(around, "function") == node else None
        if around.type == "infix_id":
            self._reword(name, "a selector in backquotes has no place for a conversion")
        elif argument is None:
            variable = self.imports.fresh("s")
            new = f"(\\{variable} -> {before} {variable}{after})"
            self._replace(node, new)
            self._use(name, new)
        else:
            if parent(around).type != "parens":
                before, after = f"({before}", f"{after})"
            self._replace(node, before)
            self.edits.append(Edit(argument.end_byte, argument.end_byte, after))
            self._use(name, f"{before} {' '.join(text(argument).split())}{after}")

    def _constructor(self, name: Node, via: Import) -> None:
        record = parent(whole(name))
        if child(record, "constructor") != whole(name) or record.type != "record":
            positional = "the fields of RTSStats are in another order: name them"
            self._manual(name, BUILT if record.type == "record" else positional)
            return
        new = self.imports.stats("RTSStats", via, qualifier(name), "RTSStats(RTSStats)")
        self._replace(whole(name), new)
        self._use(name, new)
        self._fields(record, via, qualifier(name))

    def _bindings(self, field: Node) -> list[tuple[str, str]]:
        """The old fields that an item of a record pattern matches, each with its pattern."""
        label = bare(field.children[0])
        if label.type == "wildcard":
            return [(name, name) for name in BY_NAME if name in self.wildcards.get(label, ())]
        if text(label) not in BY_NAME:
            self._manual(label, "GCStats has no such field: correct its name")
            return []
        return [(text(label), text(child(field, "pattern") or label))]

    def _fields(self, record: Node, via: Import, prefix: str) -> None:
        """Turn each field into a view pattern. Those under `gc` must share one item."""
        fields = children(record, "field")
        items: dict[Node, list[str]] = {field: [] for field in fields}
        details: list[tuple[Node, str]] = []
        variable = self.imports.fresh("n")
        for field in fields:
            for word, pattern in self._bindings(field):
                self.imports.needs_view_patterns = True
                *outer, step = path(word)
                before, after = self._conversion(word)
                view = f"(\\{variable} -> {before}{variable}{after}) -> {pattern}"
                new = f"{self.imports.stats(step, via, prefix)} = ({view})"
                self.uses.append(Use(bare(field.children[0]).start_byte, word, new, advice(word)))
                details += [(field, new)] * len(outer)
                items[field] += [new] * (not outer)
        if details:
            label = self.imports.stats("gc", via, prefix)
            constructor = self.imports.stats("GCDetails", via, prefix, "GCDetails(GCDetails)")
            inner = ", ".join(new for _, new in details)
            items[details[0][0]].append(f"{label} = {constructor}{{{inner}}}")
        for field, news in items.items():
            if news:
                self._replace(field, ", ".join(news))
        self.edits += remove(self.module.code, fields, [each for each in fields if not items[each]])
