"""What the headers show about the purpose of a struct's first member, and of a macro.

A member called `size` or `version` may be plain data, such as the size of a file. Only if it
describes the struct itself can a library tell an old caller's struct from a new one.
"""

import re
from collections.abc import Container, Iterator

from . import tokens
from .model import Declaration, Interface, Member, words_of

_INTEGER = re.compile(r"u?int\d+( const)?")
_MAY_BE_A_SIZE = re.compile(r"size|sz|len|bytes|cb", re.IGNORECASE)
_VERSION_WORDS = {"VERSION", "VER"}
_VERSION = re.compile(r"V(?<![A-Z]V)ER(SION)?(?![A-Z])|(v(?<![a-z]v)|V)er(sion)?(?![a-z])")
_SIZE = re.compile(r"SIZE$")
_INITIALISED = re.compile(r"(?:\{| (?P<member>\w+) =)(?: \()* (?P<value>\w+)\b(?! =)")
_FILLER_WORD = re.compile(r"VERSION|VER|CURRENT|LATEST|NOW|STRUCT|ABI|API|V?\d+|T|S|ST")
_CAST = re.compile(r"(?<!sizeof )\( (?:unsigned|int|short|long|\w+_t|_*u\d+|[A-Z]+| )+ \) (?=\(|s)")
_SIZEOF = re.compile(
    r"(?:(?P<first>\{)|(?P<member>\w+)(?: \))* ==?|(?P<argument>,))(?: \()* sizeof"
    r"(?: \(| \*| struct)* (?P<operand>[\w$]+)(?: \[ 0 \])?(?: \))*(?: [,;}]|$)"
)
_ADORNMENTS = "EXPORT", "IMPORT", "DEPRECATED", "VISIBILITY"
_ATTRIBUTES = {"__attribute__", "__attribute", "__declspec", "_Pragma"}
_SPECIFIERS = re.compile(r"_*(extern|static|inline|restrict|extension|Noreturn|cdecl)_*|\$\d+")


class _Index:
    """The parts of an interface that can be evidence."""

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.bodies = {key: d["body"] for key, d in interface.items() if "body" in d}
        self.first_members = dict(_first_members(interface))
        self._typedefs: dict[str, list[str]] = {}
        for key, declaration in interface.items():
            if key.startswith("typedef "):
                self._typedefs.setdefault(declaration["type"], []).append(key.partition(" ")[2])
        self._initialisers = [
            (user, match["member"], match["value"])
            for user, body in self.bodies.items()
            if "{" in body or "=" in body
            for match in _INITIALISED.finditer(body)
        ]

    def names_of(self, struct: str) -> set[str]:
        return {struct.partition(" ")[2], *self._typedefs.get(struct, [])}

    def first_values(self, key: str, wanted: Container[str]) -> Iterator[str]:
        """Which of these constants a struct's initialisers give to its first member."""
        names = self.names_of(key)
        for user, member, value in self._initialisers:
            if value in wanted and member in (None, self.first_members[key].name):
                title = "_".join(words_of(user.partition(" ")[2]))
                declaration = self.interface[user]
                types = {declaration.get("type"), *declaration.get("parameters", [])}
                if (
                    names & set(self.bodies[user].split())
                    or {f"{key} *", f"{key} const"} & types
                    or any(f"_{'_'.join(_stem(name))}_" in f"_{title}_" for name in names)
                ):
                    yield value


def mark_structs(interface: Interface) -> None:
    index = _Index(interface)
    _mark_versions(index)
    _mark_sizes(index)


def _constants(interface: Interface, pattern: re.Pattern[str]) -> dict[str, int]:
    keys = filter(pattern.search, (key for key in interface if key.startswith(("constant", "var"))))
    return {k.partition(" ")[2]: interface[k]["value"] for k in keys if "value" in interface[k]}


def _mark_versions(index: _Index) -> None:
    """Give each struct that opens with a version the constants that this can hold."""
    structs = [key for key, first in index.first_members.items() if _VERSION.search(first.name)]
    constants = _constants(index.interface, _VERSION) if structs else {}
    stem_of = {name: _stem(name) for name in constants}
    for key in structs:
        assigned = set(index.first_values(key, constants))
        stems = [_stem(name) for name in index.names_of(key)]
        versions = {
            name: value
            for name, value in constants.items()
            if name in assigned or any(s and stem_of[name][-len(s) :] == s for s in stems)
        }
        if versions:
            index.interface[key]["versions"] = versions


