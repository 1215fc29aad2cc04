"""A short, seeded run of each fuzz target. `make fuzz` runs them for longer."""

import pytest

from fuzz.run import FOLDER, TARGETS, fuzz
from support.host import output_of


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_run_finds_nothing(target):
    done = fuzz(target, "-seed=1", "-runs=20000", "-max_total_time=5")
    assert done.returncode == 0, done.stderr[-6000:]
    if variable := {"heap": "MUST_BE_A_HEAP", "names": "MUST_HAVE_NAMES"}.get(target):
        output_of(FOLDER / target, FOLDER / "corpus" / target / "small", env={variable: "1"})
