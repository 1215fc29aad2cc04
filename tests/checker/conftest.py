import json

import pytest

from rtsstats.abi._checker import cli
from support.abi_pairs import Pair, sides


class Checker:
    """`rtsstats abi` in this process, since starting Python takes longer than a check."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *argv):
        try:
            status = cli.main([*map(str, argv)])
        except SystemExit as refusal:
            status = refusal.code
        return status, *self._capsys.readouterr()

    def output(self, *argv):
        status, out, err = self(*argv)
        assert (status, err) == (0, "")
        return out

    def dump(self, header, *options):
        path = header.with_suffix(".json")
        self.output("dump", header, "-o", path, *options)
        return path

    def findings(self, *argv):
        """The findings of a check by id, once its status is seen to agree with them."""
        status, out, err = self("check", *argv, "--format", "json")
        assert err == ""
        result = json.loads(out)
        breaks = any(finding["fails"] for finding in result["findings"])
        assert (status, result["compatible"]) == (int(breaks), not breaks)
        return {finding["id"]: finding for finding in result["findings"]}

    def all_findings(self, *argv):
        """The same, with the consequences of each finding beside it."""
        found = self.findings(*argv)
        return found | {c["id"]: c for finding in found.values() for c in finding["consequences"]}

    def refusal(self, *argv):
        status, out, err = self(*argv)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        return err


@pytest.fixture
def abi(capsys):
    return Checker(capsys)


@pytest.fixture
def pair(tmp_path):
    """pair("int f(«int|long»);") writes two headers and returns their paths."""
    return lambda text: Pair("", "", None, *sides(text)).write(tmp_path)
