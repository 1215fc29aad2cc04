"""Dependencies between the library's folders run one way."""

import re

from support.host import ROOT


def test_a_folder_includes_only_those_above_it_in_the_manual():
    page = (ROOT / "docs/architecture.md").read_text()
    order = re.findall(r"^\| `capi/src/(\w+)/`", page, re.MULTILINE)
    assert sorted(order) == sorted(path.name for path in (ROOT / "capi/src").iterdir())
    for place, folder in enumerate(order):
        for path in (ROOT / "capi/src" / folder).rglob("*.[ch]"):
            used = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert used <= set(order[: place + 1]), path
