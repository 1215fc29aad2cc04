"""Samples, and the deltas between them."""

from typing import Any

from .._generated.fields import Fields
from .._native._ffi import ffi, lib
from .._native._holder import blank
from .._native.errors import InvalidError, last_error
from ..abi._descriptors import find

FORMAT_VERSION = 1


class _Sample(Fields):
    __slots__ = ("_runtime_version",)
    _runtime_version: str | None

    @property
    def runtime_version(self) -> str | None:
        """The runtime's version, such as "9.6.4"."""
        return self._runtime_version

    def _as_dict(self, flat: bool) -> dict[str, Any]:
        result: dict[str, Any] = {"runtime_version": self._runtime_version}
        gc = self.gc
        for slot in self._SLOTS:
            in_gc, _, member = slot.name.rpartition(".")
            if not in_gc:
                result[member] = getattr(self, member)
            elif flat:
                result[f"last_gc_{member}"] = getattr(gc, member)
            else:
                result.setdefault("gc", {})[member] = getattr(gc, member)
        return result

    def _repr_names(self) -> list[str]:
        return [
            "pid",
            "runtime",
            "runtime_version",
            "gcs",
            "major_gcs",
            "allocated_bytes",
            "major_live_bytes",
            "gc_elapsed_ns",
        ]

    def __getstate__(self) -> dict[str, Any]:
        return {"runtime_version": self._runtime_version, **super().__getstate__()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._runtime_version = state.get("runtime_version")


class Stats(_Sample):
    """One immutable sample. A field that the runtime does not give is None, never 0.

    Samples can be compared, hashed and pickled. `after - before` is a `Delta`, and `bytes(stats)`
    is the C struct rtss_stats.
    """

    __module__ = "rtsstats"
    __slots__ = ()

    def as_dict(self, *, flat: bool = False) -> dict[str, Any]:
        """The object that `rtsstats get --format json` prints.

        With `flat`, the fields of `gc` are not nested but named `last_gc_live_bytes` and so on,
        which suits a table.
        """
        return {"format_version": FORMAT_VERSION, **self._as_dict(flat)}

    def __sub__(self, before: "Stats") -> "Delta":
        """What happened since `before`, which must be an earlier sample of the same process."""
        if not isinstance(before, Stats):
            return NotImplemented
        delta = blank(Delta)
        delta._runtime_version = self._runtime_version
        if lib.rtss_delta(before._c, self._c, delta._c, lib.rtsspy_error()) != lib.RTSS_OK:
            raise last_error()
        return delta

    def __bytes__(self) -> bytes:
        return bytes(ffi.buffer(self._c))


class Delta(_Sample):
    """What happened between two samples, as `after - before`.

    It has the fields of `Stats`. Each counter holds its rise, so `sampled_ns` is the interval.
    A counter that either sample lacks is None, as is `process_start_ns`. Every other field is that
    of `after`.
    """

    __module__ = "rtsstats"
    __slots__ = ()

    def rate(self, name: str) -> float | None:
        """A counter's rise per second, in its own unit: `delta.rate("allocated_bytes")`.

        It is None if the counter is absent or no time has passed. A name that is not a counter's
        raises `InvalidError`.
        """
        per_second = ffi.new("double *")
        status = lib.rtss_rate(self._c, find(name), per_second)
        if status == lib.RTSS_ERR_ABSENT:
            return None
        if status != lib.RTSS_OK:
            raise InvalidError(f"{name} is not a counter, so it has no rate; read it as it is")
        return float(per_second[0])

    def as_dict(self, *, flat: bool = False) -> dict[str, Any]:
        """As `Stats.as_dict`, but with no `format_version`, lest it be taken for a sample."""
        return self._as_dict(flat)

    def _repr_names(self) -> list[str]:
        return [*super()._repr_names(), "sampled_ns"]
