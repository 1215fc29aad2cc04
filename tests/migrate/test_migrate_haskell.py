"""What `rtsstats migrate --write` makes of Haskell, and what it leaves alone."""

import cProfile
import random
import re
import shutil
import subprocess

import pytest

from support.host import ROOT, TESTS, output_of, tool

OLD = TESTS / "migrate/old"
HEAD = "import GHC.Stats\nmain = do\n  s <- getGCStats\n  print (numGcs s)\n"
EMIT = "emit :: GCStats -> (GCStats -> String) -> IO ()\nemit s f = putStrLn (f s)\n"
WITH = "with :: (GCStats -> IO a) -> IO a\nwith f = getGCStats >>= f\n"
LIBRARY = "module Lib (sample) where\nimport GHC.Stats\nsample = getGCStats\n"


def build(folder, *flags):
    """What the program prints, and the kinds of warning that each of its files draws."""
    output_of(tool("hsc2hs"), "Constants.hsc", cwd=folder)
    link = ["fixed.c", "-optl-Wl,--wrap=getRTSStats", "-with-rtsopts=-T"]
    argv = [tool("ghc"), "-Wall", "-outputdir=build", "Main.hs", *link, *flags, "-o", "main"]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return output_of(folder / "main"), set(re.findall(r"(\S+?):\S+ warning: (\S+)", done.stderr))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_rewritten_programs_build_without_the_package_and_print_the_same(
    migrate, tmp_path, tmp_path_factory
):
    before = shutil.copytree(OLD, tmp_path_factory.mktemp("before") / "old")
    after = shutil.copytree(OLD, tmp_path / "old")
    status, report = migrate({}, "--write")
    assert (status, report["uses"], report["problems"]) == (0, [], [])
    once = contents(after)
    assert migrate({}, "--write")[1]["rewritten"] == []
    assert contents(after) == once
    assert b"-- numGcs stays in a comment" in once["Main.hs"]
    package = ROOT / "compat/haskell"
    expected, warnings = build(before, f"-i{package}/src:{package}/ghc-8.2")
    assert len(expected.splitlines()) == 32
    printed, new_warnings = build(after)
    assert (printed, new_warnings - warnings) == (expected, set())


def test_crlf_and_a_byte_order_mark_are_kept(migrate, tmp_path):
    files = {path.name: path.read_text() for path in OLD.iterdir()}
    assert migrate(files, "--write")[0] == 0
    clean = contents(tmp_path)
    saved = {name: "\ufeff" + code.replace("\n", "\r\n") for name, code in files.items()}
    assert migrate(saved, "--write")[0] == 0
    assert contents(tmp_path) == {
        name: b"\xef\xbb\xbf" + code.replace(b"\n", b"\r\n") for name, code in clean.items()
    }


