"""What refereeing costs: time a move for each kind of player, and memory over a long match.

Run `python -m bench.referee`. The players answer at once. The referee's processor time includes
starting programs and saving games; the wall time includes the programs' own work as well.
`--split 1000` counts the games that correct programs lose because their output comes in pieces.
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from fastsearch import Position
from fastsearch.arena.checking import learn_dialogue
from fastsearch.arena.entrant import BuiltIn, Conditions, Console, Described, Entrant, Ugi
from fastsearch.arena.event import RunOptions
from fastsearch.arena.match import MatchResult, run_match
from fastsearch.programs.bot import Script
from fastsearch.programs.command import Command
from fastsearch.programs.console.dialogue import KEYS, Dialogue
from fastsearch.records.resultsfile import PlayedGame

MOCKS = Path(__file__).parents[1] / "tests" / "arena" / "mocks"


def mock(script: str, *words: str) -> Command:
    return Command.parse([sys.executable, "-I", "-S", str(MOCKS / script), *words])


# Dialects of tests/arena/mocks/student.py, each with its own way to show a move.
DIALECTS = (
    ("says=My current move is: {cell}",),
    ("says=My current move is: {cell}", "fault=shy", "board=colour"),
    ("who=menu", "board=grid", "prompt=list"),
    ("who=letters", "board=blanks", "typing=E5", "echo=Your move: {cell}", "says=I play {zero}"),
    ("who=digits", "board=bare", "typing=1 1", "prompt=Row and column?"),
    ("who=words", "board=none", "says=Computer plays {cell}.", "echo=You played {cell}."),
    ("who=reversed", "says=Computer plays {cell}", "fault=tells"),
    ("reads=select", "time=whole"),
)


def kinds() -> Iterator[tuple[str, Described, int]]:
    yield "built in", BuiltIn("random"), 1000
    yield "bot in Python", Script(str(MOCKS / "bot.py"), "Bot"), 1000
    yield "UGI", Ugi(mock("ugi.py")), 1000
    yield "console, announced move", Console(mock("console.py", "standard")), 50
    yield (
        "console, printed board",
        Console(mock("console.py", "standard"), Dialogue(move="board")),
        50,
    )
    yield "console, learned", Console(mock("student.py", "board=grid"), unknown=KEYS), 50


def print_cost(name: str, kind: Described, games: int, results: Path) -> None:
    moves = 0

    def count(game: PlayedGame, _: MatchResult) -> None:
        nonlocal moves
        if game.forfeit:
            raise SystemExit(f"game {game.number}: {game.forfeit}")
        moves += game.plies

    entrant = learn_dialogue(Entrant("player", kind), Position()).entrant
    cpu, wall = time.process_time(), time.perf_counter()
    run_match(
        entrant, entrant, games, Conditions(seed=1), RunOptions(results=results), on_game=count
    )
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(f"{name}: referee {1000 * cpu / moves:.2f} ms a move, wall {1000 * wall / moves:.2f} ms")


def print_false_forfeits(games: int) -> None:
    """Correct programs, given as commands only, whose output comes in random pieces."""
    played = forfeits = 0

    def count(game: PlayedGame, _: MatchResult) -> None:
        nonlocal played, forfeits
        played, forfeits = played + 1, forfeits + bool(game.forfeit)
        if game.forfeit:
            print(game.forfeit, game.transcript, sep="\n")

    for style in DIALECTS:
        program = Entrant("mock", Console(mock("student.py", *style, "split=0.01"), unknown=KEYS))
        opponent, share = Entrant("random", BuiltIn("random")), games // len(DIALECTS)
        run_match(program, opponent, share, Conditions(seed=1), RunOptions(), on_game=count)
    print(f"{forfeits} false forfeits in {played} games")


def print_memory(games: int, options: RunOptions) -> None:
    def report(game: PlayedGame, _: MatchResult) -> None:
        if game.number in (games // 10, games // 2, games):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            megabytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
            print(f"peak memory after {game.number:>6} games: {megabytes:.1f} MB")

    entrant = Entrant("player", BuiltIn("random"))
    run_match(entrant, entrant, games, Conditions(seed=1), options, on_game=report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="length of the long match")
    parser.add_argument("--concurrency", type=int, default=1, help="for the long match")
    parser.add_argument("--split", type=int, metavar="GAMES", help="only count false forfeits")
    args = parser.parse_args()
    if args.split:
        return print_false_forfeits(args.split)
    with tempfile.TemporaryDirectory() as folder:
        print_memory(args.games, RunOptions(args.concurrency, results=Path(folder, "long")))
        for name, kind, games in kinds():
            print_cost(name, kind, games, Path(folder, name))


if __name__ == "__main__":
    main()
