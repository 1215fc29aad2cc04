"""Follow GCStats values through a module.

RTSStats also has Show and Read, so `print stats` would still build and print something else.
The safe rule is that a value may only reach code whose treatment of it is known.
An expression *carries* if a GCStats may come out of it: the record, an action, a list, a function.
Where a signature shows that none can, it does not.
"""

from collections.abc import Iterator

from tree_sitter import Node

from ..source import (
    BY_NAME,
    ancestors,
    child,
    children,
    parent,
    successor,
    text,
    walk,
)
from .module import (
    NAMES,
    TYPE_DECLARATIONS,
    Module,
    bare,
    declared,
    parameters,
    pattern_binders,
    whole,
)
from .signatures import Signatures, is_selector
from .terms import APPLY, DROP, PASS, Term, call_of, chain, split, words

WRAPPERS = words(
    "parens tuple list signature match alternative alternatives lambda lambda_case let_in case"
    " conditional multi_way_if list_comprehension record"
)
SHOWN = "the text of `show` and `read` differs for RTSStats: format the fields that you need"

ANNOTATE = "pass only the fields that you need, or give what is no GCStats a type signature"


class Flow:
    """The carriers of one module, and the places where a value is lost from sight."""

    def __init__(self, module: Module, old: list[Node]) -> None:
        self.module = module
        self.escapes: dict[Node, str] = {}
        self.carriers: set[Node] = set()
        self.takers: set[Node] = set()
        self._seen: set[Node] = set()
        self._entered: set[tuple[Node, int]] = set()
        self._queue: list[Node] = []
        self._types = Signatures(module)
        #: For each function that gives a GCStats to a function that it takes: that one's place
        #: among its arguments, and the value's place among that one's.
        self.callbacks: dict[Node, set[tuple[int, int]]] = {}
        #: The parameters that stand for those functions, each with the value's place.
        self._sinks: set[tuple[Node, int]] = set()
        for binder, place, inner in self._types.callbacks():
            self._add_callback(binder, place, inner)
        self._follow_callbacks()
        for name in old:
            if text(name) == "getGCStats":
                self._queue.append(whole(name))
            elif name.type == "name":
                self._typed(name)
        for word in {word for each in module.project.values() for word in each.givers}:
            for name in module.occurrences.get(word, []):
                if module.origin(name, "givers"):
                    self._source(name)
        self._drain()
        for name in old:
            self._consumed(name)
        self._drain()
        self._check_readers()

    def _add_callback(self, binder: Node, place: int, inner: int) -> None:
        self.callbacks.setdefault(binder, set()).add((place, inner))
        self.takers.add(binder)
        for equation in self._equations(binder):
            pattern = parameters(equation)[place : place + 1]
            self._sinks.update((each, inner) for p in pattern for each in pattern_binders(p))
            if not pattern:
                self.escapes[binder] = "its function of a GCStats has no name: add the parameter"

    def _follow_callbacks(self) -> None:
        """Give a value to each function that is passed as one of those."""
        module = self.module
        for binder, places in self.callbacks.items():
            for name in module.references(binder):
                self._feed_callbacks(name, places)
        for interface in module.project.values():
            for word, places in interface.callbacks.items():
                for name in module.occurrences.get(word, []):
                    if module.origin(name, "callbacks"):
                        self._feed_callbacks(name, places)

    def _feed_callbacks(self, name: Node, places: set[tuple[int, int]]) -> None:
        top = whole(name)
        is_declaration = top in children(parent(top), "name")
        if is_declaration or any(each.type in {"import", "exports"} for each in ancestors(top)):
            return
        while parent(top).type in {"apply", "infix", "infix_id", "parens"}:
            top = parent(top)
        arguments = call_of(name, [top]) or []
        for place, inner in places:
            if place >= len(arguments):
                why = "it gives a GCStats to a function that is not named here: write all arguments"
                self.escapes[name] = why
            for function in arguments[place] if place < len(arguments) else []:
                if self._feed(function, inner):
                    self._call(name, [], place)

    def _check_readers(self) -> None:
        """Refuse a `read` in a declaration that carries, since its type may be GCStats."""
        for word in ("read", "readMaybe", "readEither", "reads", "readIO", "readLn"):
            for name in self.module.occurrences.get(word, []):
                for each in ancestors(name):
                    typed = each.type == "signature" and each in self._seen
                    if typed or self.carriers.intersection(declared(each)):
                        self.escapes[name] = SHOWN
                    if each.type in {"bind", "function"}:
                        break

    def _drain(self) -> None:
        while self._queue:
            node = self._queue.pop()
            if node not in self._seen:
                self._seen.add(node)
                self._rise(node)

    def _source(self, name: Node) -> None:
        if name.type == "name":
            self._typed(name)
            return
        node = whole(name)
        for each in ancestors(node):
            if each.type in {"import", "exports"}:
                return
            if name.type == "constructor" and each.type == "patterns":
                self._bind(next(p for p in each.children if p.end_byte > node.start_byte))
                return
            if name.type == "constructor" and node == self._head(child(each, "pattern")):
                self._bind(child(each, "pattern"))
                return
        self._queue.append(node)

    @staticmethod
    def _head(pattern: Node | None) -> Node | None:
        return (
            next((each for each in walk(pattern) if each.type in NAMES), None) if pattern else None
        )

    def _carry(self, binder: Node | None) -> None:
        if binder is None or binder in self.carriers or self._types.gives_plain(binder):
            return
        self.carriers.add(binder)
        if binder.type == "wildcard":
            self.escapes[binder] = "this wildcard may bind a GCStats: name the fields"
        for name in self.module.references(binder):
            around = parent(whole(name))
            is_declaration = name == binder or name in children(around, "name")
            if not is_declaration:
                self._source(name)

    def _bind(self, pattern: Node | None) -> None:
        for binder in pattern_binders(pattern):
            # `Left` is not in PASS, so what it holds is the exception from `try`.
            applied = (child(each, "function") for each in ancestors(binder))
            if "Left" in map(text, applied):
                continue
            records = (each for each in ancestors(binder) if each.type == "record")
            if not any(self.module.is_old(bare(each.children[0])) for each in records):
                self._carry(binder)

    def _equations(self, binder: Node) -> Iterator[Node]:
        group = next(n for n in ancestors(binder) if n.type in {"local_binds", "declarations"})
        for each in group.named_children:
            if each.type in {"function", "bind"} and text(binder) in map(text, declared(each)):
                yield each

    def _typed(self, name: Node) -> None:
        """Start from a type that is GCStats or holds one."""
        for node in ancestors(name):
            if node.type in {"instance", "deriving_instance", "class", "foreign_import"}:
                self.escapes[name] = (
                    "a class, an instance or foreign code depends on the type: write it for "
                    "RTSStats, or for a record of your own"
                )
            elif node.type in TYPE_DECLARATIONS:
                self._holder(name, node)
            elif node.type == "signature" and not child(node, "expression"):
                self._signature(name, node)
            elif node.type in {"signature", "type_application"}:
                self._queue.append(node if node.type == "signature" else parent(node))
            else:
                continue
            return

    def _holder(self, name: Node, declaration: Node) -> None:
        if any(words("Show Read Generic") & set(map(text, walk(each)))
               for each in children(declaration, "deriving")):  # fmt: skip
            self.escapes[name] = SHOWN
        field = next((each for each in ancestors(name) if each.type == "field"), None)
        for binder in declared(declaration):
            if binder.type != "variable" or field in list(ancestors(binder)):
                self._carry(self.module.top.get(text(binder)))

    def _signature(self, name: Node, signature: Node) -> None:
        self._bind(child(signature, "pattern"))
        kind, place = child(signature, "type"), 0
        while kind and kind.type in {"forall", "context"}:
            kind = child(kind, "type")
        around = set(ancestors(name)) | {name}
        while kind and kind.type == "function" and child(kind, "result") in around:
            kind, place = child(kind, "result"), place + 1
        for each in children(signature, "name") + children(child(signature, "names"), "name"):
            binder = self.module.binder(bare(each))
            if binder and kind and kind.type == "function":
                depth = sum(node.type == "function" for node in around & set(walk(kind)))
                is_callback = any(at == place for at, _ in self.callbacks.get(binder, ()))
                if depth > 1 and not is_callback:
                    self.escapes[name] = (
                        "the value goes to a function that the caller chooses: make that function "
                        "a parameter of its own"
                    )
                if not is_callback or self._types.gives_stats(binder, place):
                    self._enter(binder, place)
            else:
                self._carry(binder)

    def _enter(self, binder: Node, place: int) -> bool:
        """Follow a value into an argument of one of the module's functions."""
        self.takers.add(binder)
        if parent(binder).type not in {"function", "bind", "infix_id"}:
            if is_selector(binder):
                return binder in self.carriers or self._types.is_plain_field(text(binder))
            return binder in self.carriers and binder.type == "constructor"
        for equation in self._equations(binder):
            patterns = parameters(equation)
            if place < len(patterns):
                self._bind(patterns[place])
            elif (equation, place) not in self._entered:
                self._entered.add((equation, place))
                for match in children(equation, "match"):
                    if self._feed(children(match, "expression"), place - len(patterns)):
                        self._carry(binder)
        return True

    def _consumed(self, name: Node) -> None:
        """Work back from a selector or a pattern to a value that no known source has reached."""
        node = whole(name)
        around = parent(node)
        if name.type == "constructor" and parent(around).type == "as":
            self._bind(parent(around))
        value = child(parent(around), "expression") if name.type == "constructor" else None
        if text(name) in BY_NAME and child(around, "function") == node:
            value = child(around, "argument")
        elif text(name) in BY_NAME and text(child(around, "operator")) in {"<$>", "$"}:
            value = chain(around)[2] if child(around, "left_operand") == node else None
        if value is not None and value not in self._seen and value.type != "match":
            binder = self.module.binder(value) if value.type == "variable" else None
            if binder and parent(binder).type == "patterns":
                self._carry(binder)
            elif not self._seen.intersection(walk(value)):
                self.escapes[name] = (
                    "its GCStats comes from code that was not checked with it: name that file too, "
                    f"or write {successor(text(name))}"
                )
        top = [node, *ancestors(node)][-3:][0]
        if name.type != "name" and text(name) not in {"getGCStats", "getGCStatsEnabled"}:
            for binder in declared(top):
                spelled = self.module.occurrences.get(text(binder), [])
                if not any(parent(each).type == "signature" for each in spelled):
                    self.takers.add(binder)

    def _feed(self, function: Term, place: int = 0) -> bool:
        """Give a value to a term as an argument. Returns whether the result carries."""
        (head,), given = split(function)
        word, place = text(head), place + len(given)
        if head.type in {"lambda", "lambda_case"}:
            cases = children(child(head, "alternatives"), "alternative") or [head]
            for case in cases:
                for pattern in parameters(case)[place : place + 1]:
                    self._bind(pattern)
            return False
        if word == "." and len(given) >= 2:
            return self._feed(given[1], place - 2) and self._feed(given[0])
        return self._call(head, given, place)

    def _call(self, head: Node, arguments: list[Term], place: int) -> bool:
        word = text(head)
        if head.type in NAMES and self._is_followed_into(head, place):
            return False
        if word in APPLY and APPLY[word] < len(arguments):
            if place == APPLY[word] or (word in {"maybe", "either"} and place == 0):
                return not word.endswith("_")
            more = place - 1 if word in {"liftM2", "liftA2", "zipWith"} else 0
            return self._feed(arguments[APPLY[word]], more)
        if word in {">>", "*>"}:
            return place == 1
        if word == "<*>" and arguments:
            return place == 0 or self._applicative(arguments[0])
        if word not in PASS | DROP:
            shown = word in {"show", "print", "hPrint", "shows", "showsPrec"}
            unknown = f"a GCStats goes to `{word}`, which may show it: {ANNOTATE}"
            self.escapes[head] = SHOWN if shown else unknown
        return word in PASS

    def _is_followed_into(self, head: Node, place: int) -> bool:
        """Give a value to a name of the old interface or of the project, if it is one."""
        module, word = self.module, text(head)
        via = module.origin(head, "callbacks")
        if via and any(at == place for at, _ in module.project[via.module].callbacks[word]):
            self.escapes[head] = f"`{word}` may show what its function returns: {ANNOTATE}"
        if module.is_old(head) or module.origin(head, "takers"):
            return True
        binder = module.binder(head)
        if binder is None:
            return False
        is_harmless = (binder, place) in self._sinks or self._types.takes_plain(binder, place)
        if not is_harmless and not self._enter(binder, place):
            self.escapes[head] = f"a GCStats goes to `{word}`, which may show it: {ANNOTATE}"
        return True

    def _applicative(self, left: Term) -> bool:
        """Feed `f` in `f <$> a <*> b <*> value`."""
        place = 0
        (head,), arguments = split(left)
        while text(head) == "<*>" and arguments:
            place += 1
            (head,), arguments = split(arguments[0])
        if text(head) == "<$>" and arguments:
            return self._feed(arguments[0], place + 1)
        return self._call(head, [], place)

    def _carries(self, term: Term) -> bool:
        """Judge an application or a chain, given the parts that are known to carry."""
        if len(term) == 1 and term[0].type not in {"apply", "infix"}:
            return term[0] in self._seen
        (head,), arguments = split(term)
        result = whole(head) in self._seen
        for place, argument in enumerate(arguments):
            if self._carries(argument):
                if text(head) == "." and place < 2:
                    result |= place == 0 or self._feed(arguments[0])
                elif text(head) == "." or head.type in {"lambda", "lambda_case"}:
                    function = [head] if text(head) != "." else arguments[1]
                    carried = self._feed(function, place - 2 * (text(head) == "."))
                    result |= carried and self._feed(arguments[0])
                else:
                    result |= self._call(head, arguments, place)
        return result

    def _rise(self, node: Node) -> None:
        """Follow a carrying expression one step outwards."""
        around = parent(node)
        if around.type in {"apply", "infix", "infix_id"}:
            self._application(around)
        elif around.type in {"bind", "generator", "pattern_guard", "function"}:
            self._bind(child(around, "pattern"))
            if not child(around, "pattern"):
                self._carry(next(map(self.module.binder, declared(around)), None))
        elif around.type == "case" and node.type != "alternatives":
            for case in children(child(around, "alternatives"), "alternative"):
                self._bind(child(case, "pattern"))
        elif around.type == "exp":
            if children(parent(around), "statement")[-1] == around:
                self._queue.append(parent(around))
        elif around.type in WRAPPERS or self._sets_own_field(around):
            is_plain = around.type == "signature" and self._types.is_plain(child(around, "type"))
            self._queue += [around if around.type in WRAPPERS else parent(around)] * (not is_plain)
        elif around.type not in {"export", "binding_list"}:
            self.escapes[node] = f"a GCStats cannot be followed from here: {ANNOTATE}"

    def _sets_own_field(self, node: Node) -> bool:
        """Whether it sets a field that is declared to hold a GCStats."""
        label = text(bare(node.children[0])) if node.type == "field_update" else ""
        return self.module.top.get(label) in self.carriers

    def _application(self, node: Node) -> None:
        while parent(node).type in {"apply", "infix"}:
            node = parent(node)
        if self._carries([node]):
            self._queue.append(node)
        # What is in parentheses may be a function that is given more outside them.
        if parent(node).type == "parens" and parent(parent(node)).type in {"apply", "infix"}:
            self._application(parent(parent(node)))
