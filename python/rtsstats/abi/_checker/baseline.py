"""The stored form of a baseline.

The targets' interfaces are merged into one tree. Where they differ, it has an object whose keys
start with "@" and list targets. A target that no key lists lacks that entry.
"""

import json
from pathlib import Path
from typing import Any

from . import evidence
from .model import Baseline, CheckError, Interface, require_file
from .targets import TARGETS

FORMAT = "rtsstats-abi"
FORMAT_VERSION = 2
MAX_MIB = 256
MAX_DEPTH = 100
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
_WIDTH = 100
_MISSING = object()
_OPTIONAL_LISTS = "array_sizes", "private_symbols"

#: For each kind of declaration, the members that it must have and those that it may.
_DECLARATIONS = {
    **dict.fromkeys(
        ["struct", "union"],
        ("", "tagless size align members unnamed signatures byte_orders holds_own_size versions"),
    ),
    "enum": ("", "tagless type"),
    "typedef": ("type", "signatures byte_orders"),
    "function": ("returns parameters", "symbol convention arrays signatures body"),
    "variable": ("type", "symbol signatures byte_orders body value"),
    "constant": ("value", "enum"),
    "macro": ("", "body arity variadic decorates"),
}
_LIBRARY = {"library": ("soname", ""), "symbol": ("", "size")}
_TYPES = {
    **dict.fromkeys(["size", "align", "value", "convention", "arity"], (int,)),
    **dict.fromkeys(["type", "returns", "enum", "body"], (str,)),
    **dict.fromkeys(["symbol", "soname"], (str, type(None))),
    **dict.fromkeys(["members", "unnamed", "parameters", "arrays"], (list,)),
    **dict.fromkeys(["signatures", "byte_orders", "versions"], (dict,)),
    **dict.fromkeys(["tagless", "variadic", "decorates", "holds_own_size"], (bool,)),
}
#: What format 1 cannot compare.
_DETAILS = {"body", "arity", "variadic", "signatures", "byte_orders", "unnamed"}


def dumps(baseline: Baseline) -> str:
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "targets": list(baseline.targets),
        "defines": baseline.defines,
        "only": baseline.only,
        **{name: getattr(baseline, name) for name in _OPTIONAL_LISTS if getattr(baseline, name)},
        "declarations": _merge(baseline.targets),
        "library": baseline.library,
    }
    return lay_out(document) + "\n"


def _merge(values: dict[str, Any]) -> Any:
    groups: dict[str, list[str]] = {}
    for target, value in values.items():
        groups.setdefault(json.dumps(value), []).append(target)
    first = next(iter(values.values()))
    if len(groups) == 1:
        return first
    if all(isinstance(value, dict) for value in values.values()):
        keys = dict.fromkeys(key for value in values.values() for key in value)
        return {key: _merge_entry(values, key) for key in keys}
    if all(isinstance(value, list) and len(value) == len(first) for value in values.values()):
        return [_merge({t: value[i] for t, value in values.items()}) for i in range(len(first))]
    return {f"@{' '.join(group)}": values[group[0]] for group in groups.values()}


def _merge_entry(values: dict[str, Any], key: str) -> Any:
    present = {target: value[key] for target, value in values.items() if key in value}
    merged = _merge(present)
    return merged if len(present) == len(values) else {f"@{' '.join(present)}": merged}


