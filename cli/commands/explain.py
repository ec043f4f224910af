"""`fastsearch explain`: why a position, or a move, wins, loses or draws."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from fastsearch.coach.explain import Explanation, FailedDefence, explain_position
from fastsearch.coach.reasons import ExplainedMove
from fastsearch.coach.story import Story
from fastsearch.core.errors import blame
from fastsearch.core.move import Move

from .. import options
from ..arguments import GameArgument, ImageOption, read_game
from ..display.explanation import tell_story
from ..display.labels import solution_json, value_json
from ..display.progress import progress_bar


def explain(
    words: GameArgument = None,
    move: Annotated[
        str | None, typer.Option("--move", metavar="CELL", help="Explain this move instead.")
    ] = None,
    time: options.TimeOption = 5,
    as_json: options.JsonOption = False,
    image: ImageOption = None,
    no_book: options.NoBookOption = False,
    rules: options.OptionalRulesOption = None,
    threads: options.ThreadsOption = None,
    hash_mb: options.HashOption = options.DEFAULT_HASH_MB,
) -> None:
    """Say why a position, or a move, wins, loses or draws.

    --time is for the whole explanation. With a saved game, --move may be a move that was played.

    \b
    Examples:
      fastsearch explain e5 d5 e4 e3
      fastsearch explain e5 d5 e4 e3 --move f4
      fastsearch explain game.txt --image why.png
    """
    position, x_side = read_game(words, rules, before=move)
    with blame("--move"):
        asked = None if move is None else position.play(move).history[-1]
    engine = options.engine_settings(threads, hash_mb, no_book).start(position.rules)
    with progress_bar("Explaining"):
        found = explain_position(engine, position, time, asked)
    if image:
        from ..display.explanation_picture import draw_explanation

        draw_explanation(Story(found, x_side), image)
    if as_json:
        print(json.dumps(_as_json(found)))
    else:
        with suppress(EOFError):
            tell_story(Story(found, x_side))


def _as_json(found: Explanation) -> dict[str, object]:
    defences, holds, tempting = found.defences, found.holds, found.tempting
    return {
        **solution_json(found.position, replace(found.solution, value=found.value)),
        "move": None if found.move is None else str(found.move),
        "before": value_json(found.solution.value),
        "line": _line(found.line),
        "best_play": found.is_best_play,
        "complete": found.is_complete,
        "defences": defences
        and {
            "position": str(defences.position),
            "tried": [_failure(each) for each in defences.tried],
            "others_in": defences.others,
        },
        "holds": holds
        and {
            "position": str(holds.position),
            "draw": _cells(holds.draw),
            "lose": _cells(holds.lose),
            "unproven": _cells(holds.unproven),
        },
        "attacker": found.attacker,
        "tempting": tempting and {"position": str(tempting.line[0].position), **_failure(tempting)},
        "pairings": [
            {"position": str(p.position), "side": p.side, "pairs": [*map(_cells, p.pairs)]}
            for p in found.pairings
        ],
    }


def _failure(defence: FailedDefence) -> dict[str, object]:
    move = defence.line[0].move
    return {"move": str(move), **value_json(defence.value), "line": _line(defence.line)}


def _cells(moves: Iterable[Move]) -> list[str]:
    return [str(move) for move in moves]


def _line(steps: Iterable[ExplainedMove]) -> list[dict[str, object]]:
    return [
        {
            "move": str(step.move),
            "reason": step.reason,
            "facts": [
                {"idea": fact.idea, "cells": _cells(fact.cells), "threats": _cells(fact.threats)}
                for fact in step.facts
            ],
        }
        for step in steps
    ]
