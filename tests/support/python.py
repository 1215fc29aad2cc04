"""Python programs in processes of their own, for tests that change a whole interpreter."""

import sys
import textwrap

from .host import output_of
from .processes import PATIENCE

PRELUDE = "import gc, os, sys, threading, warnings, rtsstats\n"


def python_argv(program):
    return sys.executable, "-u", "-c", PRELUDE + textwrap.dedent(program)


def run_python(program, *arguments, **options):
    """The output of a program that must succeed."""
    return output_of(*python_argv(program), *arguments, timeout=PATIENCE, **options)
