"""Results against fallible opponents, and of each level against the one below.

python -m bench.strength [first|second|styles|levels ...]
"""

import random
from collections import Counter
from collections.abc import Iterable

from fastsearch import FOUR, Engine, Limits, Player, Position, Side
from fastsearch.arena import play_match
from fastsearch.engine.runtime.workers import Workers
from fastsearch.players.classic import Master
from fastsearch.players.levels import LevelPlayer
from fastsearch.players.noisy import NoisyPlayer
from fastsearch.players.registry import make_player

from .parts import chosen

_GAMES = 50
_MOVE = Limits(time=0.2)


def _play(position: Position, first: Player, second: Player, limits: Limits = _MOVE) -> Position:
    while not position.is_over:
        player = second if position.stones % 2 else first
        position = position.play(player.choose(position, limits))
    return position


def _score_second(name: str, opponents: Iterable[Player], limits: Limits = _MOVE) -> None:
    engine, winners = Engine(seed=1), Counter[Side | None]()
    for opponent in opponents:
        engine.new_game()
        game = _play(Position.parse("e5"), opponent, engine, limits)
        engine.learn(game, Side.SECOND)
        winners[game.winner] += 1
    wins, draws, losses = winners[Side.SECOND], winners[None], winners[Side.FIRST]
    share = (wins + draws / 2) / winners.total()
    print(f"after e5, against {name}: +{wins} ={draws} -{losses}, {share:.0%}", flush=True)


def first() -> None:
    engine, lengths = Engine(seed=1), Counter[int | None]()
    for game in range(200):
        engine.new_game()
        opponent = (
            make_player("random", seed=game) if game % 2 else NoisyPlayer(game % 7 + 1, seed=game)
        )
        end = _play(Position(), engine, opponent)
        lengths[end.x.bit_count() if end.winner is Side.FIRST else None] += 1
    print(f"moving first, games by the moves to win: {dict(lengths.most_common())}")


def second() -> None:
    _score_second("Master", (Master(seed=game) for game in range(_GAMES)))
    for plies in (1, 2, 3):
        noisy = (NoisyPlayer(plies, seed=n, noise=(10, 20, 40)[n % 3]) for n in range(_GAMES))
        _score_second(f"a noisy searcher of {plies} plies", noisy)


def styles() -> None:
    """New random opponents of the kinds that the network is trained against."""
    from .training.opponents import Opponent

    workers = Workers(FOUR, 1)
    for style in range(3):
        opponents = (Opponent(workers, style, random.Random(game)) for game in range(200))
        _score_second(f"style {style}", opponents, Limits(time=0.05))


def levels() -> None:
    ladder: dict[str, Player] = {"Master": Master(seed=1)}
    ladder |= {f"level {level}": LevelPlayer(level, seed=level) for level in range(1, 6)}
    ladder["the engine"] = Engine(seed=1)
    for below, above in zip(ladder, list(ladder)[1:], strict=False):
        games = 200 if isinstance(ladder[above], LevelPlayer) and below != "Master" else 60
        result = play_match(ladder[above], ladder[below], games=games, time=0.2)
        print(f"{above} against {below}: {result.points} of {result.games}", flush=True)


if __name__ == "__main__":
    for part in chosen(first, second, styles, levels):
        part()
