"""What the tests, the demo and the benchmarks share. conftest.py turns it into fixtures."""
