"""`fastsearch rate`: how strong a bot is, and where it goes wrong."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena import as_entrant
from fastsearch.arena.entrant import Conditions, move_limits
from fastsearch.arena.event import RunOptions
from fastsearch.arena.gauntlet import Rating, rate_player
from fastsearch.arena.ladder import QUICK_GAMES, RUNGS, ladder_for
from fastsearch.arena.mistakes import MISTAKES, Audit, Mistake
from fastsearch.core.errors import FastsearchError
from fastsearch.core.rules import FOUR, Rules
from fastsearch.core.values import Limits, Result
from fastsearch.engine.settings import EngineSettings
from fastsearch.programs.program import GRACE
from fastsearch.system.textfile import write_atomically

from .. import outputs, refereeing
from ..display.columns import print_table
from ..display.terminal import defused
from ..options import JsonOption, OptionalTimeOption, RulesOption, SeedOption
from ..refereeing import ConcurrencyOption, DepthOption, GraceOption, NodesOption, ResultsOption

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
    rules: RulesOption = FOUR,
    mistakes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write its worst mistakes as positions.")
    ] = None,
    seed: SeedOption = None,
    concurrency: ConcurrencyOption = 1,
    results: ResultsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rate a PLAYER, as for match, against the ladder from random to the engine.

    It plays at 1 s a move by default.
    """
    if games % 2:
        raise FastsearchError("--games must be even, so that it moves first and second equally")
    entrant = as_entrant(player)
    conditions = Conditions(rules, move_limits(time, depth, nodes) or Limits(1.0), grace, seed=seed)
    outputs.check_outputs(results, (MISTAKES, mistakes))
    refereeing.prepare([entrant], rules)
    with refereeing.live_progress(QUICK_GAMES * math.comb(len(RUNGS), 2), None) as show:
        ladder = ladder_for(rules, concurrency, lambda g: show(g, f"rating the ladder: {g}"))
    with refereeing.live_progress(games * len(RUNGS), results) as show:
        options, listener = RunOptions(concurrency, results=results), refereeing.LISTENER
        rating = rate_player(
            entrant, games, ladder, conditions, options, lambda g: show(g, str(g)), listener
        )
    audit, engine = Audit(), EngineSettings().start(rules)
    for game in rating.different:  # only now, so as to take no time from a game
        audit.add(engine, game, rating.score.name)
    if as_json:
        print(json.dumps(_as_dict(entrant.name, rating, audit, rules)))
    else:
        _report(entrant.name, rating, audit, rules)
    if mistakes:
        with outputs.rewritable(results):
            write_atomically(MISTAKES.check(mistakes), _listed(audit.worst(SAVED), rules))


def _listed(mistakes: list[Mistake], rules: Rules) -> str:
    """Each position has a line to itself, so that it can be pasted."""
    heading = "" if rules == FOUR else f"# rules: {rules}\n"
    return heading + "".join(f"# {each}\n{each.position}\n" for each in mistakes)


def _scale(ladder: dict[str, int]) -> str:
    (bottom, low), *_, (top, high) = ladder.items()
    return f"{bottom} is {low} and {top} is {high}"


def _report(name: str, rating: Rating, audit: Audit, rules: Rules) -> None:
    rows = [[each, str(elo), str(rating.tallies[each])] for each, elo in rating.ladder.items()]
    print_table([["Opponent", "Elo", "Score"], *rows], left=(0, 2))
    print(f"\n{defused(name)}: Elo {rating.elo} (95%: {rating.low} to {rating.high})")
    print(f"On this scale {_scale(rating.ladder)}. Seed {rating.seed}.")
    if rating.empty_board:
        print("It could only start from the empty board, so the interval is wider.")
    if rules != FOUR:
        print(f"The ladder was rated under the rules {rules}, so this compares with no others.")
    if (count := len(rating.different)) < rating.score.total.games:
        print(f"{count} of the {rating.score.total.games} games differ, and only those count.")
    if forfeits := rating.score.forfeits:
        print(f"It lost {forfeits} of {rating.score.total.games} games by forfeit.")
    print()
    for word, result in _KINDS.items():
        lost, judged = audit.given_away(result), audit.judged[result]
        share = f" ({lost / judged:.0%})" if judged else ""
        print(f"It gave away {lost} of {judged} {word} positions{share}.")
    print(f"The solver left {audit.unproven} of its moves unjudged.")
    if worst := audit.worst(SHOWN):
        print("\nIts worst mistakes, as positions for solve --weak --file and explain:")
        print(_listed(worst, rules), end="")


def _as_dict(name: str, rating: Rating, audit: Audit, rules: Rules) -> dict[str, object]:
    def given_away(result: Result) -> dict[str, object]:
        lost, judged = audit.given_away(result), audit.judged[result]
        return {"positions": judged, "given_away": lost, "share": lost / judged if judged else None}

    return {
        "version": 1,
        "name": name,
        "elo": rating.elo,
        "elo_low": rating.low,
        "elo_high": rating.high,
        "scale": _scale(rating.ladder),
        "games": rating.score.total.games,
        "different_games": len(rating.different),
        "rules": str(rules),
        "forfeits": rating.score.forfeits,
        "seed": rating.seed,
        "ladder": [
            {"name": each, "elo": elo, **rating.tallies[each].as_dict()}
            for each, elo in rating.ladder.items()
        ],
        **{word: given_away(result) for word, result in _KINDS.items()},
        "unjudged": audit.unproven,
        "mistakes": [
            {key: str(value) for key, value in vars(each).items()} for each in audit.worst(SAVED)
        ],
    }
