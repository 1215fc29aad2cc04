"""From samples to Prometheus's metric families."""

import itertools
import operator
from collections.abc import Callable, Iterator

from prometheus_client import registry
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)

from .._metrics import METRICS
from .._stats import Stats
from .targets import PAUSE_BOUNDS, Target, Targets

CONVERSIONS: dict[str, Callable[[int], float]] = {
    "none": float,
    "seconds": lambda ns: ns / 10**9,
    "milliseconds": lambda ns: (ns + 500_000) // 10**6,
    "mebibytes": lambda size: size // 2**20,
    "ratio": lambda percent: percent / 100,
}


class Collector(registry.Collector):
    """Each scrape takes one sample of each target."""

    def __init__(self, targets: Targets, names: str) -> None:
        self._targets = targets
        self._metrics = [metric for metric in METRICS if metric.names == names]

    def collect(self) -> Iterator[Metric]:
        """The families of one scrape."""
        readings = [(target, target.read()) for target in self._targets.current]
        samples = [(target, stats) for target, stats in readings if stats is not None]
        up = GaugeMetricFamily("rtsstats_up", "1 if the process could be read.", labels=["pid"])
        for target, stats in readings:
            up.add_metric([str(target.pid)], stats is not None)
        skipped = self._targets.skipped
        for pid in skipped:
            up.add_metric([str(pid)], 0)
        yield up
        yield GaugeMetricFamily(
            "rtsstats_targets_skipped", "Processes left out for lack of descriptors.", len(skipped)
        )
        yield GaugeMetricFamily("rtsstats_targets", "Processes that could be read.", len(samples))
        yield _info(samples)
        yield from self._fields(samples)
        yield from _pauses([target for target, _ in samples])

    def _fields(self, samples: list[tuple[Target, Stats]]) -> Iterator[Metric]:
        labelled = [({"pid": str(target.pid)}, stats) for target, stats in samples]
        for metric in self._metrics:
            name, kind = metric.name, metric.type
            if kind == "counter":  # The library would rename one of ekg's, which lack the suffix.
                name, kind = (
                    name.removesuffix("_total"),
                    kind if name.endswith("_total") else "unknown",
                )
            family = Metric(name, metric.help, kind)
            value_of, convert = operator.attrgetter(metric.field), CONVERSIONS[metric.conversion]
            for labels, stats in labelled:
                if (value := value_of(stats)) is not None:
                    family.add_sample(metric.name, labels, convert(value))
            if family.samples:
                yield family


def _info(samples: list[tuple[Target, Stats]]) -> Metric:
    labels = ["pid", "runtime", "runtime_version", "command"]
    info = GaugeMetricFamily("rtsstats_info", "What the process is. Always 1.", labels=labels)
    for target, stats in samples:
        info.add_metric(
            [str(target.pid), str(stats.runtime), stats.runtime_version or "", target.command], 1
        )
    return info


def _pauses(targets: list[Target]) -> Iterator[Metric]:
    pauses = HistogramMetricFamily("rtsstats_gc_pause_seconds", "Every GC's pause.", labels=["pid"])
    unseen = CounterMetricFamily(
        "rtsstats_gc_pauses_missed", "Pauses not seen. Any ends the histogram.", labels=["pid"]
    )
    for target in targets:
        if target.pauses is None:
            continue
        counts, seconds, missed = target.pauses.state()
        unseen.add_metric([str(target.pid)], missed)
        if not missed:
            bounds = [*(str(float(bound)) for bound in PAUSE_BOUNDS), "+Inf"]
            pauses.add_metric(
                [str(target.pid)],
                list(zip(bounds, itertools.accumulate(counts), strict=True)),
                seconds,
            )
    yield from (family for family in (pauses, unseen) if family.samples)
