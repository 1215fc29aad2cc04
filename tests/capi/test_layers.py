"""Dependencies between the library's folders, and between the command's files, run one way."""

import graphlib
import re

from support.host import ROOT


def test_a_folder_includes_only_those_above_it_in_the_manual():
    page = (ROOT / "docs/architecture.md").read_text()
    order = re.findall(r"^\| `capi/src/(\w+)/`", page, re.MULTILINE)
    assert sorted(order) == sorted(path.name for path in (ROOT / "capi/src").iterdir())
    for place, folder in enumerate(order):
        for path in (ROOT / "capi/src" / folder).rglob("*.[ch]"):
            used = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert used <= set(order[: place + 1]), path


CLI = ROOT / "capi/cli"


def includes_of_the_command():
    """What each part includes of the others. A part is a C file with its header."""
    parts = {}
    for path in CLI.rglob("*.[ch]"):
        part = path.relative_to(CLI).with_suffix("").as_posix()
        for name in re.findall(r'#include "(.*)"', path.read_text()):
            for header in path.parent / name, CLI / name:
                if header.exists() and header != path.with_suffix(".h"):
                    used = header.resolve().relative_to(CLI).with_suffix("").as_posix()
                    parts.setdefault(part, set()).add(used)
    return parts


def test_no_files_of_the_command_include_each_other_in_a_circle():
    order = list(graphlib.TopologicalSorter(includes_of_the_command()).static_order())
    assert order.index("messages") < order.index("options") < order.index("commands/get")


def test_a_header_of_the_command_declares_only_what_its_own_file_defines():
    # Otherwise two files could call each other in a circle that their includes do not show.
    for header in CLI.rglob("*.h"):
        source = header.with_suffix(".c").read_text()
        for function in re.findall(r"^\w.*?\b([a-z_]+)\(", header.read_text(), re.MULTILINE):
            assert re.search(rf"^\w.*\b{function}\(", source, re.MULTILINE), (header, function)
