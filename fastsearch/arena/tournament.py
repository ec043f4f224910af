"""Tournaments: a round robin, or the classroom's rounds of groups of three."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TypeVar

from ..errors import FastsearchError, quoted
from ..records.resultsfile import PlayedGame
from .checking import Checked
from .entrant import Conditions, Entrant
from .event import Event, Listener, RunOptions, check_games, open_event
from .match import JSON_VERSION
from .rulings import Ruling
from .score import Score
from .standings import Standing, rank

T = TypeVar("T")
ROUND_ROBIN, CLASSROOM = "round-robin", "classroom"
GROUP = 3
MAX_ENTRANTS = 1000


@dataclass(frozen=True)
class Tournament:
    """`games` is the number that two entrants play when they meet. `files` were read for it."""

    entrants: tuple[Entrant, ...]
    conditions: Conditions = field(default_factory=Conditions)
    format: str = ROUND_ROBIN
    games: int = 2
    files: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.format not in (ROUND_ROBIN, CLASSROOM):
            raise FastsearchError(
                f"unknown format {quoted(self.format)}: use {ROUND_ROBIN} or {CLASSROOM}"
            )
        if not 2 <= len(self.entrants) <= MAX_ENTRANTS:
            raise FastsearchError(
                f"a tournament has 2 to {MAX_ENTRANTS} entrants, not {len(self.entrants)}"
            )
        name, count = Counter(entrant.name for entrant in self.entrants).most_common(1)[0]
        if count > 1:
            raise FastsearchError(f"{count} entrants are named {quoted(name)}")
        check_games(self.games)
        if self.games % 2:
            raise FastsearchError("games must be even, so that both move first equally often")
        for entrant in self.entrants:
            self.conditions.admit(entrant)

    @property
    def total_games(self) -> int:
        left = len(self.entrants)
        if self.format == ROUND_ROBIN:
            return self.games * left * (left - 1) // 2
        meetings = 0
        while left > 1:
            groups = form_groups(range(left))
            meetings += sum(len(group) * (len(group) - 1) // 2 for group in groups)
            left = places(len(groups))
        return self.games * meetings


@dataclass(frozen=True)
class Round:
    """Each group's standings, and who goes on: after the last round, only the champion."""

    groups: list[list[Standing]]
    advancing: list[str]


@dataclass(frozen=True)
class TournamentResult:
    format: str
    seed: int
    rounds: list[Round]

    @property
    def champion(self) -> str:
        return self.rounds[-1].advancing[0]

    def title(self, round_number: int, group_number: int) -> str:
        """What a group is called, counting from 1. The one group of a round robin has no name."""
        if self.format == ROUND_ROBIN:
            return ""
        last = round_number == len(self.rounds)
        return "Final" if last else f"Round {round_number}, group {group_number}"

    def as_dict(self) -> dict[str, object]:
        def row(standing: Standing) -> dict[str, object]:
            score = standing.score
            extras = {"against": score.against, "tie_break": standing.tie_break}
            return {"rank": standing.rank, **score.as_dict(), **extras}

        rounds = [
            {
                "groups": [list(map(row, group)) for group in each.groups],
                "advancing": each.advancing,
            }
            for each in self.rounds
        ]
        return {
            "version": JSON_VERSION,
            "format": self.format,
            "seed": self.seed,
            "champion": self.champion,
            "rounds": rounds,
        }


def form_groups(entrants: Sequence[T]) -> list[Sequence[T]]:
    """Threes. One left over makes the last group a four; two left over are a group."""
    starts = list(range(0, len(entrants) - 1, GROUP))
    return [entrants[a:b] for a, b in zip(starts, [*starts[1:], len(entrants)], strict=True)]


def places(groups: int) -> int:
    """How many go on: the winners, and enough runners-up to fill the next round's groups."""
    return 1 if groups == 1 else groups + -groups % GROUP


def check_tournament(tournament: Tournament, options: RunOptions) -> Iterator[Checked]:
    """Try each entrant on both sides."""
    entrants = [tournament.conditions.admit(entrant) for entrant in tournament.entrants]
    with open_event(entrants, tournament.conditions, {}, options, tournament=True) as event:
        yield from event.check(entrants)


def run_tournament(
    tournament: Tournament,
    options: RunOptions,
    on_game: Callable[[PlayedGame], None] | None = None,
    listener: Listener | None = None,
    ruling: Ruling | None = None,
    replay: Sequence[str] = (),
    note: str | None = None,
) -> TournamentResult:
    entrants = [tournament.conditions.admit(entrant) for entrant in tournament.entrants]
    plan = {"event": tournament.format, "games": tournament.games}
    rounds: list[Round] = []
    if ruling and not 1 <= ruling.number <= tournament.total_games:
        raise FastsearchError(
            f"there is no game {ruling.number}: they run from 1 to {tournament.total_games}"
        )
    with open_event(
        entrants,
        tournament.conditions,
        plan,
        options,
        listener,
        ruling=ruling,
        replay=replay,
        note=note,
        tournament=True,
    ) as event:
        if event.is_new:  # once under way, an entrant is checked only if it has a game left
            event.get_ready(entrants)
        while len(entrants) > 1:
            dice = event.dice(f"round {len(rounds) + 1}")
            lots = {entrant.name: dice.random() for entrant in entrants}
            groups: list[Sequence[Entrant]] = [entrants]
            if tournament.format == CLASSROOM:
                groups = form_groups(dice.sample(entrants, len(entrants)))
            scores = _play_groups(event, groups, tournament.games, on_game)
            rounds.append(close_round(scores, lots))
            entrants = [entrant for entrant in entrants if entrant.name in rounds[-1].advancing]
    return TournamentResult(tournament.format, event.seed, rounds)


def close_round(groups: list[list[Score]], lots: dict[str, float]) -> Round:
    tables = [rank(group, lots) for group in groups]
    winners = [table[0] for table in tables]
    runners_up = rank((table[1].score for table in tables), lots)
    advancing = (winners + runners_up)[: places(len(groups))]
    return Round(tables, [standing.score.name for standing in advancing])


def _play_groups(
    event: Event,
    groups: list[Sequence[Entrant]],
    games: int,
    on_game: Callable[[PlayedGame], None] | None,
) -> list[list[Score]]:
    scores = {entrant.name: Score(entrant.name) for group in groups for entrant in group}
    pairings = (
        event.pairing(first, second, opening)
        for opening in range(games // 2)
        for group in groups
        for one, other in combinations(group, 2)
        for first, second in ((one, other), (other, one))
    )
    for game in event.play(pairings):
        scores[game.first].add(game)
        scores[game.second].add(game)
        if on_game:
            on_game(game)
    return [[scores[entrant.name] for entrant in group] for group in groups]
