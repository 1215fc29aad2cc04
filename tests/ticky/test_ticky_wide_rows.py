"""Rows whose numbers or argument kinds fill their columns."""

import pytest

from support.ticky import WIDTHS, Row, eventlog_of, report, shown, table


@pytest.mark.parametrize("widths", WIDTHS)
def test_the_right_reading_is_found_among_dozens(read_each, widths):
    # Any piece of these digits is a whole number of words, so only the total tells them apart.
    rows = [Row(1, 8), Row(int("4" * 18), int("8" * 15), int("4" * 13))]
    alone, in_report = read_each([table(rows, widths), report(rows, widths)])
    assert "line 2: the numbers in this row cannot be told apart" in alone
    assert in_report == [row[:3] for row in rows]


@pytest.mark.parametrize(("widths", "column"), [("old", 20), ("new", 60)])
def test_kinds_that_fill_their_column_stay_apart_from_the_name(cli, saved, widths, column):
    rows = [Row(n, 10**11, 8, n, "I" * n) for n in (19, 20, 21, 59, 60, 61)]
    printed = [row._replace(arg_kinds=row.arg_kinds[:column]) for row in rows]
    assert shown(cli, saved(report(rows, widths)))[0] == printed


def test_long_kinds_are_written_so_that_they_read_back(cli, saved):
    rows = sorted(Row(n, 8, 0, arity, "I" * n) for n in (59, 60, 61) for arity in (0, n))
    written = cli.output("ticky", "show", saved(eventlog_of(rows)), "--format", "report")
    assert shown(cli, saved(written))[0] == rows
