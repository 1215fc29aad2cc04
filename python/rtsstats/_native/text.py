"""Strings to and from the library."""

import os
import re
from typing import Any

from ._ffi import ffi, lib
from .errors import InvalidError


def encode(text: str) -> bytes:
    """A name for the library, which would take a NUL for its end."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise InvalidError(f"{text!r} holds a NUL character")
    return text.encode(errors="backslashreplace")


def encode_path(path: str | bytes | os.PathLike[str]) -> bytes:
    """A path for the library."""
    name = os.fsencode(path)
    if b"\0" in name:
        raise InvalidError(f"the path {path!r} has a NUL in it")
    return name


def c_string(text: str | None) -> Any:
    """A name or NULL for a struct, which only points to it: keep the result alive meanwhile."""
    return ffi.NULL if text is None else ffi.new("char[]", encode(text))


def decode(pointer: Any) -> str:
    """The library's own text."""
    return str(ffi.string(pointer), "utf-8")


def code_word(code_set: str, code: int) -> str:
    """The word for a code. One that is newer than the library is given as its number."""
    word = lib.rtss_code_word(code_set.encode(), code)
    return decode(word) if word else str(code)


_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # C0 controls, DEL and C1 controls
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # bidirectional controls
    r"\u2028\u2029"  # the separators of lines and paragraphs
    r"\ud800-\udfff]"  # bytes that were not UTF-8
)


def printable(text: str) -> str:
    """Text from a target or a file, with "?" for each character that could mislead a terminal."""
    return _UNSAFE.sub("?", text)
