"""`rtsstats migrate` on Haskell with CPP: what compiled before --write compiles after it."""

import itertools
import random
import re
import subprocess

from support.host import ROOT, output_of, tool

CPP = "{-# LANGUAGE CPP #-}\n"
NESTED = """\
module Nested where
#ifdef BROWSER
import Data.Char
#else
#ifdef NO_STATS
import Data.List
#else
import GHC.Stats (getGCStatsEnabled)
#endif
#endif

#ifndef BROWSER
on :: IO Bool
#ifdef NO_STATS
on = return False
#else
on = getGCStatsEnabled
#endif
#endif
"""
MACROS = "ABC"
TESTS = ["ifdef {}", "ifndef {}", "if defined({})", "if !defined {}", "if {}", "if {} && {}"]
IMPORTS = [
    "import GHC.Stats",
    "import GHC.Stats (getGCStatsEnabled)",
    "import GHC.Stats (getGCStats, getGCStatsEnabled, numGcs)",
    "import GHC.Stats (GCStats(..), getGCStats, getGCStatsEnabled)",
    "import Data.List",
]
BODIES = [
    "getGCStatsEnabled >>= print",
    "getGCStats >>= print . numGcs",
    "do { s <- getGCStats; print (numGcs s + 1) }",
    "print ()",
]


def conditional(generator, lines, depth):
    """One of the lines, or a conditional whose branches are made in the same way."""
    if depth == 0 or generator.random() < 0.25:
        return generator.choice(lines) + "\n"
    first = generator.choice(TESTS).format(*generator.sample(MACROS, 2))
    others = generator.choice([[], ["else"], ["else"], ["elif defined(C)", "else"]])
    branches = (f"#{d}\n{conditional(generator, lines, depth - 1)}" for d in [first, *others])
    return "".join(branches) + "#endif\n"


def generated(generator, name):
    parts = [conditional(generator, IMPORTS, 2)]
    parts += [conditional(generator, [f"{f} = {body}" for body in BODIES], 2) for f in "fg"]
    return f"{CPP}module {name} where\n{''.join(parts)}"


def configurations(folder, names):
    """Save each module under each setting of the macros, as a module that needs no CPP."""
    for bits in itertools.product("01", repeat=len(MACROS)):
        defines = [f"-D{macro}" for macro, bit in zip(MACROS, bits, strict=True) if bit == "1"]
        code = "".join((folder / f"{name}.hs").read_text() for name in names)
        modules = output_of("cpp", "-P", "-traditional", *defines, input=code).split(CPP)[1:]
        for name, module in zip(names, modules, strict=True):
            yield name + "_" + "".join(bits), module.replace(name, name + "_" + "".join(bits))


def compiling(modules, folder, *flags):
    """The names of those that GHC accepts."""
    for name, code in modules.items():
        (folder / f"{name}.hs").write_text(code)
    words = [tool("ghc"), "-fno-code", "-fkeep-going", "-w", *flags, *modules]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    tried = set(re.findall(r"Compiling (M\w+)", done.stdout))
    assert tried == modules.keys(), done.stderr
    return tried - set(re.findall(r"^(?:\./)?(M\w+)\.hs:", done.stderr, re.MULTILINE))


def test_every_configuration_that_compiled_still_does(migrate, tmp_path, tmp_path_factory):
    generator = random.Random(1)
    files = {f"M{number}.hs": generated(generator, f"M{number}") for number in range(60)}
    migrate(files)
    old = dict(configurations(tmp_path, [name.removesuffix(".hs") for name in files]))
    report = migrate({}, "--write")[1]
    rewritten = sorted({use["file"].removesuffix(".hs") for use in report["rewritten"]})
    assert len(rewritten) > 10
    new = dict(configurations(tmp_path, rewritten))

    # In the old code, GHC.Stats is played by the package that still has the old names.
    old = {name: old[name].replace("GHC.Stats", "GHC.Stats.Compat") for name in new}
    package = ROOT / "compat/haskell"
    before = compiling(old, tmp_path_factory.mktemp("old"), f"-i{package}/src:{package}/ghc-8.2")
    assert len(before) > 50
    assert before - compiling(new, tmp_path_factory.mktemp("new")) == set()


def test_a_use_is_found_under_other_nesting_than_its_import(migrate, tmp_path):
    assert migrate({"Nested.hs": CPP + NESTED}, "--write")[0] == 0
    assert (tmp_path / "Nested.hs").read_text() == CPP + NESTED.replace("getGC", "getRTS")


def test_a_value_is_followed_from_one_conditional_into_another(migrate):
    code = "import GHC.Stats\nmain = do\n#if A\n  s <- getGCStats\n#else\n  s <- getLine\n#endif\n"
    code += "#if B\n  return ()\n#else\n  print s\n#endif\n"
    status, report = migrate({"A.hs": CPP + code}, "--write")
    assert (status, report["rewritten"]) == (1, [])


def test_with_too_many_combinations_the_uses_are_listed_and_nothing_is_written(migrate):
    code = NESTED + "".join(f"#if X{n}\nx{n} = 1\n#endif\n" for n in range(7))
    status, report = migrate({"Nested.hs": CPP + code}, "--write")
    assert (status, [use["line"] for use in report["uses"]]) == (1, [9, 18])
    assert "combinations" in str([use["manual"] for use in report["uses"]])


def test_a_branch_that_does_not_parse_is_named_and_hides_no_other_use(migrate):
    code = "import GHC.Stats\n#if NEW\nf = getGCStats\n#else\nf = [(1 + 1]\n#endif\n"
    status, report = migrate({"A.hs": CPP + code}, "--write")
    assert (status, report["rewritten"], report["uses"][0]["line"]) == (2, [], 4)
    assert "branch at line 6" in report["problems"][0]["message"]
