"""A program that speaks the Universal Game Interface."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from ..core.errors import FastsearchError, quoted
from ..core.position import Position, Side
from ..core.rules import FOUR, Rules
from ..core.values import Limits
from ..records.record import Record
from .command import Command
from .program import QUIT_SECONDS, Program
from .terminal import Terminal
from .troubles import ForfeitError

_KEPT = 12_000  # characters of a search's output in which its answer is looked for
_OPTION = re.compile(r"^[ \t]*option[ \t]+name[ \t]+(.+?)[ \t]+type[ \t]+(\w+)(.*)", re.MULTILINE)


class UgiPlayer(Program[Terminal]):
    """One process serves game after game.

    It is sent `isready` after each `position`, off the clock, and `quit` before it is killed. Its
    standard error goes only to the transcript.
    """

    def __init__(
        self, command: Command, options: dict[str, str], grace: float, startup: float
    ) -> None:
        super().__init__(command, grace, startup)
        self._options = options
        self._rules: Rules | None = None

    def start(self, rules: Rules) -> None:
        """Start the program and set its options. One that it would not take is no forfeit."""
        self.close()
        self._process = Terminal(self._command, errors_apart=True, kept=_KEPT)
        deadline = time.monotonic() + self._startup
        offer = self._exchange("ugi", "ugiok", deadline).string
        wanted = self._options | ({} if rules == FOUR else {"Rules": str(rules)})
        for name, value in _accepted(wanted, offer):
            self._running.send(f"setoption name {name} value {value}")
        self._exchange("isready", "readyok", deadline)
        self._rules = rules

    def _begin(self, position: Position, side: Side, limits: Limits, deadline: float) -> None:
        if self._process is None or position.rules != self._rules:
            self.start(position.rules)
        self._running.send("uginewgame")
        self._exchange("isready", "readyok", deadline)

    def _prepare(self, position: Position, deadline: float) -> None:
        moves = " ".join(map(str, position.history))
        board = Record(position).start
        start = f"fen {board.board_string()}" if board.stones else "startpos"
        self._running.send(f"position {start} moves {moves}" if moves else f"position {start}")
        self._exchange("isready", "readyok", deadline)

    def _ask(self, position: Position, limits: Limits, deadline: float) -> str:
        movetime = None if limits.time is None else max(1, round(limits.time * 1000))
        given = {"movetime": movetime, "depth": limits.depth, "nodes": limits.nodes}
        go = "".join(f" {name} {limit}" for name, limit in given.items() if limit is not None)
        return self._exchange(f"go{go}", "bestmove", deadline)[1]

    def close(self, patience: float = QUIT_SECONDS) -> None:
        if self._process:
            with suppress(ForfeitError):
                self._process.send("quit")
        super().close(patience)

    def _exchange(self, line: str, reply: str, deadline: float) -> re.Match[str]:
        """Send `line`, and wait for a line that starts with `reply`. Group 1 is its next word."""
        pattern = re.compile(rf"^[ \t]*{reply}\b[ \t]*(\S*).*\n", re.MULTILINE)

        def find(text: str) -> tuple[re.Match[str], int] | None:
            return (match, match.end()) if (match := pattern.search(text)) else None

        self._running.send(line)
        return self._running.read(find, deadline, reply)


def _accepted(wanted: Mapping[str, str], offer: str) -> list[tuple[str, str]]:
    """The `wanted` options as the program spells them, if its `offer` allows them all."""
    offered = {name.lower(): (name, kind, rest) for name, kind, rest in _OPTION.findall(offer)}
    settings, mistakes = [], []
    for given, value in wanted.items():
        if not (option := offered.get(" ".join(given.lower().split()))):
            names = ", ".join(quoted(name) for name, _, _ in offered.values()) or "none"
            mistakes.append(f"it offers no option {quoted(given)} (it has {names})")
            continue
        name, kind, rest = option
        choices = {"check": ["true", "false"], "combo": re.split(r"\s+var\s+", rest.rstrip())[1:]}
        if kind == "spin":
            bounds = dict(re.findall(r"\b(min|max)\s+(-?\d{1,30})", rest))
            low, high = bounds.get("min", "-inf"), bounds.get("max", "inf")
            if not (re.fullmatch(r"-?[0-9]+", value) and float(low) <= float(value) <= float(high)):
                mistakes.append(f"{name} is a whole number from {low} to {high}, not {value}")
        elif allowed := choices.get(kind):
            value = next((each for each in allowed if each.lower() == value.lower()), value)
            if value not in allowed:
                mistakes.append(f"{name} is one of {', '.join(allowed)}, not {quoted(value)}")
        settings.append((name, value))
    if mistakes:
        raise FastsearchError("; ".join(mistakes))
    return settings
