"""The commands that this package carries out, and what they share."""
