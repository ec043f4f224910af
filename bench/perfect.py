"""Whether the engine keeps what it announces, and has a proven move from the empty board on."""

import random
from collections import Counter

from fastsearch import Engine, Limits, Player, Position, Result, Side
from fastsearch.engine.book.building import first_moves, following
from fastsearch.engine.search.book import BOOK_FILE, QUICK_NODES, parse_book
from fastsearch.players.noisy import NoisyPlayer
from fastsearch.players.random import RandomPlayer

from .parts import chosen
from .suites import read_suite

_HURRIED = Limits(time=0.05)


def _keeps(engine: Engine, position: Position, opponent: Player, first: Limits) -> bool | None:
    """Whether the value announced in `position` is kept; None if that is no win and no draw."""
    *_, info = engine.search(position, first)
    value, side, start = info.value, position.turn, position.stones
    if value.result not in (Result.WIN, Result.DRAW):
        return None
    position = position.play(info.best)
    while not position.is_over:
        position = position.play(
            (engine if position.turn is side else opponent).choose(position, _HURRIED)
        )
    if value.plies:
        return position.winner is side and position.stones - start <= value.plies
    return position.winner is not side.other


def announced() -> None:
    """At 0.05 s a move with a 1 MB table, against the engine itself."""
    book, opponent = parse_book(BOOK_FILE.read_text(encoding="utf-8")), Engine(hash_mb=64, seed=2)
    longest = sorted(
        (p for p in book if book[p].value.result is Result.WIN and book[p].strategy),
        key=lambda p: -(book[p].value.moves or 0),
    )
    drawn = [position for position in book if book[position].value.result is Result.DRAW]
    starts = {
        "the book's longest wins": longest[:14],
        "wins found in play": [
            case.position for case in read_suite("wins") if case.known.result is Result.WIN
        ][::3],
        "the book's draws": random.Random(1).sample(drawn, 20),
    }
    for name, positions in starts.items():
        kept = Counter(
            _keeps(Engine(hash_mb=1, seed=1), p, opponent, Limits(time=0.5)) for p in positions
        )
        print(f"{name}: {kept[True]} kept of {kept[True] + kept[False]} announced", flush=True)


def draws() -> None:
    """Every reply to a draw that a search announced, met from an empty 1 MB table in 0.05 s."""
    announcer, judge = Engine(seed=1, book=False), Engine(hash_mb=512, book=False)
    engine, answers, games = Engine(hash_mb=1, seed=1, book=False), Counter[str](), 0
    for case in [case for case in read_suite("frontier") if case.known.result is Result.DRAW][::3]:
        announcer.new_game()
        *_, info = announcer.search(case.position, Limits(time=0.5))
        if info.value.result is not Result.DRAW:
            continue
        games, after = games + 1, case.position.play(info.best)
        for position in map(after.play, after.legal_moves()):
            engine.new_game()
            *_, info = engine.search(position, _HURRIED)
            if info.value.proven:
                answers["lost" if info.value.result is Result.LOSS else "proven"] += 1
                continue
            value = judge.solve(position.play(info.best), Limits(time=20), weak=True).value
            answers[{Result.WIN: "lost", Result.UNKNOWN: "open"}.get(value.result, "kept")] += 1
    print(f"{answers.total()} replies to {games} announced draws: {dict(answers)}", flush=True)


def closure() -> None:
    """How far the book is closed. A sample of the positions that it leaves out is solved again."""
    book, engine = (
        parse_book(BOOK_FILE.read_text(encoding="utf-8")),
        Engine(hash_mb=512, book=False),
    )
    level, left_out = first_moves(), set[Position]()
    while level := [position for position in level if not book[position].ends_line(position)]:
        later = {each for p in level if book[p].closed for each in following(p, book[p])}
        left_out |= later - set(book)
        closed = sum(book[position].closed for position in level)
        print(f"{level[0].stones} stones: {closed} of {len(level)} closed; {len(later)} follow")
        level = [position for position in later if position in book]
    decided = 0
    for position in (sample := random.Random(1).sample(sorted(left_out, key=str), 100)):
        engine.new_game()
        decided += engine.solve(position, Limits(nodes=QUICK_NODES), weak=True).value.proven
    print(f"{decided} of {len(sample)} left out are decided in {QUICK_NODES:,} nodes")


def games() -> None:
    """Moving second at 1 s a move on two threads, for the first six moves of each game."""
    engine, chance, proven = Engine(threads=2, seed=1), random.Random(1), Counter[bool]()
    for game in range(30):
        opponent = NoisyPlayer(game % 4, seed=game, noise=40) if game % 4 else RandomPlayer(game)
        engine.new_game()
        position = Position().play(chance.choice(Position().legal_moves()))
        while position.stones < 12 and not position.is_over:
            if position.turn is Side.FIRST:
                position = position.play(opponent.choose(position, Limits()))
                continue
            *_, info = engine.search(position, Limits(time=1))
            proven[info.value.proven] += 1
            if not info.value.proven:
                print(f"not proven: {position}")
            position = position.play(info.best)
    print(f"{proven[False]} of {proven.total()} early moves are not proven")


if __name__ == "__main__":
    for part in chosen(announced, draws, closure, games):
        part()
