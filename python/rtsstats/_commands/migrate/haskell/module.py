"""One view of a module: its imports, its exports, and what each name refers to."""

import bisect
import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

import tree_sitter_haskell
from tree_sitter import Language, Node, Parser

from ..source import (
    BY_NAME,
    OLD_NAMES,
    UncheckedError,
    ancestors,
    child,
    children,
    parent,
    parse,
    text,
    walk,
)

PARSER = Parser(Language(tree_sitter_haskell.language()))
STATS = "GHC.Stats"
HOMES = {STATS, "GHC.Stats.Compat", "GHC.Stats.Compat80"}
NAMES = {"variable", "constructor", "name"}
SEQUENCES = {"do", "qualifiers", "guards", "rec"}
GROUPS = {"local_binds", "declarations"}
TYPE_DECLARATIONS = {"data_type", "newtype", "type_synonym", "class"}


@dataclass
class Interface:
    """What a module's importers need to know of its names."""

    own: set[str] = field(default_factory=set)  # defined here, whatever they are called
    old: set[str] = field(default_factory=set)  # of GHC.Stats, and passed on
    givers: set[str] = field(default_factory=set)  # a GCStats comes out of these
    takers: set[str] = field(default_factory=set)  # a GCStats goes into these
    #: These give one to a function that they take: see Flow.
    callbacks: dict[str, set[tuple[int, int]]] = field(default_factory=dict)

    def crosses(self) -> bool:
        """Whether its importers are tied to the old type."""
        return bool(self.old or self.givers or self.takers)


class Import:
    """An import declaration."""

    def __init__(self, node: Node) -> None:
        words = {each.type for each in node.children}
        self.node = node
        self.module = text(child(node, "module"))
        self.alias = text(child(node, "alias")) or self.module
        self.qualified, self.hiding = "qualified" in words, "hiding" in words
        self.list = child(node, "names")
        self.items = children(self.list, "name")
        self.names = {name for item in self.items for name in listed(item)}
        self.has_all = self.list is not None and ".." in text(self.list)

    def brings(self, qualifier: str, name: str) -> bool:
        """Whether a name of that module is in scope with this qualifier, which may be empty."""
        if qualifier != self.alias and (qualifier or self.qualified):
            return False
        return self.list is None or (name in self.names) != self.hiding


def listed(item: Node) -> set[str]:
    """The names in one item of an import or export list."""
    names = {text(node) for node in walk(item) if node.type in NAMES or node.type == "operator"}
    return names | set(BY_NAME) if "GCStats" in names and ".." in text(item) else names


def whole(name: Node) -> Node:
    """A name with its qualifier."""
    node = parent(name) if parent(name).type == "field_name" else name
    return parent(node) if parent(node).type == "qualified" else node


def qualifier(name: Node) -> str:
    """A name's qualifier without the dot."""
    return text(child(whole(name), "module")).removesuffix(".")


def bare(node: Node) -> Node:
    """The name inside a qualifier, backquotes or parentheses."""
    while node.type in {"qualified", "field_name", "infix_id", "prefix_id", "parens"}:
        node = child(node, "id") or child(node, "expression") or node.named_children[0]
    return node


def pattern_binders(node: Node | None) -> Iterator[Node]:
    """The variables and the wildcards that a pattern binds."""
    if node is None:
        return
    if node.type == "variable" or (node.type == "wildcard" and text(node) == ".."):
        yield node
    elif node.type in {"view_pattern", "signature", "field_pattern"} and child(node, "pattern"):
        yield from pattern_binders(child(node, "pattern"))
    else:
        for each in node.named_children:
            yield from pattern_binders(each)


def parameters(node: Node) -> list[Node]:
    """The patterns of a function, a lambda or a case alternative."""
    if patterns := child(node, "patterns"):
        return [each for each in patterns.named_children if each.type != "comment"]
    if node.type == "function":
        return [*children(node.children[0], "left_operand"), *node.children[0].children[-1:]]
    return children(node, "pattern") if node.type == "alternative" else []


def declared(node: Node | None) -> Iterator[Node]:
    """The names that a declaration or a statement binds, or a group of them."""
    if node is None:
        return
    if node.type in {"function", "bind", "generator", "pattern_guard"}:
        name = child(node, "name") or child(node.children[0], "operator")
        is_named = name and not child(node, "pattern")
        yield from [bare(name)] if name and is_named else pattern_binders(child(node, "pattern"))
    elif node.type in {"let", "local_binds", "declarations", "qualifiers", "guards", "rec"}:
        for each in node.named_children:
            yield from declared(each)
    elif node.type == "foreign_import":
        yield from children(child(node, "signature"), "name")
    elif node.type in TYPE_DECLARATIONS:
        for each in walk(node):
            if each.type != "qualified":
                names = children(each, "name") + children(child(each, "names"), "name")
                yield from map(bare, names)


def _visible(scope: Node, inner: Node) -> Iterator[Node]:
    """The binders that a node other than a `Block` puts in scope for one of its children."""
    for name in ("guards", "qualifiers", "binds"):
        if child(scope, name) != inner:
            yield from declared(child(scope, name))
    if scope.type in {"function", "lambda", "alternative"}:
        for pattern in parameters(scope):
            yield from pattern_binders(pattern)


