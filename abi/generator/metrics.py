"""The Prometheus metrics of each set of names."""

from typing import NamedTuple

from .c_tables import c_array, c_string
from .manifest import NOTICE, Field, Manifest, read_toml

# These identify or date a sample, which Prometheus does with labels and its own clock.
NOT_METRICS = "Sample"


class Metric(NamedTuple):
    names: str
    name: str
    type: str
    field: str
    conversion: str
    help: str


def _own(field: Field) -> Metric:
    name = f"rtsstats_{field.flat_name}"
    if field.unit == "ns":
        name = name.removesuffix("_ns") + "_seconds"
    if field.unit == "percent":
        name = name.removesuffix("_percent") + "_progress_ratio"
    if field.name.startswith("user_counter_"):  # promtool allows no type in a name.
        name = name.replace("counter_", "")
    if field.name == "threads_total":  # Only a counter may end in _total.
        name = name.removesuffix("_total")
    conversion = {"ns": "seconds", "percent": "ratio"}.get(field.unit, "none")
    doc = field.doc.replace(", from 0 to 100", "")
    if field.kind == "counter":
        return Metric("rtsstats", f"{name}_total", "counter", field.name, conversion, doc)
    return Metric("rtsstats", name, "gauge", field.name, conversion, doc)


def _metrics(manifest: Manifest) -> list[Metric]:
    docs = {field.name: field.doc for field in manifest.fields}
    measures = [f for f in manifest.fields if f.group != NOT_METRICS and f.kind != "code"]
    return [_own(field) for field in measures] + [
        Metric(names, name, kind, field, next(iter(conversion), "none"), docs[field])
        for names, entries in read_toml(manifest.directory / "metrics.toml").items()
        for name, kind, field, *conversion in entries
        if field in docs
    ]


def c_table(manifest: Manifest) -> str:
    rows = [
        f"{{{', '.join(map(c_string, (m.names, m.name, m.type, m.field, m.help)))}, "
        f"TO_{m.conversion.upper()}}}"
        for m in _metrics(manifest)
    ]
    return f"/* {NOTICE} */\n" + c_array("static const rtssi_metric metrics", rows)
