"""Publish the statistics of a runtime or collector that is written in Python.

>>> with Recorder("mylang", export=True) as recorder:
...     with recorder.collection(major=True) as gc:
...         gc.live_bytes = collect()
...     recorder.add("threads_total", 1)
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

from ._generated.fields import GCDetails
from ._native._ffi import ffi, lib
from ._native.checks import INT64_MAX, check_number
from ._native.errors import Error, InvalidError, last_error, warn_not_exported
from ._native.text import c_string, code_word, encode
from .abi._descriptors import find

__all__ = ["Collection", "Recorder"]

_GC_FIELDS = {slot.name.removeprefix("gc.") for slot in GCDetails._SLOTS} - {"number"}
_GC_STATES = {
    name.removeprefix("RTSS_GC_STATE_").lower(): getattr(lib, name)
    for name in dir(lib)
    if name.startswith("RTSS_GC_STATE_")
}
_UNDER_WAY = "a collection is under way; leave its `with` block before recording another"


class Recorder:
    """The statistics of one runtime. It keeps the totals and maxima of the GCs that it is given.

    Any thread may call any method at any time. A call that raises `InvalidError` changes nothing.
    As a context manager it closes itself.

    Args:
        name: 1 to 31 letters, digits and "._+-". No other recorder of the process may have it.
        version: The runtime's version, spelt like a name.
        timing: Keep times, as GHC does with +RTS -T. They count from now. Unlike in C, this
            is on unless you refuse it.
        export: Let other processes read it, as RTSSTATS_EXPORT=1 in the environment also does.
            If that fails there is a `RuntimeWarning`, and recording goes on in private.
        callback: Called with each GC once it is recorded, on the thread that recorded it. What it
            raises goes to that caller.
        prior_gcs: Collections that ran before now. `gcs` starts there.
        prior_major_gcs: How many of those were major.
    """

    __slots__ = ("__weakref__", "_callback", "_name", "_place")

    def __init__(
        self,
        name: str,
        *,
        version: str | None = None,
        timing: bool = True,
        export: bool = False,
        callback: Callable[[GCDetails], object] | None = None,
        prior_gcs: int = 0,
        prior_major_gcs: int = 0,
    ) -> None:
        if callback is not None and not callable(callback):
            raise TypeError(f"the callback must be callable, not {type(callback).__name__}")
        self._name = name
        self._callback = callback
        self._place = ffi.gc(ffi.new("rtss_recorder **"), lib.rtsspy_destroy)
        options = ffi.new("rtss_recorder_options *")
        options.size = ffi.sizeof("rtss_recorder_options")
        options.flags = lib.RTSS_RECORDER_TIMING if timing else 0
        options.prior_gcs = check_number("prior_gcs", prior_gcs)
        options.prior_major_gcs = check_number("prior_major_gcs", prior_major_gcs)
        options.version = _keep_alive = c_string(version)
        if lib.rtsspy_create(self._place, encode(name), options, lib.rtsspy_error()) != lib.RTSS_OK:
            raise last_error()
        if export or os.environ.get("RTSSTATS_EXPORT") == "1":
            try:
                self.export()
            except Error as error:
                warn_not_exported(name, error, stacklevel=2)

    @property
    def name(self) -> str:
        """What readers choose it by."""
        return self._name

    @property
    def timing(self) -> bool:
        """Whether it keeps times. False after `close`."""
        return bool(lib.rtsspy_flags(self._place) & lib.RTSS_RECORDER_TIMING)

    @property
    def exported(self) -> bool:
        """Whether other processes can read it."""
        return bool(lib.rtsspy_flags(self._place) & lib.RTSS_RECORDER_EXPORTED)

    def export(self) -> None:
        """Let other processes read it by pid. After a `SystemCallError` it goes on in private."""
        if lib.rtsspy_export(self._place, lib.rtsspy_error()) != lib.RTSS_OK:
            raise last_error() if self._place[0] else self._closed_error()

    def init_done(self, *, cpu_ns: int | None = None, elapsed_ns: int | None = None) -> None:
        """Say that start-up is over. The clocks supply a time that is not given."""
        times = _optional("cpu_ns", cpu_ns), _optional("elapsed_ns", elapsed_ns)
        self._check(
            lib.rtsspy_init_done(self._place, *times),
            "start-up can end only once, and before any collection or update",
        )

    def record_gc(self, **fields: int | None) -> GCDetails:
        """Record a finished GC from the fields of `GCDetails`, and return it with its number.

        No clock is read. A total is absent from the first GC that lacks what it needs.
        """
        return self._record(lib.rtsspy_gc, Collection(self, fields))

    @contextlib.contextmanager
    def collection(self, **fields: int | None) -> Iterator["Collection"]:
        """Time a `with` block as one GC, which is recorded even if the block raises.

        Give the fields of `GCDetails` here, or assign them to the `Collection` in the block.
        """
        collection = Collection(self, fields)
        self._check(lib.rtsspy_gc_start(self._place), _UNDER_WAY)
        try:
            yield collection
        finally:
            self._record(lib.rtsspy_gc_end, collection)

    def _record(self, function: Callable[[Any, Any], int], collection: "Collection") -> GCDetails:
        gc = collection._finish()
        self._check(function(self._place, ffi.addressof(gc._c, "gc")), _UNDER_WAY)
        if self._callback is not None:
            self._callback(gc)
        return gc

    def set(self, name: str, value: int | str) -> None:
        """Set a field that the runtime keeps itself, such as "heap_bytes" or "user_counter_0".

        "gc_state" takes its word. A time is ignored without `timing`.
        """
        if name == "gc_state" and isinstance(value, str):
            if value not in _GC_STATES:
                raise InvalidError(f"unknown state {value!r}; use one of {', '.join(_GC_STATES)}")
            value = _GC_STATES[value]
        self._change(lib.rtsspy_set, name, value, "be set to")

    def add(self, name: str, amount: int = 1) -> None:
        """Raise or lower such a field atomically. One that is absent starts from 0."""
        self._change(lib.rtsspy_add, name, amount, "change by")

    def _change(self, function: Callable[..., int], name: str, value: Any, verb: str) -> None:
        number = check_number(name, value, lowest=-INT64_MAX - 1)
        if function(self._place, find(name).offset, number) != lib.RTSS_OK:
            self.get(name)  # Raises if the recorder or the field is at fault.
            raise InvalidError(
                f"{name} cannot {verb} {number}: a field must stay in its range, and a counter "
                "or maximum never falls"
            )

    def get(self, name: str) -> int | str | None:
        """What `set` and `add` have made of a field, or None if they have not touched it."""
        value = ffi.new("int64_t *")
        status = lib.rtsspy_get(self._place, find(name).offset, value)
        if status == lib.RTSS_ERR_ABSENT:
            return None
        self._check(status, f"{name} is not a settable field; read it with get_rts_stats()")
        return code_word(name, value[0]) if name == "gc_state" else int(value[0])

    def update(self, *, nursery_free_bytes: int | None = None) -> None:
        """Bring the mutator's times up to date, which otherwise move only at a GC."""
        free = _optional("nursery_free_bytes", nursery_free_bytes)
        self._check(lib.rtsspy_update(self._place, free), "the update was refused")

    def close(self) -> None:
        """End the recorder, as dropping the last reference does. Closing twice is harmless."""
        lib.rtsspy_destroy(self._place)

    def _check(self, status: int, cause: str) -> None:
        if status != lib.RTSS_OK:
            raise InvalidError(cause) if self._place[0] else self._closed_error()

    def _closed_error(self) -> InvalidError:
        return InvalidError(f"the recorder {self._name!r} is closed; create another to record more")

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = "closed" if not self._place[0] else "exported" if self.exported else "private"
        return f"<rtsstats.record.Recorder {self._name}, {state}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Recorder cannot be pickled or copied")


