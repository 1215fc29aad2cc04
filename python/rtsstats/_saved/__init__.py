"""The reader of the files that the command saves."""
