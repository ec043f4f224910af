"""Puzzles made on the spot: a natural game is played until a mistake allows one fastest win."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from ..errors import FastsearchError
from ..move import Move
from ..position import Position
from ..rules import FOUR, Rules
from ..values import Limits, Result, Value
from .casual import casual_moves
from .explain import best_move
from .threats import forcing_moves, forks, threats

if TYPE_CHECKING:
    from ..engine import Engine

SHORTEST, LONGEST = 2, 7
_MOST_GAMES = 500  # without a new puzzle
_ALERTNESS = 0.5
_RIPE_MOVES = 8  # a game is given up after so many chances
_TRIES, _SOUND_TRIES = 40, 4  # the moves looked at in a position, and the sound ones among them
# Limits are in nodes, so that a seed repeats.
_GLANCE_NODES, _PROOF_NODES = 4000, 100_000


@dataclass(frozen=True)
class Puzzle:
    """The side to move wins in exactly `moves`, and only by `best`."""

    position: Position
    moves: int
    best: Move


def make_puzzles(
    engine: "Engine", moves: int, seed: int | None = None, rules: Rules = FOUR
) -> Iterator[Puzzle]:
    """Different puzzles without end. They repeat for a seed if the engine has one thread."""
    if not SHORTEST <= moves <= LONGEST:
        raise FastsearchError(f"puzzles are wins in {SHORTEST} to {LONGEST}, not in {moves}")
    rng, games = Random(seed), 0
    seen: set[Position] = set()
    while (games := games + 1) <= _MOST_GAMES:
        engine.new_game()
        puzzle = _from_a_game(engine, Position(rules), moves, rng)
        if puzzle and puzzle.position not in seen:
            seen.update(map(puzzle.position.transformed, rules.symmetries))
            games = 0
            yield puzzle
    raise FastsearchError(
        f"{_MOST_GAMES:,} games under the rules {rules} gave no {'further ' if seen else ''}win "
        f"in {moves} with one first move"
    )


def defence_to(engine: "Engine", after: Position, moves: int) -> Move | None:
    """The longest defence if the move that led to `after` wins in `moves`; else None."""
    if moves < SHORTEST or after.is_over:
        return None
    solution = engine.solve(after, Limits(depth=2 * (moves - 1)))
    if solution.best is None or not _loses_within(solution.value, moves - 1):
        return None
    return best_move(after, solution.value, solution.best)


def _loses_within(value: Value, moves: int) -> bool:
    return value.result is Result.LOSS and (value.moves or 0) <= moves


def _from_a_game(engine: "Engine", position: Position, moves: int, rng: Random) -> Puzzle | None:
    """Casual players who take back each move that loses, unless it makes the puzzle."""
    cells = position.empty.bit_count()
    for _ in range(cells // 20):  # so early, nearly every move loses to perfect play
        position = position.play(casual_moves(position, rng, _ALERTNESS)[0])
    # Short wins abound, so those wait for a fuller board. Long ones are rare on a full board.
    earliest = rng.randint(0, (LONGEST - moves) * cells // 32) + position.stones + 1
    while position.stones <= earliest + _RIPE_MOVES:
        considered = casual_moves(position, rng, _ALERTNESS)[:_TRIES]
        is_ripe, sound = position.stones + 1 >= earliest, []
        for after in map(position.play, considered):
            if after.is_over:
                return None
            glance = _glance(engine, after)
            if glance.result is not Result.WIN:
                sound.append(after)
                if len(sound) >= (_SOUND_TRIES if is_ripe else 1):
                    break
            elif (
                is_ripe
                and (glance.moves or 0) >= moves
                and (puzzle := _along_the_win(engine, after, moves))
            ):
                return puzzle
        position = sound[0] if sound else after  # if all lose, the winner may yet go wrong
    return None


def _glance(engine: "Engine", position: Position) -> Value:
    """Most mistakes allow a fork, which is quicker to see than to ask the engine about."""
    rules, own, other = position.rules, position.mover, position.opponent
    if forks(rules, own, other) and not threats(rules, other, own):
        return Value(Result.WIN, 2)
    return engine.solve(position, Limits(nodes=_GLANCE_NODES), weak=True).value


def _along_the_win(engine: "Engine", position: Position, moves: int) -> Puzzle | None:
    """Follow best play in a won position until the win is as short as was asked."""
    while True:
        solution = engine.solve(position, Limits(nodes=_PROOF_NODES))
        value, best = solution.value, solution.best
        if best is None or not value.exact or (value.moves or 0) < moves:
            return None
        if (value.result, value.moves) == (Result.WIN, moves):
            puzzle = Puzzle(position, moves, best)
            return puzzle if _has_one_answer(engine, puzzle) else None
        position = position.play(best_move(position, value, best))


def _has_one_answer(engine: "Engine", puzzle: Puzzle) -> bool:
    position, rules = puzzle.position, puzzle.position.rules
    if threats(rules, position.opponent, position.mover):
        return False  # a forced block is no puzzle
    limits = Limits(depth=2 * (puzzle.moves - 1), nodes=_PROOF_NODES)
    forcing = forcing_moves(rules, position.mover, position.opponent)
    for move in sorted(position.legal_moves(), key=lambda move: move not in forcing):
        if move != puzzle.best:
            reply = engine.solve(position.play(move), limits, weak=True)
            # Only a search that ended well within its nodes has ruled the win out.
            if _loses_within(reply.value, puzzle.moves - 1) or reply.nodes > _PROOF_NODES // 2:
                return False
    return True
