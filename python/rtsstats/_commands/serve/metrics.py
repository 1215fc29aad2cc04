"""From samples to Prometheus's metric families."""

import itertools
import math
import os
from collections.abc import Iterable, Iterator

from prometheus_client import registry
from prometheus_client.core import Metric
from prometheus_client.samples import Sample

from ..._api.stats import Stats
from ..._native._ffi import lib
from ..._native.metrics import METRICS
from ...abi._descriptors import find
from .services import Labels
from .targets import PAUSE_BOUNDS, Target, Targets

#: A process that could be read in this scrape, with all the labels of its series.
Reading = tuple[Target, Labels, Stats]


def _family(name: str, kind: str, meaning: str, series: Iterable[tuple[Labels, float]]) -> Metric:
    if kind == "counter" and not name.endswith("_total"):
        kind = "unknown"  # The library would rename one of ekg's, which lack the suffix.
    family = Metric(name.removesuffix("_total") if kind == "counter" else name, meaning, kind)
    family.samples = [Sample(name, labels, value) for labels, value in series]
    return family


class Collector(registry.Collector):
    """Each scrape takes one sample of each target. `labels` are for every series."""

    def __init__(self, targets: Targets, names: str, labels: Labels) -> None:
        self._targets = targets
        self._metrics = [metric for metric in METRICS if metric.names == names]
        self._labels = labels

    def collect(self) -> Iterator[Metric]:
        """The families of one scrape."""
        tries = [(t, self._labels | t.labels, t.read()) for t in self._targets.current]
        readings = [(target, labels, stats) for target, labels, stats in tries if stats is not None]
        skipped = self._targets.skipped
        idle_services = self._targets.services - {labels.get("service") for _, labels, _ in tries}
        missing = [{"pid": str(pid)} for pid in skipped]
        missing += [{"service": service, "replica": "0"} for service in sorted(idle_services)]
        up = [(labels, float(stats is not None)) for _, labels, stats in tries]
        up += [(self._labels | labels, 0) for labels in missing]
        yield _family("rtsstats_up", "gauge", "1 if the process could be read.", up)
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        for name, meaning, value in [
            ("targets_skipped", "Processes left out for lack of descriptors.", len(skipped)),
            ("targets", "Processes that could be read.", len(readings)),
            ("machine_memory_bytes", "The memory of this machine.", memory),
        ]:
            yield _family(f"rtsstats_{name}", "gauge", meaning, [(self._labels, value)])
        yield _family(
            "rtsstats_info", "gauge", "What the process is. Always 1.", map(_info, readings)
        )
        optional = [*self._fields(readings), *_pauses(readings), _census(readings)]
        yield from (family for family in optional if family.samples)

    def _fields(self, readings: list[Reading]) -> Iterator[Metric]:
        samples = [(labels, stats._c) for _, labels, stats in readings]
        for metric in self._metrics:
            field = find(metric.field)
            series = [
                (labels, value)
                for labels, sample in samples
                if not math.isnan(value := lib.rtssi_metric_value(metric.c, field, sample))
            ]
            yield _family(metric.name, metric.type, metric.help, series)


def _info(reading: Reading) -> tuple[Labels, float]:
    target, labels, stats = reading
    details = {
        "pid": str(target.pid),
        "runtime": str(stats.runtime),
        "runtime_version": stats.runtime_version or "",
        "command": target.command,
    }
    return labels | details, 1


def _census(readings: list[Reading]) -> Metric:
    series = [
        (labels | {"name": name, "space": space}, size)
        for target, labels, _ in readings
        for (name, space), size in (target.heap_rows or {}).items()
    ]
    meaning = "An estimate of one of the largest kinds of object in the heap, garbage included."
    return _family("rtsstats_census_bytes", "gauge", meaning, series)


def _pauses(readings: list[Reading]) -> Iterator[Metric]:
    pauses = Metric("rtsstats_gc_pause_seconds", "Every GC's pause.", "histogram")
    bounds = [*(str(float(bound)) for bound in PAUSE_BOUNDS), "+Inf"]
    unseen = []
    for target, labels, _ in readings:
        if target.pauses is None:
            continue
        counts, seconds, missed = target.pauses.state()
        unseen.append((labels, missed))
        if not missed:
            for bound, count in zip(bounds, itertools.accumulate(counts), strict=True):
                pauses.add_sample(f"{pauses.name}_bucket", labels | {"le": bound}, count)
            pauses.add_sample(f"{pauses.name}_count", labels, sum(counts))
            pauses.add_sample(f"{pauses.name}_sum", labels, seconds)
    yield pauses
    meaning = "Pauses not seen. Any ends the histogram."
    yield _family("rtsstats_gc_pauses_missed_total", "counter", meaning, unseen)
