"""Random changes, judged by running an old program with the old library and with the new one."""

import copy
import os
import random
import re
from dataclasses import dataclass

import pytest

from rtsstats.abi._checker.targets import TARGETS
from support.host import output_of, tool

#: For a longer trial, set the variable.
CASES = int(os.environ.get("RTSSTATS_ABI_CASES", "120"))
EMULATORS = {"aarch64": ["qemu-aarch64"], "armhf": ["qemu-arm"], "s390x": ["qemu-s390x"]}
NUMBERS = ["float"] * 5 + ["double"] * 4 + ["int", "int", "unsigned", "long", "long long", "short"]
NUMBERS += ["signed char", "long double"]


@dataclass
class Member:
    """A number, an array of them, or a record. It has no name if it is anonymous or padding."""

    name: str
    type: str
    members: list | None = None
    suffix: str = ""

    def declaration(self, tag=""):
        body = "".join(member.declaration() for member in self.members or [])
        return f"{self.type} {tag}{f' {{ {body}}}' * bool(body)} {self.name}{self.suffix}; "

    def paths(self, start):
        """The numbers that a program uses: of a union, only those of the first member."""
        path = f"{start}.{self.name}" if self.name else start
        if self.members:
            used = self.members[:1] if self.type == "union" else self.members
            return [each for member in used for each in member.paths(path)]
        is_used = self.name and not self.name.startswith("reserved")
        return [path + "[0]" * self.suffix.startswith("[")] if is_used else []

    def records(self):
        return [self, *(r for m in self.members for r in m.records())] if self.members else []


class Generator:
    def __init__(self, seed):
        self.random, self.names = random.Random(seed), iter(range(10**9))

    def number(self, stem="m"):
        suffix = self.random.choice([""] * 9 + ["[1]", "[2]"])
        return Member(f"{stem}{next(self.names)}", self.random.choice(NUMBERS), suffix=suffix)

    def record(self, depth=0):
        kind = self.random.choice(["struct", "struct", "union"])
        members = []
        for i in range(self.random.choice([1, 1, 2, 2, 2, 3])):
            if depth < 2 and self.random.random() < 0.2:
                members.append(self.record(depth + 1))
            else:
                members.append(self.number("reserved" if i and self.random.random() < 0.5 else "m"))
        is_named = depth and self.random.random() < 0.6
        return Member(f"m{next(self.names)}" if is_named else "", kind, members)

    def change(self, whole):
        """Most of these keep the layout, since those are the changes that a checker can miss."""
        record = self.random.choice(whole.records())
        place = self.random.randrange(len(record.members))
        member, fresh = record.members[place], self.number()
        match self.random.choice(["append", "append", "use", "use", "alias", "pad", "any"]):
            case "append":
                record.members.append(self.number(self.random.choice(["m", "reserved"])))
            case "use":
                reserved = [m for m in record.members if m.name.startswith("reserved")] or [member]
                twins = {"int": "float", "float": "int", "double": "long long", "long": "double"}
                reserved[0].type = twins.get(reserved[0].type, reserved[0].type)
                reserved[0].name = reserved[0].name.replace("reserved", "m")
            case "alias":
                others = self.random.choice([[], [fresh], [fresh]])
                record.members[place] = Member("", "union", [member, *others])
            case "pad":
                record.members.append(Member("", "int", suffix=":32"))
            case _:
                record.members.insert(self.random.randrange(2), record.members.pop(place))

    def case(self, i):
        """Its lines of the old header, the new header, each library, and the program."""
        was = self.record()
        now = copy.deepcopy(was)
        scalars = [[self.random.choice(NUMBERS) for _ in range(2)] + ["void"]] * 2
        if self.random.random() < 0.8:
            self.change(now)
        else:
            scalars[1] = scalars[0].copy()
            place = self.random.choice([0, 1, 2, 2])
            scalars[1][place] = self.random.choice(
                NUMBERS + [f"{was.type} t_{i}"] * 9 * (place == 2)
            )
        old_paths = was.paths("v")
        paths = [path for path in old_paths if path in now.paths("v")]
        c_type = f"{was.type} t_{i}"

        def each(statement, chosen=paths):
            return "".join(statement.format(p, old_paths.index(p) - 7) for p in chosen)

        headers, libraries = [], []
        for record, (first, last, result) in zip((was, now), scalars, strict=True):
            take = f"{result} take_{i}({first} a, {c_type} v, {last} z)"
            give = f"{c_type} give_{i}(void)"
            headers.append(f"{record.declaration(f't_{i}')}{take}; {give};\n")
            leave = "" if result == "void" else f"static {result} r; return r;"
            libraries.append(
                f"{take} {{ show(a); show(z); {each('show({0}); ')}{leave} }}\n"
                f"{give} {{ static {c_type} v; {each('{0} = {1}; ')}return v; }}\n"
            )
        program = (
            f"if (begin({i})) {{ static {c_type} v; {each('{0} = {1}; ', old_paths)}"
            f"for (int n = 0; n < 9; n++) take_{i}(-3, v, -5);"
            f"v = give_{i}(); {each('show({0}); ')}_exit(0); }}\n"
        )
        return *headers, *libraries, program


HARNESS = r"""
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
void show(double value) { dprintf(1, " %g", value); }
int begin(int number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dprintf(1, "\n");
    return fork() == 0 || (wait(NULL), 0);
}
"""


@pytest.mark.parametrize("target", TARGETS)
def test_a_change_that_alters_what_a_program_prints_is_a_break(abi, tmp_path, target):
    generator = Generator(target)
    cases = [generator.case(i) for i in range(CASES)]
    old_h, new_h, old_c, new_c, program = map("".join, zip(*cases, strict=True))
    files = {"old.h": old_h, "new.h": new_h}
    files["old.c"] = f'#include "old.h"\nvoid show(double);\n{old_c}'
    files["new.c"] = f'#include "new.h"\nvoid show(double);\n{new_c}'
    files["main.c"] = f'#include "old.h"\n{HARNESS}int main(void) {{\n{program}}}'
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    compiler = tool(f"{TARGETS[target].triple}-gcc"), "-w", "-Wno-psabi"
    output_of(*compiler, "-c", "main.c", cwd=tmp_path)
    printed = []
    for side in "old", "new":
        output_of(*compiler, "-static", "main.o", f"{side}.c", "-o", side, cwd=tmp_path)
        emulator = map(tool, EMULATORS.get(target, []))
        printed.append(output_of(*emulator, tmp_path / side).split("\n")[1:])
    differing = {i for i, (was, now) in enumerate(zip(*printed, strict=True)) if was != now}

    kinds = {}
    found = abi.all_findings(tmp_path / "old.h", tmp_path / "new.h", "--target", target)
    for name, finding in found.items():
        if finding["breaks"] == "binary":
            kinds.setdefault(int(re.search(r"_(\d+)", name)[1]), set()).add(name.partition(":")[0])
    assert [cases[i][:2] for i in differing - kinds.keys()] == []
    assert CASES / 20 < len(differing) <= len(kinds) < CASES * 0.8
    assert target == "i386" or any(kinds[i] == {"passing"} for i in differing)
