"""The dense weights of the provers' models, as the whole numbers that kernels take."""

import struct
from collections.abc import Sequence


def whole_numbers(dense: bytes, channels: int, matrices: int, units: Sequence[float]) -> bytes:
    """Each vector of floats times its unit. Each two rows of the first `matrices` interleave."""
    vectors = [
        [max(-32767, min(round(unit * weight), 32767)) for weight in vector]
        for unit, vector in zip(units, struct.iter_unpack(f"<{channels}f", dense), strict=True)
    ]
    rows = matrices * channels
    pairs = (zip(*vectors[row : row + 2], strict=True) for row in range(0, rows, 2))
    numbers = [n for each in pairs for pair in each for n in pair]
    numbers += [n for vector in vectors[rows:] for n in vector]
    return struct.pack(f"{len(numbers)}h", *numbers)
