"""Sizes, descriptors and deltas, from C and from an FFI without the header."""

import ctypes

import pytest

from support.cases import cases_of
from support.host import output_of
from support.library import Library


@pytest.mark.parametrize("case", cases_of("core"))
def test_core(build, case):
    output_of(build.program("core"), case)


def test_callers_of_every_size_get_right_values_and_nothing_past_it(build, workload):
    target = workload("threaded", "-T")
    target.do("retain 2", "major")
    output_of(build.program("every_size"), target.pid)


def test_descriptors_alone_read_every_field(plain_build, plain_cli, workload, gc_log):
    target = workload("threaded", gc_log.flag)
    target.do("retain 2", "major")
    library = Library(plain_build.library)
    buffer = library.sample(target.pid)
    values = library.values(buffer)

    sample = plain_cli.get(target.pid)
    expected = sample | {f"gc.{name}": value for name, value in sample["gc"].items()}
    gc_log.check(values)
    assert set(expected) - set(values) == {"format_version", "runtime_version", "gc"}
    for name, value in values.items():
        if isinstance(expected[name], str):
            assert value == library.value_of(f"RTSS_{name}_{expected[name]}".upper())
        elif not name.startswith(("sampled_", "process_")):
            assert value == expected[name], name

    address = library.ptr(buffer, len(buffer), library.field_find(b"gc.live_bytes"))
    assert ctypes.c_uint64.from_address(address).value == sample["gc"]["live_bytes"]
