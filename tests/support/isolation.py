"""Wrappers that start a command in namespaces of its own, or without privileges."""

import functools
import os
import subprocess

from .host import Missing, tool

NOBODY = 65534


def need_root(why):
    if os.geteuid() != 0:
        raise Missing(f"only root can {why}")


@functools.cache
def unshare(*flags):
    """A wrapper for new namespaces. Mounts made inside stay inside."""
    wrapper = [tool("unshare"), *([] if os.geteuid() == 0 else ["--map-root-user"]), *flags]
    trial = subprocess.run([*wrapper, "true"], capture_output=True, text=True)
    if trial.returncode != 0:
        raise Missing(f"namespaces are not available: {trial.stderr.strip()}")
    return tuple(wrapper)


def own_pids():
    """A wrapper for a new pid namespace, with a /proc to match."""
    return unshare("--pid", "--fork", "--kill-child", "--mount-proc")


def with_mounts(script):
    """A wrapper that first runs a shell script in a private mount namespace."""
    return (*unshare("--mount"), "sh", "-ec", f'{script}\nexec "$@"', "sh")


def unprivileged(uid=NOBODY, gid=NOBODY):
    """A wrapper that gives up root. Anyone else has nothing to give up."""
    if os.geteuid() != 0:
        return ()
    return (tool("setpriv"), f"--reuid={uid}", f"--regid={gid}", "--clear-groups")
