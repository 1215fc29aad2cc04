"""`rtsstats migrate --write` changes files that belong together all or not at all."""

import errno
import os
import signal
import struct
import subprocess

import pytest

from support.python import python_argv

PROJECT = {
    "Lib.hs": "module Lib where\nimport GHC.Stats\nsample = getGCStats\n",
    "Main.hs": "import Lib\nimport GHC.Stats\nmain = sample >>= print . numGcs\n",
}


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def fail_renames(monkeypatch, *failing):
    replace, calls = os.replace, iter(range(100))

    def faulty(path, target):
        if next(calls) in failing:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        replace(path, target)

    monkeypatch.setattr("pathlib.Path.replace", faulty)


def test_a_failed_rename_puts_the_others_back(migrate, tmp_path, monkeypatch):
    fail_renames(monkeypatch, 1)
    status, report = migrate(PROJECT, "--write")
    assert (status, report["rewritten"], contents(tmp_path)) == (2, [], PROJECT)


def test_a_file_that_cannot_be_put_back_is_named_with_its_copy(migrate, tmp_path, monkeypatch):
    fail_renames(monkeypatch, 1, 2)
    status, report = migrate(PROJECT, "--write")
    [copy] = tmp_path.glob(".rtsstats-*")
    [name] = {use["file"] for use in report["rewritten"]}
    assert (status, copy.read_text()) == (2, PROJECT[name])
    assert copy.name in str(report["problems"])


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_between_two_renames_waits_for_the_second(migrate, tmp_path, name):
    migrate(PROJECT)
    program = f"""
        import signal
        from rtsstats._commands.migrate import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        renames = []
        def on_event(event, _):
            if event == "os.rename":
                renames.append(event)
                if len(renames) == 2:
                    os.kill(os.getpid(), signal.{name})
        sys.addaudithook(on_event)
        main(["--write", "."])
    """
    done = subprocess.run(python_argv(program), capture_output=True, text=True)
    assert done.returncode == -signal.Signals[name]
    assert "interrupted, after rewriting 2 of 2 files" in done.stderr
    after = contents(tmp_path)
    assert after.keys() == PROJECT.keys()
    assert all(after[each] != PROJECT[each] for each in PROJECT)


def test_a_file_keeps_its_acl_and_gains_none_from_its_folder(migrate, tmp_path):
    # As in linux/posix_acl_xattr.h: the owner, user 1234, the group, the mask and all others.
    entries = [(1, 6, -1), (2, 6, 1234), (4, 4, -1), (16, 6, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    migrate(PROJECT)
    os.setxattr("Lib.hs", "system.posix_acl_access", acl)
    os.setxattr(tmp_path, "system.posix_acl_default", acl.replace(b"\xd2\x04", b"\xd3\x04"))
    assert migrate({}, "--write")[0] == 0
    assert os.getxattr("Lib.hs", "system.posix_acl_access") == acl
    assert "system.posix_acl_access" not in os.listxattr("Main.hs")
