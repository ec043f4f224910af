"""Writing the proof of a position's value to a file, and checking it on the way."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from ...core.errors import FastsearchError
from ...core.position import Position, as_position
from ...core.rules import Rules
from ...core.values import Limits, Result
from ...proofs.drawfile import DrawClaim, Sink, packing
from ...proofs.prooffile import WinClaim, verify_proof
from ...system.outputs import OutputKind
from ...system.textfile import replacing, write_atomically
from ..engine import Engine
from ..runtime.budget import UNLIMITED
from ..runtime.certificates import CertificateWriter
from ..runtime.strategies import Strategy
from ..runtime.workers import Workers, boards
from ..search.keeping import Keeper
from ..search.solver import Solver
from ..spares import spare_engine
from .strategy import format_proof

PROOF = OutputKind("a proof of fastsearch", rb"fastsearch proof ")
_LEAST_EFFORT = 200_000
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
    rules: Rules | str | None = None,
) -> WinClaim | DrawClaim:
    """Write a proof of the position's value to the file `out`, and return what it claims.

    `time` limits the search for the value, and `FastsearchError` says that none was found.
    """
    position = as_position(position, rules)
    with spare_engine(position.rules) as engine:
        return write_proof(engine, position, out, draws, time)[0]


def write_proof(
    engine: Engine,
    position: Position,
    out: str | os.PathLike[str],
    draws: bool,
    seconds: float,
    stage: Stages = lambda *_: nullcontext(lambda done: None),
) -> tuple[WinClaim | DrawClaim, int]:
    """The claim, and the number of steps."""
    out = PROOF.check(out)
    with stage("Solving", ""):
        solution = engine.solve(position, Limits(time=seconds), weak=True)
        value = solution.value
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
            engine.searching(position) as (workers, _),
        ):
            if (count := write_draw(workers, draw, sink, advance)) is None:
                raise AssertionError(f"{position} is no {draw}")
        return draw, count
    with stage("Proving", ""):
        strategy = find_strategy(
            engine, position, Limits(time=seconds), max(solution.nodes // 4, _LEAST_EFFORT)
        )
    if not strategy:
        raise NoProofError(f"it is a {value}, but no strategy was found in {seconds:g} s more")
    with stage("Verifying", "steps") as advance, engine.searching(position) as (workers, _):
        claim = win_claim(position, value.result, strategy.moves)
        text, steps = format_proof(workers, claim, strategy.packed)
        verify_proof(text, advance)
    write_atomically(out, text)
    return claim, steps


def win_claim(position: Position, result: Result, moves: int) -> WinClaim:
    return WinClaim(position, position.turn if result is Result.WIN else position.turn.other, moves)


def find_strategy(
    engine: Engine, position: Position, limits: Limits, shortening: int
) -> Strategy | None:
    """For a win or loss that the engine has proven, as quick as so many more nodes can make it."""
    with engine.searching(position, limits) as (workers, knowledge):
        solver = Solver(workers, boards(position), knowledge.recall(position))
        Keeper(workers, knowledge, position, solver).secure_strategy(UNLIMITED)
        solver.advance(shortening)
        solver.secure(100 * shortening if solver.value.exact else shortening)
        return solver.proven.strategy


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
