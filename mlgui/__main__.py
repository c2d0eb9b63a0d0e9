"""`python -m mlgui`."""

import sys

from mlgui.cli import main

if __name__ == "__main__":  # a local Dask worker imports this file too
    sys.exit(main())
