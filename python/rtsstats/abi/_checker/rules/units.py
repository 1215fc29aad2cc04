"""The units that names state, as pause_ms and timeoutSeconds do."""

from ..model import words_of

#: For each thing that is measured, its units, each with its spellings.
_MEASURES = {
    "time": "ns/nsec/nano/nanosec/nanosecond us/usec/micro/microsec/microsecond "
    "ms/msec/milli/millisec/millisecond s/sec/second minute hour day tick/jiffies cycle",
    "size": "bit/nbit byte/nbyte/octet kb/kib/kbyte/kilobyte mb/mib/mbyte/megabyte "
    "gb/gib/gigabyte word/nword block/nblock page/npage sector",
    "rate": "hz khz mhz ghz bps kbps mbps",
    "angle": "deg/degree rad/radian",
    "length": "mm cm km meter/metre inch/inches px/pixel",
    "share": "percent/pct permille ppm",
    "order": "be le",
}
_UNITS = {
    (spelling + plural).upper(): (measure, unit)
    for measure, units in _MEASURES.items()
    for unit in units.split()
    for spelling in unit.split("/")
    for plural in ("", "s" * (len(spelling) > 2))
}


def _unit_of(name: str) -> tuple[str, str] | None:
    """Most names end with it. Some start with it, as ms_timeout does."""
    words = words_of(name)
    ends = words[-1:] + [word for word in words[:1] if len(word) > 1]
    return next((_UNITS[word] for word in ends if word in _UNITS), None)


def changes_unit(old_name: str, new_name: str) -> bool:
    """Whether a rename, such as pause_ms to pause_ns, shows that the number means another thing."""
    was, now = _unit_of(old_name), _unit_of(new_name)
    if not (was and now and was != now):
        return False
    rest = [[w for w in words_of(name) if w not in _UNITS] for name in (old_name, new_name)]
    is_qualified = all(words_of(name)[-1] in _UNITS for name in (old_name, new_name)) and all(rest)
    # A lone `s` that becomes `bytes` was a string, and page_count may become block_size.
    return is_qualified or (was[0] == now[0] and rest[0] == rest[1])
