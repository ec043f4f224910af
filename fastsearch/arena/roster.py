"""Who is in a tournament, and on what terms, as its file changes from run to run."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import FastsearchError
from ..records.resultsfile import ENTERED
from .checking import check_entrant
from .draw import round_ends, round_of
from .event import WAY_OUT, Event
from .rulings import Ruling, to_replay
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
    old, present = _stored_roster(event), event.entrants
    known = [*old.entrants, *old.joined]
    new = [name for name in present if name not in known or name in old.withdrawn]
    leaving = [name for name in known if name not in present and name not in old.withdrawn]
    if len(leaving) > len(present) - len(new):
        raise FastsearchError(f"the results file is mostly of other entrants: {WAY_OUT}")
    changed = [name for name in event.changed() if name in known]
    replayed, numbers = to_replay(requests.replay, present, event.stored)

    slow = slow or old.slow
    needs = old.checked or dict.fromkeys(known if event.stored else ())  # as in versions 1 and 2
    unchecked = {*new, *changed, *replayed}
    if slow == ALLOW != old.slow:
        unchecked |= {name for name, grace in needs.items() if not grace}
    needs = {name: grace for name, grace in needs.items() if name not in unchecked}
    if findings := list(event.check([n for n in present if n not in needs], check_entrant)):
        slow = event.listener.confirm(findings, slow)
        needs |= {checked.entrant.name: checked.grace for checked in findings}
    joined = [*old.joined, *(name for name in new if name not in known)]
    absent = [name for name in known if name not in present]
    roster = Roster(
        old.entrants, joined, absent, needs, slow, requests.page or old.page, old.clocks
    )
    event.graces = roster.graces
    retimed = [n for n in present if n in known and old.graces.get(n) != event.graces.get(n)]

    ends = round_ends(len(old.entrants), games, in_groups)
    under_way = max((round_of(number, ends) for number in event.stored), default=1)
    again = {*changed, *replayed, *retimed}
    for game in event.results.games() if event.results and (again or leaving) else ():
        players = {game.first, game.second}
        if (players & again and game.ruling != ENTERED) or (  # that owes nothing to the entry
            players.intersection(leaving) and round_of(game.number, ends) == under_way
        ):
            numbers.add(game.number)
    if (ruling := requests.ruling) and ruling.by_hand is None:
        if ruling.number not in event.stored:
            raise FastsearchError(f"there is no game {ruling.number} with a result to overrule")
        if ruling.number in numbers:
            raise FastsearchError(
                f"game {ruling.number} is about to be withdrawn: run without --overrule first"
            )

    if ruling and event.results and ruling.number in event.stored and ruling.number not in numbers:
        game = event.results.game(ruling.number)
        ruling.apply(game.first, game.second, game)  # so that a bad one changes nothing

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
    event.adopt_fingerprints()
    stored = {key: value for key, value in vars(roster).items() if value != getattr(old, key)}
    if not findings:
        stored.pop("checked", None)
    if causes:
        clocks = {n: clock_of(each, event.graces.get(n)) for n, each in present.items()}
        stored["clocks"] = old.clocks | clocks
    stored |= {f"entrant {name}": event.entries[name] for name in [*new, *changed]}
    event.amend("; ".join(causes) or "new settings are recorded", numbers, **stored)
    return roster


def _stored_roster(event: Event) -> Roster:
    import msgspec

    try:
        return msgspec.convert(event.settings, Roster)
    except msgspec.ValidationError as error:
        raise FastsearchError(f"the settings of the results file are damaged: {error}") from None
