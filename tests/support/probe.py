"""Driving tests/c_programs/probe.c, which holds one source open while a test acts on the target."""

from .processes import PATIENCE


class RefusedError(Exception):
    """The library returned an error. Its text opens with the status's word."""


class Probe:
    def __init__(self, children, build, pid, *fields, under=()):
        self.process = children.spawn(*under, build.program("probe"), pid, *fields)
        self.fields = self._line()

    def ask(self, count):
        """Have it take samples, at full speed."""
        print(count, file=self.process.stdin, flush=True)

    def runs(self):
        """The answer to ask(), as (how many in a row, sample). Names are as in "gc.live_bytes"."""
        while (words := self._line()) != ["end"]:
            yield int(words[0]), dict(zip(self.fields, map(_value, words[1:]), strict=True))

    def read(self):
        self.ask(1)
        [(_, sample)] = self.runs()
        return sample

    def close(self):
        """Let it exit, which is when a sanitizer reports leaks."""
        self.process.stdin.close()
        assert self.process.wait(PATIENCE) == 0

    def _line(self):
        words = self.process.stdout.readline().split()
        assert words, "the probe has died"
        if words[0] == "error":
            raise RefusedError(" ".join(words[1:]))
        return words


def _value(word):
    if word == "-":
        return None
    return word if word[0].isalpha() else int(word)
