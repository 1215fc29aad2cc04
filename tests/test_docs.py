"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from support.host import ROOT, RTSSTATS, TESTS, output_of, tool
from support.isolation import own_pids
from support.ticky import PLAIN
from support.workload import executable

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


def test_the_readmes_python_example(workload, capsys):
    target = workload("threaded", "-T")
    target.do("major")
    exec(blocks("README.md", "python")[0], {"pid": target.pid})
    _, _, live, size, offset = capsys.readouterr().out.split()
    assert live == str(target.own_stats()["gcdetails_live_bytes"])
    assert f"# {size} {offset}" in blocks("README.md", "python")[0]


def test_the_readmes_table_of_jobs(spawn, workload, tmp_path):
    *ending, serve = re.findall(r"\| `rtsstats (.*)` \|", (ROOT / "README.md").read_text())
    (tmp_path / "bench").symlink_to(executable())
    (tmp_path / "old.jsonl").symlink_to("new.jsonl")
    for name in ("before.ticky", "after.ticky"):
        shutil.copy(PLAIN, tmp_path / name)
    for folder in tmp_path / "old/include", tmp_path / "include":
        folder.mkdir(parents=True)
        (folder / "mylib.h").write_text("int f(void);")
    target = workload()
    target.do("major")
    command = [*own_pids(), RTSSTATS]
    assert len(ending) == 10
    for line in ending:
        words = shlex.split(line.replace("PID", str(target.pid)))
        output_of(*([RTSSTATS] if "PID" in line else command), *words, cwd=tmp_path, input="")
    server = spawn(*command, *shlex.split(serve), "--port=0", stderr=subprocess.PIPE)
    assert "serving http://127.0.0.1:" in server.stderr.readline()


def test_the_demo_finds_the_leak(tmp_path):
    tool("ghc")
    printed = " ".join(output_of(TESTS / "demo.sh", RTSSTATS, tmp_path, 6).split())
    assert re.search(
        r"\[live_growth\].* IORef > Map.Bin.* Code: Main.book.*\[near_limit\]", printed
    )
    assert re.search(r"[1-9]\d* GCs so far", printed)
    assert "The heap by constructor" in (tmp_path / "shop.html").read_text()


def test_the_walk_through_quotes_the_line_that_leaks():
    page = (ROOT / "docs/on-call.md").read_text()
    assert "Code:     Main.book" in page
    assert blocks("docs/on-call.md", "haskell")[0] in (ROOT / "docs/examples/Shop.hs").read_text()


def test_the_command_line_examples(plain_build, workload, tmp_path):
    path = f"{plain_build.command.parent}:{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PID": str(workload().pid)}
    output_of("sh", "-ec", "".join(blocks("docs/command.md", "sh")), env=env, cwd=tmp_path)
    assert len((tmp_path / "recording.jsonl").read_text().splitlines()) == 3
