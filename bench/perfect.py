"""Whether the engine keeps what it announces, and has a proven move from the empty board on."""

import random
from collections import Counter

from fastsearch import Engine, Limits, Player, Position, Result, Side
from fastsearch.engine.book.building import first_moves, following
from fastsearch.engine.search.book import QUICK_NODES, Book
from fastsearch.players.noisy import NoisyPlayer
from fastsearch.players.random import RandomPlayer

from .book import shipped_book
from .parts import chosen
from .suites import read_suite

_GENEROUS = Limits(time=0.5)
_LEAVES = 60  # of each result


def _lines_of_play() -> Book:
    return {position: entry for position, entry in shipped_book().items() if not entry.leaf}


def _play_on(
    engine: Engine, start: Position, first: Limits, later: Limits, opponent: Player
) -> Counter[str]:
    """What becomes of a value that is announced in `start`.

    The engine gets boards without their moves, and between two of them it searches elsewhere.
    """
    *_, info = engine.search(start, first)
    value, position, counts = info.value, start.play(info.best), Counter[str]()
    if value.result not in (Result.WIN, Result.DRAW):
        return Counter(["games not announced"])
    elsewhere = [case.position for case in read_suite("deep")]
    while not position.is_over:
        if position.turn is not start.turn:
            position = position.play(opponent.choose(position, Limits(nodes=300_000)))
            continue
        engine.choose(elsewhere[position.stones], Limits(nodes=200_000))
        with engine.searching(position) as (workers, _):
            workers.clear()
        *_, info = engine.search(Position.parse(position.board_string()), later)
        counts["moves with a proof" if info.safe else "MOVES WITHOUT A PROOF"] += 1
        counts["moves with their full value"] += info.value.proven
        position = position.play(info.best)
    if value.plies:
        kept = position.winner is start.turn and position.stones - start.stones <= value.plies
    else:
        kept = position.winner is not start.turn.other
    counts["games kept" if kept else "GAMES NOT KEPT"] += 1
    return counts


def _report(name: str, starts: list[Position], first: Limits, seconds: float) -> None:
    engine, opponent, counts = Engine(hash_mb=1, seed=1), Engine(hash_mb=64, seed=2), Counter[str]()
    for start in starts:
        engine.new_game()
        counts += _play_on(engine, start, first, Limits(time=seconds), opponent)
    told = ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))
    print(f"{name}, at {seconds} s a move: {told}", flush=True)


def _suite(name: str, result: Result) -> list[Position]:
    return [case.position for case in read_suite(name) if case.known.result is result]


def wins() -> None:
    """Announced wins, played on from an empty 1 MB table against the engine."""
    book = _lines_of_play()
    won = [p for p in book if book[p].value.result is Result.WIN and book[p].strategy]
    longest = sorted(won, key=lambda position: -(book[position].value.moves or 0))
    _report("The book's longest wins", longest[:14], _GENEROUS, 0.001)
    _report("Wins of wins.txt", _suite("wins", Result.WIN)[::3], _GENEROUS, 0.001)


def draws() -> None:
    """Announced draws, likewise. Those of the book are announced in a hurry too."""
    book = _lines_of_play()
    drawn = [position for position in book if book[position].value.result is Result.DRAW]
    booked = [position for position in drawn if position.stones == 1]
    booked += random.Random(1).sample([position for position in drawn if position.stones == 2], 8)
    for seconds in 0.02, 0.001:
        _report("Draws of the book", booked, Limits(time=seconds), seconds)
        _report("Draws of frontier.txt", _suite("frontier", Result.DRAW)[::9], _GENEROUS, seconds)


def leaves() -> None:
    """Results of three stones have no strategy. How many does play prove again in a second?"""
    book, engine = shipped_book(), Engine(seed=1)
    for result in Result.WIN, Result.LOSS, Result.DRAW:
        fitting = [p for p, entry in book.items() if entry.leaf and entry.value.result is result]
        announced = 0
        for position in random.Random(1).sample(fitting, _LEAVES):
            engine.new_game()
            *_, info = engine.search(position, Limits(time=1))
            announced += info.value.result is result
        print(f"{result}: play announces {announced} of {_LEAVES}", flush=True)


def closure() -> None:
    """How far the book is closed. A sample of the positions that it leaves out is solved again."""
    book, engine = _lines_of_play(), Engine(hash_mb=512, book=False)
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
    for part in chosen(wins, draws, leaves, closure, games):
        part()
