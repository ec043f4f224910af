"""Refereed games, matches and tournaments."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..core.errors import FastsearchError
from ..core.forfeit import ForfeitKind
from ..core.player import Player
from ..core.position import Position, as_position
from ..core.rules import FOUR, Rules, as_rules
from ..core.values import Limits
from ..players.names import PlayerName
from ..programs.bot import Script
from ..programs.command import Command, Rights
from ..programs.console.dialogue import KEYS
from ..programs.program import GRACE, Program
from ..records.resultsfile import PlayedGame
from .entrant import BuiltIn, Conditions, Console, Entrant, Ugi, move_limits
from .event import Listener, RunOptions
from .match import MatchResult, run_match
from .openings import load_openings
from .tournamentfile import load_entrant

__all__ = ["MatchResult", "open_player", "play_match"]


def play_match(
    player: Player | str,
    opponent: Player | str,
    games: int = 2,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    openings: Iterable[Position | str] | str | os.PathLike[str] = (),
    rules: Rules | str = FOUR,
    seed: int | None = None,
    grace: float = GRACE,
    results: str | os.PathLike[str] | None = None,
) -> MatchResult:
    """Referee `games` games, with the first move alternating, at 1 s a move if no limit is given.

    `openings` are positions to start from, the name of a file of them, or `"level"`.
    Each side is a `Player`, or text as for `fastsearch match`. An illegal move, an exception or a
    move over `grace` seconds late loses that game. The file `results` gets every game, with the
    reason for any forfeit; if it holds games already, the match goes on from them. The traceback
    of a bot that raises is logged, which shows it on standard error unless logging is set up.
    """
    rules = as_rules(rules)
    log = logging.getLogger("fastsearch").warning
    if isinstance(openings, str | os.PathLike):
        openings = load_openings(openings, rules, log)
    starts = tuple(as_position(each, rules) for each in openings)
    limits = move_limits(time, depth, nodes) or Limits(time=1.0)
    conditions = Conditions(rules, limits, grace, starts, seed)
    logged: set[str] = set()

    def log_crash(game: PlayedGame, _: MatchResult) -> None:
        trace = game.transcript or ""
        if game.forfeit_kind is ForfeitKind.CRASH and trace not in logged and len(logged) < 10:
            logged.add(trace)
            log(f"Game {game.number}: {game.remark}\n{trace}")

    entrants = as_entrant(player), as_entrant(opponent)
    options, listener = RunOptions(results=results), Listener(log)
    return run_match(*entrants, games, conditions, options, on_game=log_crash, listener=listener)


@contextmanager
def open_player(text: str, rules: Rules = FOUR, seed: int | None = None) -> Iterator[Player]:
    """The player that `text` names. If it is an outside program, it ends with the block."""
    player = as_entrant(text).create(rules, seed)
    try:
        if isinstance(player, Program):
            player.start(rules)
        yield player
    finally:
        if isinstance(player, Program):
            player.close()


def as_entrant(player: Player | str) -> Entrant:
    """A `Player`, a built-in name, `ugi:COMMAND`, `console:COMMAND`, `FILE.toml:NAME` or
    `FILE.py:NAME`."""
    if not isinstance(player, str):
        if isinstance(player, type) or not callable(getattr(player, "choose", None)):
            raise FastsearchError(f"{player!r} is not an object with choose(position, limits)")
        return Entrant(type(player).__name__, player)
    text = player.strip()
    if program := re.fullmatch(r"(ugi|console):(.*)", text, re.IGNORECASE | re.DOTALL):
        command = Command.parse(program[2])
        # An engine that the user names is their own: it may keep a cache and a large table.
        engine = Ugi(replace(command, rights=Rights(contained=False)))
        kind = engine if program[1].lower() == "ugi" else Console(command, unknown=KEYS)
        return Entrant(" ".join(text.split()), kind)
    if entry := re.fullmatch(r"(.+?\.toml):(.*)", text, re.IGNORECASE):
        return load_entrant(entry[1], entry[2].strip())
    if script := Script.parse(text):
        return Entrant(text, script)
    name = PlayerName.parse(
        text, "ugi:COMMAND", "console:COMMAND", "FILE.toml:NAME", "FILE.py:NAME"
    )
    return Entrant(name.value, BuiltIn(name))
