import functools

import pytest

from support.known_heaps import KnownHeap


@pytest.fixture
def known_heap(children):
    """known_heap(mode, count, way, *rts_flags) starts a program whose heap we know."""
    return functools.partial(KnownHeap, children)