class Collection:
    """A GC under way, from `Recorder.collection`. Assign it the fields of `GCDetails`."""

    def __init__(self, recorder: Recorder, fields: Mapping[str, int | None]) -> None:
        self._recorder: Recorder | None = recorder
        for name, value in fields.items():
            self._assign(name, value)

    def synced(self) -> None:
        """The other threads have stopped. The time so far becomes `sync_elapsed_ns`."""
        recorder = self._running()
        recorder._check(lib.rtsspy_gc_synced(recorder._place), "synced() was called already")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_recorder":
            super().__setattr__(name, value)
        else:
            self._assign(name, value)

    def __getattr__(self, name: str) -> int | None:
        if name not in _GC_FIELDS:
            raise AttributeError(f"a collection has no field {name!r}")
        return None

    # Checked here and not at the end, where a refusal would leave the GC begun for ever.
    def _assign(self, name: str, value: int | None) -> None:
        self._running()
        if name not in _GC_FIELDS:
            raise InvalidError(
                f"a GC cannot be given {name!r}; use {', '.join(sorted(_GC_FIELDS))}"
            )
        highest = 1 if name == "major" else INT64_MAX
        vars(self)[name] = None if value is None else check_number(name, value, highest=highest)

    def _running(self) -> Recorder:
        if self._recorder is None:
            raise InvalidError("this collection is over; use it inside its `with` block")
        return self._recorder

    def _finish(self) -> GCDetails:
        self._recorder = None
        fields = vars(self).copy().items()
        gc = object.__new__(GCDetails)
        gc.__setstate__({f"gc.{name}": value for name, value in fields if value is not None})
        return gc


def _optional(name: str, value: int | None) -> int:
    return -1 if value is None else check_number(name, value)
