#!/usr/bin/env python
"""Django's usual entry point; the same as `spektra manage`."""

import sys

from spektra.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])
