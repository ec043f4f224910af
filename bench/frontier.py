"""The hard positions of frontier.txt and wins.txt. Each starts from an empty table.

python -m bench.frontier [undecided|three_stones|every_move|threads|hurried|certificates ...]
"""

import random
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import fastsearch
from fastsearch import Engine, Limits, Position, Result, Value
from fastsearch.certify.writing import write_proof

from .fresh import fresh_positions
from .parts import chosen
from .solving import solve_all
from .suites import Case, read_suite


def _cases(*results: Result, suite: str = "frontier") -> list[Case]:
    return [case for case in read_suite(suite) if case.known.result in results]


def undecided() -> None:
    solutions = solve_all(
        Engine(threads=2, book=False), _cases(Result.UNKNOWN), weak=True, seconds=5
    )
    proven = sum(solution.value.proven for solution in solutions)
    print(f"{proven} of the {len(solutions)} ? positions decided in 5 s each, on two threads")


def three_stones() -> None:
    chance, cases = random.Random(1), []
    for _ in range(100):
        moves = chance.sample(Position().legal_moves(), 3)
        cases.append(Case(Position.parse(" ".join(map(str, moves))), Value()))
    solutions = solve_all(Engine(threads=2, book=False), cases, weak=True, seconds=5)
    proven = sum(solution.value.proven for solution in solutions)
    print(
        f"{proven} of {len(cases)} random positions of three stones decided in 5 s, on two threads"
    )


def every_move() -> None:
    engine, whole = Engine(threads=2, book=False), 0
    positions = (p for p in fresh_positions(random.Random(2)) if 4 <= p.stones <= 8)
    for position in islice(positions, 0, 240, 4):
        engine.new_game()
        *_, analysis = engine.analyze(position, Limits(time=1), weak=True)
        whole += all(value.proven for value in analysis.moves.values())
    print(f"{whole} of 60 positions of 4 to 8 stones have every move proven in 1 s, on two threads")


def threads() -> None:
    engines = Engine(book=False), Engine(threads=2, book=False)
    for name, cases in ("draws", _cases(Result.DRAW)), ("wins", read_suite("wins")):
        rows = [
            [solve_all(engine, [case], weak=True)[0].seconds for engine in engines]
            for case in cases
        ]
        one, two = map(sum, zip(*rows, strict=True))
        print(f"{name}: one thread {one:.1f} s, two {two:.1f} s: {one / two:.2f}x", flush=True)


def _hurry(name: str, result: Result, positions: list[Position]) -> None:
    """What a move in 0.1 s keeps, by a longer search of the position after it."""
    engine, judge = Engine(seed=1, book=False), Engine(threads=2, hash_mb=1024, book=False)
    outcomes = Counter[str]()
    for position in positions:
        engine.new_game()
        after = position.play(engine.choose(position, Limits(time=0.1)))
        kept = judge.solve(after, Limits(time=20), weak=True).value.before_move()
        outcomes["open" if not kept.proven else "kept" if kept.result is result else "lost"] += 1
    print(f"{name} at 0.1 s a move: {dict(outcomes)}", flush=True)


def hurried() -> None:
    _hurry("draws", Result.DRAW, [case.position for case in _cases(Result.DRAW)])
    _hurry("wins", Result.WIN, [case.position for case in _cases(Result.WIN, suite="wins")])


def _certify(position: Position, path: Path) -> list[float]:
    """The seconds to solve, to solve and write, and to check; and the megabytes."""
    engine = Engine(book=False)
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
        suites["wins"] = read_suite("wins")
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
    for part in chosen(undecided, three_stones, every_move, threads, hurried, certificates):
        part()
