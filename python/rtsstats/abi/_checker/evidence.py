"""What the headers show about the purpose of a struct's first member, and of a macro.

A member called `size` or `version` may be plain data, such as the size of a file. Only if it
describes the struct itself can a library tell an old caller's struct from a new one.
"""

import re
from collections.abc import Iterable, Iterator

from . import tokens
from .model import Declaration, Interface, Member, words_of

_INTEGER = re.compile(r"u?int\d+( const)?")
_MAY_BE_A_SIZE = re.compile(r"size|sz|len|bytes|cb", re.IGNORECASE)
_VERSION_WORDS = {"VERSION", "VER"}
_FILLER_WORD = re.compile(r"VERSION|VER|CURRENT|LATEST|NOW|STRUCT|ABI|API|V?\d+|T|S|ST")
_CAST = re.compile(r"(?<!sizeof )\( (?:unsigned|int|short|long|\w+_t|_*u\d+|[A-Z]+| )+ \) (?=\(|s)")
_SIZEOF = re.compile(
    r"(?:(?P<first>\{)|(?P<member>\w+)(?: \))* ==?|(?P<argument>,))(?: \()* sizeof"
    r"(?: \(| \*| struct)* (?P<operand>[\w$]+)(?: \[ 0 \])?(?: \))*(?: [,;}]|$)"
)
_ATTRIBUTES = {"__attribute__", "__attribute", "__declspec", "_Pragma"}
_SPECIFIERS = re.compile(r"_*(extern|static|inline|restrict|extension|Noreturn|cdecl)_*|\$\d+")


def mark_versions(interface: Interface) -> None:
    """Give each struct that opens with a version the constants that this can hold."""
    structs = [
        (key, first)
        for key, first in _first_members(interface)
        if _VERSION_WORDS & set(words_of(first.name))
    ]
    constants = [
        name
        for key in (interface if structs else [])
        if "ver" in key.lower()
        and _VERSION_WORDS & set(words_of(name := key.partition(" ")[2]))
        and tokens.value_of(name, interface) is not None
    ]
    for key, first in structs:
        names = _names_of(key, interface)
        assigned = set(_first_values(key, first, names, interface))
        stems = [_stem(name) for name in names]
        versions = {
            name: tokens.value_of(name, interface)
            for name in constants
            if name in assigned or any(stem and _stem(name)[-len(stem) :] == stem for stem in stems)
        }
        if versions:
            interface[key]["versions"] = versions


def mark_sizes(interface: Interface) -> None:
    """Mark each struct whose first member a macro or an inline function sets to its size."""
    structs = {k: m for k, m in _first_members(interface) if _MAY_BE_A_SIZE.search(m.name)}
    for user in _users_of_sizeof(interface) if structs else []:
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
    waiting = [word for word in words_in_code if f"macro {word}" in interface]
    while waiting:
        macro = interface.get(f"macro {waiting.pop()}", {})
        if "body" in macro and "decorates" not in macro:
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


def _names_of(struct: str, interface: Interface) -> set[str]:
    typedefs = (k for k, d in interface.items() if d.get("type") == struct and k[0] == "t")
    return {key.partition(" ")[2] for key in (struct, *typedefs)}


def _stem(name: str) -> list[str]:
    words = words_of(name)
    return [word for word in words if not _FILLER_WORD.fullmatch(word)] or [
        word for word in words[:1] if word not in _VERSION_WORDS
    ]


def _bodies(interface: Interface) -> Iterable[tuple[str, str]]:
    return ((key, d["body"]) for key, d in interface.items() if "body" in d)


def _first_values(key: str, first: Member, names: set[str], interface: Interface) -> Iterator[str]:
    """The words that the struct's initialisers give to its first member."""
    assignment = re.compile(rf"(?:\{{| {re.escape(first.name)} =)(?: \()* (\w+)")
    for user, body in _bodies(interface):
        if "ver" in body.lower() and (values := assignment.findall(body)):
            title = "_".join(words_of(user.partition(" ")[2]))
            types = [interface[user].get("type"), *interface[user].get("parameters", [])]
            if (
                names & set(body.split())
                or {f"{key} *", f"{key} const"} & set(types)
                or any(f"_{'_'.join(_stem(name))}_" in f"_{title}_" for name in names)
            ):
                yield from values


def _users_of_sizeof(interface: Interface) -> list[str]:
    """The bodies that have a sizeof, themselves or through macros."""
    words = {key: set(body.split()) for key, body in _bodies(interface)}
    users, names = [], {"sizeof"}
    while found := [key for key in words if not names.isdisjoint(words[key])]:
        users += found
        names = {key.partition(" ")[2] for key in found if words.pop(key) and key[0] == "m"}
    return users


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