def _mark_sizes(index: _Index) -> None:
    """Mark each struct whose first member a macro or an inline function sets to its size."""
    interface = index.interface
    structs = {k: m for k, m in index.first_members.items() if _MAY_BE_A_SIZE.search(m.name)}
    sizes = _constants(interface, _SIZE) if structs else {}
    for key in structs:
        if any(sizes[name] == interface[key]["size"] for name in index.first_values(key, sizes)):
            interface[key]["holds_own_size"] = True
    for user in _users_of_sizeof(index.bodies) if structs else []:
        body = " ".join(tokens.expand(interface[user]["body"], interface, with_values=False))
        for use in _SIZEOF.finditer(_CAST.sub("", body)):
            measured = _struct_named(use["operand"], body, interface[user], interface)
            candidates = [measured] if measured else []
            if use["operand"].startswith("$") and user.startswith("macro "):
                candidates = _meant_by(user, use["member"], structs)
            for key in filter(structs.__contains__, candidates):
                if (
                    use["first"]
                    or use["member"] == structs[key].name
                    or (use["argument"] and _passes_to_library(key, body, interface))
                ):
                    interface[key]["holds_own_size"] = True


def mark_decorations(interface: Interface, words_in_code: set[str]) -> None:
    """Mark the macros, such as MYLIB_EXPORT, that only adorn the headers' own declarations."""
    names = (key.removeprefix("macro ") for key in interface if key.startswith("macro "))
    waiting = [name for name in names if name in words_in_code or name.endswith(_ADORNMENTS)]
    while waiting:
        macro = interface.get(f"macro {waiting.pop()}", {})
        if "body" in macro and "decorates" not in macro and "{" not in macro["body"]:
            expanded = tokens.expand(macro["body"], interface, with_values=False)
            if all(map(_SPECIFIERS.fullmatch, _without_attributes(expanded))):
                macro["decorates"] = True
                waiting += macro["body"].split()


def _without_attributes(words: list[str]) -> Iterator[str]:
    i = 0
    while i < len(words):
        if words[i] in _ATTRIBUTES:
            i = tokens.closing(words, i + 1)
        else:
            yield words[i]
        i += 1


def _first_members(interface: Interface) -> Iterator[tuple[str, Member]]:
    for key, declaration in interface.items():
        if key.startswith("struct ") and declaration.get("members"):
            first = Member(*declaration["members"][0])
            if _INTEGER.fullmatch(first.type):
                yield key, first


def _stem(name: str) -> list[str]:
    words = words_of(name)
    return [word for word in words if not _FILLER_WORD.fullmatch(word)] or [
        word for word in words[:1] if word not in _VERSION_WORDS
    ]


def _users_of_sizeof(bodies: dict[str, str]) -> list[str]:
    """The bodies that have a sizeof, themselves or through macros."""
    users: dict[str, None] = {}
    names = {"sizeof"}
    while names:
        found = [k for k, b in bodies.items() if not names.isdisjoint(b.split()) and k not in users]
        users |= dict.fromkeys(found)
        names = {key.removeprefix("macro ") for key in found if key.startswith("macro ")}
    return list(users)


def _struct_named(operand: str, body: str, user: Declaration, interface: Interface) -> str | None:
    """The struct that is the operand of a sizeof: a tag, a typedef, a parameter or a local."""
    parameters = {f"${i}": c_type for i, c_type in enumerate(user.get("parameters", []), 1)}
    if operand in parameters:
        return str(parameters[operand].removesuffix(" *"))
    local = re.search(rf"(\w+)(?: \*)? {re.escape(operand)} [=;]", body)
    for name in operand, local[1] if local else "":
        if f"typedef {name}" in interface:
            return str(interface[f"typedef {name}"]["type"])
        if f"struct {name}" in interface:
            return f"struct {name}"
    return None


def _meant_by(macro: str, member: str | None, structs: dict[str, Member]) -> list[str]:
    """The structs for a macro that takes any: the only one that fits, or those of its name."""
    fitting = [key for key, first in structs.items() if member in (None, first.name)]
    title = words_of(macro.partition(" ")[2])
    named = [key for key in fitting if set(_stem(key.partition(" ")[2])[-1:]) & set(title)]
    return fitting if member and len(fitting) == 1 else named


def _passes_to_library(struct: str, body: str, interface: Interface) -> bool:
    """Whether a function that the body calls takes the struct. memset and malloc do not count."""
    called = (interface.get(f"function {name}", {}) for name in re.findall(r"(\w+) \(", body))
    return any(f"{struct} *" in function.get("parameters", []) for function in called)
