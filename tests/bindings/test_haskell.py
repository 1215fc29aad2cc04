"""What only the Haskell package has. test_bindings.py holds it to the rules of every host."""

import os
import re
import shutil
import signal
import subprocess

import pytest

from support import haskell
from support.host import BUILD, ROOT, output_of, tool
from support.hosts import Installation


@pytest.fixture(scope="module")
def prefix():
    return Installation(BUILD / "bindings").prefix


def words_by_name(*argv):
    lines = map(str.split, output_of(*argv, timeout=120).splitlines())
    return {name: words for name, *words in lines}


@pytest.mark.parametrize("way", ["plain", "threaded", "8.2", "8.2-threaded", "9.6", "9.6-threaded"])
def test_with_each_ghc(prefix, way, workload, spawn):
    driver = haskell.driver(prefix, way)
    target = workload("threaded", "-T")
    target.do("retain 2", "major")

    sample = words_by_name(driver, "sample", target.pid)
    assert sample["gc.live_bytes"][:3] == [str(target.own_stats()["gcdetails_live_bytes"])] * 3
    assert (sample["runtime"][0], sample["share_passes"][0]) == ("ghc", "-")
    ours, theirs, runtime = words_by_name(driver, "self", 0)["self"]
    assert (ours, runtime) == (theirs, "ghc")
    assert words_by_name(driver, "table", target.pid)["table"][0] == "live"
    assert all("closed:" in end for end in words_by_name(driver, "contend", target.pid).values())

    # Neither the runtime's timer cuts a table short, nor a table holds up other threads.
    printed = words_by_name(driver, "pauses", target.pid)
    span_ns, ticks = map(int, printed["pauses"])
    assert (span_ns >= 0.45e9, ticks > 10) == (True, True), printed
    assert printed["column"][:2] == printed["type"][:2] == ["error", "StatusInvalid"]

    # Each of these tables would take ten minutes.
    assert words_by_name(driver, "interrupt", target.pid) == {"interrupt": ["0"]}
    assert target.do("major")
    waiting = spawn(driver, "wait", target.pid)
    assert waiting.stdout.readline() == "ready\n"
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait(60) == -signal.SIGINT


def test_with_cabal_as_the_manual_says(prefix, workload, tmp_path):
    page = (ROOT / "docs/haskell.md").read_text()
    setup, program = (
        re.search(rf"```{k}\n(.*?)```", page, re.DOTALL)[1] for k in ("sh", "haskell")
    )
    (tmp_path / "Main.hs").write_text(program)
    (tmp_path / "user.cabal").write_text(
        "cabal-version: 2.0\nname: user\nversion: 1\nbuild-type: Simple\nexecutable user\n"
        "  main-is: Main.hs\n  default-language: Haskell2010\n  build-depends: base, rtsstats\n"
    )
    (tmp_path / "cabal").mkdir()
    (tmp_path / "cabal/config").touch()
    libraries = next(prefix.rglob("librtsstats.so")).parent
    env = os.environ | {
        "CABAL_DIR": f"{tmp_path}/cabal",
        "PKG_CONFIG_PATH": f"{libraries}/pkgconfig",
        "LD_LIBRARY_PATH": str(libraries),
    }
    output_of("sh", "-ec", setup, cwd=tmp_path, env=env)

    def cabal(command, *arguments):
        options = "--offline", "-O0", "--enable-tests", "--disable-shared"
        return output_of(tool("cabal"), command, *options, *arguments, cwd=tmp_path, env=env)

    cabal("build", "exe:user", "rtsstats:test:connections")
    user, example = (
        next(path for path in tmp_path.glob(f"dist-newstyle/**/{name}") if path.is_file())
        for name in ("user", "connections")
    )
    target = workload("threaded", "-T")
    target.do("retain 2", "major")
    printed = output_of(user, target.pid, env=env)
    assert printed.startswith(f"Just {target.own_stats()['gcs']}\n")
    assert "GHC.Types.I#" in printed

    assert output_of(example, env=env) == "No Connection is still live.\n"
    leaky = subprocess.run([example, "leaky"], env=env, capture_output=True, text=True)
    assert leaky.returncode == 1
    assert re.match(r"100 closed connections are still live, held by:\n.*IORef", leaky.stderr)


def test_the_package_is_fit_to_publish(tmp_path):
    package = shutil.copytree(ROOT / "bindings/haskell", tmp_path / "package")
    env = os.environ | {"CABAL_DIR": str(tmp_path / "cabal")}
    assert "No errors or warnings" in output_of(tool("cabal"), "check", cwd=package, env=env)
