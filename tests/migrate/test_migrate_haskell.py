"""What `rtsstats migrate --write` makes of Haskell, and what it leaves alone."""

import cProfile
import random
import shutil

import pytest

from support.host import ROOT, TESTS, output_of, tool

OLD = TESTS / "migrate/old"
HEAD = "import GHC.Stats\nmain = do\n  s <- getGCStats\n  print (numGcs s)\n"
LIBRARY = "module Lib (sample) where\nimport GHC.Stats\nsample = getGCStats\n"


def printed(folder, *flags):
    output_of(tool("hsc2hs"), "Constants.hsc", cwd=folder)
    link = ["fixed.c", "-optl-Wl,--wrap=getRTSStats", "-with-rtsopts=-T"]
    output_of(tool("ghc"), "-outputdir=build", "Main.hs", *link, *flags, "-o", "main", cwd=folder)
    return output_of(folder / "main")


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
    expected = printed(before, f"-i{package}/src:{package}/ghc-8.2")
    assert len(expected.splitlines()) == 21
    assert printed(after) == expected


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
    assert reason in " ".join(use["manual"] or "" for use in report["uses"])
    assert (tmp_path / "A.hs").read_text() == code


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
