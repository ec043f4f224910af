"""`fastsearch games`: the games of a results file, with their numbers."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fastsearch.arena.rulings import find_name
from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.records.resultsfile import PlayedGame, Withdrawal, read_results

from ..display.columns import print_table
from ..options import JsonOption


def games(
    file: Annotated[Path, typer.Argument(metavar="RESULTS")],
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's games.")
    ] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Also what was replayed or overruled, in order.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """List the games of a results file, or of a tournament's FILE.toml.

    `fastsearch review RESULTS:N` then reviews game N.
    """
    if file.suffix.lower() == ".toml":
        file = file.with_suffix(".results.jsonl")
    with read_results(file) as results:
        records = results.history() if history else [*results.games()]
    played = [record for record in records if isinstance(record, PlayedGame)]
    if player is not None:
        names = sorted({name for game in played for name in (game.first, game.second)})
        if not (name := find_name(player, names)):
            raise FastsearchError(f"{file} has no game of {quoted(player)}")
        records = [r for r in records if isinstance(r, Withdrawal) or name in (r.first, r.second)]
    if as_json:
        for record in records:
            print(json.dumps(vars(record) if isinstance(record, Withdrawal) else record.as_dict()))
    elif records:
        heading = ["Game", "First", "Result", "Second", "Stones", "Remark"]
        print_table([heading, *map(_row, records)], left=(1, 2, 3, 5))
        clocks = results.settings.get("clocks")
        if isinstance(clocks, dict) and len(set(map(str, clocks.values()))) > 1:
            print()
            print_table([["Player", "Given"], *([n, str(c)] for n, c in clocks.items())], (0, 1))
    else:
        print(f"{file} has no games yet")


def _row(record: PlayedGame | Withdrawal) -> list[str]:
    if isinstance(record, Withdrawal):
        numbers = ", ".join(map(str, record.games))
        return [*[""] * 5, f"withdrawn: {numbers} ({record.note})" if numbers else record.note]
    result = record.first, record.result, record.second
    return [str(record.number), *result, str(record.plies), record.remark]
