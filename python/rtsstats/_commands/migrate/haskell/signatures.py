"""What a module's own type signatures say of its variables. Nothing is inferred beyond that."""

from collections.abc import Iterator

from tree_sitter import Node

from ..source import ancestors, child, children, parent, text, walk
from .module import TYPE_DECLARATIONS, Module, bare, declared, parameters

#: A name from a module that was not checked may be a synonym of GCStats. These are not.
_KNOWN = frozenset(
    [
        "Bool",
        "Char",
        "Double",
        "Float",
        "Int",
        "Int8",
        "Int16",
        "Int32",
        "Int64",
        "Integer",
        "Natural",
        "Rational",
        "Word",
        "Word8",
        "Word16",
        "Word32",
        "Word64",
        "String",
        "ShowS",
        "FilePath",
        "Text",
        "ByteString",
        "Builder",
        "Handle",
        "Ordering",
        "UTCTime",
        "NominalDiffTime",
        "ExitCode",
        "ThreadId",
        "IO",
        "STM",
        "Maybe",
        "Either",
        "NonEmpty",
        "IORef",
        "MVar",
        "TVar",
        "Chan",
        "Map",
        "IntMap",
        "HashMap",
        "Set",
        "Seq",
        "Vector",
        "SomeException",
        "IOException",
    ]
)
#: Patterns that have the type of the pattern inside them.
_TRANSPARENT = {"parens", "strict", "irrefutable", "as"}
_MAX_STEPS = 50


def _core(kind: Node | None) -> Node | None:
    while kind and kind.type in {"forall", "context", "parens", "strict_field", "lazy_field"}:
        kind = child(kind, "type")
    return kind


def arrows(kind: Node | None) -> list[Node | None]:
    """The types of a function's parameters, and last that of its result."""
    parts = []
    while (kind := _core(kind)) and kind.type == "function":
        parts.append(_core(child(kind, "parameter")))
        kind = child(kind, "result")
    return [*parts, kind]


def _applied(node: Node, head: str) -> tuple[Node, list[Node]]:
    """`head` is the grammar's field for what is applied: it differs for types."""
    arguments: list[Node] = []
    while node.type == "apply":
        arguments[:0] = children(node, "argument")
        node = children(node, head)[0]
    return node, arguments


def _named(signature: Node) -> list[Node]:
    return children(signature, "name") + children(child(signature, "names"), "name")


