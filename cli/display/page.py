"""One self-contained web page of an event's results and games."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fastsearch.arena.entrant import Conditions
from fastsearch.arena.match import MatchResult
from fastsearch.arena.tournament import TournamentResult
from fastsearch.errors import FastsearchError
from fastsearch.move import moves_in
from fastsearch.records.resultsfile import PlayedGame
from fastsearch.system.outputs import OutputKind
from fastsearch.system.textfile import write_atomically

from .tables import crosstable, match_table

MOST_GAMES = 20_000


def kind(command: str) -> OutputKind:
    """The pages that `command` writes. Older ones do not name it, and any command may have."""
    mark = rb'<!DOCTYPE html>.{0,300}img-src data:">\s*<(link|meta [^>]*"fastsearch %s">)'
    return OutputKind(f"a page from fastsearch {command}", mark % command.encode())


@dataclass
class _Group:
    title: str
    rows: list[list[str]]
    name_column: int
    games: list[PlayedGame] = field(default_factory=list)


def write_match(
    path: Path, result: MatchResult, conditions: Conditions, games: Sequence[PlayedGame]
) -> None:
    _write(
        path,
        conditions,
        command="match",
        title=" against ".join(score.name for score in result.scores),
        headline="\u2013".join(f"{score.total.points:.10g}" for score in result.scores),
        notes=result.conclusion,
        rounds=[[_Group("", match_table(result), 0, list(games))]],
        bracket=[],
        left_out=result.games - len(games),
    )


def write_tournament(
    path: Path,
    title: str,
    result: TournamentResult,
    conditions: Conditions,
    games: Sequence[PlayedGame],
) -> None:
    rounds, played = [], 0
    for number, each in enumerate(result.rounds, 1):
        groups = [
            _Group(result.title(number, at), crosstable(group), 1)
            for at, group in enumerate(each.groups, 1)
        ]
        scores = [[standing.score for standing in group] for group in each.groups]
        homes = {score.name: groups[at] for at, group in enumerate(scores) for score in group}
        count = sum(score.total.games for group in scores for score in group) // 2
        for game in games[played : played + count]:
            homes[game.first].games.append(game)
        rounds.append(groups)
        played += count
    _write(
        path,
        conditions,
        command="tournament",
        title=title,
        headline=f"Champion: {result.champion}",
        notes=[f"Seed {result.seed}"],
        rounds=rounds,
        bracket=result.rounds if result.title(1, 1) else [],
        left_out=played - len(games),
    )


def _replay(game: PlayedGame) -> dict[str, str]:
    """What the page's script needs to show `game`: lists of cells."""
    try:
        end = game.position
    except FastsearchError:  # a results file may have been edited
        return {}
    moves = end.history
    cells = {"x": end.x, "o": end.o}
    return {
        **{k: " ".join(str(c) for c in moves_in(v) if c not in moves) for k, v in cells.items()},
        "moves": " ".join(map(str, moves)),
        "line": " ".join(map(str, moves_in(end.winning_line))),
    }


def _write(path: Path, conditions: Conditions, **contents: object) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("results.html")
    write_atomically(path, template.render(conditions=conditions, replay=_replay, **contents))
