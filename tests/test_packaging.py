"""Each way of installing with pip gives a working package and command outside the checkout."""

import json
import os
import re
import shutil
import sys
import zipfile

import pytest

from support.command import Command
from support.host import ROOT, RTSSTATS, output_of, tool
from support.installed import PIP, hook_recipe, link_hook, new_environment

#: Build with the tools at hand. One test goes without this, to prove the declared requirements.
OFFLINE = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
#: This halves the time of a build. `make test` and `make dist` use optimized ones.
UNOPTIMIZED = "--config-settings=setup-args=-Dbuildtype=plain"
PROBE = """
import importlib.metadata, json, sys, rtsstats
stats = rtsstats.attach(int(sys.argv[1])).read()
libraries = [line.split()[-1] for line in open("/proc/self/maps") if "librtsstats" in line]
print(json.dumps({
    "major_gcs": stats.major_gcs,
    "versions": [rtsstats.__version__, importlib.metadata.version("rtsstats")],
    "files": [rtsstats.__file__, *libraries],
}))
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A git repository of the working tree as it is now, with what is not yet committed."""
    folder = tmp_path_factory.mktemp("checkout")
    git = [tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    output_of(*git, "init", folder)
    output_of(*git, f"--git-dir={folder}/.git", f"--work-tree={ROOT}", "add", "--all", cwd=ROOT)
    output_of(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot", cwd=folder)
    output_of(*git, "checkout", ".", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    """The wheel that pip builds from the sdist, for the limited API as in a release."""
    folder = tmp_path_factory.mktemp("dist")
    build_sdist = f"import mesonpy; mesonpy.build_sdist({str(folder)!r})"
    output_of(sys.executable, "-c", build_sdist, cwd=checkout)
    (sdist,) = folder.glob("*.tar.gz")
    abi3 = "--config-settings=setup-args=-Dpython.allow_limited_api=true"
    output_of(*PIP, "wheel", *OFFLINE, UNOPTIMIZED, abi3, "--wheel-dir", folder, sdist)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def check_install(workload, tmp_path):
    """Read a real program with the package and the command that are installed in a folder."""

    def check(folder, python=sys.executable):
        target = workload("threaded")
        target.do("major", "major", "major")
        env = {"PYTHONPATH": os.fspath(folder)}
        found = json.loads(output_of(python, "-c", PROBE, target.pid, env=env, cwd=tmp_path))
        command = Command(folder / "bin/rtsstats")
        assert found["major_gcs"] == command.get(target.pid)["major_gcs"] == 3
        assert len(found["files"]) > 1
        assert all(path.startswith(f"{folder}/") for path in found["files"])
        (version,) = set(found["versions"])
        assert version in command.output("--version")

    return check


def test_pip_install_dot_in_a_fresh_environment(checkout, tmp_path, check_install):
    python = new_environment(sys.executable, tmp_path / "venv")
    output_of(*PIP, "--python", python, "install", ".", cwd=checkout)
    check_install(tmp_path / "venv", python)


def test_a_git_url(checkout, tmp_path, check_install):
    url = f"git+{checkout.as_uri()}"
    output_of(*PIP, "install", *OFFLINE, UNOPTIMIZED, "--target", tmp_path / "site", url)
    check_install(tmp_path / "site")


def test_an_sdist_and_its_wheel(wheel, tmp_path, check_install):
    output_of(*PIP, "install", *OFFLINE, "--target", tmp_path / "site", wheel)
    check_install(tmp_path / "site")


def test_the_ghc_hook_links_as_the_manual_says(wheel, tmp_path, workload):
    site = tmp_path / "site"
    output_of(*PIP, "install", *OFFLINE, "--target", site, wheel)
    env = {"PYTHONPATH": os.fspath(site), "PATH": f"{RTSSTATS.parent}:{os.environ['PATH']}"}
    target = workload(program=link_hook("ghc", tmp_path, env, after_pip=True))
    target.do("major", "major")
    assert Command(site / "bin/rtsstats").get(target.pid, "--recorder", "ghc")["major_gcs"] == 2


def test_old_source_builds_with_the_wheels_gcstats_layer(wheel, tmp_path):
    output_of(*PIP, "install", *OFFLINE, "--target", tmp_path / "site", wheel)
    (tmp_path / "old.c").write_text("int main(void) { return (int)getGCStatsEnabled(); }")
    (tmp_path / "Main.hs").write_text("import GHC.Stats\nmain = getGCStats >>= print . numGcs")
    script = hook_recipe("PKG_CONFIG_PATH")
    script += 'COMPAT="$(pkg-config --variable=haskell rtsstats-gcstats)"\n'
    for page in "docs/gcstats.md", "compat/haskell/README.md":
        script += re.search(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    env = {"PYTHONPATH": f"{tmp_path}/site", "PATH": f"{RTSSTATS.parent}:{os.environ['PATH']}"}
    output_of("sh", "-ec", script, cwd=tmp_path, env=env)
    shutil.rmtree(tmp_path / "site")
    output_of(tmp_path / "a.out")
    assert output_of(tmp_path / "Main", env={"GHCRTS": "-T"}) == "0\n"


def test_the_wheel_is_abi3_and_needs_only_cffi(wheel):
    assert "-abi3-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        metadata = archive.read(name).decode()
    assert re.findall(r"^Requires-Dist: (\w+)[^;\n]*$", metadata, re.MULTILINE) == ["cffi"]


def test_the_wheel_holds_the_whole_package_the_library_and_the_headers(checkout, wheel):
    added = "_native/_ffi.abi3.so _native/_collector.abi3.so _native/_holder.abi3.so"
    added += " librtsstats.so.1 lib/librtsstats.a lib/pkgconfig/rtsstats.pc"
    added += " abi/_checker/ghc-constants.json abi/_checker/ghc-layouts.json ghc-hook.c"
    added += (
        " include/rtsstats/gcstats.h lib/librtsstats-gcstats.a lib/pkgconfig/rtsstats-gcstats.pc"
    )
    expected = {f"rtsstats/{name}" for name in added.split()}
    sources = output_of(tool("git"), "ls-files", "rtsstats", ":!*.c", cwd=checkout / "python")
    headers = (checkout / "capi/include/rtsstats").glob("*.h")
    expected |= {*sources.split(), *(f"rtsstats/include/rtsstats/{h.name}" for h in headers)}
    for package, folder in ("rtsstats", "bindings/haskell"), ("rtsstats-gcstats", "compat/haskell"):
        files = output_of("git", "ls-files", ":!meson.build", cwd=checkout / folder).split()
        expected |= {f"rtsstats/haskell/{package}/{name}" for name in files}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("rtsstats/")} == expected