class Signatures:
    """The declared types of one module."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._declared: dict[Node | None, Node | None] = {}
        #: The declarations of the module's own types, by name.
        self._types: dict[str, Node] = {}
        for node in module.nodes:
            if node.type == "signature" and parent(node).type in {"declarations", "local_binds"}:
                self._declared |= {
                    module.binder(bare(n)): child(node, "type") for n in _named(node)
                }
            elif node.type in TYPE_DECLARATIONS:
                self._types[text(child(node, "name"))] = node
        self._holders: set[str] = set()
        while more := {name for name, node in self._types.items() if self._joins(name, node)}:
            self._holders |= more

    def _joins(self, name: str, declaration: Node) -> bool:
        return name not in self._holders and self.mentions_stats(declaration)

    def mentions_stats(self, kind: Node | None) -> bool:
        """Whether a type names GCStats, or a type that holds one."""
        module = self._module
        return any(
            text(name) in self._holders or module.is_old(name) or module.origin(name, "givers")
            for name in (walk(kind) if kind else ())
            if name.type == "name"
        )

    def is_plain(self, kind: Node | None, steps: int = 0) -> bool:
        """Whether no value of a type can be or hold a GCStats."""
        if kind is None or steps > _MAX_STEPS or self.mentions_stats(kind):
            return False
        for node in walk(kind):
            own = self._types.get(text(node)) if node.type == "name" else None
            if (
                own
                and own.type == "type_synonym"
                and not self.is_plain(child(own, "type"), steps + 1)
            ):
                return False
            is_known = own or text(node) in _KNOWN
            if node.type in {"variable", "wildcard", "splice"} or (
                node.type == "name" and not is_known
            ):
                return False
        return True

    def is_plain_field(self, name: str) -> bool:
        """Whether a field of one of the module's records cannot hold a GCStats."""
        return self.is_plain(self._of_field(name))

    def gives_plain(self, binder: Node) -> bool:
        """Whether no GCStats can come out of a variable, whatever it is applied to."""
        return self.is_plain(arrows(self.of(binder))[-1])

    def takes_plain(self, binder: Node, place: int) -> bool:
        """Whether a function's argument at this place cannot be a GCStats."""
        takes = arrows(self.of(binder))[:-1]
        return place < len(takes) and self.is_plain(takes[place])

    def gives_stats(self, binder: Node, place: int) -> bool:
        """Whether the function that another takes at this place is declared to return one."""
        return self.mentions_stats(arrows(arrows(self.of(binder))[place])[-1])

    def callbacks(self) -> Iterator[tuple[Node, int, int]]:
        """Each function that takes a function of a GCStats: that one's place, and the value's."""
        for binder, kind in self._declared.items():
            for place, parameter in enumerate(arrows(kind)[:-1]):
                for inner, taken in enumerate(arrows(parameter)[:-1]):
                    if binder and self.mentions_stats(taken) and len(arrows(taken)) == 1:
                        yield binder, place, inner

    def of(self, binder: Node, steps: int = 0) -> Node | None:
        """The type of a variable, from its own signature or from that of what it is part of."""
        if binder in self._declared:
            return self._declared[binder]
        if parent(binder).type == "field_name":  # A pun has its field's type. A selector has none.
            is_pun = parent(parent(binder)).type == "field_pattern"
            return self._of_field(text(binder)) if is_pun else None
        return self._of_pattern(binder, steps + 1) if binder.type == "variable" else None

    def _of_pattern(self, pattern: Node, steps: int) -> Node | None:
        around = parent(pattern)
        if steps > _MAX_STEPS:
            return None
        if around.type in _TRANSPARENT:
            return self._of_pattern(around, steps + 1)
        if around.type == "signature":
            return child(around, "type")
        if around.type == "field_pattern":
            return self._of_field(text(bare(around.children[0])))
        if around.type == "apply":
            return self._of_argument(pattern, steps + 1)
        if around.type in {"tuple", "list"}:
            kind = self._expanded(self._of_pattern(around, steps + 1))
            parts = children(kind, "element") if kind and kind.type == around.type else []
            place = children(around, "element").index(pattern) * (around.type == "tuple")
            return parts[place] if place < len(parts) else None
        return self._of_whole_pattern(pattern, steps + 1)

    def _of_whole_pattern(self, pattern: Node, steps: int) -> Node | None:
        around = parent(pattern)
        if around.type == "patterns" and (equation := parent(around)).type == "function":
            function = next(map(self._module.binder, declared(equation)), None)
            takes, place = (
                arrows(self._declared.get(function))[:-1],
                parameters(equation).index(pattern),
            )
            return takes[place] if place < len(takes) else None
        if child(around, "pattern") != pattern:
            return None
        if around.type == "alternative" and (case := parent(parent(around))).type == "case":
            return self._of_expression(case.named_children[0], steps)
        if around.type == "bind" and child(around, "expression"):  # pattern <- action
            action = self._of_expression(child(around, "expression"), steps)
            head, arguments = _applied(action, "constructor") if action else (None, [])
            return arguments[-1] if arguments and not self.mentions_stats(head) else None
        if around.type == "bind":
            return self._of_expression(child(child(around, "match"), "expression"), steps)
        return None

    def _of_argument(self, pattern: Node, steps: int) -> Node | None:
        """The type of a pattern that follows a constructor."""
        top = next(each for each in ancestors(pattern) if parent(each).type != "apply")
        head, arguments = _applied(top, "function")
        if pattern not in arguments:
            return None
        place, constructor = arguments.index(pattern), self._module.top.get(text(head))
        if constructor is None and text(head) == "Just":
            kind = self._expanded(self._of_pattern(top, steps))
            return child(kind, "argument") if text(child(kind, "constructor")) == "Maybe" else None
        declaration = parent(constructor) if constructor else None
        kinds = (
            children(declaration, "field") if declaration and declaration.type == "prefix" else []
        )
        for field in children(child(declaration, "fields"), "field"):
            kinds += children(field, "type") * len(children(field, "name"))
        return kinds[place] if place < len(kinds) else None

    def _of_field(self, name: str) -> Node | None:
        selector = self._module.top.get(name)
        return (
            child(parent(parent(selector)), "type") if selector and is_selector(selector) else None
        )

    def _of_expression(self, node: Node | None, steps: int) -> Node | None:
        while node and node.type == "parens":
            node = child(node, "expression")
        if node is None or node.type == "signature":
            return _core(child(node, "type"))
        head, arguments = _applied(node, "function")
        binder = self._module.binder(head) if head.type == "variable" else None
        parts = arrows(self.of(binder, steps + 1)) if binder else []
        return parts[-1] if len(parts) == len(arguments) + 1 else None

    def _expanded(self, kind: Node | None) -> Node | None:
        synonym = self._types.get(text(_core(kind)))
        return _core(child(synonym, "type") if synonym and synonym.type == "type_synonym" else kind)


def is_selector(binder: Node) -> bool:
    """Whether it is the name of a field, in the declaration of a record."""
    return parent(binder).type == "field_name" and parent(parent(binder)).type == "field"
