"""The Python package's docstrings and manual."""

import inspect
import re

import pytest

import rtsstats
from support.host import ROOT

MANUAL = (ROOT / "docs/python.md").read_text()


def public_objects(module):
    yield module.__name__, module
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from public_objects(value)
            continue
        yield name, value
        if inspect.isclass(value):
            for member, attribute in inspect.getmembers(value):
                ours = inspect.isfunction(attribute) or isinstance(attribute, property)
                if ours and not member.startswith("_"):
                    yield f"{name}.{member}", attribute


def test_every_public_name_has_a_docstring():
    objects = dict(public_objects(rtsstats))
    assert {"Stats.gcs", "GCDetails.live_bytes", "Process.watch", "peek"} <= set(objects)
    assert [name for name, value in objects.items() if not value.__doc__] == []


@pytest.mark.parametrize("module", [rtsstats, rtsstats.abi])
def test_a_module_shows_only_its_public_names(module):
    assert sorted(name for name in vars(module) if name[0] != "_") == sorted(module.__all__)


def test_the_manual_mentions_every_export():
    modules = rtsstats, rtsstats.abi, rtsstats.cpython, rtsstats.record
    assert [name for module in modules for name in module.__all__ if name not in MANUAL] == []


def test_the_examples_in_the_manual_run(workload, capsys):
    target = workload("threaded")
    target.do("major", "storm")
    examples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    exec("".join(examples), {"pid": target.pid})
    printed = capsys.readouterr().out
    assert re.search(r"^[1-9]\d* GCs; \d+ bytes live", printed, re.MULTILINE)
    assert re.search(r"^[\d.]+ bytes allocated per second", printed, re.MULTILINE)
