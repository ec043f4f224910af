"""Writing the proof of a position's value to a file, and checking it on the way."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from ..engine import Engine
from ..errors import FastsearchError
from ..position import Position, as_position
from ..proofs.drawfile import DrawClaim, Sink, packing
from ..proofs.prooffile import Claim, format_proof, verify_proof
from ..rules import Rules
from ..runtime.certificates import CertificateWriter
from ..runtime.workers import Workers
from ..system.textfile import replacing, write_atomically
from ..values import Limits, Result
from .strategy import build_strategy, shortened

# Opens a stage of the work, by its name and unit, and gives a function that takes the units done.
Stages = Callable[[str, str], AbstractContextManager[Callable[[int], None]]]


class NoProofError(FastsearchError):
    """The value is unknown, or is a draw and none was asked for."""


def prove(
    position: Position | str,
    out: str | os.PathLike[str],
    *,
    draws: bool = True,
    time: float = 60,
    rules: Rules | None = None,
) -> Claim | DrawClaim:
    """Write a proof of the position's value to the file `out`, and return what it claims.

    `time` limits the search for the value, and `FastsearchError` says that none was found.
    """
    position = as_position(position, rules)
    return write_proof(Engine(position.rules), position, out, draws, time)[0]


def write_proof(
    engine: Engine,
    position: Position,
    out: str | os.PathLike[str],
    draws: bool,
    seconds: float,
    stage: Stages = lambda *_: nullcontext(lambda done: None),
) -> tuple[Claim | DrawClaim, int]:
    """The claim, and the number of steps."""
    with stage("Solving", ""):
        solution = engine.solve(position, Limits(time=seconds), weak=True)
        value = shortened(engine, position, solution.value, seconds)
    if not value.proven:
        raise NoProofError(
            f"no {'proof' if draws else 'winning strategy'}: none was found in {seconds:g} s"
        )
    if value.result is Result.DRAW:
        if not draws:
            raise NoProofError("no winning strategy: the position is a draw, which --draws proves")
        draw = DrawClaim(position, solution.best)
        with (
            stage("Proving", "steps") as advance,
            replacing(out) as file,
            packing(file, draw) as sink,
            engine.searching(position) as workers,
        ):
            if (count := write_draw(workers, draw, sink, advance)) is None:
                raise AssertionError(f"{position} is no {draw}")
        return draw, count
    with stage("Proving", "positions") as advance:
        claim, steps = build_strategy(engine, position, value, advance)
    text = format_proof(claim, steps)
    with stage("Verifying", "positions") as advance:
        verify_proof(text, advance)
    write_atomically(out, text)
    return claim, len(steps)


def write_draw(
    workers: Workers,
    claim: DrawClaim,
    sink: Sink,
    progress: Callable[[int], None] = lambda steps: None,
) -> int | None:
    """The number of steps given to `sink`; None if the claim is false or the budget ran out."""

    def take(steps: bytes) -> None:
        sink(steps)
        progress(writer.steps)

    writer = CertificateWriter(workers, take)
    written = all(writer.write(position, slot) for slot, position in claim.attacks().items())
    return writer.steps if written else None
