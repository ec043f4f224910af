"""The hard positions of frontier.txt and wins.txt. Each starts from an empty table.

python -m bench.frontier [threads|hurried|certificates ...]
"""

import tempfile
import time
from collections import Counter
from pathlib import Path

import fastsearch
from fastsearch import Engine, Limits, Position, Result
from fastsearch.engine.certify.writing import write_proof
from fastsearch.system.cores import usable_cores

from .parts import chosen
from .solving import solve_all
from .suites import Case, read_suite, split_wins


def _cases(*results: Result, suite: str = "frontier") -> list[Case]:
    return [case for case in read_suite(suite) if case.known.result in results]


def threads() -> None:
    """One thread against 2, 4, 8 and 16, as far as twice the cores."""
    counts = [count for count in (1, 2, 4, 8, 16) if count <= 2 * usable_cores()]
    engines = [Engine(threads=count, book=False) for count in counts]
    wins = split_wins()[0]
    for name, cases, weak in (
        ("draws", _cases(Result.DRAW), True),
        ("wins", wins, True),
        ("distances", wins[:10], False),
    ):
        rows = [
            [solve_all(engine, [case], weak)[0].seconds for engine in engines] for case in cases
        ]
        one, *more = map(sum, zip(*rows, strict=True))
        gains = (f"{n} {one / seconds:.2f}x" for n, seconds in zip(counts[1:], more, strict=True))
        print(f"{name}: one thread {one:.1f} s; {', '.join(gains)}", flush=True)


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
    for part in chosen(threads, hurried, certificates):
        part()
