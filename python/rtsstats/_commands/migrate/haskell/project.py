"""Check the Haskell files of a run together, since a GCStats may pass from one to another."""

import re
from collections import defaultdict

from ..source import OLD_NAMES, Source, UncheckedError, Use, child, parent, successor, text, walk
from . import layout
from .flow import Flow
from .imports import Imports
from .module import HOMES, Interface, Module, qualifier
from .rewrite import WORD, Rewrite
from .views import DIRECTIVE, MAX_COMBINATIONS, plain, views

MENTION = re.compile("|".join(sorted(OLD_NAMES)).encode())
# These two only order the files and choose which to parse. A match in a comment does no harm.
HEADER = re.compile(rb"^>?[ \t]*module\s+([A-Z][\w.']*)", re.MULTILINE)
IMPORT = re.compile(rb'\bimport\s+(?:(?:\{-#.*?#-\}|safe|qualified|"[^"]*")\s+)*([A-Z][\w.\']*)')
VERSION_TEST = re.compile(rb"__GLASGOW_HASKELL__|MIN_VERSION_(base|GLASGOW_HASKELL)")
EXPORTED = "Its type changes with this. Callers outside the paths given must change too."


def _parse_some(
    codes: list[bytes], project: dict[str, Interface]
) -> tuple[list[Module], str | None]:
    """The views that parse, which must be one at least, and what is wrong with the others."""
    modules, failures = [], []
    for code in codes:
        try:
            modules.append(Module(code, project))
        except UncheckedError as error:  # noqa: PERF203
            failures.append((code, error))
    if not failures:
        return modules, None
    code, cause = failures[0]
    if not modules:
        raise cause
    # The parser often blames the whole file. A line that no sound view has is a better guide.
    sound = zip(*(module.code.split(b"\n") for module in modules), strict=True)
    for number, (line, others) in enumerate(zip(code.split(b"\n"), sound, strict=True), 1):
        if line.strip() and line not in others:
            return modules, f"does not parse with the CPP branch at line {number}"
    return modules, "does not parse under some combination of its CPP conditions"


def _manual(source: Source, use: Use) -> None:
    """Add a use, or its reason to the one that is already there."""
    same = next((each for each in source.uses if each.offset == use.offset), None)
    if same is None:
        source.uses.append(use)
    else:
        same.manual = same.manual or use.manual


class Project:
    """The files, and the interfaces of those checked so far."""

    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.named: dict[str, list[int]] = defaultdict(list)
        self.imported: list[list[str]] = []
        self.interfaces: dict[str, Interface] = {}
        self.ties: list[tuple[Source, str]] = []

    def add(self, source: Source) -> None:
        """Take in a file that has been read."""
        for name in HEADER.findall(source.data):
            self.named[name.decode()].append(len(self.sources))
        self.imported.append([name.decode() for name in IMPORT.findall(source.data)])
        self.sources.append(source)

    def in_import_order(self) -> list[Source]:
        """The files, each after those that it imports."""
        order, seen = [], set()
        stack = [(at, False) for at in reversed(range(len(self.sources)))]
        while stack:
            at, is_ready = stack.pop()
            if is_ready:
                order.append(self.sources[at])
            elif at not in seen:
                seen.add(at)
                stack.append((at, True))
                stack += [
                    (i, False) for name in self.imported[at] for i in self.named.get(name, [])
                ]
        return order

    def check(self, source: Source) -> None:
        """Fill in a file's uses and, if all can be replaced, its new text."""
        imported = {name.decode() for name in IMPORT.findall(source.data)}
        known = {name: self.interfaces[name] for name in imported & self.interfaces.keys()}
        tied = sorted(name for name, each in known.items() if each.crosses())
        self.ties += [(source, name) for name in tied]
        if not tied and not MENTION.search(source.data):
            return
        codes, is_complete = views(plain(source.data, source.path.suffix))
        modules, source.problem = _parse_some(codes, known)
        if modules[0].name in HOMES:  # a copy of the compatibility package
            return
        imports = Imports(source, modules)
        rewrites = [Rewrite(module, imports) for module in modules]
        found = {(use.offset, use.name): use for r in rewrites for use in r.uses if not use.manual}
        source.uses = list(found.values())
        for rewrite in rewrites:
            self._follow(source, rewrite)
        _check_preprocessor(source, rewrites)
        if not is_complete:
            _refuse_unexplored(source, modules)
        if source.uses and not source.problem and not any(use.manual for use in source.uses):
            edits = {edit for each in rewrites for edit in each.edits} | set(imports.edits())
            _rewrite(source, modules, sorted(edits))

    def _follow(self, source: Source, rewrite: Rewrite) -> None:
        module = rewrite.module
        flow = Flow(module, rewrite.old)
        lost = [Use(node.start_byte, text(node), manual=why) for node, why in flow.escapes.items()]
        for use in [each for each in rewrite.uses if each.manual] + lost:
            _manual(source, use)
        if module.name == "Main":
            return
        interface = self.interfaces.setdefault(module.name, Interface())
        for name, binder in module.top.items():
            if not module.is_exported(name):
                continue
            interface.own.add(name)
            interface.givers.update([name] * (binder in flow.carriers))
            interface.takers.update([name] * (binder in flow.takers))
            if binder in flow.callbacks:
                interface.callbacks[name] = flow.callbacks[binder]
            is_involved = binder in flow.carriers or binder in flow.takers
            if source.uses and is_involved and not _keeps_its_type(module, flow, name):
                _manual(source, Use(binder.start_byte, name, warning=EXPORTED))
        _pass_on(module, interface)

    def groups(self) -> list[list[Source]]:
        """The rewritten files. Those that share values are rewritten together or not at all."""
        group_of = {each.path: [each] for each in self.sources}
        for source, name in self.ties:
            for at in self.named.get(name, []):
                ours, theirs = group_of[source.path], group_of[self.sources[at].path]
                if ours is not theirs:
                    theirs += ours
                    group_of.update((each.path, theirs) for each in ours)
        result = []
        for group in {id(each): each for each in group_of.values()}.values():
            ready = [each for each in group if each.rewritten]
            stuck = next((s for s in group if s.problem or (s.uses and not s.rewritten)), None)
            for source in ready if stuck else []:
                source.rewritten = None
                source.uses[
                    0
                ].manual = f"it shares a GCStats with {stuck and stuck.path}: mend that first"
            result += [ready] if ready and not stuck else []
        return result


