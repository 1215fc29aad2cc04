"""A command in a real pseudo-terminal, and what is on its screen."""

import fcntl
import os
import pty
import re
import select
import struct
import termios

import pyte

from .processes import wait_until


def _make_controlling():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Terminal:
    def __init__(self, children, *argv, columns=120, lines=30, **environment):
        self.master, self.slave = pty.openpty()
        children.callback(os.close, self.master)
        children.callback(os.close, self.slave)
        self.screen = pyte.Screen(columns, lines)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.resize(columns, lines)
        self.usual_mode = termios.tcgetattr(self.slave)
        env = os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": ""} | environment
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.slave)
        self.process = children.spawn(*argv, env=env, preexec_fn=_make_controlling, **streams)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def type(self, keys):
        os.write(self.master, keys.encode())

    def lines(self):
        while select.select([self.master], [], [], 0.01)[0]:
            data = os.read(self.master, 1 << 16)
            self.raw += data
            self.stream.feed(data)
        return [line.rstrip() for line in self.screen.display]

    def wait_for(self, pattern):
        """The first line that matches, once there is one."""

        def found():
            return next((line for line in self.lines() if re.search(pattern, line)), None)

        try:
            return wait_until(found, pattern)
        except AssertionError:
            print(*self.lines(), sep="\n")
            raise

    def is_given_back(self):
        self.lines()
        has_left_screen = self.raw.rfind(b"\033[?1049l") > self.raw.rfind(b"\033[?1049h")
        is_usual = termios.tcgetattr(self.slave) == self.usual_mode
        return has_left_screen and is_usual and not self.screen.cursor.hidden
