"""Prints level openings for matches and tuning: a few random stones with no quick proof.

python -m bench.openings 500 > level.txt
"""

import random

from fastsearch import Engine, Limits, Position

from .parts import size

_PROOF_NODES = 150_000
_EDGE_SHARE = 0.15


def level_openings(count: int, seed: int = 1) -> list[Position]:
    chance, engine = random.Random(seed), Engine(hash_mb=16, book=False)
    openings: dict[Position, None] = {}
    while len(openings) < count:
        position = Position()
        for _ in range(chance.randint(2, 5)):
            moves = position.legal_moves()
            weights = [1 if 0 < m.row < 7 and 0 < m.column < 7 else _EDGE_SHARE for m in moves]
            position = position.play(chance.choices(moves, weights)[0])
        if not engine.solve(position, Limits(nodes=_PROOF_NODES), weak=True).value.proven:
            openings[position] = None
    return list(openings)


if __name__ == "__main__":
    print(*level_openings(size("count", 500)), sep="\n")
