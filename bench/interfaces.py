"""The processor time of each command and each function of the API, on a small and a large input.

python -m bench.interfaces [playouts|functions|commands ...]

A command's time includes starting Python, and the processes that it waits for.
"""

import inspect
import os
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import fastsearch as api
from cli.main import COMMANDS
from fastsearch import Engine, Limits, Position

from .parts import chosen
from .suites import read_suite

Call = Callable[[], object]
_LEAST_SECONDS = 0.05  # a quicker call is repeated
_PLAYOUTS, _ROUNDS = 300, 7
_EASY, _HARD = "e5 d5 e4 e3", "a4 e4 a2 a3 d4"  # a quick win, and a draw beyond the book
_SHORT_GAME = "e5 d5 e4 a1"
_LONG_GAME = "c4 e4 c5 c6 e3 d3 d6 e5 g5 f6 f4 d2 d4 e7 e6 d7 c7 g4 b5 a4 e2 d8 a5 d5 g7 h3 f8 d1"
_EVERY_CELL = "\n".join(map(str, Position().legal_moves()))
_QUICK_GAMES = "beginner random --seed 1 --games"

# Each command's small and large arguments, in an order in which they make one another's files.
# Text after " < " is typed to the command.
_COMMANDS = {
    "play": ("--time 1 --first computer < quit", f"--time 1 --first computer < {_EVERY_CELL}"),
    "search": (f"'{_EASY}'", f"'{_HARD}' --plain --depth 10"),
    "solve": (f"'{_EASY}'", "--file positions.txt"),
    "analyze": (f"'{_EASY}' --weak --image a.png", f"'{_HARD}' --nodes 5000000"),
    "explain": (f"'{_EASY}'", f"'{_HARD}'"),
    "review": ("short.txt", "long.txt"),
    "puzzle": ("--win-in 2 --count 1 --seed 1 --json", "--win-in 5 --count 20 --seed 1 --json"),
    "prove": (f"'{_EASY}' --out small.proof", f"'{_HARD}' --draws --out large.proof"),
    "verify": ("small.proof", "large.proof"),
    "ugi": ("< ugi\nisready\nquit", f"< position startpos moves {_HARD}\ngo nodes 2000000"),
    "watch": ("advanced master --rules three --seed 1", "master master --seed 1"),
    "report": ("--out a.pdf --seed 1 --human-moves 'a2 b2 b3 b4'", None),
    "match": (f"{_QUICK_GAMES} 2 --results 2.jsonl", f"{_QUICK_GAMES} 1000 --results 1000.jsonl"),
    "games": ("2.jsonl", "1000.jsonl"),
    "tournament": ("2.toml", "20.toml"),
    "dataset": ("--count 1 --seed 1 --out 1.npz", "--count 500 --seed 1 --out 500.npz"),
    "accuracy": ("random 1.npz", "random 500.npz"),
    "book": ("--out book.txt --stones 0 --nodes 1000 --hash 16", None),
}
_TIMED_ELSEWHERE = {
    "bench": "it is a benchmark itself",
    "board": "it runs until it is stopped",
    "bundle": "it is a build",
    "collect": "its time is the compilers'",
    "grade": "see bench.grading",
    "rate": "its time is the rated player's",
}


def _seconds(call: Call) -> float:
    """After a first call, which loads what it needs."""
    call()
    began, calls = time.process_time(), 0
    while (spent := time.process_time() - began) < _LEAST_SECONDS:
        for _ in range(calls + 1):
            call()
        calls += calls + 1
    return spent / calls


def _shown(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def _row(name: str, small: str, large: str = "") -> None:
    print(f"{name:28}{small:>10}{large:>10}", flush=True)


@contextmanager
def _scratch_folder() -> Iterator[None]:
    with TemporaryDirectory() as folder, chdir(folder):
        api.save_game("short.txt", _SHORT_GAME)
        api.save_game("long.txt", _LONG_GAME)
        yield


def playouts() -> None:
    """The same random games in the same loop: OpenSpiel's `mnk` counts diagonals too."""
    import pyspiel  # type: ignore[import-not-found]

    game, rules = pyspiel.load_game("mnk", {"m": 8, "n": 8, "k": 4}), api.Rules(8, 8, 4, True)

    def ours() -> None:
        choose = random.Random(1).choice
        for _ in range(_PLAYOUTS):
            position = Position(rules)
            while not position.is_over:
                position = position.play(choose(position.legal_moves()))

    def theirs() -> None:
        choose = random.Random(1).choice
        for _ in range(_PLAYOUTS):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choose(state.legal_actions()))

    rounds = [(_seconds(ours), _seconds(theirs)) for _ in range(_ROUNDS)]
    own, other = (_PLAYOUTS / min(times) for times in zip(*rounds, strict=True))
    print(f"playouts a second: Position {own:,.0f}, OpenSpiel {other:,.0f}, {own / other:.1f}x")


