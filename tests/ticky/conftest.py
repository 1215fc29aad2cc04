import itertools

import pytest

from support.host import output_of


@pytest.fixture
def saved(tmp_path):
    """saved(content) is a new file. Text is saved as Latin-1, as old GHCs write it."""
    numbers = itertools.count()

    def save(content):
        path = tmp_path / f"{next(numbers)}.ticky"
        path.write_bytes(content if isinstance(content, bytes) else content.encode("latin-1"))
        return path

    return save


@pytest.fixture
def read_each(build, saved):
    """read_each(contents) gives for each the rows' three figures, or else the refusal's message."""

    def parse(line):
        if not line.endswith(";"):
            return line
        return [tuple(map(int, row.split())) for row in line.split(";")[:-1]]

    def read(contents):
        paths = [f"{saved(content)}\n" for content in contents]
        lines = output_of(build.program("ticky_read"), input="".join(paths)).splitlines()
        assert len(lines) == len(paths)
        return [parse(line) for line in lines]

    return read
