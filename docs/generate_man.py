"""Rewrite the section COMMANDS of the man page from the help of a command: generate_man.py RTSSTATS

The page is committed, because a cross build cannot run the command that it builds.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PAGE = Path(__file__).with_name("rtsstats.1")
#: An option, and then after a gap, or on the next line, what it does. The longest have no gap.
OPTION = re.compile(r"^ {2,6}(-.*?)(?:\s{2,}| (?=[A-Z][a-z]))(.*)", re.MULTILINE)


@dataclass
class Command:
    name: str
    usages: list[str]
    description: str
    #: The spellings of each with its value, as in "-o, --output FILE", and what it does.
    options: list[tuple[str, str]]


def help_of(program: str, name: str) -> str:
    argv = [program, *name.split(), "--help"]
    return subprocess.check_output(argv, text=True, env=os.environ | {"COLUMNS": "1000"})


def sentence(text: str) -> str:
    starts_with_value = re.match(r"\w+ \(the default\)", text)
    return f"{text if starts_with_value else text[0].upper() + text[1:]}."


def parse(name: str, text: str) -> Command:
    """The native commands and Python's argparse lay their help out a little differently."""
    usage, description, *_ = text.split("\n\n")
    usages = re.findall(r"rtsstats .*", usage)
    if usage.startswith("usage:"):
        usages = [re.sub(r"( \[-(?:[^][]|\[[^]]*\])*\])+", " [OPTION...]", usages[0])]
    options = [
        (re.sub(r"^(-\w) [A-Z]+,", r"\1,", synopsis), sentence(meaning))
        for synopsis, meaning in OPTION.findall(re.split(r"(?m)^[Oo]ptions:$", text)[1])
        if synopsis != "-h, --help"
    ]
    return Command(name, usages, description, options)


def commands(program: str, name: str = "") -> Iterator[Command]:
    text = help_of(program, name)
    lists = re.findall(r"^(?:Commands to .*:|  COMMAND)\n((?:.+\n)+)", text, re.MULTILINE)
    below = re.findall(r"^ +(\w+)", "".join(lists), re.MULTILINE)
    if inline := re.match(r"Usage: .* (\w+\|\S+)", text):
        below = inline[1].split("|")
    if not below:
        command = parse(name, text)
        # A command may have a subcommand too, as `heap` has `diff`.
        others = [line for line in command.usages if re.match(rf"rtsstats {name} [a-z]", line)]
        command.usages = [line for line in command.usages if line not in others]
        below = [line.split()[2] for line in others]
        yield command
    for word in below:
        yield from commands(program, f"{name} {word}".strip())


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", "")
    return re.sub(r"(?m)^ *(\.?)", lambda start: r"\&." if start[1] else "", escaped)


def as_typed(text: str) -> str:
    """What is typed as it stands is bold, and what stands for a value is in italics."""

    def styled(word: re.Match[str]) -> str:
        is_value = word[0].isupper() and not word[0].startswith("-")
        return rf"\fI{word[0].lower()}\fR" if is_value else rf"\fB{word[0]}\fR"

    return re.sub(r"[\w-]+", styled, text).replace("-", r"\-")


def section(all_commands: list[Command]) -> Iterator[str]:
    """Each option stands once, under the names of all the commands that have it."""
    owners = defaultdict(list)
    for command in all_commands:
        for option in command.options:
            owners[option].append(command.name)
    groups = defaultdict(list)
    for (synopsis, meaning), names in owners.items():
        groups[", ".join(names)].append(f".TP\n{as_typed(synopsis)}\n{roff(meaning)}")

    for command in all_commands:
        yield f".SS {command.name}"
        yield "\n.br\n".join(map(as_typed, command.usages))
        yield f".PP\n{roff(command.description)}"
        yield from groups.pop(command.name, [])
    for heading, options in groups.items():
        yield f".SS {heading}"
        yield from options


def page(program: str) -> str:
    """The committed page, with that section as it should be."""
    before, rest = PAGE.read_text().split(".SH COMMANDS\n")
    note = r".\" `make man` writes this section from the help. Do not edit it."
    lines = [".SH COMMANDS", note, *section(list(commands(program)))]
    return before + "\n".join(lines) + rest[rest.index("\n.SH ") :]


if __name__ == "__main__":
    PAGE.write_text(page(sys.argv[1]))
