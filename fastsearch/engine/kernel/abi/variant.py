"""What this build is for: `4`, or `4d` with diagonals."""

import os

from ...compiler.unit import VARIANT_VARIABLE

_RULES = os.environ.get(VARIANT_VARIABLE, "4")

K = int(_RULES[0])
# (rows down, columns right) from one cell of a line to the next.
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))[: 4 if _RULES.endswith("d") else 2]
