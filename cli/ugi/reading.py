"""Reading a manager's commands: what the words of `setoption`, `position` and `go` mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TextIO

from fastsearch.core.errors import FastsearchError, blame, quoted
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import FOUR, Rules
from fastsearch.core.values import Limits
from fastsearch.engine.engine import MAX_HASH_MB, MAX_THREADS
from fastsearch.engine.settings import DEFAULT_HASH_MB
from fastsearch.game.clock import share_of_clock

MAX_LINE = 10_000
_LIMIT_WORDS = ("movetime", "p1time", "p2time", "p1inc", "p2inc", "movestogo", "depth", "nodes")
_GO_WORDS = (*_LIMIT_WORDS, "searchmoves", "infinite")
_RANGES = {
    "Hash": (1, MAX_HASH_MB),
    "Threads": (1, MAX_THREADS),
    "MoveOverhead": (0, 5000),
    "MultiPV": (1, 64),
}
_FIELDS = {
    "Hash": "hash_mb",
    "Threads": "threads",
    "Rules": "rules",
    "OwnBook": "book",
    "MoveOverhead": "overhead_ms",
    "MultiPV": "lines",
}


def command_lines(stream: TextIO) -> Iterator[str]:
    """A line that is too long comes cut to `MAX_LINE`, so that it cannot fill the memory."""
    while line := stream.readline(MAX_LINE):
        rest = line
        while len(rest) == MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE)
        yield line


class Go(NamedTuple):
    """What a `go` asks for. With no `moves`, any may be played."""

    limits: Limits
    moves: tuple[Move, ...]

    @property
    def infinite(self) -> bool:
        return self.limits == Limits()


@dataclass(frozen=True)
class UgiOptions:
    hash_mb: int = DEFAULT_HASH_MB
    threads: int = 1
    rules: Rules = FOUR
    book: bool = True
    overhead_ms: int = 2  # for the pipes: the engine keeps a margin of its own
    lines: int = 1

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if not least <= (value := getattr(self, _FIELDS[name])) <= most:
                raise FastsearchError(f"{name} runs from {least} to {most}, not {value}")

    def declarations(self) -> list[str]:
        lines = []
        for name, field in _FIELDS.items():
            default = str(getattr(self, field)).lower()
            if name in _RANGES:
                kind = "spin default {} min {} max {}".format(default, *_RANGES[name])
            else:
                kind = f"{'check' if name == 'OwnBook' else 'string'} default {default}"
            lines.append(f"option name {name} type {kind}")
        return lines

    def changed_by(self, words: list[str]) -> "UgiOptions":
        """The options after `setoption`. Managers send every engine the same names, so an
        unknown one is no error."""
        if not (match := re.fullmatch(r"name (.+?)(?: value ?(.*))?", " ".join(words))):
            raise FastsearchError("expected: setoption name NAME value VALUE")
        for name, field in _FIELDS.items():
            if name.lower() == match[1].replace(" ", ""):
                return replace(self, **{field: _option_value(name, match[2] or "")})
        return self


def _option_value(name: str, text: str) -> Any:
    if name in _RANGES:
        return _integer(name, text)
    if name == "Rules":
        return Rules.parse(text)
    if text not in ("true", "false"):
        raise FastsearchError(f"{name} is true or false, not {quoted(text)}")
    return text == "true"


def _integer(name: str, text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        raise FastsearchError(f"{name} needs a whole number of up to 18 digits, not {quoted(text)}")
    return int(text)


def read_position(words: list[str], rules: Rules) -> Position:
    """`startpos` or `fen BOARD`, then any number of `moves ...` lists."""
    start, _, moves = " ".join(words).partition(" moves")
    if not re.fullmatch(r"startpos|fen .+", start):
        raise FastsearchError("expected: position startpos|fen BOARD [moves ...]")
    return after_moves(Position.parse(start.removeprefix("fen "), rules), moves.split())


def after_moves(position: Position, words: list[str]) -> Position:
    for word in words:
        if word != "moves":
            try:
                position = position.play(word)
            except FastsearchError as error:
                raise FastsearchError(f"illegal move {position.stones + 1}: {error}") from None
    return position


def read_go(words: list[str], position: Position, overhead_ms: int) -> Go:
    """`go infinite` and a bare `go` have no limits."""
    arguments: dict[str, list[str]] = {}
    name = ""
    for word in words:
        if word in _GO_WORDS:
            name, arguments[word] = word, []
        elif name == "searchmoves" or (name in _LIMIT_WORDS and not arguments[name]):
            arguments[name].append(word)
        else:
            raise FastsearchError(f"go has no {quoted(word)}: use {', '.join(_GO_WORDS)}")
    moves = _search_moves(arguments.pop("searchmoves"), position) if "searchmoves" in words else ()
    if "infinite" in arguments:
        return Go(Limits(), moves)
    given = {name: max(0, _integer(name, "".join(text))) for name, text in arguments.items()}
    return Go(_limits(given, position, overhead_ms), moves)


def _search_moves(words: list[str], position: Position) -> tuple[Move, ...]:
    with blame("searchmoves"):
        if not words:
            raise FastsearchError("name one move or more")
        return tuple(position.play(word).history[-1] for word in words)


def _limits(given: dict[str, int], position: Position, overhead_ms: int) -> Limits:
    allowances: list[float] = [given["movetime"]] if "movetime" in given else []
    player = "p1" if position.turn is Side.FIRST else "p2"
    if (left := given.get(f"{player}time")) is not None:
        increment, moves = given.get(f"{player}inc", 0), given.get("movestogo", 0)
        allowances.append(share_of_clock(position, left, increment, moves))
    time = max(0, min(allowances) - overhead_ms) / 1000 if allowances else None
    limits = Limits(time, given.get("depth"), given.get("nodes"))
    if given and limits == Limits():
        raise FastsearchError(f"go gives no {player}time, and no other limit")
    return limits
