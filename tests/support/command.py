"""Running the rtsstats command."""

import json
import re
import subprocess

from .processes import PATIENCE

USAGE, NO_PROCESS, PERMISSION, NO_STATS = 2, 3, 4, 5


def commands_in(help_text):
    """The commands that a --help lists under its headings."""
    lists = re.findall(r"^(?:Commands to .*:|  COMMAND)\n((?:.+\n)+)", help_text, re.MULTILINE)
    return re.findall(r"^ +(\w+)", "".join(lists), re.MULTILINE)


class Command:
    """The command, perhaps behind a wrapper such as strace."""

    def __init__(self, *argv):
        self.argv = [str(word) for word in argv]

    def under(self, *wrapper):
        """The same command, started by another."""
        return Command(*wrapper, *self.argv)

    def __call__(self, *arguments, **options):
        """Run it to its end, whatever its status, and capture its output as text."""
        argv = [*self.argv, *map(str, arguments)]
        return subprocess.run(
            argv, capture_output=True, text=True, check=False, timeout=PATIENCE, **options
        )

    def output(self, *arguments):
        """The standard output of a run that must succeed."""
        done = self(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, pid, *options):
        """One sample, as its JSON object."""
        return json.loads(self.output("get", pid, "--format", "json", *options))

    def refusal(self, status, *arguments):
        """The message of a run that must fail with this status, one line and no other output."""
        done = self(*arguments)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr
