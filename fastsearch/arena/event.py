"""What matches and tournaments share: playing numbered games, saving them and resuming."""

import hashlib
import json
import os
import random
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from ..errors import FastsearchError
from ..players.script import Script
from ..position import Position
from ..records.resultsfile import PlayedGame, Withdrawal
from ..system.executor import Tasks, open_executor
from .checking import Checked, learn_dialogue
from .entrant import BuiltIn, Conditions, Described, Entrant
from .game import ScheduledGame
from .idle import IDLE_PROGRAMS
from .referee import play_game, preflight
from .results import ResultsFile, open_results
from .score import clock_of

MAX_GAMES = 10_000_000
WAY_OUT = "move it away to start again, or name another results file"
_SECONDS_BETWEEN_FINGERPRINTS = 30
_NUMBERS_NAMED = 12


@dataclass(frozen=True)
class RunOptions:
    """Where games are played and kept. None of this changes who plays whom."""

    concurrency: int = 1
    scheduler: str | None = None
    results: str | os.PathLike[str] | None = None


@dataclass(frozen=True)
class Listener:
    """Who is told what happens beside the games.

    `confirm` gets the checks of a tournament's new entrants and the choice for slow ones, if any
    has been made. It returns that choice, or raises to call the event off.
    """

    on_notice: Callable[[str], None] = lambda _: None
    on_checked: Callable[[Sequence[Checked]], None] = lambda _: None
    confirm: Callable[[Sequence[Checked], str | None], str | None] = lambda _, slow: slow


