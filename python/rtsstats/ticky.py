"""Ticky-ticky counters, which say what function allocated.

>>> profile = rtsstats.ticky.read_file("app.ticky")
>>> max(profile.counters, key=lambda counter: counter.alloc).name
"""

import functools
import itertools
import json
import os
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

from ._native._ffi import ffi, lib
from ._native.checks import check_number, check_pid
from ._native.errors import InvalidError, SystemCallError, last_error
from ._native.text import c_string, decode, encode, encode_path

__all__ = [
    "Counter",
    "Function",
    "Profile",
    "diff",
    "read_file",
    "read_pid",
    "read_self",
    "tick",
    "tick_histogram",
]

_ORDERS = {
    "alloc": lib.RTSSI_BY_ALLOC,
    "entries": lib.RTSSI_BY_ENTRIES,
    "allocd": lib.RTSSI_BY_ALLOCD,
}
_LAST_BIN = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Counter:
    """One function's figures. `alloc` is the bytes allocated by it, and `allocd` those for it."""

    name: str
    entries: int
    alloc: int
    allocd: int
    arity: int
    arg_kinds: str


def _counter_from(c: Any) -> Counter:
    return Counter(
        name=decode(c.name),
        entries=c.entries,
        alloc=c.alloc,
        allocd=c.allocd,
        arity=c.arity,
        arg_kinds=decode(c.arg_kinds),
    )


class Profile:
    """All counters at one moment, as `read_file`, `read_pid` and `read_self` return them."""

    def __init__(self, reader: Callable[[Any, Any], int]) -> None:
        place = ffi.new("rtss_ticky **")
        if reader(place, lib.rtsspy_error()) != lib.RTSS_OK:
            raise last_error()
        self._c = ffi.gc(place[0], lib.rtss_ticky_free)
        # Not functools.cached_property: before Python 3.12 its lock can hang a forked child.
        self._counters: tuple[Counter, ...] | None = None
        self._globals: dict[str, int | None] | None = None

    def _each(self, at: Callable[[Any, int], Any]) -> Iterator[Any]:
        return itertools.takewhile(bool, (at(self._c, index) for index in itertools.count()))

    @property
    def counters(self) -> tuple[Counter, ...]:
        """The functions' counters, in their source's order."""
        if self._counters is None:
            self._counters = tuple(map(_counter_from, self._each(lib.rtss_ticky_counter_at)))
        return self._counters

    @property
    def globals(self) -> Mapping[str, int | None]:
        """The global counters and the histograms' bins. One that is not valid is None."""
        if self._globals is None:
            listed = self._each(lib.rtss_ticky_global_at)
            self._globals = {decode(g.name): g.value if g.present else None for g in listed}
        return types.MappingProxyType(self._globals)

    def show(
        self,
        format: str = "table",
        *,
        sort: str = "alloc",
        top: int = 20,
        filter: str | None = None,
        by_module: bool = False,
    ) -> str:
        """What `rtsstats ticky show` prints as a "table", "json" or "csv"."""
        return _render(lib.rtssi_ticky_show, format, [self], sort, top, filter, by_module)

    def as_dict(self) -> dict[str, Any]:
        """The object that `rtsstats ticky show --format json` prints."""
        return dict(json.loads(self.show("json")))

    def write_report(self, file: BinaryIO) -> None:
        """Write GHC's report to a file that has a descriptor."""
        _write(file, functools.partial(lib.rtss_ticky_write_report, self._c))

    def write_eventlog(
        self, file: BinaryIO, *, previous: "Profile | None" = None, end: bool = True
    ) -> None:
        """Write a GHC eventlog to a file that has a descriptor.

        For a log of several samples, pass `end=False` until the last, and from the second on the
        `previous` profile of the same process.
        """
        before = ffi.NULL if previous is None else previous._c
        _write(file, functools.partial(lib.rtss_ticky_write_eventlog, before, self._c))
        if end:
            _write(file, functools.partial(lib.rtss_ticky_write_eventlog, self._c, ffi.NULL))


def _write(file: BinaryIO, writer: Callable[[int, Any], int]) -> None:
    file.flush()
    if writer(file.fileno(), lib.rtsspy_error()) != lib.RTSS_OK:
        raise last_error()


