"""The findings on stored recordings, whose truth is known from the programs that were recorded."""

import pytest

from support import patients
from support.patients import ALL_CLEARS
from support.reports import bounds_of, findings_of, part, recording_of, text_of

LEAKS = {"thunk": "live_growth", "thread": "threads", "malloc": "outside_heap", "pinned": "pinned"}
HEALTHY = "ok", "bigheap"
KINDS = "start-live", "late-live", "start-long", "late-long"


def recording(name):
    return recording_of(text_of(f"{name}.jsonl"))


def on_memory(r):
    return [each for each in findings_of(r) if each not in ("long_pauses", "gc_heavy", "cpu_bound")]


def prefixes_and_suffixes(r):
    count = len(r.seconds)
    for cut in range(0, count, 3):
        yield from (part(r, 0, cut + 1), part(r, cut, count))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("malloc-start", ["outside_heap"]),
        ("malloc-late", ["outside_heap"]),
        ("pinned-start", ["pinned", "live_growth"]),
        ("pinned-late", ["pinned", "live_growth"]),
        ("thread-start", ["live_growth"]),
        ("thread-late", ["threads", "unknown"]),
        ("thunk-start", ["live_growth"]),
        ("ok-late", ["steady"]),
        # More garbage came between the two marks than they differ by, so a swing could hide there.
        ("thunk-late", ["unknown"]),
        ("bigheap-late", ["unknown"]),
    ],
)
def test_the_two_marks_of_release_1_1_say_what_the_old_data_confirms(name, expected):
    assert on_memory(recording(f"{name}-live")) == expected


@pytest.mark.parametrize("mode", LEAKS)
def test_a_long_recording_names_each_leak_without_marks(mode):
    assert on_memory(recording(f"{mode}-start-long"))[0] == LEAKS[mode]


def test_old_data_that_stays_level_clears_a_service_with_no_mark():
    assert on_memory(recording("ok-late-long")) == ["steady"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mode", LEAKS)
def test_no_part_of_a_leak_is_cleared_or_misplaced(mode, kind):
    seen = {
        id for part in prefixes_and_suffixes(recording(f"{mode}-{kind}")) for id in on_memory(part)
    }
    in_heap = set() if mode == "malloc" else {"live_growth", "old_growth"}
    assert seen <= {LEAKS[mode], "unknown", *in_heap}
    assert not seen & set(ALL_CLEARS)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mode", HEALTHY)
def test_no_part_of_a_healthy_service_is_said_to_leak(mode, kind):
    seen = {
        id for part in prefixes_and_suffixes(recording(f"{mode}-{kind}")) for id in on_memory(part)
    }
    assert seen <= {"steady", "old_growth", "unknown"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_big_heaps_garbage_does_not_hide_a_leak_outside_it(kind):
    r = recording(f"bigheap-{kind}")
    r.columns["process_rss_bytes"] += r.seconds * 2**20
    least, most = bounds_of(findings_of(r)["outside_heap"])
    assert least <= 2**20 <= most


def test_a_finding_names_the_suspects_and_their_retainer():
    finding = findings_of(recording("thunk-start-live"))["live_growth"]
    assert finding["suspects"][0] == "ghc-prim:GHC.Types.:"
    assert any(name.startswith("THUNK@") for name in finding["suspects"])
    assert "IORef > Map.Bin > THUNK@" in finding["retainer"]


def test_unconfirmed_growth_gives_the_command_that_confirms_it():
    r = recording("bigheap-late-long")
    finding = findings_of(r)["old_growth"]
    assert f"`rtsstats report --pid {r.first['pid']} --live`" in finding["reason"]
    assert bounds_of(finding)[0] == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("steady-leak.csv", ["live_growth"]),
        ("leak-no-major-gc.jsonl", ["old_growth"]),
        ("leak-until-exit.jsonl", ["live_growth"]),
        ("pinned-strings.jsonl", ["pinned", "live_growth"]),
    ],
)
def test_a_recording_without_tables(name, expected, report):
    assert [each for each in report(text_of(name)).ids if each != "long_pauses"] == expected


def test_the_gc_at_exit_is_left_out_of_a_recording_from_watch_too(report):
    text = text_of("leak-until-exit.jsonl").replace(',"partial":false', "")
    assert report(text).ids[0] == "live_growth"


def test_pinned_data_meets_a_heap_limit_at_half_its_size():
    r = recording("pinned-until-limit")
    half = len(r.seconds) // 2
    limit = findings_of(part(r, 0, half))["near_limit"]
    assert limit["seconds_to_limit"] == pytest.approx(r.seconds[-1] - r.seconds[half], rel=0.2)


def test_the_longest_pause_agrees_with_the_totals(report):
    done = report(text_of("long-pause.jsonl"))
    assert "A pause took between 420 ms and 3.78 s." in done.headlines
    assert done.row("Longest pause, at most")[0] == "3.78 s"


def test_the_page_of_a_service(report):
    done = report(text_of("pinned-start-live.jsonl"))
    assert done.all("<h1>(.*)</h1>") == ["service pinned"]
    assert "copying collector, generations: 2, processors: 1, nursery: 1.00 MiB" in done.page
    assert {"The heap by constructor", "Threads", "Pauses"} <= set(done.charts)
    legends = {"ARR_WORDS (pinned)", "Pinned and large objects", "Major GC", "Live, by a mark"}
    assert legends <= set(done.all(">([^<>]+)</text>"))


def test_advice_comes_from_the_runtime(report):
    text = text_of("malloc-late-live.jsonl")
    [haskell], [go] = (report(text.replace('"ghc"', name)).findings for name in ('"ghc"', '"go"'))
    assert ("ForeignPtr" in haskell["reason"], "ForeignPtr" in go["reason"]) == (True, False)
    assert "cgo" in go["reason"]


@pytest.mark.parametrize("seed", patients.STORED_SEEDS)
def test_a_recording_from_the_calibration_is_right_by_every_measure(seed):
    r = recording(f"seed-{seed}")
    report = {"seconds": r.seconds[-1], "findings": findings_of(r).values()}
    marks = patients.marks_of(patients.case_of(seed), report)
    assert marks
    assert [measure for measure, is_right in marks.items() if not is_right] == []