def _pass_on(module: Module, interface: Interface) -> None:
    """Add what a module exports of its imports."""
    named = {text(node) for node in module.nodes if _is_within_exports(module, node.start_byte)}
    for each in module.imports:
        theirs = Interface(old=set(OLD_NAMES)) if each.module == "GHC.Stats" else None
        theirs = theirs or module.project.get(each.module, Interface())
        everything = each.alias in module.exported_modules()
        for kind, names in vars(theirs).items():
            passed = {name for name in names if each.brings(each.alias, name)} - set(module.top)
            with_fields = kind == "old" and {"GCStats", ".."} <= named & {*passed, ".."}
            passed = passed if everything or with_fields else passed & named
            if kind == "callbacks":
                interface.callbacks |= {name: names[name] for name in passed}
            else:
                getattr(interface, kind).update(passed)


def _keeps_its_type(module: Module, flow: Flow, name: str) -> bool:
    """Whether a function has a signature that names neither GCStats nor a type that holds one."""
    for node in map(parent, module.occurrences[name]):
        kind = child(node, "type")
        if kind and node.type == "signature" and parent(node).type == "declarations":
            return not any(
                module.is_old(each)
                or module.binder(each) in flow.carriers
                or module.origin(each, "givers")
                for each in walk(kind)
                if each.type == "name"
            )
    return False


def _is_within_exports(module: Module, offset: int) -> bool:
    return bool(module.exports and module.exports.start_byte <= offset < module.exports.end_byte)


def _refuse_unexplored(source: Source, modules: list[Module]) -> None:
    """List every name that may be an old one under settings of CPP that were not tried."""
    why = f"its CPP conditions have more than {MAX_COMBINATIONS} combinations, too many to check"
    why += ": move the code that uses GCStats to a module of its own"
    imports = [(module, each.module) for module in modules for each in module.imports]
    if any(m.project[name].crosses() for m, name in imports if name in m.project):
        source.problem = why
    if any(name in HOMES for _, name in imports):
        listed = {use.offset for use in source.uses}
        names = {
            name.start_byte: text(name)
            for module in modules
            for word in OLD_NAMES
            for name in module.occurrences.get(word, [])
            if qualifier(name) or not module.binder(name)
        }
        source.uses += [Use(at, word, manual=why) for at, word in names.items() if at not in listed]
    if source.uses:
        source.uses[0].manual = source.uses[0].manual or why


def _check_preprocessor(source: Source, rewrites: list[Rewrite]) -> None:
    """Refuse what holds only for some settings of CPP, or hides in a macro."""
    others = {offset for each in rewrites for offset in each.others}
    for name in (name for each in rewrites for name in each.old if name.start_byte in others):
        why = "what this name means depends on a CPP condition: rename your own definition"
        _manual(source, Use(name.start_byte, text(name), manual=why))
    has_new = any("getRTSStats" in each.module.occurrences for each in rewrites)
    has_import = any(i.module == "GHC.Stats" for each in rewrites for i in each.module.imports)
    for directive in DIRECTIVE.finditer(source.data) if has_import else []:
        found = WORD.search(directive[0].decode("latin-1"))
        if found and directive[1] == b"define" and found[0] not in rewrites[0].module.top:
            at = directive.start() + found.start()
            _manual(
                source,
                Use(at, found[0], manual=f"it is in a CPP macro: write {successor(found[0])}"),
            )
        elif has_new and source.uses and VERSION_TEST.search(directive[0]):
            source.uses[0].manual = "the file has code for both interfaces: delete the old branch"


def _rewrite(source: Source, modules: list[Module], edits: list[layout.Edit]) -> None:
    """Keep the new text only if it parses into the same blocks and has no use left."""
    try:
        data = layout.apply(source, modules, edits)
        codes = views(plain(data, source.path.suffix)).codes
        after = [Module(code, modules[0].project) for code in codes]
        imports = Imports(Source(source.path, data), after)
        is_sound = list(map(layout.shape, after)) == list(map(layout.shape, modules))
        is_sound &= not any(Rewrite(module, imports).uses for module in after)
        is_sound &= not any("RebindableSyntax" in module.pragmas for module in modules)
    except (layout.LayoutError, UncheckedError):
        is_sound = False
    if is_sound:
        source.rewritten = data
    else:
        source.uses[0].manual = (
            "the rewrite might not keep this file's layout or meaning: write the replacements "
            "that are listed"
        )
