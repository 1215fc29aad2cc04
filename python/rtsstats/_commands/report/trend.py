"""Whether a quantity grows, is level, or does neither clearly.

Memory swings with the load and with each GC, so a trend is judged by floors: the least value in
each quarter of the time.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .recording import Column
from .units import MIB, human


class Margins(NamedTuple):
    """A rise above `noise` is growth, and one within `tolerance` is none. Between is doubt.

    So is a smaller rise, if each floor is more than `creep` above the one before.
    """

    noise: float
    noise_share: float
    tolerance: float
    creep: float


class Point(NamedTuple):
    seconds: float
    value: float


@dataclass
class Trend:
    """`floors` has one point for each quarter that has values, so at least two."""

    floors: list[Point]
    margins: Margins
    peak: float
    #: How far the last value is above all that came in the quarter before its own.
    last_excess: float
    count: int
    start: float
    stop: float

    @property
    def end(self) -> Point:
        return self.floors[-1]

    @property
    def base(self) -> Point:
        """The lowest floor before the last."""
        return min(self.floors[:-1], key=lambda point: point.value)

    @property
    def rise(self) -> float:
        return self.end.value - self.base.value

    @property
    def noise(self) -> float:
        return max(self.margins.noise, self.margins.noise_share * self.base.value)

    @property
    def _late_rise(self) -> float:
        return self.end.value - self.floors[-2].value

    @property
    def grows(self) -> bool:
        """It rose, and has not stopped. Steady growth has a third of its rise in the last step."""
        goes_on = self._late_rise > min(self.noise, self.rise / 8)
        return self.rise > self.noise and goes_on

    @property
    def is_level(self) -> bool:
        """It did not rise, or has stopped."""
        tolerance = self.margins.tolerance
        # Growth that starts within the last quarter leaves that quarter's floor where it was.
        if self.grows or self.last_excess > max(tolerance, self.noise / 4):
            return False
        steps = [after.value - before.value for before, after in pairwise(self.floors)]
        if len(steps) > 1 and min(steps) > self.margins.creep:
            return False
        return self.rise <= tolerance or self._late_rise <= min(tolerance, self.rise / 8)

    @property
    def rate(self) -> float:
        """Per second. Of four quarters the first is left out, since it may be a warm-up."""
        earlier = self.floors[1:-1] if len(self.floors) == 4 else self.floors[:-1]
        since = min(reversed(earlier), key=lambda point: point.value)
        return (self.end.value - since.value) / (self.end.seconds - since.seconds)

    def __str__(self) -> str:
        since = self.base if self.rise > self.noise else self.floors[0]
        span = human(self.end.seconds - since.seconds, "seconds")
        return f"from {human(since.value)} to {human(self.end.value)} in {span}"


AFTER_MAJOR_GCS = Margins(2 * MIB, 0.02, MIB / 4, 4096)
#: A mark is exact.
MARKED = Margins(MIB, 0.005, MIB / 4, 4096)
#: Runtimes and malloc take memory from the kernel in large pieces.
COARSE = Margins(2 * MIB, 0.02, MIB, MIB / 4)


def trend_of(seconds: Column, values: Column, margins: Margins) -> Trend | None:
    """None unless there are values at two different times."""
    known = ~np.isnan(values)
    seconds, values = seconds[known], values[known]
    if len(seconds) < 2 or seconds[-1] <= seconds[0]:
        return None
    cuts = np.searchsorted(seconds, np.linspace(seconds[0], seconds[-1], 5)[1:-1])
    quarters = list(pairwise(sorted({0, *cuts.tolist(), len(seconds)})))
    if len(quarters) < 2:
        return None
    lowest = [start + int(np.argmin(values[start:stop])) for start, stop in quarters]
    return Trend(
        floors=[Point(float(seconds[at]), float(values[at])) for at in lowest],
        margins=margins,
        peak=float(np.max(values)),
        last_excess=float(values[-1] - np.max(values[slice(*quarters[-2])])),
        count=len(seconds),
        start=float(seconds[0]),
        stop=float(seconds[-1]),
    )
