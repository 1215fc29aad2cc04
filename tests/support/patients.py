"""Services with a known truth, made from seeds, and how a report on one of them is marked."""

import json
import random
import subprocess
import time
from dataclasses import dataclass

from .cgroup import memory_cgroup
from .host import RTSSTATS, output_of
from .processes import Children, wait_for_exit
from .workload import built

KIB = 1024
ALL_CLEARS = {"steady", "levelled", "spike"}
GROWTH = {"live_growth", "outside_heap", "threads", "deep_stack"}
#: One service of each kind, whose recordings are in fixtures/report.
STORED_SEEDS = 2, 5, 20, 23, 50, 68, 74, 83, 134, 140


def start(children, settings, *rts_flags, wrapper=(), way="threaded"):
    """tests/workloads/Patient.hs, once it is at work."""
    words = [f"{name}={value}" for name, value in settings.items()]
    child = children.spawn(*wrapper, built("Patient.hs", way), *words, "+RTS", *rts_flags)
    assert child.stdout.readline() == "ready\n"
    return child


@dataclass
class Case:
    seed: int
    settings: dict
    met_after: float
    is_live: bool

    @property
    def is_held_out(self):
        """A third of the seeds, which were not looked at while the estimate was tuned."""
        return self.seed % 3 == 2

    @property
    def is_stuck(self):
        return "spin" in self.settings or "deadlock" in self.settings

    @property
    def is_healthy(self):
        return not self.is_stuck and not {"leak", "slices", "malloc", "threads"} & {*self.settings}

    @property
    def has_warmed_up(self):
        return self.met_after >= self.settings.get("warmup", 0)

    def only_fills(self, seconds):
        """Whether a batch or a cache grew for all of the recording, which no one can tell apart."""
        period, end = self.settings.get("period", 0), self.met_after + seconds
        is_filling = period > 0 and (self.met_after - 1) // period == (end - 1) // period
        return is_filling or self.settings.get("warmup", 0) > end - 1

    def in_heap(self):
        """The lasting growth of live data, in bytes a second. A slice has 80 bytes of its own."""
        return KIB * self.settings.get("leak", 0) + self.settings.get("slices", 0) // 32 * 32848

    def outside(self):
        return KIB * self.settings.get("malloc", 0)


def case_of(seed):
    chance = random.Random(seed)

    def spread(low, high):
        return round(low * (high / low) ** chance.random())

    settings = {"requests": spread(2, 40), "body": spread(10, 1500)}
    if chance.random() < 0.4:
        settings["constant"] = spread(2000, 30_000)
    if chance.random() < 0.4:
        period = chance.choice([1, 2, 3, 5, 8, 13, 20, 30, 45])
        settings |= {"period": period, "batch": min(spread(200, 5000), 40_000 // period)}
    if chance.random() < 0.25:
        settings |= {"cache": spread(200, 2000), "warmup": chance.randint(2, 15)}
    faults = {
        "leak": (38, spread(10, 5000)),
        "slices": (5, 32 * spread(10, 60)),
        "malloc": (7, spread(100, 3000)),
        "threads": (5, spread(5, 50)),
        "spin": (2, 1),
        "deadlock": (2, 1),
        None: (41, 0),
    }
    [fault] = chance.choices([*faults], [weight for weight, _ in faults.values()])
    if fault:
        settings[fault] = faults[fault][1]
    return Case(seed, settings, round(chance.uniform(1, 20), 1), chance.random() < 0.7)


def record(case, saved):
    """The JSON of a real `report`, which decides for itself how long to record."""
    with Children() as children:
        child = start(children, case.settings, *["-N2"] * ("spin" in case.settings))
        time.sleep(case.met_after)
        argv = [RTSSTATS, "report", f"--pid={child.pid}", "--format=json", f"--save={saved}"]
        done = subprocess.run(argv + ["--live"] * case.is_live, capture_output=True, check=True)
    return json.loads(done.stdout)


def marks_of(case, report):
    """Whether the report is right, by each measure that applies to the case."""
    found = {finding["id"]: finding for finding in report["findings"]}
    is_clear = bool(ALL_CLEARS & {*found})
    if case.is_stuck:
        return {
            "no false all-clear": not is_clear,
            "stuck": bool({"stalled", "deadlock", "cpu_bound"} & {*found}),
        }
    if "threads" in case.settings:
        return {"no false all-clear": not is_clear, "threads": "threads" in found}
    if case.only_fills(report["seconds"]):
        return {}

    def is_within(name, finding):
        truths = {
            "live_growth": case.in_heap(),
            "old_growth": case.in_heap(),
            "outside_heap": case.outside(),
        }
        least, most = (finding[f"bytes_per_second_at_{end}"] for end in ("least", "most"))
        truth = truths.get(name, case.in_heap() + case.outside())
        return (least or 0) <= truth <= (float("inf") if most is None else most)

    bounded = {"live_growth", "old_growth", "outside_heap", "unknown", *ALL_CLEARS} & {*found}
    marks = {"within bounds": all(is_within(name, found[name]) for name in bounded)}
    marks["no false all-clear"] = not is_clear or marks["within bounds"]
    if case.is_healthy and case.has_warmed_up:
        marks["no false growth"] = not GROWTH & {*found}
        if case.is_live:
            marks["all-clear"] = is_clear
    if case.is_live and case.in_heap() >= 100 * KIB:
        marks["holder"] = "Main.Leak " in (found.get("live_growth", {}).get("retainer") or "") + " "
    return marks


def forecast_over_truth(settings, rts_flags, cgroup_mib=None, seconds=6, way="threaded"):
    """The forecast time to the limit, divided by the time that the process then really had."""
    with Children() as children:
        cgroup = children.enter_context(memory_cgroup()) if cgroup_mib else None
        if cgroup:
            cgroup.leave_free(cgroup_mib << 20)
        wrapper = cgroup.wrapper if cgroup else ()
        child = start(children, settings, *rts_flags, wrapper=wrapper, way=way)
        time.sleep(1)
        argv = ["report", f"--pid={child.pid}", "--format=json", f"--for={seconds}"]
        findings = json.loads(output_of(RTSSTATS, *argv))["findings"]
        since = time.monotonic()
        wait_for_exit(child.pid)
        left = time.monotonic() - since
    forecasts = [each["seconds_to_limit"] for each in findings if each["id"] == "near_limit"]
    return (forecasts[0] if forecasts and forecasts[0] is not None else float("inf")) / left
