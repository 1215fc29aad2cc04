"""The manifest, and one module for each kind of file that is derived from it."""
