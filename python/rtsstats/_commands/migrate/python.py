"""Uses of rtsstats.compat in Python."""

import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from .source import BY_NAME, Source, Use, advice, ancestors, child, children, parent, parse, text

PARSER = Parser(Language(tree_sitter_python.language()))
MENTION = re.compile(rb"GCStats|rtsstats\s*\.\s*compat")
COMPAT = "rtsstats.compat"
# Each name's replacement in this process, and given a pid.
NAMES = {
    "GCStats": ("rtsstats.Stats", "rtsstats.Stats"),
    "getGCStats": ("rtsstats.get_rts_stats()", "rtsstats.attach({}).read()"),
    "getGCStatsEnabled": (
        "rtsstats.get_rts_stats_enabled()",
        "rtsstats.attach({}).read().cpu_ns is not None",
    ),
}
ABSENT = "A figure that the runtime lacks is None, as are the times without +RTS -T."
SCOPES = {"module", "function_definition", "lambda", "class_definition"}
PARAMETERS = {"parameters", "lambda_parameters", "typed_parameter"}
NAMED = {"function_definition", "class_definition", "default_parameter", "typed_default_parameter"}


class Script:
    """One parsed file, with what each name in each scope was imported as, or assigned."""

    def __init__(self, source: Source) -> None:
        self.nodes = parse(PARSER, source.data)
        self.imported: dict[tuple[Node, str], str] = {}
        self.bound: dict[tuple[Node, str], Node] = {}
        self.own_attributes: set[str] = set()
        self.mentions: list[tuple[Node, str]] = []
        for node in self.nodes:
            if node.type in {"import_statement", "import_from_statement"}:
                self._import(node)
            elif node.type in {"identifier", "attribute"} and _is_binder(node):
                self._bind(node)

    def _import(self, node: Node) -> None:
        module, scope = text(child(node, "module_name")), next(_scopes(node))
        if module == COMPAT and node.children[-1].type == "wildcard_import":
            self.imported |= {(scope, name): f"{COMPAT}.{name}" for name in NAMES}
        for item in children(node, "name"):
            name, alias = text(child(item, "name") or item), text(child(item, "alias"))
            if module:
                self.imported[scope, alias or name] = f"{module}.{name}"
                self.mentions.append((item, f"{module}.{name}"))
            else:
                top = name.partition(".")[0]
                self.imported[scope, alias or top] = name if alias else top

    def _bind(self, node: Node) -> None:
        around = parent(node)
        scope = next(_scopes(around if around.type.endswith("_definition") else node))
        if node.type == "attribute" or scope.type == "class_definition":
            self.own_attributes.add(text(child(node, "attribute") or node))
        self.bound[scope, text(node)] = around

    def _meaning(self, node: Node | None) -> str:
        """The dotted name that an expression was imported as."""
        names = []
        while node and node.type == "attribute":
            names.append(text(child(node, "attribute")))
            node = child(node, "object")
        for scope in _scopes(node) if node else []:
            if (scope, text(node)) in self.imported:
                return ".".join([self.imported[scope, text(node)], *reversed(names)])
            if (scope, text(node)) in self.bound:
                break
        return ""

    def _is_old(self, node: Node) -> bool:
        """Whether an expression is plainly a GCStats: a call, or a name given one or its type."""
        keys = ((scope, text(node)) for scope in _scopes(node))
        binding = next((self.bound[key] for key in keys if key in self.bound), None)
        kind, value = child(binding, "type"), child(binding, "right") or node
        origin = kind.named_children[0] if kind else child(value, "function")
        return self._meaning(origin) in {f"{COMPAT}.GCStats", f"{COMPAT}.getGCStats"}

    def uses(self) -> Iterator[Use]:
        """The uses. Without types, any attribute with an old name counts unless it is defined."""
        dotted = (self._meaning(node) for node in self.nodes if node.type == "attribute")
        if not any(name.startswith(COMPAT) for name in [*self.imported.values(), *dotted]):
            return
        for node, meaning in self.mentions:
            yield from _named(node, meaning, imported=True)
        for node in self.nodes:
            holder, member = child(node, "object"), child(node, "attribute")
            if holder and member and (old := BY_NAME.get(text(member))):
                if old.name not in self.own_attributes or self._is_old(holder):
                    divide = " / 1e9" if old.is_double else f" // {old.divisor}" * (old.divisor > 1)
                    value = f"{text(holder)}.{old.source}{divide}"
                    yield Use(member.start_byte, old.name, value, advice(old.name))
            elif member or (node.type == "identifier" and _is_reference(node)):
                yield from _named(node, self._meaning(node))


def _named(node: Node, meaning: str, imported: bool = False) -> Iterator[Use]:
    module, _, name = meaning.rpartition(".")
    if module == COMPAT and name in NAMES:
        pid = text(child(parent(node), "arguments"))[1:-1].removeprefix("pid=")
        new = "import rtsstats" if imported else NAMES[name][pid not in {"", "None"}].format(pid)
        warning = ABSENT if name == "getGCStats" and not imported else None
        yield Use((child(node, "attribute") or node).start_byte, name, new, warning)


def _scopes(node: Node) -> Iterator[Node]:
    return (each for each in ancestors(node) if each.type in SCOPES)


def _is_binder(node: Node) -> bool:
    around = parent(node)
    if around.type in {"assignment", "for_statement", "for_in_clause"}:
        return child(around, "left") == node
    if around.type in NAMED:
        return child(around, "name") == node
    return around.type in PARAMETERS | {"pattern_list", "tuple_pattern", "as_pattern_target"}


def _is_reference(node: Node) -> bool:
    around = parent(node)
    labels = [child(around, "attribute"), child(around, "name"), child(around, "alias")]
    return around.type != "dotted_name" and node not in labels and not _is_binder(node)
