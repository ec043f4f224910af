"""`fastsearch prove`: write the proof of a win or a draw to a file."""

import sys
from typing import Annotated

import typer

from .. import options
from ..arguments import GameArgument, OutOption, read_position
from ..display.progress import progress_bar


def prove(
    out: OutOption,
    words: GameArgument = None,
    draws: Annotated[bool, typer.Option("--draws", help="Prove a draw too.")] = False,
    time: options.TimeOption = 60,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = 1,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Write a proof that verify can check.

    The winner may be either side. --time limits the search for the position's value. If that
    stays unknown, or is a draw and --draws is not given, nothing is written and the exit code is 1.
    A draw is written fastest if its search fits in --hash.

    \b
    Examples:
      fastsearch prove - --out empty.proof
      fastsearch prove b2 d4 --draws --out draw.proof
    """
    from fastsearch.engine.certify.writing import NoProofError, write_proof

    position = read_position(words, rules)
    engine = options.engine_settings(threads, hash_mb).start(position.rules)
    try:
        claim, steps = write_proof(engine, position, out, draws, time, progress_bar)
    except NoProofError as error:
        print(f"fastsearch: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
    print(f"Wrote {out}: {claim} (steps: {steps:,}, bytes: {out.stat().st_size:,})")