def _position_calls() -> Mapping[str, tuple[Call, Call | None]]:
    small, large = Position.parse(_EASY), Position.parse(_LONG_GAME)
    corner = api.Move.parse("h8")
    methods: dict[str, Callable[[Position], object]] = {
        "Position.play": lambda position: position.play(corner),
        "Position.play, text": lambda position: position.play("h8"),
        "Position.undo": Position.undo,
        "Position.legal_moves": Position.legal_moves,
        "Position.stone_at": lambda position: position.stone_at(corner),
        "Position.board_string": Position.board_string,
        "Position.winner": lambda position: position.winner,
        "Position, hash": hash,
        "Position, in a notebook": Position._repr_svg_,
    }
    return {
        "Rules.parse": (partial(api.Rules.parse, "four"), partial(api.Rules.parse, "6x5:4d")),
        "Move.parse": (partial(api.Move.parse, "e5"), partial(api.Move.parse, "E5 (5, 5)")),
        "Position": (Position, partial(Position, api.FOUR, large.x, large.o)),
        "Position.parse": (partial(Position.parse, _EASY), partial(Position.parse, _LONG_GAME)),
        **{name: (partial(call, small), partial(call, large)) for name, call in methods.items()},
    }


def _engine_calls() -> Mapping[str, tuple[Call, Call | None]]:
    engine, limits = Engine(), Limits(nodes=2_000_000)
    methods: dict[str, Callable[[Position], object]] = {
        "Engine.solve": lambda position: engine.solve(position, limits),
        "Engine.choose": lambda position: engine.choose(position, limits),
        "Engine.search": lambda position: list(engine.search(position, limits)),
        "Engine.analyze": lambda position: list(engine.analyze(position, limits, weak=True)),
        "Engine.search_deeply": lambda position: list(engine.search_deeply(position, limits)),
        "solve": lambda position: api.solve(position, limits),
    }

    def afresh(method: Callable[[Position], object], position: Position) -> None:
        engine.new_game()
        method(position)

    both = Position.parse(_EASY), Position.parse(_HARD)
    return {
        "Engine": (partial(Engine, hash_mb=1), Engine),
        **{
            name: (partial(afresh, method, both[0]), partial(afresh, method, both[1]))
            for name, method in methods.items()
        },
    }


def _other_calls() -> Mapping[str, tuple[Call, Call | None]]:
    one, many = (api.make_dataset(count, seed=1) for count in (1, 200))
    positions = api.from_planes(many.planes)
    inputs: dict[Callable[..., object], tuple[tuple[object, ...], tuple[object, ...]]] = {
        api.save_game: (("short.txt", _SHORT_GAME), ("long.txt", _LONG_GAME)),
        api.load_game: (("short.txt",), ("long.txt",)),
        api.explain: ((_EASY,), (_HARD,)),
        api.review_game: ((_SHORT_GAME,), (_LONG_GAME,)),
        api.prove: ((_EASY, "small.proof"), (_HARD, "large.proof")),
        api.verify: (("small.proof",), ("large.proof",)),
        api.play_match: (("beginner", "random", 2), ("beginner", "random", 200)),
        api.to_planes: ((positions[:1],), (positions,)),
        api.from_planes: ((one.planes,), (many.planes,)),
        api.label_planes: ((one.planes,), (many.planes,)),
        partial(api.make_dataset, seed=1): ((1,), (200,)),
        partial(api.write_dataset, seed=1): (("1.npz", 1), ("200.npz", 200)),
        api.load_dataset: (("1.npz",), ("200.npz",)),
        api.policy_accuracy: ((one.planes[:, 0], one), (many.planes[:, 0], many)),
    }
    return {
        getattr(function, "func", function).__name__: (
            partial(function, *small),
            partial(function, *large),
        )
        for function, (small, large) in inputs.items()
    }


def functions() -> None:
    _row("Function", "Small", "Large")
    with _scratch_folder():
        calls = {**_position_calls(), **_engine_calls(), **_other_calls()}
        for name, both in calls.items():
            _row(name, *(_shown(call and _seconds(call)) for call in both))
    for name in api.__all__:
        if inspect.isfunction(getattr(api, name)) and name not in calls:
            print(f"{name} is not timed")


def _command_seconds(name: str, arguments: str) -> float:
    words, _, typed = arguments.partition("< ")
    command = [sys.executable, "-m", "fastsearch_cli", name, *shlex.split(words)]
    before = os.times()
    ran = subprocess.run(command, input=f"{typed}\n", capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{name} {words} failed: {ran.stderr}")
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def commands() -> None:
    _row("Command", "Small", "Large")
    with _scratch_folder():
        Path("positions.txt").write_text("\n".join(str(each) for each, _ in read_suite("deep")))
        for count in 2, 20:
            entrants = (f'[[entrant]]\nname = "{n}"\nplayer = "beginner"\n' for n in range(count))
            Path(f"{count}.toml").write_text("".join(entrants))
        _row("--version", _shown(_command_seconds("--version", "")))
        for name, both in _COMMANDS.items():
            _row(name, *(_shown(_command_seconds(name, each)) for each in both if each))
    for name in COMMANDS:
        if name not in _COMMANDS:
            print(f"{name} is not timed: {_TIMED_ELSEWHERE.get(name, 'add it here')}")


if __name__ == "__main__":
    for part in chosen(playouts, functions, commands):
        part()