def _select(value: Any, target: str, targets: set[str], depth: int = 1) -> Any:
    _require(depth <= MAX_DEPTH, _TOO_DEEP)
    if isinstance(value, list):
        return [_select(item, target, targets, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    if any(key.startswith("@") for key in value):
        for key in value:  # A misspelt target would drop an entry from the check.
            listed = set(key[1:].split())
            _require(key[:1] == "@" and set() < listed <= targets, f"{key!r} is no list of targets")
        chosen = (item for key, item in value.items() if target in key[1:].split())
        return _select(next(chosen, _MISSING), target, targets, depth + 1)
    selected = {key: _select(item, target, targets, depth + 1) for key, item in value.items()}
    return {key: item for key, item in selected.items() if item is not _MISSING}


def lay_out(value: Any, indent: str = "", used: int = 0) -> str:
    """JSON with what fits on one line on one line, and a member always so."""
    flat = json.dumps(value)
    is_member = isinstance(value, list) and value and not isinstance(value[0], list)
    if len(indent) + used + len(flat) < _WIDTH or is_member or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + lay_out(v, inner) for v in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(k)}: {lay_out(v, inner, len(k) + 4)}" for k, v in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def is_baseline(path: Path) -> bool:
    """Whether a file is meant as one. No C header opens with a brace."""
    if path.suffix.lower() == ".json" or not path.is_file():
        return path.suffix.lower() == ".json"
    with path.open("rb") as stream:
        return stream.read(4096).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def load(path: Path) -> Baseline:
    require_file(path, "a baseline", MAX_MIB)
    try:
        document = json.loads(path.read_bytes())
        _require(document["format"] == FORMAT, "it is not a baseline")
        _require(type(document["format_version"]) is int, "its format_version is not a number")
        if document["format_version"] > FORMAT_VERSION:
            raise CheckError(
                f"{path} has format {document['format_version']}, and this rtsstats reads up to "
                f"{FORMAT_VERSION}: upgrade rtsstats"
            )
        return _decode(document)
    except MemoryError:
        raise CheckError(f"out of memory for {path}: dump a smaller one with --only") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = {KeyError: f"{error} is missing", RecursionError: _TOO_DEEP}.get(type(error), error)
        raise CheckError(
            f"{path} is damaged ({cause}): restore it, or make it again with `rtsstats abi dump`"
        ) from error


def _decode(document: Any) -> Baseline:
    _require(document["format_version"] >= 1, "its format_version is wrong")
    document = {name: [] for name in _OPTIONAL_LISTS} | document
    for name in ("targets", "defines", "only", *_OPTIONAL_LISTS):
        _require(_is_list_of(document[name], str), f"its {name} are not a list of names")
    _require(
        bool(document["targets"]) and set(document["targets"]) <= set(TARGETS),
        "its targets are wrong",
    )
    targets = document["targets"]
    interfaces = {
        target: _checked(_select(document["declarations"], target, set(targets)), _DECLARATIONS)
        for target in targets
    }
    library = document["library"]
    if library is not None:
        _require(len(_checked(library, _LIBRARY)) > 1, "its library has no symbols")
    lists = {name: document[name] for name in ("defines", "only", *_OPTIONAL_LISTS)}
    has_details = document["format_version"] > 1
    for interface in () if has_details else interfaces.values():
        evidence.mark_structs(interface)
    return Baseline(interfaces, library=library, has_details=has_details, **lists)


def make_comparable(old: Baseline, new: Baseline) -> None:
    """If one side has format 1, take from the other what the first cannot be compared with."""
    if old.has_details and new.has_details:
        return
    for target, was in old.targets.items():
        now = new.targets[target]
        for key, declaration in (*was.items(), *now.items()):
            for name in _DETAILS | ({"value"} if key.startswith("variable ") else set()):
                declaration.pop(name, None)
        for key in () if old.has_details else was.keys() & now.keys():
            if "holds_own_size" in now[key]:  # The new headers must speak for the old ones.
                was[key]["holds_own_size"] = True


def _checked(interface: Interface, kinds: dict[str, tuple[str, str]]) -> Interface:
    _require(isinstance(interface, dict), "its entries are not an object")
    for key, declaration in interface.items():
        kind, _, name = key.partition(" ")
        _require(kind in kinds and bool(name.strip()), f"the entry {key!r} is of no known kind")
        required, optional = (set(names.split()) for names in kinds[kind])
        sound = (
            isinstance(declaration, dict)
            and required <= declaration.keys() <= required | optional
            and all(type(value) in _TYPES[member] for member, value in declaration.items())
            and all(_is_list_of(declaration.get(m, []), str) for m in ("parameters", "arrays"))
            and all(
                map(_is_member, declaration.get("members", []) + declaration.get("unnamed", []))
            )
            and all(map(_is_signature, declaration.get("signatures", {}).values()))
            and _is_list_of(list(declaration.get("byte_orders", {}).values()), str)
            and _is_list_of(list(declaration.get("versions", {}).values()), int)
        )
        if sound and kind in ("struct", "union"):
            sound = len({member in declaration for member in ("size", "align", "members")}) == 1
        _require(sound, f"the entry {key!r} is malformed")
    return interface


def _is_member(member: Any) -> bool:
    return len(member) in (4, 6) and _is_list_of(member[:2], str) and _is_list_of(member[2:], int)


def _is_signature(signature: Any) -> bool:
    orders = list(signature.get("byte_orders", {}).values())
    lists = signature.get("names", []), signature.get("attributes", []), orders
    return all(_is_list_of(each, str) for each in lists)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
