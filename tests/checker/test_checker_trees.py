"""Two folders of headers, and a revision in git."""

import os
import shlex

import pytest

from support.abi_pairs import sides
from support.host import output_of, tool

TREE = {
    "lib/lib.h": "#pragma once\n#include <lib/a_part.h>\n#if _WIN32\n#include <lib/win.h>\n#endif",
    "lib/a_part.h": "#pragma once\n#if __INCLUDE_LEVEL__ < 2\n#error\n#endif\n«int|float» f(void);",
    "lib/win.h": "#include <windows.h>",
    "lib/extra.h": "«int|float» g(void);",
}
FOUND = {"result:f", "result:g"}


def write(folder, files, side):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(sides(text)[side])
    return folder


@pytest.fixture
def trees(tmp_path):
    return lambda files: [write(tmp_path / n, files, i) for i, n in enumerate(["old", "new"])]


@pytest.mark.parametrize("inner", ["", "lib"])
def test_each_folder_is_its_own_include_path(abi, trees, tmp_path, inner):
    old, new = (folder / inner for folder in trees(TREE))
    assert set(abi.findings(old, new)) == FOUND
    assert "win.h, included only under an #if" in abi("check", old, new)[1]
    abi.output("dump", old, "-o", tmp_path / "old.json")
    assert set(abi.findings(tmp_path / "old.json", new)) == FOUND


def test_an_include_folder_inside_one_tree_is_mirrored_in_the_other(abi, trees):
    old, new = trees({"a.h": "#include <b.h>", "sub/b.h": "#pragma once\n«int|float» f(void);"})
    assert list(abi.findings(old, new, "-I", new / "sub")) == ["result:f"]


def test_headers_that_only_include_each_other(abi, trees):
    files = {"a.h": '#pragma once\n#include "b.h"', "c.h": "int g(void);"}
    files["b.h"] = '#pragma once\n#include "a.h"\n«int|float» f(void);'
    assert list(abi.findings(*trees(files))) == ["result:f"]


def test_a_header_that_is_gone_breaks_source(abi, trees):
    old, new = trees({"a.h": "int f(void);"})
    (new / "a.h").rename(new / "b.h")
    assert abi.findings(old, new)["removed:a.h"]["breaks"] == "source"


def test_a_header_that_does_not_compile_must_be_excluded(abi, trees):
    folders = trees(TREE | {"lib/cxx.h": "class C {};"})
    assert "--exclude" in abi.refusal("check", *folders)
    assert set(abi.findings(*folders, "--exclude", "cxx.h")) == FOUND


def test_one_run_names_every_header_that_does_not_compile(abi, trees):
    bad = {
        "a_open.h": "struct s { int a;",
        "b_missing.h": "#include <windows.h>",
        "c_arm.h": "#ifdef __arm__\n#error no\n#endif",
        "d_new.h": "«|class C {};»",
        "e_outer.h": '#include "f [inner].h"',
        "f [inner].h": "FILE *open_it(void);",
    }
    folders = trees(TREE | bad)
    message = abi.refusal("check", *folders)
    assert "6 headers do not compile" in message
    assert "give -include stdio.h" in message
    options = shlex.split(message.rpartition(" give ")[2])
    assert set(abi.findings(*folders, *options)) == FOUND


def git(*arguments):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    return output_of(tool("git"), *identity, *arguments, env=env)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A repository whose tag v1 has the old side, and whose working tree has the new."""
    monkeypatch.chdir(tmp_path)

    def make(files):
        write(tmp_path / "include", files, 0)
        for command in "init", "add .", "commit -m first", "tag v1":
            git(*command.split())
        return write(tmp_path / "include", files, 1)

    return make


def test_against_a_tag(abi, project, monkeypatch):
    include = project(TREE)
    status = git("status", "--porcelain")
    assert set(abi.findings("--git", "v1", "include")) == FOUND
    assert list(abi.findings("include/lib/lib.h", "--git=v1", "-Iinclude")) == ["result:f"]
    assert git("status", "--porcelain") == status
    monkeypatch.chdir(include / "lib")
    assert list(abi.findings("--git", "v1", "lib.h")) == ["result:f"]


def test_a_generated_header_serves_both_sides_and_is_named(abi, project):
    include = project({"lib.h": '#include "config.h"\n«int|float» f(number);'})
    (include / "config.h").write_text("typedef int number;")
    status, out, _ = abi("check", "--git", "v1", "include/lib.h")
    assert (status, out.split()[0]) == (1, "[result:f]")
    assert "that both sides include" in out


def test_what_git_cannot_give(abi, project):
    include = project({"lib.h": "«unknown|int» f(void);"})
    (include / "later.h").write_text("int g(void);")
    assert "has no revision v2" in abi.refusal("check", "--git", "v2", "include")
    assert "v1 has no include/later.h" in abi.refusal("check", "--git", "v1", "include/later.h")
    assert " v1:include/lib.h:1:1: unknown type" in abi.refusal("check", "--git", "v1", "include")
