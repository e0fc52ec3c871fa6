"""`python -m proofcheck`."""

import os
import sys

# Python puts the working folder first, where a claim file named `numbers.py` would hide the standard module.
if sys.path[0] == os.getcwd():
    sys.path.append(sys.path.pop(0))

from proofcheck.cli import main

main()
