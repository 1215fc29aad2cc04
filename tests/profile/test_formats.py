"""Profiles for people, for flame graphs and for the real pprof."""

import re

import pytest

from support.host import cached_program, output_of
from support.profiles import BYTES_IN_ROUND, start
from support.workload import built


def pprof_top(*arguments):
    """The own and the total value of each function, in the order of `go tool pprof -top`."""
    text = output_of(cached_program("go", "1.22.12"), "tool", "pprof", "-top", *arguments)
    rows = re.findall(
        r"^ *(-?[\d.]+)\w* +\S+% +\S+% +([-\d.]+)\w* +\S+% +(.+)$", text, re.MULTILINE
    )
    return {name: (float(own), float(total)) for own, total, name in rows}


def test_people_get_own_and_total_shares_with_margins(children, cli):
    text = cli.output("profile", start(children, "leaves").pid, "--for=0.7")
    samples = int(re.search(r"total samples: (\d+)", text)[1])
    rows = re.findall(r"([\d.]+)% \+-([\d.]+) +([\d.]+)% \+-[\d.]+ +(.+)", text)
    shown = {name: tuple(map(float, numbers)) for *numbers, name in rows}
    assert sum(own for own, _, _ in shown.values()) == pytest.approx(100, abs=1)
    own, margin, _ = shown["Main.rightLeaf"]
    assert margin == pytest.approx(1.96 * (own * (100 - own) / samples) ** 0.5, rel=0.3)
    assert shown["Main.rightCaller"][2] >= own


def test_folded_stacks_start_with_the_outermost_frame(children, cli):
    text = cli.output("profile", start(children, "leaves").pid, "--for=0.5", "--format=folded")
    assert all(re.fullmatch(r"\S.* [1-9]\d*", line) for line in text.splitlines())
    assert re.search(r";Main.rightCaller;Main.rightLeaf \d+$", text, re.MULTILINE)


def test_pprof_reads_a_cpu_profile(children, cli, tmp_path):
    cli.output("profile", start(children, "leaves").pid, "--for=0.7", "-o", tmp_path / "a.pprof")
    top = pprof_top("-unit=ms", tmp_path / "a.pprof")
    assert top["Main.rightCaller"][1] >= top["Main.rightLeaf"][0] > top["Main.rightCaller"][0]
    assert 20 < sum(own for own, _ in top.values()) < 2000


def test_pprof_names_what_allocates_more_than_in_the_base(cli, tmp_path):
    rounds = 10_000_000
    for mode in "allocate", "allocate-more":
        argv = built("Profiled.hs", "plain"), mode, rounds, "+RTS", "-A8m"
        cli.output("profile", "--allocation", "-o", tmp_path / f"{mode}.pprof", "--", *argv)
    files = tmp_path / "allocate.pprof", tmp_path / "allocate-more.pprof"
    [(name, (grown, _)), *_] = pprof_top("-unit=B", "-diff_base", *files).items()
    assert name == "Main.wide"
    assert grown == pytest.approx(rounds * BYTES_IN_ROUND["Main.wide"], rel=0.5)
