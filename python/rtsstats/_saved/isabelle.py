"""Isabelle's lines of properties."""

from .values import Sample, sample_of

#: What Isabelle keeps in the user counters, in their order.
TASKS = ("tasks_ready", "tasks_pending", "tasks_running", "tasks_passive", "tasks_urgent")
WORKERS = ("workers_total", "workers_active", "workers_waiting")
_PROPERTIES = {
    "now": "sampled_ns",
    "time_elapsed": "mutator_elapsed_ns",
    "time_elapsed_gc": "gc_elapsed_ns",
    "full_gcs": "major_gcs",
    "partial_gcs": "partial_gcs",
    "size_heap": "heap_bytes",
    "size_heap_free_last_gc": "heap_free_last_gc_bytes",
    "threads_total": "threads_total",
    "threads_in_ml": "threads_running",
    **{f"threads_wait_{on}": f"threads_wait_{on}" for on in ("io", "mutex", "condvar", "signal")},
    **{key: f"user_counter_{index}" for index, key in enumerate(TASKS + WORKERS)},
}


def _number_or_text(text: str) -> int | float | str | None:
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:  # noqa: PERF203
            pass
    return text or None


def parse(line: str) -> Sample:
    """Each property under its own name, and under that of our field if there is one."""
    sample: Sample = {"format_version": 1}
    pairs = line.lower().split(",")
    if len(pairs) != line.count("=") or line.count("now=") > 1:
        raise ValueError("not a list of key=value")
    for pair in pairs:
        key, _, text = map(str.strip, pair.partition("="))
        number = text.replace("~", "-")  # Older releases print ML's minus sign, as in 9.9E~5.
        sample[key] = _number_or_text(number)
        if name := _PROPERTIES.get(key):
            try:
                sample[name] = round(float(number) * 1e9) if name.endswith("_ns") else int(number)
            except (ValueError, OverflowError):
                raise ValueError(f"{key} is not a number") from None
    if "major_gcs" in sample and "partial_gcs" in sample:
        sample["gcs"] = sample["major_gcs"] + sample["partial_gcs"]
    sample["sampled_unix_ns"] = sample.get("sampled_ns")
    return sample_of(sample)
