import functools

import pytest

from support.polyml import Poly


@pytest.fixture
def poly(children, tmp_path):
    """poly() starts the ML workload, with a home of the test's own."""
    return functools.partial(Poly.start, children, home=tmp_path)
