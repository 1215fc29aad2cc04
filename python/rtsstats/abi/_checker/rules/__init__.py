"""The rules that say what a difference between two interfaces breaks."""
