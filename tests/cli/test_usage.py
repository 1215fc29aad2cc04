"""Help, versions, fields, and what the command says to a wrong command line."""

import json
import re

import pytest

from support.command import USAGE, commands_in
from support.host import ROOT


def test_every_command_has_help_with_an_example(plain_cli):
    commands = commands_in(plain_cli.output("--help"))
    assert {"get", "watch", "fields"} <= set(commands)
    for command in commands:
        assert f"  rtsstats {command}" in plain_cli.output(command, "--help").split("Example")[1]


def test_the_version_is_the_projects(cli):
    version = re.search(r"\bversion: '(.*)'", (ROOT / "meson.build").read_text())[1]
    assert cli.output("--version").startswith(f"rtsstats {version} (ABI 1.")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "no command"),
        (["fetch"], "'fetch'"),
        (["get"], "one pid"),
        (["get", "1", "2"], "one pid"),
        (["get", "pandoc"], "'pandoc' is not a pid"),
        (["get", "0"], "'0' is not a pid"),
        (["get", "9" * 30], "is not a pid"),
        (["get", "a\nb\x1b"], "'a?b?'"),
        (["get", "1", "--format", "xml"], "'xml'"),
        (["get", "1", "--format"], "--format needs a value"),
        (["get", "1", "--chatty"], "--chatty"),
        (["get", "1", "-x"], "-x"),
        (["get", "1", "--form", "json"], "spell --form out"),
        (["get", "1", "--count", "3"], "get takes no --count"),
        (["get", "1", "--ghc-layout", "7.10"], "8.10.2, 9.2, 9.6"),
        (["watch", "1", "--interval", "0"], "--interval"),
        (["watch", "1", "--interval", "nan"], "--interval"),
        (["watch", "1", "--interval", "5ms"], "'5ms'"),
        (["watch", "1", "--count", "-1"], "--count"),
        (["fields", "--format", "xml"], "'xml'"),
    ],
)
def test_a_wrong_command_line_gets_one_line_that_names_the_fault(cli, arguments, named):
    assert named in cli.refusal(USAGE, *arguments)


def test_fields_agree_with_the_reference_page(cli):
    page = (ROOT / "docs/fields.md").read_text()
    fields = json.loads(cli.output("fields", "--format", "json"))["fields"]
    documented = re.findall(r"^\| `(\S+)` \| (\d+) \| (u?int64.*) \|$", page, re.MULTILINE)
    cells = {name: (int(offset), *rest.split(" | ")) for name, offset, rest in documented}
    assert len(fields) == len(documented)
    for field in fields:
        name, unit, since = field["name"], field["unit"], field["since"]
        typed = field["type"] + ("" if unit == "none" or name.endswith(unit) else f", {unit}")
        doc = field["doc"] + ("" if since == "1.0" else f" Since {since}.")
        assert cells[name] == (field["offset"], typed, field["kind"], field["updated"], doc)
    rows = cli.output("fields").splitlines()[1:]
    assert [row.split()[0] for row in rows] == [field["name"] for field in fields]


def test_the_words_that_options_take_may_have_any_letter_case(cli, workload):
    pid = workload("plain", "-T").pid

    def names(*options):
        return [
            line.split()[2]
            for line in cli.output("get", pid, *options).splitlines()
            if line.startswith("# TYPE")
        ]

    lower = names("--format=prometheus", "--names=ghc", "--runtime=ghc")
    assert names("--format=Prometheus", "--names=GHC", "--runtime=GHC") == lower != []
