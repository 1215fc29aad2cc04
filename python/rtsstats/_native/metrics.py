"""The Prometheus metrics of each set of names."""

import itertools
from typing import Any, NamedTuple

from ._ffi import lib
from .text import decode


class Metric(NamedTuple):
    """One metric, under its full name. `c` is its rtssi_metric."""

    names: str
    name: str
    type: str
    field: str
    help: str
    c: Any


METRICS = [
    Metric._make([*map(decode, (c.names, c.name, c.type, c.field, c.help)), c])
    for c in itertools.takewhile(bool, map(lib.rtssi_metric_at, itertools.count()))
]
