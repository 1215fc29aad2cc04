"""Numbers for people."""

MIB = 2**20

_SCALES: dict[str, list[tuple[float, str]]] = {
    "bytes": [(1, "B"), (2**10, "KiB"), (2**20, "MiB"), (2**30, "GiB"), (2**40, "TiB")],
    "seconds": [(1e-6, "µs"), (1e-3, "ms"), (1, "s"), (60, "min"), (3600, "h"), (86400, "days")],
}
_SCALES["bytes/s"] = [(size, f"{name}/s") for size, name in _SCALES["bytes"]]


def scale_for(value: float, unit: str) -> tuple[float, str]:
    """The divisor and the name that suit a value of this size."""
    scales = _SCALES.get(unit, [(1, unit)])
    return max((scale for scale in scales if 2 * scale[0] <= abs(value)), default=scales[0])


def human(value: float, unit: str = "bytes") -> str:
    """About three digits, and the unit."""
    size, name = scale_for(value, unit)
    value /= size
    return (f"{value:,.0f} {name}" if abs(value) >= 100 else f"{value:.3g} {name}").rstrip()
