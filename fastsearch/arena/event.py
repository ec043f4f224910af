"""What matches and tournaments share: playing numbered games, saving them and resuming."""

import os
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from ..core.errors import FastsearchError
from ..core.position import Position
from ..programs.bot import Script
from ..records.resultsfile import PlayedGame
from ..system.executor import Tasks, open_executor, results_in_order
from .checking import Checked, learn_dialogue
from .entrant import BuiltIn, Conditions, Described, Entrant, ScheduledGame
from .idle import IDLE_PROGRAMS
from .referee import play_game, preflight
from .saved import WAY_OUT, SavedEvent
from .score import clock_of

MAX_GAMES = 10_000_000
_FINGERPRINT_SECONDS = 30  # between looks at whether a program has changed


@dataclass(frozen=True)
class RunOptions:
    """Where games are played and kept. None of this changes who plays whom."""

    concurrency: int = 1
    scheduler: str | None = None
    results: str | os.PathLike[str] | None = None

    @property
    def elsewhere(self) -> bool:
        return self.concurrency > 1 or self.scheduler is not None


@dataclass(frozen=True)
class Listener:
    """Who is told what happens beside the games.

    `confirm` gets the checks of a tournament's new entrants and the choice for slow ones, if any
    has been made. It returns that choice, or raises to call the event off. `on_recorded` is called
    once the results file holds the replays that were asked for.
    """

    on_notice: Callable[[str], None] = lambda _: None
    on_checked: Callable[[Sequence[Checked]], None] = lambda _: None
    confirm: Callable[[Sequence[Checked], str | None], str | None] = lambda _, slow: slow
    on_recorded: Callable[[], None] = lambda: None


class Event:
    """Games are numbered, and all that is random in one follows from its number and the seed.

    `graces` replace those of the entrants that they name.
    """

    def __init__(
        self,
        entrants: Sequence[Entrant],
        conditions: Conditions,
        plan: Mapping[str, object],
        options: RunOptions,
        listener: Listener,
        stack: ExitStack,
    ) -> None:
        self.entrants = {entrant.name: entrant for entrant in entrants}
        self.listener, self.graces = listener, dict[str, float]()
        self._concurrency, self._ready = options.concurrency, dict[str, Entrant]()
        self._executor: Executor | None = None
        if options.elsewhere:
            self._executor = stack.enter_context(
                open_executor(options.concurrency, options.scheduler)
            )
        self.saved = SavedEvent(
            entrants, conditions, plan, options.results, listener.on_notice, stack
        )
        self.seed: int = self.saved.settings["seed"]
        self.openings = self.shuffled(conditions.openings or [Position(conditions.rules)])

    def clock_of(self, name: str) -> str:
        """What an entrant is given for a move, or was given before it withdrew."""
        if entrant := self.entrants.get(name):
            return clock_of(entrant, self.graces.get(name))
        return str(self.saved.settings.get("clocks", {}).get(name, ""))

    def dice(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")

    def shuffled(self, openings: Iterable[Position]) -> list[Position]:
        self.dice("openings").shuffle(order := list(openings))
        return order

    def schedule(self, number: int, first: str, second: str, opening: Position) -> ScheduledGame:
        seed = self.dice(f"game {number}").getrandbits(30)
        return ScheduledGame(number, self.entrants[first], self.entrants[second], opening, seed)

    def check(
        self, names: Sequence[str], check: Callable[[Entrant, Position], Checked]
    ) -> Iterator[Checked]:
        """What `check` finds of each, in order. They are then ready to play."""
        jobs = (partial(check, self.entrants[name], self.openings[0]) for name in names)
        for checked in results_in_order(self._executor, jobs, self._concurrency):
            self._ready[checked.entrant.name] = checked.entrant
            yield checked

    def play(
        self, games: Iterable[ScheduledGame | None], on_wait: Callable[[], None]
    ) -> Iterator[PlayedGame]:
        """The games as they end, each played and saved unless the results file has it.

        A None among `games` waits for one to end, so that the next may depend on it.
        """
        tasks = Tasks[PlayedGame](self._executor)

        def collect(most_running: int) -> Iterator[PlayedGame]:
            while tasks.running > max(0, most_running):
                on_wait()
                game = tasks.next_result()
                self.saved.require_unchanged((game.first, game.second), _FINGERPRINT_SECONDS)
                if self.saved.results:
                    self.saved.results.save(game)
                yield game

        for game in games:
            if game is None:
                yield from collect(tasks.running - 1)
                continue
            names = game.first.name, game.second.name
            if stored := self.saved.game(game.number):
                if (stored.first, stored.second) != names:
                    raise FastsearchError(f"game {game.number} has other players: {WAY_OUT}")
                yield stored
                continue
            if unready := [name for name in names if name not in self._ready]:
                yield from collect(0)  # a check must not take the processor from a game
                on_wait()
                self.listener.on_checked(list(self.check(unready, learn_dialogue)))
            first, second = map(self._as_it_plays, names)
            tasks.start(partial(play_game, replace(game, first=first, second=second)))
            yield from collect(self._concurrency - 1)
        yield from collect(0)

    def _as_it_plays(self, name: str) -> Entrant:
        """With the dialogue that its check found, and any grace that it was allowed."""
        entrant = self._ready[name]
        return replace(entrant, grace=self.graces.get(name, entrant.grace))


@contextmanager
def open_event(
    entrants: Sequence[Entrant],
    conditions: Conditions,
    plan: Mapping[str, object],
    options: RunOptions,
    listener: Listener | None = None,
    *,
    tournament: bool = False,
) -> Iterator[Event]:
    """An event ready to start. `plan` holds whatever else decides who plays whom.

    Only in a `tournament` may entrants change between runs, or be unable to start.
    """
    with ExitStack() as stack:
        stack.callback(IDLE_PROGRAMS.close)
        for entrant in entrants:
            if options.elsewhere and not isinstance(entrant.kind, Described):
                raise FastsearchError(
                    f"{entrant.name} lives in this process, so it plays one game at a time"
                )
            if isinstance(entrant.kind, BuiltIn if tournament else BuiltIn | Script):
                preflight(entrant, conditions.rules)  # compile once, and refuse bad settings now
        if not tournament:
            plan = {**plan, "entrants": [entrant.name for entrant in entrants]}
        event = Event(entrants, conditions, plan, options, listener or Listener(), stack)
        if not tournament and (changed := event.saved.changed()):
            raise FastsearchError(
                f"{options.results} was begun with other settings (entrant {changed[0]}): its "
                f"entry or its program has changed, so {WAY_OUT}"
            )
        yield event
        event.saved.require_unchanged(event.entrants)


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise FastsearchError(f"the number of games runs from 1 to {MAX_GAMES:,}, not {games}")
