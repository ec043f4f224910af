"""How often the second player saves a game after a centre opening, against plain searchers.

python -m bench.defence [replies|first_games|other_losses|series ...]

Only node and depth limits are used, so the figures repeat. Each column is a depth in plies, and
gives wins, draws and losses. A game ends once the engine has proven a win or a draw.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from fastsearch import FOUR, Engine, Limits, Move, Player, Position, Result, Side
from fastsearch.engine.runtime.workers import Workers

from .parts import chosen
from .training.opponents import PlainSearcher

Defender = Callable[[Position], tuple[Move, Result]]
_PLIES = 3, 5, 6, 7, 8, 9
_MOVE = Limits(nodes=400_000)
_LAST_STONE = 24  # a game that is not lost by then counts as drawn
_OPENING = Position.parse("d4")


def _searchers(plies: int, count: int) -> list[Player]:
    workers = Workers(FOUR, 1)
    return [PlainSearcher(workers, plies, seed) for seed in range(count)]


def _playing(engine: Engine) -> Defender:
    def defend(position: Position) -> tuple[Move, Result]:
        engine.new_game()
        *_, info = engine.search(position, _MOVE)
        return info.best, info.value.result

    return defend


def _longest(engine: Engine) -> Defender:
    """The longest defence while the game is lost, and then the engine's play."""

    def defend(position: Position) -> tuple[Move, Result]:
        found = engine.solve(position, _MOVE)
        if found.value.result is Result.LOSS and found.best is not None:
            return found.best, Result.LOSS
        return _playing(engine)(position)

    return defend


def _play(position: Position, defend: Defender, attacker: Player) -> tuple[Result, Position]:
    while not position.is_over:
        if position.turn is Side.FIRST:
            position = position.play(attacker.choose(position, _MOVE))
            continue
        move, result = defend(position)
        position = position.play(move)
        if result in (Result.WIN, Result.DRAW):
            return result, position
        if result is Result.UNKNOWN and position.stones >= _LAST_STONE:
            return Result.DRAW, position
    return Result.LOSS if position.winner is Side.FIRST else Result.DRAW, position


def _table(rows: dict[str, Callable[[int], Iterable[Result]]]) -> None:
    print(f"{'':18}", *(f"{plies:>9}" for plies in _PLIES))
    for name, results in rows.items():
        counts = (Counter(results(plies)) for plies in _PLIES)
        cells = (f"{c[Result.WIN]}/{c[Result.DRAW]}/{c[Result.LOSS]}" for c in counts)
        print(f"{name:18}", *(f"{cell:>9}" for cell in cells), flush=True)


def _single_games(starts: list[Position], defend: Defender) -> Callable[[int], Iterator[Result]]:
    """A new opponent for each start. Many games begin alike, so the defence is remembered."""
    remembered = cache(lambda position, history: defend(position))

    def results(plies: int) -> Iterator[Result]:
        for start, attacker in zip(starts, _searchers(plies, len(starts)), strict=True):
            yield _play(start, lambda each: remembered(each, each.history), attacker)[0]

    return results


def _engine() -> Engine:
    return Engine(hash_mb=16, seed=1)


def _compare_with_longest(starts: list[Position]) -> None:
    defenders = {"longest defence": _longest(_engine()), "the engine": _playing(_engine())}
    _table({name: _single_games(starts, defend) for name, defend in defenders.items()})


def replies() -> None:
    defend = _playing(_engine())
    cells = "c3", "c4", "c5", "e5", "c6", "e6"
    _table({cell: _single_games([_OPENING.play(cell)] * 12, defend) for cell in cells})


def first_games() -> None:
    _compare_with_longest([_OPENING] * 30)


def other_losses() -> None:
    """From random positions that lose in 5 to 7 moves."""
    engine, chance, starts = Engine(hash_mb=16, book=False), random.Random(5), list[Position]()
    inner = [Move.at(row, column) for row in range(1, 7) for column in range(1, 7)]
    while len(starts) < 40:
        position = Position.parse(" ".join(map(str, chance.sample(inner, chance.choice((3, 5))))))
        value = engine.solve(position, Limits(nodes=60_000)).value
        if value.result is Result.LOSS and value.exact and 5 <= (value.moves or 0) <= 7:
            starts.append(position)
    _compare_with_longest(starts)


def series() -> None:
    """The last game against each opponent, when the engine may try again after three losses."""

    def results(plies: int) -> Iterator[Result]:
        for attacker in _searchers(plies, 12):
            engine = _engine()
            for _ in range(4):
                result, game = _play(_OPENING, _playing(engine), attacker)
                if result is not Result.LOSS:
                    break
                engine.learn(game, Side.SECOND)
            yield result

    _table({"within four games": results})


if __name__ == "__main__":
    for part in chosen(replies, first_games, other_losses, series):
        print(part.__name__.replace("_", " "))
        part()
