"""The cases of a C test program that uses tests/c_programs/check.h."""

import re

from .host import TESTS


def cases_of(program):
    names = re.findall(r"TEST_CASE\((\w+)\)", (TESTS / "c_programs" / f"{program}.c").read_text())
    assert names
    return names
