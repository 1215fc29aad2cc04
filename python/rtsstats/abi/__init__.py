"""The layout of the C structs, as the loaded library describes it at run time."""

from ._descriptors import Field, constant, fields, offsetof, peek, sizeof

__all__ = ["Field", "constant", "fields", "offsetof", "peek", "sizeof"]