class Event:
    """Games are numbered, and all that is random in one follows from its number and the seed.

    `settings` are those of the results file, and `entries` what it would say of today's entrants.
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
        if options.concurrency > 1 or options.scheduler is not None:
            self._executor = stack.enter_context(
                open_executor(options.concurrency, options.scheduler)
            )
        self.entries = _as_stored({each.name: _entry(each) for each in entrants})
        self._code = {each.name: each.fingerprint(models=False) for each in entrants}
        self._fingerprinted = dict.fromkeys(self.entrants, time.monotonic())
        fixed = _as_stored({**plan, **_settings(conditions)})
        self.settings: dict[str, Any] = {
            "seed": random.getrandbits(31),
            **fixed,
            "entrants": list(self.entrants),
            **{f"entrant {name}": entry for name, entry in self.entries.items()},
            "clocks": {each.name: clock_of(each) for each in entrants},
        }
        self.results: ResultsFile | None = None
        if options.results is not None:
            self.results = stack.enter_context(open_results(options.results, self.settings))
            self._resume(self.results, fixed, os.fspath(options.results))
        self.seed: int = self.settings["seed"]
        self.openings = self.shuffled(conditions.openings or [Position(conditions.rules)])

    def _resume(self, results: ResultsFile, fixed: dict[str, Any], name: str) -> None:
        today, self.settings = self.settings, results.settings
        if "clock" in fixed and "clock" not in self.settings:  # in version 1 it shows in each entry
            fixed["clock"] = today["clock"] if self.changed() == list(self.entrants) else None
        differing = [key for key, value in fixed.items() if self.settings.get(key) != value]
        if not results.begun:
            if differing or self.changed() or self.settings.get("entrants") != today["entrants"]:
                results.restart(today)
                self.settings = results.settings
        elif differing:
            raise FastsearchError(
                f"{name} was begun with other settings ({', '.join(differing)}): {WAY_OUT}"
            )
        if not isinstance(self.settings.get("seed"), int):
            raise FastsearchError(f"{name} has lost its seed: {WAY_OUT}")

    @property
    def stored(self) -> Collection[int]:
        """The numbers of the games that stand from earlier runs, or by a ruling."""
        return self.results.offsets.keys() if self.results else ()

    def changed(self) -> list[str]:
        """The entrants whose entry or program is not the one in the results file."""
        return [
            name
            for name, entrant in self.entrants.items()
            if (stored := self.settings.get(f"entrant {name}")) != self.entries[name]
            and not _is_entry_of(stored, entrant)
        ]

    def amend(self, note: str, games: Collection[int] = (), **settings: Any) -> None:
        """Withdraw `games`, naming them and any ruling that goes too, and note new `settings`."""
        settings = {k: v for k, v in _as_stored(settings).items() if self.settings.get(k) != v}
        self.settings |= settings
        if not (self.results and (games or settings)):
            return
        numbers = sorted(games)
        ruled = [game for game in map(self.results.game, numbers) if game.ruling]
        self.results.withdraw(Withdrawal(numbers, note, settings))
        self.settings = self.results.settings
        if numbers:
            named = [*map(str, numbers[:_NUMBERS_NAMED]), *["..."] * (len(games) > _NUMBERS_NAMED)]
            self.listener.on_notice(f"Games withdrawn: {len(games)} ({note}): {', '.join(named)}")
        for game in ruled:
            self.listener.on_notice(
                f"The ruling on game {game.number} is withdrawn with it: {game}, {game.remark}"
            )

    def adopt_fingerprints(self) -> None:
        """Files of versions 1 and 2 have none: later changes of a program are noticed from now."""
        changed = self.changed()
        if names := [
            name
            for name, entrant in self.entrants.items()
            if name not in changed and "fingerprint" not in self.settings[f"entrant {name}"]
            if not isinstance(entrant.kind, BuiltIn) or entrant.kind.player == "engine"
        ]:
            self.listener.on_notice(
                f"An earlier fastsearch began these results, and did not record the code of "
                f"{', '.join(names)}: its games count as those of today's"
            )
            entries = {f"entrant {name}": self.entries[name] for name in names}
            self.amend("fingerprints are recorded", (), **entries)

    def require_unchanged(self, names: Iterable[str], older_than: float = 0) -> None:
        """Stop before the games of two versions of a program become one score."""
        for name in names:
            if time.monotonic() - self._fingerprinted[name] >= older_than:
                if self.entrants[name].fingerprint(models=False) != self._code[name]:
                    raise FastsearchError(
                        f"the program of {name} changed during the run, so its games may be of "
                        "two versions: run the command again"
                    )
                self._fingerprinted[name] = time.monotonic()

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
        jobs = deque(partial(check, self.entrants[name], self.openings[0]) for name in names)
        tasks, found = self._executor and Tasks[Checked](self._executor), dict[str, Checked]()
        for name in names:
            while name not in found:
                while tasks and jobs and tasks.running < self._concurrency:
                    tasks.start(jobs.popleft())
                checked = tasks.next_result() if tasks else jobs.popleft()()
                found[checked.entrant.name] = checked
            self._ready[name] = found[name].entrant
            yield found[name]

    def play(
        self, games: Iterable[ScheduledGame | None], on_wait: Callable[[], None]
    ) -> Iterator[PlayedGame]:
        """The games as they end, each played and saved unless the results file has it.

        A None among `games` waits for one to end, so that the next may depend on it.
        """
        tasks = self._executor and Tasks[PlayedGame](self._executor)

        def finished(play: Callable[[], PlayedGame]) -> PlayedGame:
            on_wait()
            game = play()
            self.require_unchanged((game.first, game.second), _SECONDS_BETWEEN_FINGERPRINTS)
            if self.results:
                self.results.save(game)
            return game

        def collect(most_running: int) -> Iterator[PlayedGame]:
            while tasks and tasks.running > most_running:
                yield finished(tasks.next_result)

        for game in games:
            if game is None:
                yield from collect(tasks.running - 1 if tasks else 0)
                continue
            names = game.first.name, game.second.name
            if self.results and game.number in self.stored:
                stored = self.results.game(game.number)
                if (stored.first, stored.second) != names:
                    raise FastsearchError(f"game {game.number} has other players: {WAY_OUT}")
                yield stored
                continue
            if unready := [name for name in names if name not in self._ready]:
                yield from collect(0)  # a check must not take the processor from a game
                on_wait()
                self.listener.on_checked(list(self.check(unready, learn_dialogue)))
            first, second = (
                replace(each, grace=self.graces.get(each.name, each.grace))
                for each in map(self._ready.__getitem__, names)
            )
            job = partial(play_game, replace(game, first=first, second=second))
            if tasks:
                tasks.start(job)
                yield from collect(self._concurrency - 1)
            else:
                yield finished(job)
        yield from collect(0)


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
            elsewhere = options.concurrency > 1 or options.scheduler is not None
            if elsewhere and not isinstance(entrant.kind, Described):
                raise FastsearchError(
                    f"{entrant.name} lives in this process, so it plays one game at a time"
                )
            if isinstance(entrant.kind, BuiltIn if tournament else BuiltIn | Script):
                preflight(entrant, conditions.rules)  # compile once, and refuse bad settings now
        if not tournament:
            plan = {**plan, "entrants": [entrant.name for entrant in entrants]}
        event = Event(entrants, conditions, plan, options, listener or Listener(), stack)
        if not tournament:
            if changed := event.changed():
                raise FastsearchError(
                    f"{options.results} was begun with other settings (entrant {changed[0]}): its "
                    f"entry or its program has changed, so {WAY_OUT}"
                )
            event.adopt_fingerprints()
        yield event
        event.require_unchanged(event.entrants)


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise FastsearchError(f"the number of games runs from 1 to {MAX_GAMES:,}, not {games}")


def _as_stored(settings: Mapping[str, object]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(settings, default=asdict)))


def _settings(conditions: Conditions) -> dict[str, object]:
    openings = "\n".join(map(str, conditions.openings)).encode()
    return {
        "rules": str(conditions.rules),
        "openings": hashlib.sha256(openings).hexdigest() if openings else None,
        **({} if conditions.seed is None else {"seed": conditions.seed}),
    }


def _entry(entrant: Entrant) -> dict[str, object]:
    return {"limits": entrant.limits, "grace": entrant.grace, "fingerprint": entrant.fingerprint()}


def _is_entry_of(stored: Any, entrant: Entrant) -> bool:
    """Whether an entry of version 1 or 2 fits. Then the book was off unless asked for."""
    entry = _as_stored(entrant.settings())
    if isinstance(entrant.kind, BuiltIn) and entrant.kind.book:
        return stored in (entry, entry | {"player": entry["player"] | {"book": True}})
    return bool(stored == entry)
