"""What every view of an rtss_stats can do, whichever of its fields it shows."""

from typing import Any, ClassVar, NamedTuple

from ._ffi import ffi, lib
from ._text import code_word


class Slot(NamedTuple):
    """Where this package expects a field in rtss_stats."""

    name: str
    offset: int
    type: str


def blank_stats() -> Any:
    """An rtss_stats with every field absent."""
    head = {"size": ffi.sizeof("rtss_stats"), "abi_version": lib.RTSS_ABI_VERSION}
    return ffi.new("rtss_stats *", head)[0]


class View:
    """An immutable value that decodes a field only when asked for it."""

    __slots__ = ("_c",)
    _c: Any  # an rtss_stats that nothing writes to any more
    _SLOTS: ClassVar[tuple[Slot, ...]]

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} cannot be made directly: see rtsstats.attach()")

    # These test the masks themselves, since zeros are common and a call into C is slower.

    def _zero(self, word: int, bit: int) -> int | None:
        return 0 if self._c.present[word] >> bit & 1 else None

    def _gc_zero(self, bit: int) -> int | None:
        return 0 if self._c.gc.present >> bit & 1 else None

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
        pointer = ffi.addressof(self._c)
        return {
            slot.name: getattr(*self._locate(slot))
            for slot in self._SLOTS
            if lib.rtsspy_has(pointer, slot.offset)
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._c = blank_stats()
        for slot in self._SLOTS:
            if slot.name in state:
                struct, member = self._locate(slot)
                setattr(struct, member, state[slot.name])
                self._mark_present(slot)

    def _locate(self, slot: Slot) -> tuple[Any, str]:
        in_gc, _, member = slot.name.rpartition(".")
        return self._c.gc if in_gc else self._c, member

    def _mark_present(self, slot: Slot) -> None:
        if slot.name.startswith("gc."):
            self._c.gc.present |= 1 << (slot.offset - lib.RTSS_GC_OFFSET) // 8
        else:
            word, bit = divmod(slot.offset // 8, 64)
            self._c.present[word] |= 1 << bit
