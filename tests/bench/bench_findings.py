"""How often `report` is right, on real recordings of services whose truth is known."""

import collections
from concurrent.futures import ThreadPoolExecutor

from bench.measure import Figure
from support import patients
from support.host import BUILD
from support.workload import built

SEEDS, AT_ONCE = 210, 12
#: For each measure, the percentage of reports that may be wrong.
GOALS = {
    "within bounds": ("The true growth is outside the bounds", 5),
    "no false all-clear": ("An all-clear for a leak above its bound, or when stuck", 0),
    "no false growth": ("Growth is claimed of a healthy service", 2),
    "holder": ("A leak of 100 KiB/s or more does not get its holder", 10),
    "all-clear": ("A healthy service gets no all-clear", 20),
}
LOAD = {"requests": 20, "body": 200}
#: The settings, the runtime's flags, and the cgroup's limit in MiB.
DEATHS = [
    ({"leak": 3000}, "-M96m", None),
    ({"leak": 3000}, "-M128m -A8m -N2", None),
    ({"leak": 2000}, "-M128m -xn", None),
    ({"leak": 1500}, "-M128m -G3", None),
    ({"strings": 1500}, "-M160m", None),
    ({"leak": 2000}, "", 160),
    ({"leak": 3000}, "-c", 100),
    ({"strings": 2000}, "", 120),
    ({"shorts": 1000}, "", 160),
    ({"malloc": 3000}, "", 100),
]


def verdicts(folder):
    cases = [patients.case_of(seed) for seed in range(SEEDS)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        reports = list(pool.map(lambda c: patients.record(c, folder / f"{c.seed}.jsonl"), cases))
    marks = collections.defaultdict(list)
    for case, report in zip(cases, reports, strict=True):
        for measure, is_right in patients.marks_of(case, report).items():
            marks[measure, case.is_held_out].append(is_right)
    for is_held_out, seeds in (True, "held-out"), (False, "other"):
        for measure, (what, goal) in GOALS.items():
            all_marks = marks[measure, is_held_out]
            wrong = all_marks.count(False)
            yield Figure(what, wrong, f"Reports on {seeds} seeds", len(all_marks), goal / 100, "")


def forecasts():
    def ratio(death):
        settings, flags, limit = death
        return patients.forecast_over_truth(LOAD | settings, flags.split(), limit, 10)

    with ThreadPoolExecutor(5) as pool:
        for (settings, flags, limit), found in zip(DEATHS, pool.map(ratio, DEATHS), strict=True):
            what = f"Forecast for {next(iter(settings))} {flags} {'in a cgroup' * bool(limit)}"
            goal = 1.25 if found >= 0.6 else 0  # One that is too early is a miss too.
            yield Figure(" ".join(what.split()), found, "The real time to death", 1, goal, "")


def figures(_children):
    built("Patient.hs", "threaded")
    yield from forecasts()
    kept = BUILD / "bench/findings"  # So that a wrong report can be looked into.
    kept.mkdir(parents=True, exist_ok=True)
    yield from verdicts(kept)