class Block:
    """The binders of a sequence of statements or a group of declarations, indexed by name."""

    def __init__(self, scope: Node) -> None:
        is_recursive = scope.type in {*GROUPS, "rec"} or scope.children[0].type == "mdo"
        items = [scope] if scope.type in GROUPS else scope.named_children
        #: For each name, and for "..", its binders with the offsets from which they are in scope.
        self._binders: dict[str, list[tuple[int, Node]]] = {}
        for item in items:
            start = 0 if is_recursive else item.start_byte if item.type == "let" else item.end_byte
            for binder in reversed(list(declared(item))):
                self._binders.setdefault(text(binder), []).append((start, binder))

    def _before(self, name: str, offset: int) -> Iterator[tuple[int, Node]]:
        binders = self._binders.get(name, [])
        count = bisect.bisect_right(binders, offset, key=itemgetter(0))
        return (binders[at] for at in reversed(range(count)))

    def candidates(self, name: str, item: Node) -> Iterator[Node]:
        """The variables of this name and the wildcards that one item sees, innermost first."""
        found = (self._before(word, item.start_byte) for word in (name, ".."))
        return (binder for _, binder in heapq.merge(*found, key=itemgetter(0), reverse=True))


class Module:
    """A parsed view. `project` has the interfaces of the modules that were checked before it."""

    def __init__(self, code: bytes, project: dict[str, Interface]) -> None:
        self.code, self.project = code, project
        self.nodes = parse(PARSER, code)
        root = self.nodes[0]
        # The grammar allows it, as when a CPP macro stands among the imports.
        if any(n.type == "import" and parent(n).type == "declarations" for n in self.nodes):
            raise UncheckedError("does not parse: an import follows a declaration or a macro")
        header = next((each for each in root.children if each.type == "header"), None)
        self.name = text(child(header, "module")) or "Main"
        self.exports = child(header, "exports")
        self.imports = [Import(each) for each in children(child(root, "imports"), "import")]
        self.pragmas = " ".join(text(each) for each in root.children if each.type == "pragma")
        self.top = {text(each): each for each in declared(child(root, "declarations"))}
        self.occurrences: dict[str, list[Node]] = {}
        for node in self.nodes:
            if node.type in NAMES:
                self.occurrences.setdefault(text(node), []).append(node)
        self._blocks: dict[Node, Block] = {}
        self._references: dict[str, dict[Node | None, list[Node]]] = {}

    def fields(self, constructor: str) -> set[str] | None:
        """The fields of one of the module's own constructors."""
        for node in self.occurrences.get(constructor, []):
            if node.type == "constructor" and child(parent(node), "name") == node:
                return {text(each) for each in walk(parent(node)) if each.type == "field_name"}
        return None

    def _wildcard_binds(self, wildcard: Node, name: str) -> bool:
        record = parent(parent(wildcard))
        constructor = bare(record.children[0])
        if name in {text(bare(each.children[0])) for each in children(record, "field")}:
            return False
        if self.is_old(constructor):
            return name in BY_NAME and any(
                each.brings(each.alias, name) for each in self.imports if each.module == STATS
            )
        return name in (self.fields(text(constructor)) or ())

    def lookup(self, name: str, place: Node) -> Node | None:
        """The variable or the wildcard that binds an unqualified name at some place."""
        for scope in ancestors(place):
            if scope.type in SEQUENCES | GROUPS and scope not in self._blocks:
                self._blocks[scope] = Block(scope)
            block = self._blocks.get(scope)
            for each in block.candidates(name, place) if block else _visible(scope, place):
                is_wildcard = each.type == "wildcard"
                if self._wildcard_binds(each, name) if is_wildcard else text(each) == name:
                    return each
            place = scope
        return None

    def binder(self, name: Node) -> Node | None:
        """Where this module binds a name. A binder is its own."""
        is_label = parent(name).type == "field_name"
        if qualifier(name):
            return self.top.get(text(name)) if qualifier(name) == self.name else None
        if name.type != "variable" or is_label:
            return self.top.get(text(name))
        for each in ancestors(name):
            if each.type == "bind" and name in declared(each):
                return name
            if each.type in {"generator", "pattern_guard"} and name in declared(each):
                return name
        return self.lookup(text(name), name) or self.top.get(text(name))

    def references(self, binder: Node) -> list[Node]:
        """The names that a binder binds."""
        word = text(binder)
        if word not in self._references:
            self._references[word] = {}
            for name in self.occurrences.get(word, []):
                self._references[word].setdefault(self.binder(name), []).append(name)
        return self._references[word].get(binder, [])

    def origin(self, name: Node, kind: str) -> Import | None:
        """The import of a name that is of some kind in another module of the project."""
        for each in self.imports:
            if text(name) in getattr(self.project.get(each.module), kind, ()) and (
                each.brings(qualifier(name), text(name)) or each.has_all
            ):
                return None if self.binder(name) else each
        return None

    def provider(self, name: Node) -> Import | None:
        """The import that makes a name one of the old interface."""
        word = text(name)
        if word not in OLD_NAMES or name.type not in NAMES:
            return None
        if any(each.type == "import" for each in ancestors(name)) or self.binder(name):
            return None
        if passed_on := self.origin(name, "old"):
            return passed_on
        found = [each for each in self.imports if each.brings(qualifier(name), word)]
        if self.origin(name, "own") or any(
            each.module not in HOMES and word in each.names for each in found
        ):
            return None
        return next((each for each in found if each.module in HOMES), None)

    def is_old(self, name: Node) -> bool:
        """Whether a name is one of the old interface."""
        return self.provider(name) is not None

    def is_exported(self, name: str) -> bool:
        """Whether importers may see a top-level name."""
        if self.exports is None or self.name == "Main":
            return self.name != "Main"
        names = listed(self.exports)
        around = [each for each in ancestors(self.top[name]) if each.type in TYPE_DECLARATIONS]
        owners = {text(child(each, "name")) for each in around}
        return self.name in self.exported_modules() or bool(names & {name, *owners})

    def exported_modules(self) -> dict[str, Node]:
        """The `module M` items of the export list."""
        items = self.exports.named_children if self.exports else []
        return {text(child(each, "module")): each for each in items if each.type == "module_export"}
