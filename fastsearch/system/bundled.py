"""Whether this is the program that `fastsearch bundle` wrote, which has no Python to start."""

import sys

IS_BUNDLE: bool = getattr(sys, "frozen", False)
