"""The man page and the completion agree with the command."""

import functools
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from support.command import commands_in
from support.host import ROOT, output_of, tool
from support.isolation import own_pids
from support.processes import PATIENCE
from support.ticky import FUSED, PLAIN
from support.workload import executable

PAGE = ROOT / "docs/rtsstats.1"
COMPLETION = ROOT / "capi/cli/completion.bash"
INSTALLED = Path(sys.executable).parent
ENV = os.environ | {"PATH": f"{INSTALLED}:{os.environ['PATH']}"}


@functools.cache
def helps(*command):
    """The help of each command at or under this one that has no subcommands."""
    text = output_of(INSTALLED / "rtsstats", *command, "--help")
    listed = commands_in(text)
    inline = re.match(r"Usage: .* (\w+\|\S+)", text)
    if not listed and not inline:
        has_diff = "\n       rtsstats heap diff" in text  # It is a command, and has one too.
        return {" ".join(command): text} | (helps(*command, "diff") if has_diff else {})
    names = listed or inline[1].split("|")
    return {key: value for name in names for key, value in helps(*command, name).items()}


def options_in(text):
    found = re.findall(r"^ +(--?\w[\w-]*)(?: [A-Z]+)?(?:, (--[\w-]+))?", text, re.MULTILINE)
    return {option for spellings in found for option in spellings if option}


def section(name):
    text = PAGE.read_text().replace(r"\-", "-").replace(r"\(aq", "'")
    return text.split(f"\n.SH {name}\n")[1].split("\n.SH ")[0]


def test_meson_and_pip_install_both(plain_build):
    plan = json.loads(output_of(tool("meson"), "introspect", "--installed", plain_build.folder))
    for source, place in [
        (PAGE, "share/man/man1/rtsstats.1"),
        (COMPLETION, "share/bash-completion/completions/rtsstats"),
    ]:
        assert plan[str(source)].endswith(f"/{place}")
        assert (INSTALLED.parent / place).read_text() == source.read_text()


def test_the_page_lints():
    assert output_of(tool("mandoc"), "-T", "lint", "-W", "warning", PAGE) == ""


def test_the_page_is_what_make_man_writes():
    generator = runpy.run_path(ROOT / "docs/generate_man.py")
    assert generator["page"](INSTALLED / "rtsstats") == PAGE.read_text(), "run `make man`"


def test_the_page_has_exactly_the_commands_and_options_of_the_help():
    documented = defaultdict(set)
    for part in section("COMMANDS").split(".SS ")[1:]:
        heading, _, body = part.partition("\n")
        tags = " ".join(re.findall(r"^\.TP\n(.*)", body, re.MULTILINE))
        for command in heading.split(", "):
            documented[command] |= {"-h", "--help", *re.findall(r"\\fB(--?\w[\w-]*)", tags)}
    assert documented == {command: options_in(text) for command, text in helps().items()}


def test_the_page_has_the_exit_statuses_of_the_manual():
    manual = "".join((ROOT / "docs" / name).read_text() for name in ("command.md", "run.md"))
    statuses = re.findall(r"^\| ([\d, ]+) \|", manual, re.MULTILINE)
    assert re.findall(r"^\.TP\n(.*)", section("EXIT STATUS"), re.MULTILINE) == statuses


def test_the_pages_examples(workload, tmp_path):
    (tmp_path / "bench").symlink_to(executable())
    (tmp_path / "mylib.h").write_text("int f(void);")
    shutil.copy(PLAIN, tmp_path / "main.ticky")
    shutil.copy(FUSED, tmp_path / "branch.ticky")
    script = "".join(re.findall(r"\.EX\n(.*?)\.EE", section("EXAMPLES"), re.DOTALL))
    env = ENV | {"PID": str(workload().pid)}
    assert "Compatible" in output_of("sh", "-ec", script, env=env, cwd=tmp_path, input="")
    assert "<svg" in (tmp_path / "service.html").read_text()


@pytest.fixture
def complete(tmp_path):
    """complete(*lines) types each into bash, and gives the words that it offers at its end."""
    (tmp_path / "a b.ticky").touch()

    def offers(*lines, first=""):
        # Escape and * puts in all that Tab would list. Ctrl-A goes to the start of the line.
        typed = "".join(f"{line}\x1b*\x01printf '%s|' \necho\n" for line in lines)
        done = subprocess.run(
            [*own_pids(), "bash", "--norc", "-i"],
            input=f"{first}\nsource {COMPLETION}\n{typed}",
            env=ENV | {"HISTFILE": "", "INPUTRC": "/dev/null", "TERM": "dumb"},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            start_new_session=True,
        )
        assert not re.search(r"^(awk|grep|tr|cut|bash: \w+):", done.stderr, re.MULTILINE), (
            done.stderr
        )
        outputs = zip(lines, done.stdout.splitlines(), strict=True)
        return [set(output.split("|")[line.count(" ") : -1]) for line, output in outputs]

    return offers


def test_every_command_and_option_is_completed(complete):
    expected = defaultdict(set)
    for command, text in helps().items():
        words = ["rtsstats", *command.split()]
        for at in range(1, len(words)):
            expected[" ".join(words[:at]) + " "].add(words[at])
        expected[f"rtsstats {command} -"] = options_in(text)
    assert complete(*expected) == list(expected.values())


FILES = {"a b.ticky"}
OFFERS = {
    "rtsstats --": {"--help", "--version"},
    "rtsstats wa": {"watch"},
    "rtsstats get --format ": {"table", "json", "csv", "prometheus", "isabelle", "gcstats"},
    "rtsstats get --format=j": {"--format=json"},
    "rtsstats get --runtime ": {"ghc", "polyml", "native", "jvm", "go"},
    "rtsstats get --file ": FILES,
    "rtsstats watch -o ": FILES,
    "rtsstats watch --count ": set(),
    "rtsstats fields ": set(),
    "rtsstats ticky show --format ": {"table", "json", "csv", "report", "eventlog"},
    "rtsstats ticky show --sort ": {"alloc", "entries", "allocd"},
    "rtsstats ticky show --by-module ": FILES,
    "rtsstats ticky diff old ": FILES,
    "rtsstats run --timing rtsst": {"rtsstats", "rtsstats-python"},
    "rtsstats run --interval 1 -- rtsst": {"rtsstats", "rtsstats-python"},
    "rtsstats run -- cat ": FILES,
    "rtsstats run cat --for": {"--for"},
    "rtsstats serve --names ": {"rtsstats", "ghc", "ekg"},
    "rtsstats report ": FILES,
    "rtsstats migrate --format ": {"table", "json"},
    "rtsstats migrate ": FILES,
    "rtsstats abi dump ": FILES,
    "rtsstats abi check ": FILES,
    "rtsstats abi check --fail-on ": {"source", "binary"},
    "rtsstats abi check --format ": {"table", "json", "markdown"},
    "rtsstats abi check --target i386,s": {"i386,s390x"},
}


def test_values_and_operands_are_completed(complete):
    for line, offered in zip(OFFERS, complete(*OFFERS), strict=True):
        assert offered == OFFERS[line], line


def test_only_processes_with_a_runtime_are_offered(complete, tmp_path):
    start = f"read -r _ < <(sleep 600 | sh -c 'echo $$ >pid; exec {executable()}')"
    lines = "rtsstats get ", "rtsstats serve ", "rtsstats ticky show --pid "
    assert complete(*lines, first=start) == [{(tmp_path / "pid").read_text().strip()}] * 3
