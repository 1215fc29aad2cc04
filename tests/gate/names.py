"""The public names that no header holds: Python's, the command's options, and the metrics."""

import inspect
import re

import rtsstats
from rtsstats._native.metrics import METRICS
from rtsstats._native.view import View
from support.command import commands_in
from support.host import RTSSTATS, output_of

SUBCOMMANDS = {"ticky": ("show", "diff"), "abi": ("dump", "check", "ghc"), "heap": ("", "diff")}
#: Functions return these, and callers do not make them.
NOT_CONSTRUCTED = {
    "Change",
    "Comparison",
    "Recording",
    "Table",
    "Collection",
    "Counter",
    "Field",
    "Process",
    "Profile",
    "RunResult",
}


def today():
    """One line for each. A release may add lines, and never loses one."""
    metrics = (f"metric {m.names} {m.name} {m.type} {m.field}" for m in METRICS)
    return sorted({*_options(), *_python("rtsstats", rtsstats), *metrics})


def _options():
    commands = commands_in(output_of(RTSSTATS, "--help"))
    for name in commands:
        for words in [[name, *sub.split()] for sub in SUBCOMMANDS.get(name, ())] or [[name]]:
            text = output_of(RTSSTATS, *words, "--help")
            for synopsis in re.findall(r"^ {2,6}(-\S.*?)(?:  |$)", text, re.MULTILINE):
                for option in re.findall(r"(?:^|, )(-[\w-]+)", synopsis):
                    yield f"option {' '.join(words)} {option}"


def _python(path, thing):
    yield f"python {path}"
    if inspect.ismodule(thing):
        for name in thing.__all__:
            yield from _python(f"{path}.{name}", getattr(thing, name))
    elif inspect.isclass(thing):
        yield from _class(path, thing)
    elif inspect.isfunction(thing):
        yield from _parameters(path, thing)


def _class(path, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("rtsstats")]
    fields = {
        field.name.removeprefix("gc.") for field in rtsstats.abi.fields() if issubclass(kind, View)
    }
    members = {name for base in ours for name in vars(base)} | set(
        getattr(kind, "__dataclass_fields__", ())
    )
    for name in {name for name in members if name[0] != "_"} - fields:
        yield from _python(f"{path}.{name}", getattr(kind, name, None))
    if "__init__" in vars(kind) and kind.__name__ not in NOT_CONSTRUCTED:
        yield from _parameters(path, kind.__init__)
    if issubclass(kind, Exception):
        yield from (f"python {path} is a {base.__name__}" for base in kind.__bases__)


def _parameters(path, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name == "self":
            continue
        yield f"python {path}({each.name})"
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"python {path}({each.name}) at {place}"
        if each.default is not each.empty:
            yield f"python {path}({each.name}) defaults to {each.default!r}"
