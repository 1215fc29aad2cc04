"""Numbers for people."""

from ..._native.human import duration, size


def human(value: float, unit: str = "bytes") -> str:
    """About three digits, and the unit."""
    if unit == "seconds":
        return duration(value * 1e9)
    if unit.startswith("bytes"):
        return size(value) + unit.removeprefix("bytes")
    return (f"{value:,.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}").rstrip()
