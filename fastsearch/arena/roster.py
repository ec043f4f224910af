"""Who is in a tournament, and on what terms, as its file changes from run to run."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..core.errors import FastsearchError
from ..records.resultsfile import entry_key
from ..system.interrupts import ctrl_c_deferred
from .checking import check_entrant
from .event import Event
from .rulings import Ruling, to_replay
from .saved import WAY_OUT, SavedEvent
from .schedule import round_ends, round_of

ALLOW, FORFEIT = "allow", "forfeit"  # the choice for programs that think longer than the limit


@dataclass(frozen=True)
class Requests:
    """`replay` holds entrants' names and games' numbers, and `note` says why.

    `page` is where a page of the results is kept, which later runs are then reminded of.
    """

    ruling: Ruling | None = None
    replay: Sequence[str] = ()
    note: str | None = None
    page: str | None = None


@dataclass
class Roster:
    """As the results file has it. `entrants` began the event, and `checked` has the grace that
    each was found to need, if it was slow."""

    entrants: list[str]
    joined: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    checked: dict[str, float | None] = field(default_factory=dict)
    slow: str | None = None
    page: str | None = None
    clocks: dict[str, str] = field(default_factory=dict)

    @property
    def known(self) -> list[str]:
        return [*self.entrants, *self.joined]

    def with_only(self, present: Collection[str]) -> "Roster":
        """Those of `present` who are not known have joined, and all others have withdrawn."""
        known = self.known
        joined = [*self.joined, *(name for name in present if name not in known)]
        return replace(self, joined=joined, withdrawn=[n for n in known if n not in present])

    @property
    def graces(self) -> dict[str, float]:
        return {name: grace for name, grace in self.checked.items() if grace and self.slow == ALLOW}


@dataclass
class _Changes:
    """How the entrants differ from those of the last run, and what is to be played again.

    The `retimed` have another grace. `games` are the numbers of those that no longer hold.
    """

    new: list[str]
    leaving: list[str]
    changed: list[str]
    replayed: set[str]
    games: set[int]
    retimed: list[str] = field(default_factory=list)

    @property
    def news(self) -> list[str]:
        return [
            *(f"{name} has joined" for name in self.new),
            *(f"{name} has withdrawn" for name in self.leaving),
        ]

    def causes(self, requests: Requests) -> list[str]:
        causes = self.news
        causes += [f"the entry of {name} has changed, or its program" for name in self.changed]
        causes += [f"the grace of {n} has changed" for n in self.retimed if n not in self.changed]
        causes += [f"a replay of {text} was asked for" for text in requests.replay]
        if requests.replay and requests.note:
            causes.append(requests.note)
        return causes


def update_roster(
    event: Event, games: int, in_groups: bool, slow: str | None, requests: Requests
) -> Roster:
    """Check whoever is new or changed, and withdraw the games that no longer hold.

    Nothing is changed until all has been checked and confirmed.
    """
    old = _stored_roster(event.saved)
    changes = _changes_since(old, event, requests)
    roster = old.with_only(event.entrants)
    roster.page = requests.page or old.page
    _check_entrants(event, roster, {*changes.new, *changes.changed, *changes.replayed}, slow)
    event.graces = roster.graces
    changes.retimed = [
        name
        for name in old.known
        if name in event.entrants and old.graces.get(name) != roster.graces.get(name)
    ]
    ends = round_ends(len(old.entrants), games, in_groups)
    changes.games.update(_outdated_games(event.saved, changes, ends))
    if requests.ruling:
        _try_ruling(event.saved, requests.ruling, changes.games)
    with ctrl_c_deferred():  # so that the listener knows what the file holds
        _record(event, old, roster, changes, changes.causes(requests))
        event.listener.on_recorded()
    return roster


def _changes_since(old: Roster, event: Event, requests: Requests) -> _Changes:
    present, playing = event.entrants, [name for name in old.known if name not in old.withdrawn]
    new = [name for name in present if name not in playing]
    leaving = [name for name in playing if name not in present]
    if len(leaving) > len(present) - len(new):
        raise FastsearchError(f"the results file is mostly of other entrants: {WAY_OUT}")
    changed = [name for name in event.saved.changed() if name in old.known]
    replayed, numbers = to_replay(requests.replay, present, event.saved.stored)
    return _Changes(new, leaving, changed, replayed, numbers)


def _record(
    event: Event, old: Roster, roster: Roster, changes: _Changes, causes: list[str]
) -> None:
    """Write the changes to the results file, as one line."""
    if not changes.games:  # or the notice of their withdrawal tells the news
        for line in changes.news:
            event.listener.on_notice(line)
    if causes:
        roster.clocks = old.clocks | {name: event.clock_of(name) for name in event.entrants}
    settings = {key: value for key, value in vars(roster).items() if value != getattr(old, key)}
    for name in [*changes.new, *changes.changed]:
        settings[entry_key(name)] = event.saved.entries[name]
    event.saved.amend("; ".join(causes) or "new settings are recorded", changes.games, **settings)


def _check_entrants(event: Event, roster: Roster, names: set[str], slow: str | None) -> None:
    """Check `names` and any that never were, and give `roster` the findings and the choice."""
    needs = roster.checked
    if slow == ALLOW and roster.slow != ALLOW:  # one that was in time may be slow after all
        names |= {name for name, grace in needs.items() if not grace}
    roster.slow = slow or roster.slow
    due = [name for name in event.entrants if name in names or name not in needs]
    if findings := list(event.check(due, check_entrant)):
        roster.slow = event.listener.confirm(findings, roster.slow)
        roster.checked = needs | {checked.entrant.name: checked.grace for checked in findings}


def _outdated_games(saved: SavedEvent, changes: _Changes, ends: list[int]) -> Iterator[int]:
    """Those of whoever plays again, and those of whoever leaves in the round that is under way."""
    again, leaving = {*changes.changed, *changes.replayed, *changes.retimed}, set(changes.leaving)
    if not (saved.results and (again or leaving)):
        return
    under_way = max((round_of(number, ends) for number in saved.stored), default=1)
    for game in saved.results.games():
        players = {game.first, game.second}
        outdated = players & again and not game.by_hand  # which owes nothing to the entry
        if outdated or (players & leaving and round_of(game.number, ends) == under_way):
            yield game.number


def _try_ruling(saved: SavedEvent, ruling: Ruling, withdrawn: set[int]) -> None:
    """Refuse a bad one before anything is changed."""
    if ruling.number not in withdrawn and (game := saved.game(ruling.number)):
        ruling.apply(game.first, game.second, game)
    elif ruling.by_hand is None:
        raise FastsearchError(
            f"game {ruling.number} is about to be withdrawn: run without --overrule first"
            if ruling.number in withdrawn
            else f"there is no game {ruling.number} with a result to overrule"
        )


def _stored_roster(saved: SavedEvent) -> Roster:
    import msgspec

    try:
        return msgspec.convert(saved.settings, Roster)
    except msgspec.ValidationError as error:
        raise FastsearchError(f"the settings of the results file are damaged: {error}") from None
