"""`fastsearch rate`: how strong a bot is, and where it goes wrong."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena import as_entrant
from fastsearch.arena.entrant import Conditions, move_limits
from fastsearch.arena.event import Listener, RunOptions
from fastsearch.arena.gauntlet import Rating, ladder, rate_player
from fastsearch.arena.mistakes import MISTAKES, Audit, Mistake
from fastsearch.errors import FastsearchError
from fastsearch.players.outside.program import GRACE
from fastsearch.records.resultsfile import PlayedGame
from fastsearch.rules import FOUR
from fastsearch.system.textfile import write_atomically
from fastsearch.values import Limits, Result

from ..display.tables import defused, print_table
from ..options import JsonOption, OptionalTimeOption, SeedOption, start_engine
from . import outputs, refereeing
from .refereeing import ConcurrencyOption, DepthOption, GraceOption, NodesOption, ResultsOption

MOST_GAMES = 1000
SHOWN, SAVED = 5, 100  # mistakes
_KINDS = {"won": Result.WIN, "drawn": Result.DRAW}


def rate(
    player: Annotated[str, typer.Argument(metavar="PLAYER")],
    games: Annotated[
        int, typer.Option(min=2, max=MOST_GAMES, metavar="N", help="Games against each rung; even.")
    ] = 4,
    time: OptionalTimeOption = None,
    depth: DepthOption = None,
    nodes: NodesOption = None,
    grace: GraceOption = GRACE,
    mistakes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write its worst mistakes as positions.")
    ] = None,
    seed: SeedOption = None,
    concurrency: ConcurrencyOption = 1,
    results: ResultsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rate a PLAYER, as for match, against the ladder from random to the engine.

    It plays four in a row, at 1 s a move by default.
    """
    if games % 2:
        raise FastsearchError("--games must be even, so that it moves first and second equally")
    entrant = as_entrant(player)
    conditions = Conditions(FOUR, move_limits(time, depth, nodes) or Limits(1.0), grace, seed=seed)
    outputs.check_outputs(results, (MISTAKES, mistakes))
    played: list[PlayedGame] = []
    with refereeing.live_progress(games * len(ladder()), results) as show:

        def on_game(game: PlayedGame) -> None:
            played.append(game)
            show(game, str(game))

        listener = Listener(on_checked=refereeing.tell_findings)
        options = RunOptions(concurrency, results=results)
        rating = rate_player(entrant, games, conditions, options, on_game, listener)
    audit, engine = Audit(), start_engine(FOUR, threads=1)
    for game in played:  # only now, so as to take no time from a game
        audit.add(engine, game, rating.score.name)
    if as_json:
        print(json.dumps(_as_dict(entrant.name, rating, audit)))
    else:
        _report(entrant.name, rating, audit)
    if mistakes:
        write_atomically(mistakes, _listed(audit.worst(SAVED)))


def _listed(mistakes: list[Mistake]) -> str:
    """Each position has a line to itself, so that it can be pasted."""
    return "".join(f"# {each}\n{each.position}\n" for each in mistakes)


def _scale() -> str:
    (bottom, low), *_, (top, high) = ladder().items()
    return f"{bottom} is {low} and {top} is {high}"


def _report(name: str, rating: Rating, audit: Audit) -> None:
    rows = [[each, str(elo), str(rating.tallies[each])] for each, elo in ladder().items()]
    print_table([["Opponent", "Elo", "Score"], *rows], left=(0, 2))
    print(f"\n{defused(name)}: Elo {rating.elo} (95%: {rating.low} to {rating.high})")
    print(f"On this scale {_scale()}. Seed {rating.seed}.")
    if forfeits := rating.score.forfeits:
        print(f"It lost {forfeits} of {rating.score.total.games} games by forfeit.")
    print()
    for word, result in _KINDS.items():
        lost, judged = audit.given_away(result), audit.judged[result]
        share = f" ({lost / judged:.0%})" if judged else ""
        print(f"It gave away {lost} of {judged} {word} positions{share}.")
    print(f"The solver left {audit.unproven} of its moves unjudged.")
    if worst := audit.worst(SHOWN):
        print("\nIts worst mistakes, as positions for solve --file and explain:")
        print(_listed(worst), end="")


def _as_dict(name: str, rating: Rating, audit: Audit) -> dict[str, object]:
    def given_away(result: Result) -> dict[str, object]:
        lost, judged = audit.given_away(result), audit.judged[result]
        return {"positions": judged, "given_away": lost, "share": lost / judged if judged else None}

    return {
        "version": 1,
        "name": name,
        **{"elo": rating.elo, "elo_low": rating.low, "elo_high": rating.high, "scale": _scale()},
        "games": rating.score.total.games,
        "forfeits": rating.score.forfeits,
        "seed": rating.seed,
        "ladder": [
            {"name": each, "elo": elo, **rating.tallies[each].as_dict()}
            for each, elo in ladder().items()
        ],
        **{word: given_away(result) for word, result in _KINDS.items()},
        "unjudged": audit.unproven,
        "mistakes": [
            {key: str(value) for key, value in vars(each).items()} for each in audit.worst(SAVED)
        ],
    }
