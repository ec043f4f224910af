"""`fastsearch watch`: one game between two players, step by step."""

from contextlib import ExitStack, suppress
from time import perf_counter, sleep
from typing import Annotated

import typer

from fastsearch.core.player import Player
from fastsearch.core.position import Position, Side
from fastsearch.game.state import GameInProgress
from fastsearch.game.turn import Turn
from fastsearch.players.names import PlayerName
from fastsearch.records.record import Record

from .. import options
from ..arguments import read_record
from ..dialogue.seats import PlayerSettings, minimax_figures, take_turn
from ..display.labels import long_value
from ..display.render import basis, screen, show_move
from ..display.terminal import enable_line_editing, is_terminal, paint

_SECONDS_A_STEP = 0.8  # the least, on a terminal, so that the eye can follow


def _player_argument(help: str) -> object:
    return typer.Argument(help=help, autocompletion=lambda: (*PlayerName, "human"))


def watch(
    first: Annotated[str, _player_argument("The player who moves first, as X.")],
    second: Annotated[str, _player_argument("The player who moves second, as O.")],
    time: options.TimeOption = 1.0,
    moves: options.MovesOption = None,
    rules: options.OptionalRulesOption = None,
    gaps: options.GapsOption = False,
    no_book: options.NoBookOption = False,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
    seed: options.SeedOption = None,
) -> None:
    """Show one game between two players, step by step.

    A player is engine, perfect, beginner, advanced, master, level1 to level5, random, human,
    ugi:COMMAND, console:COMMAND, FILE.py:NAME, or FILE.toml:NAME for an entry of a tournament.

    \b
    Examples:
      fastsearch watch advanced master --rules three --seed 1
      fastsearch watch level3 engine --time 0.5
    """
    start = read_record([moves or "-"], rules).position
    game = GameInProgress(Record(start, first, second))
    engine_settings = options.engine_settings(threads, hash_mb, no_book)
    with ExitStack() as stack, suppress(EOFError):
        players = {}
        for n, (side, name) in enumerate(game.names.items()):
            own_seed = None if seed is None else seed + n
            settings = PlayerSettings(start.rules, engine_settings, gaps, own_seed)
            players[side] = stack.enter_context(settings.seat(name))
        enable_line_editing([])
        _show_game(game, players, time)


def _show_game(game: GameInProgress, players: dict[Side, Player], seconds: float) -> None:
    def mover(position: Position) -> Turn:
        side = position.turn
        return take_turn(game.names[side], players[side], seconds, perf_counter(), position)

    title = " vs. ".join(game.names.values())
    labels = {side: f"{name} ({side.letter()})" for side, name in game.names.items()}
    print(f"{screen(game.position, title=title)}\n", flush=True)
    for turn in game.turns(dict.fromkeys(Side, mover)):
        if is_terminal():
            sleep(max(0.0, _SECONDS_A_STEP - turn.seconds))
        side, info = game.position.turn.other, turn.info
        print(f"{labels[side]} plays {show_move(turn.move, game.position.rules)}")
        figures = minimax_figures(players[side])
        if remark := f"{basis(info)}, {long_value(info.value)}" if info else figures:
            print(remark)
        print(f"\n{screen(game.position, title=title)}\n", flush=True)
    print(paint(f"{labels[game.winner]} wins!" if game.winner else "Draw!", bold=True))
