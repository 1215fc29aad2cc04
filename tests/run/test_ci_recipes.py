"""The recipes of docs/ci.md, run as they are printed."""

import ast
import os
import re
import subprocess
import sys
import textwrap

import pytest

from support.host import ROOT, RTSSTATS, TESTS, output_of, tool
from support.workload import executable

PAGE = (ROOT / "docs/ci.md").read_text()
BENCH = (TESTS / "workloads/Bench.hs").read_text()
SLOWER_BENCH = BENCH.replace("copies = 10", "copies = 12")
PACKAGE = """cabal-version: 2.0
name: bench
version: 0
build-type: Simple
executable bench
  main-is: Main.hs
  build-depends: base
  default-language: Haskell2010
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def step(name):
    found = re.search(rf"- name: {name}\n.*?run: \|\n(.*?)\n+      - ", PAGE, re.DOTALL)
    return textwrap.dedent(found[1])


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "config").touch()  # With no repository in it, cabal stays off the network.
    env = os.environ | {
        "PATH": f"{os.path.dirname(RTSSTATS)}:{os.environ['PATH']}",
        "CABAL_DIR": str(tmp_path),
        "CABAL_CONFIG": str(tmp_path / "config"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }

    def run(script, status=0, text=""):
        argv = ["bash", "-ec", script]
        options = {"cwd": tmp_path, "env": env, "capture_output": True, "text": True}
        done = subprocess.run(argv, input=text, check=False, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_workflow_makes_its_baseline_and_names_the_function_that_grew(shell, tmp_path):
    tool("cabal")
    (tmp_path / "bench.cabal").write_text(PACKAGE)
    shell("git init")
    for source in BENCH, SLOWER_BENCH:
        (tmp_path / "Main.hs").write_text(source)
        shell("git add Main.hs; git -c user.name=a -c user.email=a@localhost commit -m a")
    shell("BASE=HEAD~\n" + step("Measure"))
    assert "Main" in shell(step("Compare"), status=1)
    assert re.search(r"`size 100000`.*REGRESSION", (tmp_path / "summary").read_text())
    shell("cp baseline/* results\n" + step("Compare"))


def test_the_residency_gate_catches_a_tenth(shell, tmp_path):
    (tmp_path / "bench").symlink_to(executable("plain"))
    fixed_limit, _, recipe = blocks("sh")
    shell(fixed_limit)
    measure = recipe.splitlines()[0]
    shell(f"{measure}; mv residency.jsonl main-residency.jsonl", text="retain 20\nrelease\n")
    shell(recipe, text="retain 20\nrelease\n")
    assert "only at major GCs" in shell(recipe, status=1, text="retain 22\nrelease\n")


def test_the_examples_for_pytest_and_asyncio(shell, tmp_path):
    def build(source):
        (tmp_path / "Main.hs").write_text(source)
        output_of(tool("ghc"), "-fforce-recomp", "Main.hs", "-o", "bench", cwd=tmp_path)

    for name, text in zip(["test_it.py", "gather.py"], blocks("python"), strict=True):
        (tmp_path / name).write_text(text)
    build(BENCH)
    small, large = ast.literal_eval(shell(f"{sys.executable} gather.py"))
    assert large > 100 * small
    shell("rtsstats run --each --name bench -o main.jsonl ./bench")
    shell(f"{sys.executable} -m pytest test_it.py")
    build(SLOWER_BENCH)
    assert "REGRESSION" in shell(f"{sys.executable} -m pytest test_it.py", status=1)
