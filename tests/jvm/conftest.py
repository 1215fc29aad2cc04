import functools

import pytest

from support import jvm


@pytest.fixture
def start_jvm(children):
    """start_jvm(*flags, jdk=...) starts the Java workload."""
    return functools.partial(jvm.start, children)