def test_latex_style_and_tabs(migrate, tmp_path):
    code = "numGcs\n\\begin{code}\nimport GHC.Stats\n"
    code += "main =  getGCStats >> do f\n\t\t\t g\n\\end{code}\n"
    assert migrate({"A.lhs": code}, "--write")[0] == 0
    lines = (tmp_path / "A.lhs").read_text().expandtabs().splitlines()
    assert (lines[0], lines[3].index("f")) == ("numGcs", lines[4].index("g"))


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (HEAD + "  print s\n", "`show`"),
        (HEAD + '  putStrLn $ "a" ++ show s\n', "`show`"),
        (HEAD + "  getGCStats >>= print\n", "`show`"),
        (HEAD + "  putStrLn . show =<< getGCStats\n", "`show`"),
        (HEAD + "  mapM_ (\\x -> print (Just x)) [s]\n", "`show`"),
        (HEAD + "  say s\nsay x = print x\n", "`show`"),
        (HEAD + "  say s\nsay = print\n", "`show`"),
        (HEAD + "  let t = s\n  print (1, t)\n", "`show`"),
        (HEAD + '  print (numGcs (read "" :: GCStats))\n', "`show`"),
        (HEAD + "data T = T GCStats deriving Show\n", "`show`"),
        (HEAD + "  emit s show\n" + EMIT, "`show`"),
        (HEAD + "  mapM_ (emit s) [show . numGcs, show]\n" + EMIT, "`show`"),
        (HEAD + "  each (emit s)\n" + EMIT, "write all arguments"),
        (HEAD + "  with return >>= print\n" + WITH, "`show`"),
        (HEAD + "  with (\\t -> return t) >>= print\n" + WITH, "`show`"),
        (HEAD + "  f (s, 1)\nf :: (GCStats, Int) -> IO ()\nf (a, _) = print a\n", "`show`"),
        (HEAD + "  f s\nf :: Show a => a -> IO ()\nf = print\n", "`show`"),
        (HEAD + "  f s\nf :: Elsewhere -> IO ()\nf = print\n", "`show`"),
        (HEAD + "  f s\ntype S = T\ntype T = GCStats\nf :: S -> IO ()\nf = print\n", "`show`"),
        (HEAD + "  print (a T{a = s})\ndata T = T {a :: GCStats}\n", "`show`"),
        (HEAD + "f (T _ x) = print x\ng = f (T 1 undefined)\ndata T = T Int GCStats\n", "`show`"),
        (HEAD + "  print (b (T s s))\ndata T x = T {a :: GCStats, b :: x}\n", "`b`"),
        (HEAD + "f T{a = x} = print x\ndata T = T {a :: GCStats}\n", "`show`"),
        (HEAD + "  encode s\n", "`encode`"),
        (HEAD + "  print (numGcs s{numGcs = 1})\n", "updated"),
        (HEAD + "zero = GCStats{numGcs = 0}\n", "built"),
        (HEAD + "f (GCStats a b) = a\n", "order"),
        (HEAD + "f GCStats{..} = Other{..}\n", "wildcard"),
        (HEAD + "f GCStats{..} = [i|#{numGcs}|]\n", "quasi"),
        (HEAD + "instance C GCStats\n", "instance"),
        (HEAD + "  t <- elsewhere\n  print (numGcs t)\n", "not checked"),
        (HEAD + "#define N numGcs\n", "macro"),
        (HEAD + "#if MIN_VERSION_base(4,10,0)\nf = getRTSStats\n#endif\n", "both"),
        ("module A (getGCStats) where\n" + HEAD, "export"),
        ("module A (module GHC.Stats) where\n" + HEAD, "export"),
        (HEAD.replace("GHC.Stats", "GHC.Stats.Compat"), "Compat"),
    ],
)
def test_one_unsafe_use_leaves_the_file_whole(migrate, tmp_path, code, reason):
    status, report = migrate({"A.hs": code}, "--write")
    assert status == 1
    reasons = [use["manual"] for use in report["uses"] if use["manual"]]
    assert reason in " ".join(reasons)
    assert all(": " in each for each in reasons)  # What to write follows the cause.
    assert (tmp_path / "A.hs").read_text() == code


@pytest.mark.parametrize(
    ("function", "status"),
    [("print . numGcs", 0), ("print", 1), ("return", 1), ("\\s -> pure s", 1)],
)
def test_a_function_that_is_passed_to_another_module(migrate, function, status):
    files = {"Lib.hs": f"module Lib where\nimport GHC.Stats\n{WITH}"}
    files["All.hs"] = "module All (module Lib) where\nimport Lib\n"
    files["A.hs"] = f"import All\nimport GHC.Stats\nmain = with ({function}) >>= print\n"
    assert migrate(files, "--write")[0] == status


