"""Checking a proof file of either kind."""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext

from ..system.textfile import decoded_text
from .drawfile import TITLE, verify_draw
from .prooffile import MAX_PROOF_BYTES, Verified, verify_proof

_LARGE_BYTES = 200_000  # from here on, compiling the checker of draws pays


def verify(
    path: str | os.PathLike[str],
    *,
    compiled: bool = True,
    progress: Callable[[int], None] = lambda done: None,
) -> Verified:
    """Check a proof without the engine, or raise `FastsearchError`. `-` is standard input.

    With `compiled`, numba compiles the checker for a large proof of a draw.
    """
    name = os.path.expanduser(path)
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        first = file.readline(100)
        if first != TITLE + b"\n":
            data = first + file.read(MAX_PROOF_BYTES + 1)
            text = decoded_text(data, "standard input" if name == "-" else name, MAX_PROOF_BYTES)
            return verify_proof(text, progress)
        is_large = name != "-" and os.path.getsize(name) > _LARGE_BYTES
        # None leaves it to the size of the steps, as they are unpacked.
        claim, steps = verify_draw(file, None if compiled and not is_large else compiled, progress)
    return Verified(claim, steps)
