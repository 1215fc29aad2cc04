"""compat/haskell: old modules build unchanged on today's GHC, and behave as on GHC 8.2."""

import os
import re
import shutil
import subprocess

import pytest

from support.host import TESTS, output_of, tool

CABAL_FILE = """\
cabal-version: 2.0
name: old
version: 1
build-type: Simple
executable old
  main-is: Main.hs
  other-modules: Listed
  default-language: Haskell2010
  build-depends: base
"""


def recipe(package, language):
    return re.search(rf"```{language}\n(.*?)```", (package / "README.md").read_text(), re.DOTALL)[1]


def without_numbers(text):
    return re.sub(r"\d+\.\d+(e-?\d+)?", "D", re.sub(r"= \d+(?=[,}])", "= N", text))


def assert_behaves_as_on_ghc_8_2(haskell, program):
    real = haskell("8.2", "Main.hs")
    with_flag = {"env": {"GHCRTS": "-T"}}
    assert output_of(program) == output_of(real)
    assert "+RTS -T" in output_of(real)
    printed = output_of(program, **with_flag)
    assert without_numbers(printed) == without_numbers(output_of(real, **with_flag))
    assert "False" not in printed
    assert "numGcs = 1, " in printed


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(TESTS / "compat/old", tmp_path / "old")


def test_with_plain_ghc(haskell, package, project):
    tool("ghc")
    env = os.environ | {"COMPAT": str(package)}
    argv = ["sh", "-ec", recipe(package, "sh")]
    done = subprocess.run(argv, cwd=project, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_behaves_as_on_ghc_8_2(haskell, project / "Main")
    assert "Use getRTSStats" in done.stderr
    assert "max_mem_in_use_bytes stats `quot` 1048576" in done.stderr
    assert "Compat.hs:" not in done.stderr


def test_with_cabal(haskell, package, project, tmp_path):
    (project / "old.cabal").write_text(CABAL_FILE + recipe(package, "cabal"))
    (project / "cabal.project").write_text(f"packages: . {package}\n")
    (tmp_path / "cabal").mkdir()
    (tmp_path / "cabal/config").touch()
    options = {"cwd": project, "env": os.environ | {"CABAL_DIR": str(tmp_path / "cabal")}}
    output_of(tool("cabal"), "build", "--offline", "-O0", "old", **options)
    program = output_of("cabal", "list-bin", "-O0", "old", **options).splitlines()[-1]
    assert_behaves_as_on_ghc_8_2(haskell, program)


def test_the_record_of_ghc_8_0(haskell, package):
    shown = output_of(haskell("today", "Build80.hs", f"-i{package}/src:{package}/ghc-8.0"))
    assert "peakMegabytesAllocated = 10, mutatorCpuSeconds = 0.5" in shown
    assert shown.endswith("parTotBytesCopied = 11, parMaxBytesCopied = 12}\n")
