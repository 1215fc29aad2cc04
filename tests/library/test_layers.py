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
        declaration = r"^(?!static inline)\w.*?\b([a-z_]+)\("
        for function in re.findall(declaration, header.read_text(), re.MULTILINE):
            assert re.search(rf"^\w.*\b{function}\(", source, re.MULTILINE), (header, function)


def code_in(*folders):
    """Each C file in some folders, with its code but not its comments."""
    for path in sorted(path for folder in folders for path in (ROOT / folder).rglob("*.[ch]")):
        yield path, re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


def test_nothing_above_the_target_knows_proc_or_a_processor():
    allowed = {"linux/fork.h", "linux/files.h"}  # Neither is about a target.
    for path, code in code_in("capi/src/source", "capi/src/runtimes", "capi/src/ticky"):
        assert set(re.findall(r'#include "(linux/.*)"', code)) <= allowed, path
        assert not re.search(r"/proc\b|\bEM_[A-Z]|back_end", code), path


def test_the_command_and_the_bindings_do_not_branch_on_a_runtime():
    for path, code in code_in("capi/cli", "capi/src/format", "bindings", "python"):
        assert not re.search(r"RTSS_RUNTIME_[A-Z]|GHCRTS\"", code), path
