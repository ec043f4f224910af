"""What the arguments of UGI's `setoption`, `position` and `go` mean."""

import re
from dataclasses import dataclass, replace
from typing import Any

from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import FOUR, Rules
from fastsearch.core.values import Limits
from fastsearch.engine.engine import MAX_HASH_MB, MAX_THREADS
from fastsearch.game.clock import share_of_clock

_GO_WORDS = ("movetime", "p1time", "p2time", "p1inc", "p2inc", "movestogo", "depth", "nodes")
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


@dataclass(frozen=True)
class UgiOptions:
    hash_mb: int = 128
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


def read_limits(words: list[str], position: Position, overhead_ms: int) -> Limits:
    """The limits of a `go`; none at all for `go infinite` or a bare `go`."""
    if "infinite" in words:
        return Limits()
    given = {}
    for name, text in zip(words[::2], [*words[1::2], ""], strict=False):
        if name not in _GO_WORDS:
            raise FastsearchError(f"go has no {quoted(name)}: use {', '.join(_GO_WORDS)}, infinite")
        given[name] = max(0, _integer(name, text))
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
