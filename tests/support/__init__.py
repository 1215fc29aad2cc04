"""What the tests and the benchmarks share. conftest.py turns it into fixtures."""

import sys

# So that a failed assertion in these modules shows its values.
if "pytest" in sys.modules:
    sys.modules["pytest"].register_assert_rewrite("support.command", "support.gclog")
