"""Who is in a tournament, and on what terms, as its file changes from run to run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..core.errors import FastsearchError
from ..records.resultsfile import ENTERED
from .checking import check_entrant
from .draw import round_ends, round_of
from .event import Event
from .rulings import Ruling, to_replay
from .saved import WAY_OUT, SavedEvent
from .score import clock_of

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
    def graces(self) -> dict[str, float]:
        return {name: grace for name, grace in self.checked.items() if grace and self.slow == ALLOW}


def update_roster(
    event: Event, games: int, in_groups: bool, slow: str | None, requests: Requests
) -> Roster:
    """Check whoever is new or changed, and withdraw the games that no longer hold.

    Nothing is written until all has been checked and confirmed.
    """
    saved, present = event.saved, event.entrants
    old = _stored_roster(saved)
    known = [*old.entrants, *old.joined]
    new = [name for name in present if name not in known or name in old.withdrawn]
    absent = [name for name in known if name not in present]
    leaving = [name for name in absent if name not in old.withdrawn]
    if len(leaving) > len(present) - len(new):
        raise FastsearchError(f"the results file is mostly of other entrants: {WAY_OUT}")
    changed = [name for name in saved.changed() if name in known]
    replayed, numbers = to_replay(requests.replay, present, saved.stored)

    joined = [*old.joined, *(name for name in new if name not in known)]
    roster = replace(old, joined=joined, withdrawn=absent, page=requests.page or old.page)
    _check_entrants(event, roster, {*new, *changed, *replayed}, slow)
    event.graces = roster.graces
    retimed = [n for n in present if n in known and old.graces.get(n) != event.graces.get(n)]
    ends = round_ends(len(old.entrants), games, in_groups)
    numbers.update(_games_of(saved, {*changed, *replayed, *retimed}, set(leaving), ends))
    if requests.ruling:
        _try_ruling(saved, requests.ruling, numbers)

    news = [f"{name} has joined" for name in new] + [f"{name} has withdrawn" for name in leaving]
    causes = [
        *news,
        *(f"the entry of {name} has changed, or its program" for name in changed),
        *(f"the grace of {name} has changed" for name in retimed if name not in changed),
        *(f"a replay of {text} was asked for" for text in requests.replay),
        *filter(None, [requests.note if requests.replay else None]),
    ]
    for line in () if numbers else news:
        event.listener.on_notice(line)
    if causes:
        clocks = {name: clock_of(each, event.graces.get(name)) for name, each in present.items()}
        roster.clocks = old.clocks | clocks
    saved.adopt_fingerprints()
    settings = {key: value for key, value in vars(roster).items() if value != getattr(old, key)}
    settings |= {f"entrant {name}": saved.entries[name] for name in [*new, *changed]}
    saved.amend("; ".join(causes) or "new settings are recorded", numbers, **settings)
    return roster


def _check_entrants(event: Event, roster: Roster, names: set[str], slow: str | None) -> None:
    """Check `names` and any that never were, and give `roster` the findings and the choice."""
    # Files of versions 1 and 2 do not say so, but their entrants were checked before game 1.
    needs = roster.checked or dict.fromkeys(roster.entrants if event.saved.stored else ())
    if slow == ALLOW != roster.slow:
        names |= {name for name, grace in needs.items() if not grace}
    roster.slow = slow or roster.slow
    due = [name for name in event.entrants if name in names or name not in needs]
    if findings := list(event.check(due, check_entrant)):
        roster.slow = event.listener.confirm(findings, roster.slow)
        roster.checked = needs | {checked.entrant.name: checked.grace for checked in findings}


def _games_of(
    saved: SavedEvent, again: set[str], leaving: set[str], ends: list[int]
) -> Iterator[int]:
    """Those to be played `again`, and those of the `leaving` in the round that is under way."""
    under_way = max((round_of(number, ends) for number in saved.stored), default=1)
    for game in saved.results.games() if saved.results and (again or leaving) else ():
        players = {game.first, game.second}
        outdated = players & again and game.ruling != ENTERED  # that owes nothing to the entry
        if outdated or (players & leaving and round_of(game.number, ends) == under_way):
            yield game.number


def _try_ruling(saved: SavedEvent, ruling: Ruling, withdrawn: set[int]) -> None:
    """Refuse a bad one before anything is changed."""
    if saved.results and ruling.number in saved.stored and ruling.number not in withdrawn:
        game = saved.results.game(ruling.number)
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