def _render(
    printer: Callable[..., bool],
    format: str,
    profiles: list[Profile],
    sort: str,
    top: int,
    filter: str | None,
    by_module: bool,
) -> str:
    if format not in ("table", "json", "csv") or sort not in _ORDERS:
        raise InvalidError(
            f"the format must be table, json or csv, and the order one of {', '.join(_ORDERS)}"
        )
    wanted = c_string(filter)
    query = ffi.new(
        "rtssi_ticky_query *",
        [_ORDERS[sort], wanted, bool(by_module), check_number("top", top, highest=2**31)],
    )
    arguments = encode(format), *(profile._c for profile in profiles), query
    text, length = ffi.new("char **"), ffi.new("size_t *")
    stream = lib.open_memstream(text, length)
    printed = stream and printer(stream, *arguments)
    try:
        if not stream or lib.fclose(stream) != 0 or not printed:
            raise SystemCallError("out of memory")
        return str(ffi.unpack(text[0], length[0]).decode())
    finally:
        lib.free(text[0])


def read_file(path: str | bytes | os.PathLike[str]) -> Profile:
    """Read a report, rows from one, or an eventlog. `BadDataError` names the line or offset."""
    return Profile(functools.partial(lib.rtss_ticky_read_file, encode_path(path)))


def read_pid(pid: int, *, ghc_layout: str | None = None) -> Profile:
    """Read a running -ticky GHC program, or one that counts and has exported a recorder.

    The argument `ghc_layout` and the errors are those of `rtsstats.attach`.
    """
    layout = c_string(ghc_layout)
    options = ffi.new("rtss_options *", {"size": ffi.sizeof("rtss_options"), "ghc_layout": layout})
    return Profile(functools.partial(lib.rtss_ticky_read_pid, check_pid(pid), options))


def read_self() -> Profile:
    """Read what this process has counted, in Python or in C. This resets nothing."""
    return Profile(lib.rtss_ticky_read_self)


def diff(
    before: Profile,
    after: Profile,
    format: str = "table",
    *,
    top: int = 20,
    filter: str | None = None,
    by_module: bool = False,
) -> str:
    """What `rtsstats ticky diff` prints as a "table", "json" or "csv"."""
    return _render(lib.rtssi_ticky_diff, format, [before, after], "alloc", top, filter, by_module)


def _bump(words: Any, index: int, amount: int) -> None:
    lib.rtsspy_bump(words + index, check_number("the amount", amount))


def _checked(name: str, is_sound: bool) -> bytes:
    """The library would take a bad name in silence, and refuse every later reading."""
    if not is_sound or not 0 < len(encode(name)) < 4096:
        raise InvalidError(
            f"{name!r} cannot name a counter: a global's name is a C identifier, and none is "
            "empty or above 4,095 bytes"
        )
    return encode(name)


class Function:
    """Counts for one function of a runtime that is written in Python. Any thread may use it."""

    __slots__ = ("_words",)

    def __init__(self, name: str, arg_kinds: str = "") -> None:
        arguments = _checked(name, len(encode(arg_kinds)) < 4096), len(arg_kinds), encode(arg_kinds)
        self._words = lib.rtss_ticky_register(*arguments)

    def enter(self) -> None:
        """The function was entered."""
        _bump(self._words, 0, 1)

    def alloc(self, size: int) -> None:
        """It allocated so many bytes."""
        _bump(self._words, 1, size)

    def allocd(self, size: int) -> None:
        """So many bytes were allocated for it."""
        _bump(self._words, 2, size)


@functools.cache
def _global(name: str, is_histogram: bool) -> Any:
    register = lib.rtss_ticky_register_histogram if is_histogram else lib.rtss_ticky_register_global
    return register(_checked(name, name.isascii() and name.isidentifier()))


def tick(name: str, amount: int = 1) -> None:
    """Add to a global counter: one of GHC's, such as "ALLOC_CON_ctr", or a new one."""
    _bump(_global(name, False), 0, amount)


def tick_histogram(name: str, value: int) -> None:
    """Count a value in a histogram, such as "RET_NEW_hst". Its last bin is for 8 and up."""
    _bump(_global(name, True), min(check_number("the value", value), _LAST_BIN), 1)
