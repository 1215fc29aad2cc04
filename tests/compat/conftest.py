import functools
import shutil

import pytest

from support.host import ROOT, TESTS, cached_program, output_of, tool


@pytest.fixture(scope="session")
def haskell(tmp_path_factory):
    """haskell(release, main, *flags) builds a program of old/ with GHC "8.2" or "today"'s."""

    @functools.cache
    def build(release, main, *flags):
        folder = tmp_path_factory.mktemp("haskell") / "old"
        shutil.copytree(TESTS / "compat/old", folder)
        ghc = cached_program("ghc", "8.2.2") if release == "8.2" else tool("ghc")
        output_of(ghc, "-rtsopts", "-outputdir=build", main, *flags, "-o", "program", cwd=folder)
        return folder / "program"

    return build


@pytest.fixture
def package():
    return ROOT / "compat/haskell"
