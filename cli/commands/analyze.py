"""`fastsearch analyze`: the value of every move."""

import json
from collections import deque
from typing import Annotated

import typer

from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.core.values import Limits
from fastsearch.engine.bulk import SearchSettings
from fastsearch.engine.settings import EngineSettings

from .. import options, searching
from ..arguments import GameArgument, ImageOption, read_game
from ..display.analysis import analysis_json, analysis_line, show_analysis
from ..display.progress import progress_bar

_DEFAULT_SECONDS = 5


def analyze(
    words: GameArgument = None,
    file: searching.FileOption = None,
    time: options.OptionalTimeOption = None,
    nodes: searching.NodeLimitOption = None,
    weak: searching.WeakOption = False,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Show the minimax of advanced or master instead."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="PLIES", help="With --player: a depth of your choice.")
    ] = None,
    gaps: options.GapsOption = False,
    as_json: options.JsonOption = False,
    image: ImageOption = None,
    no_book: options.NoBookOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Show the value of every move on the board.

    Without --time or --nodes, it takes at most 5 seconds a position.

    \b
    Examples:
      fastsearch analyze e5 d5 e4 e3
      fastsearch analyze game.txt --time 20 --image board.png
      fastsearch analyze --file positions.txt --weak --json
      fastsearch analyze b2 a1 --rules three --player master
    """
    if file is not None and (words or image):
        raise FastsearchError(f"give {'a position' if words else '--image'} or --file, not both")
    if player is not None:
        if time or nodes or weak or image:
            raise FastsearchError("--player takes no --time, --nodes, --weak or --image")
        return _show_minimax(words, file, rules, player, depth, gaps, as_json)
    if depth is not None or gaps:
        raise FastsearchError("--depth and --gaps go with --player advanced or --player master")
    limits = Limits(time=time or (None if nodes else _DEFAULT_SECONDS), nodes=nodes)
    settings = SearchSettings(limits, weak, EngineSettings(hash_mb, book=not no_book))
    if file is not None:
        describe = analysis_json if as_json else analysis_line
        return searching.answer_file(
            file, rules, settings.analyze, lambda _, found: describe(found), threads, nodes
        )
    position, x_side = read_game(words, rules)
    engine = settings.engine(position.rules, searching.search_threads(threads, nodes))
    with searching.stopped_by_ctrl_c() as stop:
        steps = engine.analyze(position, limits, stop, weak=weak)
        if as_json:
            with progress_bar("Analyzing"):
                analysis = deque(steps, maxlen=1).pop()
            print(analysis_json(analysis))
        else:
            analysis = show_analysis(steps, x_side)
    if image:
        from ..display.pictures import draw_analysis

        draw_analysis(analysis, image, x_side)


def _show_minimax(
    words: list[str] | None,
    file: str | None,
    rules: Rules | None,
    player: str,
    depth: int | None,
    gaps: bool,
    as_json: bool,
) -> None:
    from fastsearch.players.classic import Advanced, Master
    from fastsearch.players.minimax_trace import trace_minimax

    from ..display.minimax import trace_json, trace_text

    if not (kind := {"advanced": Advanced, "master": Master}.get(player.strip().lower())):
        raise FastsearchError(f"--player is advanced or master, not {quoted(player)}")
    plies, x_side = kind.plies if depth is None else depth, Side.FIRST

    def answer(position: Position, threads: int = 1) -> str:
        trace = trace_minimax(position, plies, gaps)
        if as_json:
            return json.dumps(trace_json(position, trace, plies, gaps))
        return trace_text(position, trace, plies, gaps, x_side)

    if file is not None:
        layout = "{1}" if as_json else "Position: {0}\n\n{1}\n"
        return searching.answer_file(file, rules, answer, layout.format, threads=1)
    position, x_side = read_game(words, rules)
    print(answer(position))
