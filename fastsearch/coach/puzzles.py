"""Puzzles made on the spot: a natural game is played until a mistake allows one fastest win,
or until one move alone holds the draw. Others come from the mistakes in a person's games.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from random import Random

from ..core.errors import FastsearchError
from ..core.move import Move
from ..core.position import Position, Side
from ..core.rules import FOUR, Rules
from ..core.values import Limits, Result, Value
from ..engine.engine import Engine
from ..engine.runtime.budget import Stop
from ..records.record import HUMAN, Record
from .casual import casual_moves
from .hints import natural_move
from .judging import ReviewedMove
from .review import REVIEW_SECONDS, review_record
from .threats import forcing_moves, forks, threats

SHORTEST, LONGEST = 2, 7
_MOST_GAMES = 500  # without a new puzzle
_ALERTNESS = 0.5
_RIPE_MOVES = 8  # a game is given up after so many chances
_TRIES, _SOUND_TRIES = 40, 4  # the moves looked at in a position, and the sound ones among them
# Limits are in nodes, so that a seed repeats.
_GLANCE_NODES, _PROOF_NODES = 4000, 100_000
SAVES_SECONDS = 2.0  # to prove which moves keep the value of a position from a past game


@dataclass(frozen=True)
class Puzzle:
    """The side to move wins in exactly `moves`, by `best`.

    If `moves` is 0, the task is one move that `keeps` the result. Those in `saves` are known to.
    """

    position: Position
    moves: int
    best: Move
    saves: tuple[Move, ...] = ()
    x_side: Side = Side.FIRST
    keeps: Result = Result.DRAW

    def rest_at(self, position: Position) -> "Puzzle":
        """With the length that is left further along its solution."""
        return replace(self, moves=self.moves - (position.stones - self.position.stones) // 2)

    @property
    def goal(self) -> str:
        if self.moves:
            return f"win in {self.moves}"
        return "keep the win" if self.keeps is Result.WIN else "hold the draw"

    @property
    def task(self) -> str:
        return f"{self.position.turn.letter(self.x_side)} to move and {self.goal}."


def make_puzzles(
    engine: Engine, moves: int, seed: int | None = None, rules: Rules = FOUR
) -> Iterator[Puzzle]:
    """Wins with one first move, without end. They repeat for a seed on one thread."""
    if not SHORTEST <= moves <= LONGEST:
        raise FastsearchError(f"puzzles are wins in {SHORTEST} to {LONGEST}, not in {moves}")
    make = partial(_from_a_game, moves=moves)
    return _different(engine, make, seed, rules, f"win in {moves} with one first move")


def make_defences(engine: Engine, seed: int | None = None, rules: Rules = FOUR) -> Iterator[Puzzle]:
    """Positions in which one move alone holds the draw, without end."""
    return _different(engine, _defence_from_a_game, seed, rules, "position with one defence")


def own_mistakes(
    engine: Engine,
    records: Iterable[Record],
    stop: Stop | None = None,
    found: dict[Record, list[Puzzle]] | None = None,
) -> Iterator[Puzzle]:
    """Where a person threw a win or a draw away, or missed a short win.

    `found` remembers the puzzles of each game for later calls.
    """
    found = {} if found is None else found
    seen: set[Position] = set()
    for record in records:
        if record not in found:
            puzzles = [*_mistakes_in(engine, record, stop)]
            if stop and stop.is_set():
                return
            found[record] = puzzles
        yield from (puzzle for puzzle in found[record] if puzzle.position not in seen)
        seen.update(puzzle.position for puzzle in found[record])


def _mistakes_in(engine: Engine, record: Record, stop: Stop | None) -> Iterator[Puzzle]:
    """From the very review that a person gets, the last first."""
    people = [side for side, name in record.names.items() if name.lower() == HUMAN]
    moves = review_record(engine, record, REVIEW_SECONDS, stop=stop).moves if people else []
    for move in reversed(moves):
        is_own = move.mark and move.position.turn in people
        if is_own and (puzzle := _from_a_mistake(engine, move, stop)):
            yield replace(puzzle, x_side=record.x_side)


def _from_a_mistake(engine: Engine, move: ReviewedMove, stop: Stop | None) -> Puzzle | None:
    position, value = move.position, move.before
    if move.best is not None and value.exact and value.moves and value.moves <= LONGEST:
        return Puzzle(position, value.moves, move.best)
    if not move.changes_result:
        return None
    *_, analysis = engine.analyze(position, Limits(time=SAVES_SECONDS), stop, weak=True)
    saves = [m for m, each in analysis.moves.items() if each.result is value.result]
    if move.best is not None and move.best not in saves:
        saves.append(move.best)
    return Puzzle(position, 0, saves[0], tuple(saves), keeps=value.result) if saves else None


def _different(
    engine: Engine,
    from_a_game: Callable[[Engine, Position, Random], Puzzle | None],
    seed: int | None,
    rules: Rules,
    kind: str,
) -> Iterator[Puzzle]:
    rng, games = Random(seed), 0
    seen: set[Position] = set()
    while (games := games + 1) <= _MOST_GAMES:
        engine.new_game()
        position = Position(rules)
        for _ in range(rules.board.bit_count() // 20):  # so early, nearly every move loses
            position = position.play(casual_moves(position, rng, _ALERTNESS)[0])
        puzzle = from_a_game(engine, position, rng)
        if puzzle and puzzle.position not in seen:
            seen.update(map(puzzle.position.transformed, rules.symmetries))
            games = 0
            yield puzzle
    lacking = f"further {kind}" if seen else kind
    raise FastsearchError(f"{_MOST_GAMES:,} games under the rules {rules} gave no {lacking}")


def defence_to(engine: Engine, after: Position, moves: int) -> Move | None:
    """The longest defence if the move that led to `after` wins in `moves`; else None."""
    if moves < SHORTEST or after.is_over:
        return None
    solution = engine.solve(after, Limits(depth=2 * (moves - 1)))
    if solution.best is None or not _loses_within(solution.value, moves - 1):
        return None
    return natural_move(engine, after, solution.value, solution.best)


def _loses_within(value: Value, moves: int) -> bool:
    return value.result is Result.LOSS and (value.moves or 0) <= moves


def _from_a_game(engine: Engine, position: Position, rng: Random, moves: int) -> Puzzle | None:
    """Casual players who take back each move that loses, unless it makes the puzzle."""
    cells = position.rules.board.bit_count()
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


def _defence_from_a_game(engine: Engine, position: Position, rng: Random) -> Puzzle | None:
    """Casual players who take back each move that loses, until only one does not."""
    while not position.is_over:
        considered = casual_moves(position, rng, _ALERTNESS)
        if threats(position.rules, position.opponent, position.mover):
            position = position.play(considered[0])  # a forced block is no puzzle
            continue
        moves = dict.fromkeys([*considered, *position.legal_moves()])
        sound = [*islice((m for m in moves if not _is_refuted(engine, position.play(m))), 2)]
        if not sound:
            return None
        if len(sound) == 1 < len(moves):
            value = engine.solve(position, Limits(nodes=_PROOF_NODES), weak=True).value
            if value.result is Result.DRAW:
                return Puzzle(position, 0, sound[0], (sound[0],))
        position = position.play(sound[0])
    return None


def _is_refuted(engine: Engine, after: Position) -> bool:
    return not after.is_over and _glance(engine, after).result is Result.WIN


def _glance(engine: Engine, position: Position) -> Value:
    """Most mistakes allow a fork, which is quicker to see than to ask the engine about."""
    rules, own, other = position.rules, position.mover, position.opponent
    if forks(rules, own, other) and not threats(rules, other, own):
        return Value(Result.WIN, 2)
    return engine.solve(position, Limits(nodes=_GLANCE_NODES), weak=True).value


def _along_the_win(engine: Engine, position: Position, moves: int) -> Puzzle | None:
    """Follow best play in a won position until the win is as short as was asked."""
    while True:
        solution = engine.solve(position, Limits(nodes=_PROOF_NODES))
        value, best = solution.value, solution.best
        if best is None or not value.exact or (value.moves or 0) < moves:
            return None
        if (value.result, value.moves) == (Result.WIN, moves):
            puzzle = Puzzle(position, moves, best)
            return puzzle if _has_one_answer(engine, puzzle) else None
        position = position.play(natural_move(engine, position, value, best))


def _has_one_answer(engine: Engine, puzzle: Puzzle) -> bool:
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
