"""Comparing the results of `run` with a baseline."""
