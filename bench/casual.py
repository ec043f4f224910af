"""Which levels a casual player can beat, by a model of one: `python -m bench.casual [GAMES]`.

The model is `fastsearch.coach.casual`. It is not fitted to people's games.
"""

from collections import Counter
from random import Random

from fastsearch import Limits, Position, Side
from fastsearch.coach.casual import casual_moves
from fastsearch.engine.settings import EngineSettings
from fastsearch.players.names import LEVELS
from fastsearch.players.registry import make_player

from .parts import size

ALERTNESS = (0.5, 1.0)  # the share of forks that it sees
_LIMITS = Limits(nodes=200_000)  # only the engine needs them


def outcome(name: str, alertness: float, side: Side, seed: int) -> str:
    opponent = make_player(name, settings=EngineSettings(hash_mb=4, book=False), seed=seed)
    rng, position = Random(seed), Position()
    while not position.is_over:
        if position.turn is side:
            position = position.play(casual_moves(position, rng, alertness)[0])
        else:
            position = position.play(opponent.choose(position, _LIMITS))
    return {side: "won", None: "drawn", side.other: "lost"}[position.winner]


def main(games: int) -> None:
    print(f"Won, drawn and lost by the model, of {games} games on each side")
    for alertness in ALERTNESS:
        print(f"\nIt sees {alertness:.0%} of forks{'moving first':>16}{'moving second':>16}")
        for name in (*LEVELS, "engine"):
            counts = [Counter(outcome(name, alertness, s, n) for n in range(games)) for s in Side]
            scores = [f"{count['won']}-{count['drawn']}-{count['lost']}" for count in counts]
            print(f"{name:<20}{scores[0]:>16}{scores[1]:>16}", flush=True)


if __name__ == "__main__":
    main(size("games", 100))
