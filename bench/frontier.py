"""The hard positions of frontier.txt. Each starts from an empty table.

python -m bench.frontier [undecided|threads|hurried|wins|certificates ...]
"""

import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import fastsearch
from fastsearch import Engine, Limits, Position, Result
from fastsearch.certify.writing import write_proof
from fastsearch.players.noisy import NoisyPlayer

from .parts import chosen
from .solving import solve_all
from .suites import Case, read_suite

_HARD_WINS = 100
_HARD_NODES = range(250_000, 20_000_001)


def _cases(*results: Result, suite: str = "frontier") -> list[Case]:
    return [case for case in read_suite(suite) if case.known.result in results]


def undecided() -> None:
    solutions = solve_all(Engine(threads=2), _cases(Result.UNKNOWN), weak=True, seconds=5)
    proven = sum(solution.value.proven for solution in solutions)
    print(f"{proven} of the {len(solutions)} ? positions decided in 5 s each, on two threads")


def threads() -> None:
    engines, totals = (Engine(), Engine(threads=2)), [0.0, 0.0]
    for case in _cases(Result.WIN, Result.DRAW, Result.LOSS):
        for index, engine in enumerate(engines):
            totals[index] += solve_all(engine, [case], weak=True)[0].seconds
    print(f"one thread {totals[0]:.1f} s, two {totals[1]:.1f} s: {totals[0] / totals[1]:.2f}x")


def _hurry(name: str, result: Result, positions: list[Position]) -> None:
    """What a move in 0.1 s keeps, by a longer search of the position after it."""
    engine, judge = Engine(seed=1), Engine(threads=2, hash_mb=1024)
    outcomes = Counter[str]()
    for position in positions:
        engine.new_game()
        after = position.play(engine.choose(position, Limits(time=0.1)))
        kept = judge.solve(after, Limits(time=20), weak=True).value.before_move()
        outcomes["open" if not kept.proven else "kept" if kept.result is result else "lost"] += 1
    print(f"{name} at 0.1 s a move: {dict(outcomes)}", flush=True)


def hurried() -> None:
    for result in Result.DRAW, Result.WIN:
        _hurry(f"{result.value}s", result, [case.position for case in _cases(result)])


def _hard_wins() -> Iterator[Position]:
    """At most one from each game of noisy self-play, with 3 to 12 stones."""
    engine, rng, seen = Engine(hash_mb=16), random.Random(1), set[str]()
    while True:
        player = NoisyPlayer(rng.randint(1, 3), seed=rng.getrandbits(32), noise=60)
        position = Position().play(rng.choice(Position().legal_moves()))
        for _ in range(rng.randint(2, 11)):
            after = position.play(player.choose(position, Limits()))
            if after.is_over:
                break
            position = after
        engine.new_game()
        solution = engine.solve(position, Limits(nodes=_HARD_NODES[-1]), weak=True)
        hard = solution.value.result is Result.WIN and solution.nodes in _HARD_NODES
        if hard and str(position) not in seen:
            seen.add(str(position))
            yield position


def wins() -> None:
    """frontier.txt has too few wins to tell how often one is given away."""
    _hurry("fresh hard wins", Result.WIN, list(islice(_hard_wins(), _HARD_WINS)))


def _certify(position: Position, path: Path) -> list[float]:
    """The seconds to solve, to solve and write, and to check; and the megabytes."""
    engine = Engine()
    solving, began = engine.solve(position, weak=True).seconds, time.perf_counter()
    engine.new_game()
    write_proof(engine, position, path, draws=True, seconds=600)
    written = time.perf_counter()
    fastsearch.verify(path)
    return [solving, written - began, time.perf_counter() - written, path.stat().st_size / 1e6]


def certificates() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, example = Path(folder) / "draw.proof", Position.parse("b2 d4")
        _certify(example, path)  # compiles the writer and the checker
        suites = {name: _cases(Result.DRAW, suite=name) for name in ("draws", "frontier")}
        sets = {name: [case.position for case in cases] for name, cases in suites.items()}
        for name, positions in (sets | {str(example): [example]}).items():
            rows = [_certify(position, path) for position in positions]
            solving, proving, checking, size = map(sum, zip(*rows, strict=True))
            print(
                f"{name}, {len(rows)} certified: solving {solving:.2f} s, solving and writing "
                f"{proving:.2f} s ({proving / solving:.2f}x), checking {checking:.2f} s, "
                f"{size:.1f} MB",
                flush=True,
            )
        began = time.perf_counter()
        fastsearch.verify(path, compiled=False)
        print(f"checking {example} uncompiled: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    for part in chosen(undecided, threads, hurried, wins, certificates):
        part()
