"""Lets `python -m bayes_pure` run the command line."""

import sys

from ._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
