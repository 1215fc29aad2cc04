"""Installing the package, and following the manual's recipes for the GHC hook."""

import os
import re
import sys

from .host import ROOT, TESTS, output_of, tool

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


def new_environment(python, folder):
    """Make an empty virtual environment, and return its Python."""
    output_of(python, "-m", "venv", "--without-pip", folder)
    return folder / "bin/python"


def hook_recipe(word):
    """The one block of code on the hook's page that has this word."""
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/ghc-hook.md").read_text(), re.DOTALL)
    [block] = [block for block in blocks if word in block]
    return block


def link_hook(builder, folder, environment, after_pip=False):
    """Build the workload with the hook, by "ghc" or "cabal", and return the program."""
    script = hook_recipe("PKG_CONFIG_PATH") if after_pip else ""
    script += hook_recipe("--variable=ghc_hook")
    (folder / "Main.hs").write_text((TESTS / "workloads/Workload.hs").read_text())
    if builder == "cabal":
        (folder / "example.cabal").write_text(
            "cabal-version: 2.0\nname: example\nversion: 0\nbuild-type: Simple\nexecutable Main\n"
            "  main-is: Main.hs\n  build-depends: base, unix\n  default-language: Haskell2010\n"
            + hook_recipe("c-sources")
        )
        (folder / "config").touch()
        script += f"{tool('cabal')} --config-file=config build --offline -O0\n"
        script += "cp $(find dist-newstyle -type f -name Main) ."
    else:
        script += hook_recipe("ghc Main.hs")
    output_of("sh", "-ec", script, cwd=folder, env=os.environ | environment | {"HOME": str(folder)})
    return folder / "Main"
