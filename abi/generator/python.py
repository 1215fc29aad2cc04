"""The cffi declarations and the typed field accessors of the Python package."""

from .manifest import Manifest


def cdef(manifest: Manifest) -> str:
    return ""


def fields(manifest: Manifest) -> str:
    return ""
