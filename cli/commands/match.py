"""`fastsearch match`: two players, game after game."""

import json
import re
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena import as_entrant
from fastsearch.arena.entrant import BuiltIn, Conditions, Entrant, Ugi, move_limits
from fastsearch.arena.event import RunOptions
from fastsearch.arena.match import MatchResult, run_match
from fastsearch.arena.openings import load_openings
from fastsearch.arena.rating import Sprt
from fastsearch.arena.score import NO_CLOCK
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.position import Side
from fastsearch.core.rules import FOUR
from fastsearch.core.values import Limits
from fastsearch.programs.program import GRACE
from fastsearch.records.resultsfile import PlayedGame

from .. import outputs, refereeing
from ..arguments import notify
from ..dialogue.human import HumanPlayer
from ..display import tables
from ..display.page import ResultsPage, page_kind
from ..options import JsonOption, OptionalTimeOption, RulesOption, SeedOption, ThreadsOption
from ..refereeing import (
    ConcurrencyOption,
    CsvOption,
    DepthOption,
    GraceOption,
    HtmlOption,
    NodesOption,
    ResultsOption,
    SchedulerOption,
)

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 2, 20_000


class Sides(StrEnum):
    BOTH = "both"
    FIRST = "first"
    SECOND = "second"


def match(
    player: Annotated[str, typer.Argument(metavar="PLAYER")],
    opponent: Annotated[str, typer.Argument(metavar="PLAYER")],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Games to play: 2, or up to 20000 with --sprt.")
    ] = None,
    time: OptionalTimeOption = None,
    depth: DepthOption = None,
    nodes: NodesOption = None,
    grace: GraceOption = GRACE,
    side: Annotated[
        Sides, typer.Option(case_sensitive=False, help="When the first PLAYER moves.")
    ] = Sides.BOTH,
    openings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Start from these positions; level names a shipped set."),
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1", help="Stop once it is clear which gain (logistic Elo) is nearer."
        ),
    ] = None,
    rules: RulesOption = FOUR,
    threads: ThreadsOption = None,
    hash_mb: Annotated[
        int | None, typer.Option("--hash", metavar="MB", help="Table size of each engine.")
    ] = None,
    seed: SeedOption = None,
    concurrency: ConcurrencyOption = 1,
    scheduler: SchedulerOption = None,
    results: ResultsOption = None,
    csv: CsvOption = None,
    html: HtmlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Referee a match, at 1 s a move by default.

    \b
    A PLAYER is engine, beginner, advanced, master, random, level1 to level5, perfect, human,
    ugi:COMMAND, console:COMMAND, FILE.toml:NAME or FILE.py:NAME.
    """
    one, other = (_entrant(text, threads, hash_mb) for text in (player, opponent))
    if isinstance(one.kind, HumanPlayer) and isinstance(other.kind, HumanPlayer):
        one = other = replace(one, kind=HumanPlayer(x_side=Side.FIRST))  # the letters stay put
    limits = move_limits(time, depth, nodes) or Limits(time=1.0)
    starts = () if openings is None else load_openings(openings, rules, notify)
    conditions = Conditions(rules, limits, grace, starts, seed)
    test = None if sprt is None else _parse_sprt(sprt)
    if games is None:
        games = DEFAULT_SPRT_GAMES if test else DEFAULT_GAMES
    outputs.check_outputs(results, (outputs.STANDINGS, csv), (page_kind("match"), html))
    refereeing.prepare([one, other], rules)
    human = any(isinstance(entrant.kind, HumanPlayer) for entrant in (one, other))
    page = ResultsPage("match", "", conditions, html)
    with refereeing.live_progress(games, results, bar=not human) as show, page:

        def on_game(game: PlayedGame, result: MatchResult) -> None:
            page.add(game, result)
            llr = f", LLR {test.llr(result.sample):+.2f}" if test else ""
            show(game, f"score {result.scores[0].total}, Elo {result.elo:+.0f}{llr}")

        try:
            result = run_match(
                one,
                other,
                games,
                conditions,
                RunOptions(concurrency, scheduler, results),
                side=None if side is Sides.BOTH else Side[side.name],
                sprt=test,
                vary=not human,
                on_game=on_game,
                on_wait=page.update,
                listener=refereeing.LISTENER,
            )
        except EOFError:
            raise KeyboardInterrupt from None  # the human has left
    if as_json:
        print(json.dumps(result.as_dict()))
    else:
        tables.print_match(result)
    with outputs.rewritable(results):
        page.finish(result)
        if csv:
            outputs.write_standings(csv, [[result.standings]])


def _entrant(text: str, threads: int | None, hash_mb: int | None) -> Entrant:
    if text.strip().lower() == "human":
        return Entrant("human", HumanPlayer(), grace=NO_CLOCK)
    entrant = as_entrant(text)
    kind = entrant.kind
    if isinstance(kind, BuiltIn):
        settings = replace(
            kind.settings,
            threads=kind.settings.threads if threads is None else threads,
            hash_mb=kind.settings.hash_mb if hash_mb is None else hash_mb,
        )
        kind = replace(kind, settings=settings)
    elif isinstance(kind, Ugi):
        given = {"Threads": threads, "Hash": hash_mb}.items()
        options = tuple((name, str(value)) for name, value in given if value is not None)
        kind = replace(kind, options=kind.options + options)
    return replace(entrant, kind=kind)


def _parse_sprt(text: str) -> Sprt:
    try:
        elo0, elo1 = map(float, re.split(r"[,;:\s]+", text.strip("[]() ")))
    except ValueError:
        raise FastsearchError(
            f"--sprt takes two Elo bounds, as in 0,10, not {quoted(text)}"
        ) from None
    return Sprt(elo0, elo1)
