"""Uses of GHC 8.0's GCStats in C."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from ..._generated.gcstats import FIELDS
from .source import RENAMED, Source, Use, advice, ancestors, child, children, parse, text, walk

PARSER = Parser(Language(tree_sitter_c.language()))
NAMES = RENAMED | {"ParGCStats": "RTSStats", "_GCStats": "_RTSStats", "_ParGCStats": "_RTSStats"}
TYPES = {name for name in NAMES if not name.startswith("get")}
MEMBERS = {each.c_name: each for each in FIELDS if each.in_ghc_8_0}
# ParGCStats has two of the same figures, without the prefix.
MEMBERS |= {name[4:]: each for name, each in MEMBERS.items() if name.startswith("par_")}
MENTION = re.compile(b"GCStats")
OLD_HEADER = re.compile(r"\b(Rts|RtsAPI|gcstats)\.h\b")
TRAILING_BLANKS = re.compile(rb"(?<![ \t])([ \t]+)(\r?\n)")
DECLARATIONS = {"declaration", "parameter_declaration", "field_declaration", "function_definition"}


class Unit:
    """One parsed file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        # The grammar misses the end of a directive that blanks follow. No token moves.
        self.nodes = parse(PARSER, TRAILING_BLANKS.sub(rb"\2\1", source.data + b"\n"))
        self.includes = [text(child(n, "path")) for n in self.nodes if n.type == "preproc_include"]
        self.defined = {name for node in self.nodes for name in _defines(node)} & set(NAMES)
        self.types: set[str] = set()
        self.declared: dict[str, list[Node]] = {}
        for node in self.nodes:
            if node.type in DECLARATIONS:
                for name in _declares(node):
                    self.declared.setdefault(name, []).append(node)

    def uses(self, own: set[str]) -> Iterator[Use]:
        """The uses, given the names that the project defines for itself."""
        has_header = any(OLD_HEADER.search(path) for path in self.includes)
        names = set(NAMES) - self.defined - (set() if has_header else own)
        self.types = TYPES & names
        for node in self.nodes:
            if node.type == "type_definition" and self._has_old_type(node):
                self.types.update(_declares(node))
            if node.type == "preproc_arg":
                body = walk(PARSER.parse((node.text or b"") + b";").root_node)
                yield from (_renamed(n, node.start_byte) for n in body if _is_one_of(n, names))
            elif _is_one_of(node, names):
                yield _renamed(node)
            elif node.type == "field_expression":
                yield from self._member(node)

    def _member(self, node: Node) -> Iterator[Use]:
        member, holder = child(node, "field"), child(node, "argument")
        old = MEMBERS.get(text(member))
        if old and member and holder and self._is_old(holder):
            value = text(holder) + text(child(node, "operator")) + old.source
            if old.is_double:
                value = f"(double){value} / 1e9"
            elif old.divisor > 1:
                value = f"{value} / {old.divisor}"
            yield Use(member.start_byte, text(member), value, advice(old.name))

    def _has_old_type(self, node: Node) -> bool:
        kind = child(node, "type")
        return text(child(kind, "name") or child(kind, "type") or kind) in self.types

    def _is_old(self, node: Node) -> bool:
        while node.type not in {"identifier", "field_identifier", "cast_expression"}:
            inner = child(node, "field") or next(iter(node.named_children), None)
            if inner is None:
                return False
            node = inner
        if node.type == "cast_expression":
            return self._has_old_type(node)
        found = self.declared.get(text(node), [])
        if node.type == "field_identifier":
            return any(self._has_old_type(n) for n in found if n.type == "field_declaration")
        for scope in ancestors(node):
            for each in reversed(found):
                if each.start_byte < node.start_byte and _scope(each) == scope:
                    return self._has_old_type(each)
        return False


def _scope(declaration: Node) -> Node | None:
    kinds = {"compound_statement", "for_statement", "function_definition", "translation_unit"}
    kinds |= {"declaration", "field_declaration_list"}
    return next((node for node in ancestors(declaration) if node.type in kinds), None)


def _declares(node: Node) -> Iterator[str]:
    for declarator in children(node, "declarator"):
        yield text(next((n for n in walk(declarator) if n.type.endswith("identifier")), None))


def _defines(node: Node) -> Iterator[str]:
    if node.type in {"function_definition", "type_definition"}:
        yield from _declares(node)
    elif node.type in {"preproc_def", "preproc_function_def"} or child(node, "body"):
        yield text(child(node, "name"))


def _is_one_of(node: Node, names: set[str]) -> bool:
    return node.type in {"identifier", "type_identifier"} and text(node) in names


def _renamed(node: Node, base: int = 0) -> Use:
    return Use(base + node.start_byte, text(node), NAMES[text(node)])


class Project:
    """The C files of a run, since one may define a name that another uses."""

    def __init__(self) -> None:
        self.units: dict[Path, Unit] = {}
        self.own: set[str] = set()

    def add(self, source: Source) -> None:
        """Take in a file that has been read."""
        unit = self.units[source.path] = Unit(source)
        self.own |= unit.defined

    def sources(self) -> list[Source]:
        """The files that were added."""
        return [unit.source for unit in self.units.values()]

    def check(self, source: Source) -> None:
        """Fill in a file's uses."""
        source.uses = list(self.units[source.path].uses(self.own))
