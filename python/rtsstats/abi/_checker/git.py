"""The headers of an earlier revision, taken from git without touching the working tree."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .model import CheckError
from .sources import Source

_INCLUDED_FILES = "*.h", "*.inc", "*.def"


def _git(folder: Path, *arguments: str, given: bytes = b"", index: Path | None = None) -> bytes:
    env = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=given,
            capture_output=True,
            env=env,
            check=False,
        )
    except FileNotFoundError:
        raise CheckError("--git needs git: install it, or give two paths") from None
    if done.returncode != 0:
        cause = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise CheckError(f"git failed in {folder} ({cause}): check --git and the path")
    return done.stdout


def _tree_of(top: Path, revision: str) -> str:
    try:
        name = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except CheckError:
        raise CheckError(
            f"{top} has no revision {revision}: check --git, and in a shallow clone run "
            "`git fetch --tags`"
        ) from None
    return name.decode().strip()


@contextlib.contextmanager
def checked_out(revision: str, source: Source) -> Iterator[Source]:
    """The same source as it was at a revision, in a temporary folder."""
    (path,) = source.paths
    if not path.exists():
        raise CheckError(f"{path} is not a file: check the path")
    folder = (path if path.is_dir() else path.parent).resolve()
    top = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))
    inside = (folder if path.is_dir() else folder / path.name).relative_to(top)
    with tempfile.TemporaryDirectory(prefix="rtsstats-") as temporary:
        index, copy = Path(temporary, "index"), Path(temporary, "tree", top.name)
        _git(top, "read-tree", _tree_of(top, revision), index=index)
        wanted = *_INCLUDED_FILES, f":(literal){folder.relative_to(top)}"
        files = _git(top, "ls-files", "-z", "--", *wanted, index=index)
        _git(top, "checkout-index", f"--prefix={copy}/", "-z", "--stdin", given=files, index=index)
        if not (copy / inside).exists():
            raise CheckError(f"{revision} has no {inside}: check the path, or compare two folders")

        def at_revision(include: str) -> str:
            real = Path(include).resolve()
            then = copy / real.relative_to(top) if real.is_relative_to(top) else None
            return str(then) if then and then.exists() else include

        try:
            yield replace(
                source,
                paths=[copy / inside],
                includes=list(map(at_revision, source.includes)),
                preludes=list(map(at_revision, source.preludes)),
                # The build generates some headers, which git does not have.
                fallbacks=[*source.includes, str(folder)],
            )
        except CheckError as error:
            raise CheckError(str(error).replace(f"{copy}/", f"{revision}:")) from error
