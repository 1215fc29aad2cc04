"""What every view of an rtss_stats can do, whichever of its fields it shows."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, TypeVar

from ._ffi import ffi, lib
from ._holder import Holder, blank, read_int64, read_uint64
from .text import code_word

_T = TypeVar("_T")

_POINTER = ffi.typeof("rtss_stats *")
_READERS = {"int64": read_int64, "uint64": read_uint64}


class Slot(NamedTuple):
    """Where this package expects a field in rtss_stats."""

    name: str
    offset: int
    type: str


def field(
    read: Callable[[Any, Holder], Any], which: object
) -> Callable[[Callable[[Any], _T]], Callable[[Any], _T]]:
    """Give a method that has only a docstring its body, in C: `read(which, self)`."""

    def with_body(method: Callable[[Any], _T]) -> Callable[[Any], _T]:
        body = functools.partial(read, which)
        body.__doc__ = method.__doc__
        return body

    return with_body


class View(Holder):
    """An immutable value that decodes a field only when asked for it."""

    __slots__ = ()
    _SLOTS: ClassVar[tuple[Slot, ...]]

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} cannot be made directly: see rtsstats.attach()")

    @property
    def _c(self) -> Any:
        """A pointer to its rtss_stats, which is valid only while this object lives."""
        return ffi.cast(_POINTER, self._address)

    @staticmethod
    def _word(code_set: str, code: int | None) -> str | None:
        return None if code is None else code_word(code_set, code)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View) or type(other) is not type(self):
            return NotImplemented
        return self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(tuple(self.__getstate__().values()))

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in self._repr_names())
        shown = ", ".join(f"{name}={value!r}" for name, value in values if value is not None)
        return f"<rtsstats.{type(self).__name__} {shown or 'with no values'}>"

    def _repr_names(self) -> list[str]:
        return [slot.name.removeprefix("gc.") for slot in self._SLOTS]

    # The state goes by name, so it outlives releases and byte orders: on loading, a name that
    # this release does not know is dropped, and a field that the state lacks is absent.

    def __getstate__(self) -> dict[str, Any]:
        values = ((slot.name, _READERS[slot.type](slot.offset, self)) for slot in self._SLOTS)
        return {name: value for name, value in values if value is not None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stats, empty = self._c, blank(View)
        stats[0] = empty._c[0]
        for slot in self._SLOTS:
            if slot.name in state:
                _store(stats, slot, state[slot.name])


def _store(stats: Any, slot: Slot, value: int) -> None:
    """Set a field of an rtss_stats, and mark it present."""
    if slot.name.startswith("gc."):
        setattr(stats.gc, slot.name.removeprefix("gc."), value)
        stats.gc.present |= 1 << (slot.offset - lib.RTSS_GC_OFFSET) // 8
    else:
        setattr(stats, slot.name, value)
        word, bit = divmod(slot.offset // 8, 64)
        stats.present[word] |= 1 << bit
