"""`fastsearch verify`: check a proof without the engine."""

from typing import Annotated

import typer

from fastsearch.proofs import verifying

from ..display.progress import progress_bar


def verify(
    file: Annotated[str, typer.Argument(help="A proof written by prove; - is standard input.")],
    uncompiled: Annotated[
        bool, typer.Option("--uncompiled", help="Check even a large draw in plain Python.")
    ] = False,
) -> None:
    """Check the proof of a win or a draw, without the engine.

    \b
    Example:
      fastsearch verify empty.proof
    """
    with progress_bar("Verifying", "steps") as advance:
        verified = verifying.verify(file, compiled=not uncompiled, progress=advance)
    position = verified.claim.position
    start = position if position.stones else "the empty board"
    print(f"Verified: {verified.claim} from {start}, under rules {position.rules}.")
    tried = (
        f" Positions with every reply tried: {verified.positions:,}." if verified.positions else ""
    )
    print(f"Steps: {verified.steps:,}.{tried}")