@pytest.mark.parametrize(
    ("present", "added"),
    [
        ("import GHC.Int", None),
        ("import Foreign", None),
        ("import Mine (Int64)", None),
        ("import GHC.Int (Int32)", "import Data.Int (Int64)"),
        ("import Control.Monad", "import Data.Int (Int64)"),
        ("import qualified Data.Int as I", None),
        ("import Mine", "import qualified Data.Int"),
    ],
)
def test_no_import_is_added_that_could_be_redundant(migrate, tmp_path, present, added):
    assert migrate({"A.hs": f"{present}\n{HEAD}"}, "--write")[0] == 0
    imports = set(re.findall(r"import .*", (tmp_path / "A.hs").read_text()))
    assert imports - {present, "import GHC.Stats"} == {added} - {None}


def test_modules_that_share_a_value_stay_together(migrate, tmp_path):
    status, report = migrate({"Lib.hs": LIBRARY, "A.hs": "import Lib\nmain = sample >>= print\n"})
    assert (status, {use["rewritable"] for use in report["uses"]}) == (1, {False})
    assert "shares a GCStats with A.hs" in str(report["uses"])
    (tmp_path / "A.hs").unlink()
    status, report = migrate({}, "--write")
    assert status == 0
    assert "Callers outside" in str(report["rewritten"])


@pytest.mark.parametrize(
    "files",
    [
        {"A.hs": "import GHC.Stats\ngetGCStats = getRTSStats\nmain = getGCStats\n"},
        {"A.hs": "import GHC.Stats\nf cpuSeconds = cpuSeconds\ng = numGcs where numGcs = 1\n"},
        {"A.hs": "import GHC.Stats\ndata T = T {numGcs :: Int}\nf t = numGcs t{numGcs = 1}\n"},
        {"A.hs": "import Mine\nmain = getGCStats\n"},
        {
            "A.hs": "import GHC.Stats\nimport Mine\nmain = cpuSeconds <$> getRTSStats\n",
            "Mine.hs": "module Mine where\ncpuSeconds _ = 1\n",
        },
    ],
)
def test_a_projects_own_names_are_no_uses(migrate, files):
    assert migrate(files)[0] == 0


def test_a_copy_of_the_package_hides_no_use(migrate, tmp_path):
    shutil.copytree(ROOT / "compat/haskell", tmp_path / "vendor")
    status, report = migrate({"A.hs": HEAD})
    assert (status, [use["file"] for use in report["uses"]]) == (1, ["A.hs"] * 2)


def test_a_name_that_ghc_stats_has_gained_is_hidden(migrate, tmp_path):
    assert migrate({"A.hs": HEAD + "gcs = 1\n"}, "--write")[0] == 0
    code = (tmp_path / "A.hs").read_text()
    assert "import GHC.Stats hiding (gcs)" in code
    assert "(GHC.Stats.gcs s)" in code


def test_damaged_source_gets_a_verdict(migrate):
    generator, files = random.Random(5), {}
    for number in range(300):
        path = generator.choice(sorted(OLD.glob("*hs*")))
        words = path.read_text().split(" ")
        for _ in range(generator.randint(1, 3)):
            words[generator.randrange(len(words))] = generator.choice(words)
        files[f"{number}/{path.name}"] = " ".join(words)
    status, report = migrate(files)
    assert (status, report["files"]) == (2, 300)
    assert 0 < len(report["problems"]) < 300


def test_a_polymorphic_export_keeps_its_type(migrate):
    code = "module Lib where\nimport GHC.Stats\nwith :: IO a -> IO a\nwith get = get\n"
    code += "taken :: IO GCStats\ntaken = with getGCStats\n"
    uses = migrate({"Lib.hs": code})[1]["uses"]
    assert [use["name"] for use in uses if "type changes" in (use["warning"] or "")] == ["taken"]


def test_the_work_is_linear_in_the_length_of_a_block(migrate):
    def calls_for(uses):
        code = HEAD + "  s <- getGCStats\n  print (numGcs s)\n" * uses
        with cProfile.Profile() as profile:
            assert migrate({"A.hs": code}, "--write")[0] == 0
        return sum(entry.callcount for entry in profile.getstats())

    assert calls_for(200) < 4.5 * calls_for(50)
