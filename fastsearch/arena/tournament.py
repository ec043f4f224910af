"""Tournaments: a round robin, or the classroom's rounds of groups of three."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from ..core.errors import FastsearchError, quoted
from ..records.resultsfile import PlayedGame
from .checking import Checked, check_entrant
from .entrant import Conditions, Entrant, ScheduledGame
from .event import Event, Listener, RunOptions, check_games, open_event
from .match import JSON_VERSION
from .roster import ALLOW, FORFEIT, Requests, update_roster
from .rulings import Ruling
from .schedule import Meeting, RoundSchedule, places, round_ends, round_of
from .score import Score
from .standings import Standing, rank

ROUND_ROBIN, CLASSROOM = "round-robin", "classroom"
MAX_ENTRANTS = 1000
_OTHER_PLAYERS = "a change in who goes on gives them other players"


@dataclass(frozen=True)
class Tournament:
    """`games` is the number that two entrants play when they meet.

    `slow` is the choice for all programs that think longer than their limit.
    """

    entrants: tuple[Entrant, ...]
    conditions: Conditions = field(default_factory=Conditions)
    format: str = ROUND_ROBIN
    games: int = 2
    slow: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (ROUND_ROBIN, CLASSROOM):
            raise FastsearchError(
                f"unknown format {quoted(self.format)}: use {ROUND_ROBIN} or {CLASSROOM}"
            )
        if not 2 <= len(self.entrants) <= MAX_ENTRANTS:
            raise FastsearchError(
                f"a tournament has 2 to {MAX_ENTRANTS} entrants, not {len(self.entrants)}"
            )
        if self.slow not in (None, ALLOW, FORFEIT):
            raise FastsearchError(f"slow is {ALLOW} or {FORFEIT}, not {quoted(self.slow)}")
        names = (unicodedata.normalize("NFC", entrant.name) for entrant in self.entrants)
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise FastsearchError(f"{count} entrants are named {quoted(name)}")
        check_games(self.games)
        if self.games % 2:
            raise FastsearchError("games must be even, so that both move first equally often")
        for entrant in self.entrants:
            self.conditions.admit(entrant)


@dataclass(frozen=True)
class Round:
    """The `scores` of each group. `games` is the number that the round will have."""

    scores: list[list[Score]]
    lots: dict[str, float]
    games: int = 0

    @property
    def is_final(self) -> bool:
        return len(self.scores) == 1

    @property
    def is_over(self) -> bool:
        return sum(score.total.games for group in self.scores for score in group) >= 2 * self.games

    @property
    def groups(self) -> list[list[Standing]]:
        return [rank(group, self.lots) for group in self.scores]

    @property
    def runners_up(self) -> list[Standing]:
        """Best first, if the round is over and any of them goes on."""
        winners = sum(map(bool, self.scores))
        if not self.is_over or winners >= places(len(self.scores)):
            return []
        return rank((table[1].score for table in self.groups if table[1:]), self.lots)

    @property
    def advancing(self) -> list[str]:
        """Who goes on, once it is over: after the last round, only the champion."""
        ranked = [table[0] for table in self.groups if table and self.is_over] + self.runners_up
        return [standing.score.name for standing in ranked[: places(len(self.scores))]]


@dataclass
class TournamentResult:
    """It grows as the event goes on. `games` is the number that it will have."""

    format: str
    seed: int
    games: int
    withdrawn: list[str]
    page: str | None
    rounds: list[Round] = field(default_factory=list)

    @property
    def champion(self) -> str | None:
        final = self.rounds[-1].advancing if self.rounds and self.rounds[-1].is_final else []
        return final[0] if final else None

    @property
    def unequal_clocks(self) -> bool:
        scores = (score for each in self.rounds for group in each.scores for score in group)
        return len({score.clock for score in scores}) > 1

    def title(self, round_number: int, group_number: int) -> str:
        """What a group is called, counting from 1. The one group of a round robin has no name."""
        if self.format == ROUND_ROBIN:
            return ""
        final = self.rounds[round_number - 1].is_final
        return "Final" if final else f"Round {round_number}, group {group_number}"

    def as_dict(self) -> dict[str, object]:
        def row(standing: Standing) -> dict[str, object]:
            score = standing.score
            extras = {"against": score.against, "tie_break": standing.tie_break}
            return {"rank": standing.rank, **score.as_dict(), **extras}

        rounds = [
            {
                "groups": [list(map(row, group)) for group in each.groups],
                "runners_up": list(map(row, each.runners_up)),
                "advancing": each.advancing,
            }
            for each in self.rounds
        ]
        return {
            "version": JSON_VERSION,
            "format": self.format,
            "seed": self.seed,
            "champion": self.champion,
            "withdrawn": self.withdrawn,
            "rounds": rounds,
        }


def check_tournament(tournament: Tournament, options: RunOptions) -> Iterator[Checked]:
    """Try each entrant on both sides."""
    entrants = [tournament.conditions.admit(entrant) for entrant in tournament.entrants]
    with open_event(entrants, tournament.conditions, {}, options, tournament=True) as event:
        yield from event.check(list(event.entrants), check_entrant)


def run_tournament(
    tournament: Tournament,
    options: RunOptions,
    on_game: Callable[[PlayedGame, TournamentResult], None] = lambda *_: None,
    on_wait: Callable[[TournamentResult], None] = lambda _: None,
    listener: Listener | None = None,
    requests: Requests | None = None,
) -> TournamentResult:
    """`on_wait` gets the result so far whenever the next thing is to wait for a game."""
    conditions, games, requests = tournament.conditions, tournament.games, requests or Requests()
    entrants = [conditions.admit(entrant) for entrant in tournament.entrants]
    clock = {"limits": conditions.limits, "grace": conditions.grace}
    plan = {"event": tournament.format, "games": games, "clock": clock}
    in_groups = tournament.format == CLASSROOM
    with open_event(entrants, conditions, plan, options, listener, tournament=True) as event:
        roster = update_roster(event, games, in_groups, tournament.slow, requests)
        ends = round_ends(len(roster.entrants), games, in_groups)
        result = TournamentResult(
            tournament.format, event.seed, ends[-1], roster.withdrawn, roster.page
        )
        first_round = RoundSchedule(
            roster.entrants, roster.joined, in_groups, event.dice("round 1")
        )
        last = ends[-1] + games * first_round.late_meetings
        if requests.ruling and not 1 <= requests.ruling.number <= last:
            raise FastsearchError(
                f"there is no game {requests.ruling.number}: they run from 1 to {last}"
            )
        rounds = _Rounds(event, result, ends, games, requests.ruling, on_game, on_wait)
        names, joined = roster.entrants, roster.joined
        while names and not result.champion:
            dice = event.dice(f"round {len(result.rounds) + 1}")
            rounds.play(RoundSchedule(names, joined, in_groups, dice))
            advancing = result.rounds[-1].advancing
            names, joined = [name for name in [*names, *joined] if name in advancing], []
        if not result.champion:
            raise FastsearchError("all who reached the last round have withdrawn")
        if rounds.ruling:
            raise FastsearchError(f"there is no game {rounds.ruling.number}")
    return result


@dataclass
class _Rounds:
    """Plays round after round. `ruling` is None once it has been applied."""

    event: Event
    result: TournamentResult
    ends: list[int]
    games: int
    ruling: Ruling | None
    on_game: Callable[[PlayedGame, TournamentResult], None]
    on_wait: Callable[[TournamentResult], None]

    def play(self, schedule: RoundSchedule) -> None:
        number = len(self.result.rounds) + 1
        # After withdrawals a round may be the final, and the later ones then fall away.
        last = len(self.ends) - 1 if len(schedule.groups) == 1 else number
        meetings = partial(schedule.meetings, self.games, self.ends[number - 1], self.ends[-1])
        # What is stored comes first, so that the standings are whole before anything is played.
        stored = [game for meeting in meetings() if (game := self._recall(meeting))]
        kept = {game.number for game in stored}
        self._withdraw_all_but(kept, range(number, last + 1))

        def missing() -> Iterator[Meeting]:
            return (each for each in meetings() if each.number not in kept and self._can_meet(each))

        scores = self._blank_scores(stored)
        groups = [[scores[name] for name in group if name in scores] for group in schedule.groups]
        count = len(stored) + sum(1 for _ in missing())
        self.result.games += count - (self.ends[last] - self.ends[number - 1])
        self.result.rounds.append(Round(groups, schedule.lots, count))
        played = self.event.play(map(self._scheduled, missing()), lambda: self.on_wait(self.result))
        for game in chain(stored, played):
            scores[game.first].add(game)
            scores[game.second].add(game)
            self.on_game(game, self.result)

    def _withdraw_all_but(self, kept: set[int], rounds: range) -> None:
        saved = self.event.saved
        stale = [n for n in saved.stored if round_of(n, self.ends) in rounds and n not in kept]
        saved.amend(_OTHER_PLAYERS, stale)

    def _can_meet(self, meeting: Meeting) -> bool:
        return meeting.first in self.event.entrants and meeting.second in self.event.entrants

    def _blank_scores(self, stored: list[PlayedGame]) -> dict[str, Score]:
        """One who has withdrawn keeps a score in the rounds that they have played."""
        names = {name for game in stored for name in (game.first, game.second)}
        return {n: Score(n, self.event.clock_of(n)) for n in names | self.event.entrants.keys()}

    def _scheduled(self, meeting: Meeting) -> ScheduledGame:
        opening = self.event.openings[meeting.opening % len(self.event.openings)]
        return self.event.schedule(meeting.number, meeting.first, meeting.second, opening)

    def _recall(self, meeting: Meeting) -> PlayedGame | None:
        """The game as the results file has it, or as the ruling makes it."""
        game = self.event.saved.game(meeting.number)
        if game and (game.first, game.second) != (meeting.first, meeting.second):
            game = None
        if self.ruling and self.ruling.number == meeting.number:
            game, self.ruling = self._rule(self.ruling, meeting, game), None
        return game

    def _rule(self, ruling: Ruling, meeting: Meeting, game: PlayedGame | None) -> PlayedGame:
        saved, notify = self.event.saved, self.event.listener.on_notice
        if not (game or self._can_meet(meeting)):
            raise FastsearchError(f"game {meeting.number} is of an entrant who has withdrawn")
        ruled = ruling.apply(meeting.first, meeting.second, game)
        if saved.results and ruled != game:
            if game is None and meeting.number in saved.stored:
                saved.amend(_OTHER_PLAYERS, [meeting.number])
            if game and game.ruling:
                notify(f"An earlier ruling is replaced: {game}, {game.remark}")
            saved.results.save(ruled)
        ruled = saved.game(meeting.number) or ruled  # which knows what it replaces
        notify(f"Game {meeting.number}: {ruled}, {ruled.remark}")
        return ruled
