"""`python -m rtsstats` is the script `rtsstats-python`."""

import sys

from ._commands.main import main

if __name__ == "__main__":
    sys.exit(main())
