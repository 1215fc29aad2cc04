"""Reading and writing GHC's ticky report."""

import random
import re
import textwrap

import pytest

from support.command import USAGE
from support.ticky import FUSED, REPORTS, WIDTHS, Row, globals_in, report, rows_in, shown, table

TEXT = FUSED.read_text("latin-1")
ROWS = rows_in(TEXT)
BARE = table(ROWS)


def summary(text):
    lines = text[text.index("STACK USAGE") : text.index("All allocation")].splitlines()
    return [line.split() for line in lines if line.strip() and "explained by" not in line]


def rewritten(cli, path):
    return cli.output("ticky", "show", path, "--format", "report")


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_a_real_report_is_written_again_with_the_same_figures(cli, saved, path):
    text = path.read_text("latin-1")
    assert len(globals_in(text)) > 100
    assert shown(cli, path) == (sorted(rows_in(text)), globals_in(text))
    ours = rewritten(cli, path)
    assert summary(ours) == summary(text)
    assert table(rows_in(text), "new") in ours
    assert list(globals_in(ours).items()) == list(globals_in(text).items())
    assert rewritten(cli, saved(ours.encode())) == ours


def test_the_summary_follows_from_the_globals(cli, saved):
    text = TEXT.replace("0 UPD_SQUEEZED", "9 TAG_TAGGED_pred\n 0 UPD_SQUEEZED")
    values = {"UPD_SQUEEZED": 1, "UPD_CON_IN_NEW": 3, "UPD_NEW_IND": 6, "UPD_OLD_IND": 2}
    for name, value in (values | {"UPDF_RCC_PUSHED": 5}).items():
        text = text.replace(f"0 {name}_ctr", f"{value} {name}_ctr")
    ours = " ".join(rewritten(cli, saved(text)).split())
    assert "5 restore cost centre frames" in ours
    assert "UPDATES: 4 3 ( 75.0%) data values [0 in place, 3 allocated new space]" in ours
    assert "NEW GEN UPDATES: 6 ( 75.0%) OLD GEN UPDATES: 2 ( 25.0%)" in ours
    assert "TAG PREDICTIONS MADE: 9 TAGGED PREDICTIONS HIT: 9" in ours


WHOLE = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "utf-8 with a mark": TEXT.encode("utf-8-sig"),
    "output above": "1 2 3 4 five\n42 apples\nEntries: 3\nno newline" + TEXT,
    "output below": TEXT + "42 apples\n1 2 3 4 five six\ndone\n",
    "indented": textwrap.indent(TEXT, "    "),
    "blank lines and trailing blanks": TEXT.replace("\n", " \t\n\n"),
    "no last newline": TEXT.rstrip(),
    "a log of GitHub": re.sub("(?m)^", "2026-01-02T03:04:05.6789012Z ", TEXT),
    "gh run view": re.sub("(?m)^", "bench\tRun it\t2026-01-02T03:04:05.6789012Z ", TEXT),
    "a log of Jenkins": re.sub("(?m)^", "[2026-01-02T03:04:05.678Z] ", TEXT),
}
PASTED = {
    "bare": BARE,
    "with a mark": BARE.encode("utf-8-sig"),
    "fenced": f"My rows:\n```\n{BARE}```\n",
    "indented": textwrap.indent(BARE, "  "),
    "new widths": table(ROWS, "new"),
    "squeezed": re.sub(" +", " ", table(ROWS, "new")),
}


@pytest.mark.parametrize("form", WHOLE)
def test_a_report_as_people_save_it(cli, saved, form):
    assert shown(cli, saved(WHOLE[form])) == (sorted(ROWS), globals_in(TEXT))


@pytest.mark.parametrize("form", PASTED)
def test_pasted_rows(cli, saved, form):
    assert shown(cli, saved(PASTED[form])) == (sorted(ROWS), {})


def test_a_report_from_a_pipe(cli):
    done = cli("ticky", "show", "-", "--format", "csv", input=table([Row(3, 48, name="f")]))
    assert done.stdout.splitlines()[1:] == ['"f",3,48,0,1,"I"']


def test_every_cut_is_refused_by_line(read_each):
    whole = report(ROWS[:3]).rstrip()
    # The globals between the first few and the last are all alike.
    whole = re.sub(r"(?s) +\d+ HEAP_CHK_ctr.*GC_SEL_MAJOR_ctr\n", "", whole)
    *cuts, uncut = read_each(whole[:length] for length in range(len(whole) + 1))
    assert uncut == [row[:3] for row in ROWS[:3]]
    assert [cut for cut in cuts if not re.search(r", line \d+: ", str(cut))] == []


REFUSED = {
    "empty": ("", "line 1: "),
    "foreign": ("name,alloc\nf,3\n", "line 2: "),
    "utf-16": (TEXT.encode("utf-16"), "byte 3"),
    "damaged row": (BARE + "   12 x4 0 1 I f\n" + BARE, "line 17: "),
    "text among rows": (BARE + "...\n" + BARE, "line 17: "),
    "two reports": (TEXT + TEXT, "line 183: a second"),
    "rows after the end": (TEXT + BARE, "line 181: a second"),
    "a global with two values": (TEXT.replace(" STK_CHK_ctr", " HEAP_CHK_ctr"), "line 68: "),
    "too large a global": (BARE + f"{2**63 + 1} A_ctr\n", "line 17: "),
    "twenty digits": (f"1 {10**19} 0 1 I f\n", "line 1: "),
    "too large a sum": (f"1 {2**62} 0 1 I f\n" * 2, "2^63"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_file_is_refused_with_the_place(cli, saved, fault):
    content, place = REFUSED[fault]
    assert place in cli.refusal(USAGE, "ticky", "show", saved(content))


@pytest.mark.parametrize("widths", WIDTHS)
def test_fused_and_overlong_numbers_are_right_or_refused(read_each, widths):
    rng = random.Random(8)

    def number(digits):
        return rng.randrange(10 ** (digits - 1), 10**digits) // 8 * 8

    cases = []
    for _ in range(1200):
        digits = [rng.choice([1, 5, 9, 10, 11, 11, 12, 12, 13, 15, 18]) for _ in range(3)]
        rows = [Row(*map(number, digits)), *[Row(5, 80)] * rng.randrange(2)]
        form, indent = rng.choice([table, table, report]), rng.choice(["", "", "  ", "    "])
        # Only one of the numbers is so wide that it hides where it starts.
        is_clear = digits[0] < 11 and min(digits[1:]) < 11 and (len(rows) > 1 or form is report)
        cases.append((rows, is_clear, textwrap.indent(form(rows, widths), indent)))
    results = read_each(text for *_, text in cases)
    for (rows, is_clear, text), result in zip(cases, results, strict=True):
        if is_clear or not re.search(r"line \d+: the numbers in this row", str(result)):
            assert result == [row[:3] for row in rows], text


def test_the_total_settles_a_row_that_is_ambiguous_by_itself(read_each):
    rows = [Row(12345678912, 345678912344), Row(5, 80)]
    alone, in_report = read_each([table(rows), report(rows)])
    assert "line 1: the numbers in this row cannot be told apart" in alone
    assert in_report == [row[:3] for row in rows]


def test_one_fused_row_by_itself(read_each):
    rows = [Row(32123456, 10752000008), Row(32123456, 107520000008)]
    texts = [table(rows[:1]), table(rows[1:])]
    assert read_each(texts) == [[row[:3]] for row in rows]
