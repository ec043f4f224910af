"""`fastsearch play`: a person against the computer."""

import gc
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.game.kept import kept_file, new_file, unfinished_games
from fastsearch.game.state import GameInProgress
from fastsearch.players.names import LEVELS, PlayerName
from fastsearch.records.record import COMPUTER, HUMAN, Record

from .. import options
from ..arguments import notify, open_game, read_record
from ..dialogue.game import COMMANDS, GameDialogue, parse_time
from ..dialogue.seats import PlayerSettings
from ..display.terminal import (
    ask,
    command_line,
    enable_line_editing,
    is_interactive,
    paint,
    parse_yes_or_no,
)

DEFAULT_SECONDS = 5.0
TIME_QUESTION = "How long should the computer think about its moves (in seconds)? : "
FIRST_QUESTION = "Would you like to go first? (y/n): "
_MOST_OFFERED = 5


class First(StrEnum):
    computer = COMPUTER
    human = HUMAN


def play(
    time: Annotated[
        float | None,
        typer.Option(
            parser=options.parser(parse_time),
            metavar="SECONDS",
            help="The computer's time for a move, at most 30.",
        ),
    ] = None,
    first: Annotated[
        First | None, typer.Option(case_sensitive=False, help="Who makes the game's first move.")
    ] = None,
    level: Annotated[
        int | None,
        typer.Option(min=1, max=len(LEVELS), metavar="N", help="An easier opponent; 1 is easiest."),
    ] = None,
    opponent: Annotated[
        str | None,
        typer.Option(
            metavar="PLAYER",
            help="engine (the default), perfect, beginner, advanced, master, random, human, "
            "FILE.py:NAME, ugi:COMMAND or console:COMMAND.",
            autocompletion=lambda: (*PlayerName, HUMAN),
        ),
    ] = None,
    moves: options.MovesOption = None,
    load: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the game that was last left unfinished.")
    ] = False,
    rules: options.OptionalRulesOption = None,
    gaps: options.GapsOption = False,
    no_book: options.NoBookOption = False,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
    seed: options.SeedOption = None,
) -> None:
    """Play against the computer.

    You are O. A flag skips its question. At the move prompt, type a cell such as e5, or help.

    \b
    Examples:
      fastsearch play --level 1
      fastsearch play --time 1 --first computer --moves "e5 d5"
      fastsearch play --rules three --opponent master
      fastsearch play --load game.txt
      fastsearch play --resume
    """
    if (moves is not None) + (load is not None) + resume > 1:
        raise FastsearchError("give one of --moves, --load and --resume, not both")
    if resume:
        load = _game_to_resume()
    record = _imposed(moves or "-", rules) if load is None else open_game(load, rules)
    name = _opponent_name(opponent, level, record)
    human, file = _human_side(first, record), _file_to_go_on_in(load, record)
    engine_settings = options.engine_settings(threads, hash_mb, no_book)
    settings = PlayerSettings(record.position.rules, engine_settings, gaps, seed)
    with settings.seat(name) as player, suppress(EOFError):
        enable_line_editing([command.split()[0] for command in COMMANDS])
        gc.freeze()  # collecting all that was imported would take longer than a short move
        if is_interactive():
            print(paint(_welcome(settings.rules, _is_human(name), not load), dim=True))
        seconds = time or (record.seconds if resume else None) or _seconds_for(name)
        while True:
            game = GameInProgress(replace(_seated(record, name, human), ending="", seconds=None))
            kept = (file or new_file()) if is_interactive() else None
            dialogue = GameDialogue(game, player, settings, seconds, kept)
            if not dialogue.play():
                return
            record, human, file = Record(Position(settings.rules)), None, None
            seconds = dialogue.seconds


def _is_human(name: str) -> bool:
    return name.strip().lower() == HUMAN


def _file_to_go_on_in(load: str | None, record: Record) -> Path | None:
    """The kept game that was loaded, unless it is finished: that one stays as it is."""
    if load is None or record.ending or record.position.is_over:
        return None
    return kept_file(load)


def _seconds_for(opponent: str) -> float:
    """A person is not asked about an opponent that ignores the clock. A script expects to be."""
    built_in = PlayerName.lookup(opponent)
    if _is_human(opponent) or (is_interactive() and built_in and not built_in.uses_engine):
        return DEFAULT_SECONDS
    return ask(TIME_QUESTION, _parse_time_answer)


def _seated(record: Record, opponent: str, human: Side | None) -> Record:
    """With its players' names. The person is asked for a side if `human` gives none."""
    if _is_human(opponent):
        return replace(record, first=HUMAN, second=HUMAN, shown_as_x=record.x_side)
    starts = human is Side.FIRST if human else ask(FIRST_QUESTION, parse_yes_or_no)
    first, second = (HUMAN, opponent) if starts else (opponent, HUMAN)
    return replace(record, first=first, second=second, shown_as_x=None)


def _imposed(moves: str, rules: Rules | None) -> Record:
    """A game after an opening for which no review blames either player."""
    record = read_record([moves], rules)
    return replace(record, given=len(record.position.history))


def _game_to_resume() -> str:
    if not (games := list(islice(unfinished_games(), _MOST_OFFERED + 1))):
        raise FastsearchError("there is no unfinished game to resume")
    for path, record in games[1:]:
        command = command_line(["fastsearch", "play", "--load", str(path)])
        notify(f"also unfinished, after {record.position.stones} moves: {command}")
    return str(games[0][0])


def _opponent_name(opponent: str | None, level: int | None, record: Record) -> str:
    if level is not None and opponent is not None:
        raise FastsearchError("give --level or --opponent, not both")
    if level is not None:
        return f"level{level}"
    if opponent is not None:
        return opponent
    # A file chooses among the built-in players only: loading a game must never run a command.
    names = {record.first.lower(), record.second.lower()}
    if names == {HUMAN}:
        return HUMAN
    saved = names & set(PlayerName) if HUMAN in names else set()
    if HUMAN in names and (outside := names - {*PlayerName, HUMAN, COMPUTER, ""}):
        notify(f"the engine takes over from {quoted(outside.pop())}; --opponent seats another")
    return saved.pop() if saved else "engine"


def _human_side(first: First | None, record: Record) -> Side | None:
    if first:
        return Side.FIRST if first is First.human else Side.SECOND
    sides = {record.second.lower(): Side.SECOND, record.first.lower(): Side.FIRST}
    # In another program's transcript, you go on as the side that it shows as O.
    return sides.get(HUMAN) or (record.shown_as_x.other if record.shown_as_x else None)


def _parse_time_answer(text: str) -> float:
    return parse_time(text) if text else DEFAULT_SECONDS


def _welcome(rules: Rules, two_people: bool, offer_resume: bool) -> str:
    lines = "row, column or diagonal" if rules.diagonals else "row or column"
    who = "X and O take turns" if two_people else "You are O"
    text = f"{who}. Get {rules.k} in a {lines}. Type help at the move prompt."
    if offer_resume and any(unfinished_games()):
        text += "\nYou have an unfinished game. To go on with it: fastsearch play --resume"
    return text
