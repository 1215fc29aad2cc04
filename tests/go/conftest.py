import functools

import pytest

from support import go


@pytest.fixture
def start_go(children):
    """start_go(release, way, **environment) starts the Go workload."""
    return functools.partial(go.start, children)
