"""Ticky events."""

import re
import struct

import pytest

from support.command import USAGE
from support.host import output_of, tool
from support.ticky import FUSED, Row, definition, eventlog, eventlog_of, rows_in, sample, shown

F, G = Row(3, 48, 16, 2, "Li", "größe{v r1} (Main) (fun)"), Row(1, 2**40, 0, 0, "", "g")


def by_ghc_events(path):
    """The samples that ghc-events finds: for each, the three figures by name."""
    text = output_of("env", "LC_ALL=C.UTF-8", tool("ghc-events"), "show", path)
    names = dict(re.findall(r"ticky counter definition (\d+), *arity: \d+.*name: (.*)", text))
    figures = r"ticky counter sample (\d+): entry count: (\d+), (\d+) allocs, (\d+) allocd"
    return [(names[number], *map(int, rest)) for number, *rest in re.findall(figures, text)]


def test_ghc_events_and_our_reader_read_our_log(cli, tmp_path):
    log, rows = tmp_path / "eventlog", rows_in(FUSED.read_text("latin-1"))
    cli.output("ticky", "show", FUSED, "--format", "eventlog", "--output", log)
    assert sorted(by_ghc_events(log)) == sorted((row.name, *row[:3]) for row in rows)
    assert shown(cli, log) == (sorted(rows), {})


def test_samples_are_changes_and_do_not_reset_the_counters(build, cli, saved):
    log = saved(b"")
    output_of("sh", "-c", '"$0" three_samples >"$1"', build.program("ticky", "-pthread"), log)
    assert by_ghc_events(log) == [("f", 1, 8, 0), ("g", 1, 0, 0), ("f", 0, 32, 0)]
    assert shown(cli, log)[0] == [Row(1, 0, 0, 0, "", "g"), Row(1, 40, 0, 2, "Li", "f")]


def test_long_definitions_among_other_events(cli, saved):
    extra = struct.pack(">Q", 0x4010) + b'{"type":"entCntr"}\0'
    others = struct.pack(">HQI", 0, 1, 210) + struct.pack(">HQH2s", 19, 1, 2, b"\xff\xff")
    events = [sample(8, F), definition(8, F, extra), others, definition(16, G, extra)]
    log = eventlog(*events, struct.pack(">HQ", 212, 2), sample(16, G), sample(8, F))
    assert shown(cli, saved(log))[0] == [G, Row(6, 96, 32, *F[3:])]


def test_a_sample_without_a_definition_is_kept(cli, saved):
    [row], _ = shown(cli, saved(eventlog(sample(0x40, F))))
    assert (row[:3], row.name) == (F[:3], "(undefined counter 0x40)")


def test_thousands_of_counters(cli, saved):
    rows = [Row(i, 8 * i, name=f"f{i}") for i in range(3000)]
    assert shown(cli, saved(eventlog_of(rows)))[0] == rows


def test_every_cut_is_refused_by_offset(read_each):
    log = eventlog_of([F, G])
    for length, result in enumerate(read_each(log[:n] for n in range(4, len(log))), 4):
        assert int(re.search(r"byte (\d+): the log is cut off", result)[1]) <= length


BAD = {
    "no ticky event": eventlog(),
    "not in the header": eventlog(struct.pack(">HQ", 77, 0)),
    "definition is too short": eventlog(struct.pack(">HQH11s", 210, 0, 11, b"")),
    "outgrows 64 bits": eventlog(sample(1, Row(2**63, 0)) * 2),
    "marker": eventlog_of([F]).replace(b"datb", b"data"),
    "more follows": eventlog_of([F]) * 2,
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_log_is_refused(cli, saved, fault):
    assert re.search(
        rf"byte \d+: .*{fault}", cli.refusal(USAGE, "ticky", "show", saved(BAD[fault]))
    )
