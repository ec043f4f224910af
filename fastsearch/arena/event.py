"""What matches and tournaments share: scheduling games, saving them and resuming."""

import hashlib
import os
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from ..errors import FastsearchError, blame
from ..players.script import Script, ScriptPlayer
from ..position import Position
from ..records.resultsfile import PlayedGame, Withdrawal
from ..system.executor import Tasks, open_executor
from .checking import Checked, check_entrant, learn_dialogue
from .entrant import BuiltIn, Conditions, Described, Entrant
from .game import ScheduledGame
from .referee import IDLE_PROGRAMS, play_game
from .results import ResultsFile, open_results
from .rulings import Ruling, games_to_replay

MAX_GAMES = 10_000_000


@dataclass(frozen=True)
class RunOptions:
    """Where games are played and kept. None of this changes who plays whom."""

    concurrency: int = 1
    scheduler: str | None = None
    results: str | os.PathLike[str] | None = None


@dataclass(frozen=True)
class Listener:
    """Who is told what was withdrawn or found. `on_checked` may raise to call the event off."""

    on_notice: Callable[[str], None] = lambda _: None
    on_checked: Callable[[Sequence[Checked]], None] = lambda _: None


class Event:
    """Games are numbered, and all that is random in one follows from its number and the seed."""

    def __init__(
        self,
        conditions: Conditions,
        seed: int,
        results: ResultsFile | None,
        executor: Executor | None,
        concurrency: int,
        listener: Listener,
        ruling: Ruling | None,
        check: Callable[[Entrant, Position], Checked] = learn_dialogue,
    ) -> None:
        self.seed = seed
        self._results = results
        self._executor = executor
        self._concurrency = concurrency
        self._openings = list(conditions.openings) or [Position(conditions.rules)]
        self.dice("openings").shuffle(self._openings)
        self._scheduled = 0
        self._listener, self._ruling = listener, ruling
        self._check = check
        self._ready: dict[str, Entrant] = {}

    def check(self, entrants: Sequence[Entrant]) -> Iterator[Checked]:
        """What a check of each finds, in order."""
        jobs = deque(partial(self._check, entrant, self._openings[0]) for entrant in entrants)
        if not self._executor:
            yield from (job() for job in jobs)
            return
        tasks, found = Tasks[Checked](self._executor), dict[str, Checked]()
        for entrant in entrants:
            while entrant.name not in found:
                while jobs and tasks.running < self._concurrency:
                    tasks.start(jobs.popleft())
                checked = tasks.next_result()
                found[checked.entrant.name] = checked
            yield found[entrant.name]

    def get_ready(self, entrants: Iterable[Entrant]) -> None:
        """Check those that have not been yet, keep their dialogues, and tell the listener."""
        findings = list(self.check([each for each in entrants if each.name not in self._ready]))
        self._ready |= {checked.entrant.name: checked.entrant for checked in findings}
        self._listener.on_checked(findings)

    def dice(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")

    @property
    def is_new(self) -> bool:
        return not (self._results and self._results.offsets)

    def pairing(self, first: Entrant, second: Entrant, opening: int) -> ScheduledGame:
        self._scheduled += 1
        seed = self.dice(f"game {self._scheduled}").getrandbits(30)
        start = self._openings[opening % len(self._openings)]
        return ScheduledGame(self._scheduled, first, second, start, seed)

    def _stored(self, pairing: ScheduledGame) -> PlayedGame | None:
        if not (self._results and pairing.number in self._results.offsets):
            return None
        game = self._results.game(pairing.number)
        if (game.first, game.second) == (pairing.first.name, pairing.second.name):
            return game
        if self._check is learn_dialogue:
            raise FastsearchError(f"game {game.number} has other players in the results file")
        self._results.withdraw(Withdrawal([game.number], "a changed result gave it other players"))
        return None

    def play(self, pairings: Iterable[ScheduledGame]) -> Iterator[PlayedGame]:
        """The games in order, each played and saved now unless the results file has it."""
        due: deque[int] = deque()
        over: dict[int, PlayedGame] = {}
        tasks = Tasks[PlayedGame](self._executor) if self._executor else None

        def finish(game: PlayedGame) -> None:
            if self._results:
                self._results.save(game)
            over[game.number] = game

        def collect(most_running: int) -> Iterator[PlayedGame]:
            while True:
                while due and due[0] in over:
                    yield over.pop(due.popleft())
                if tasks is None or tasks.running <= most_running:
                    return
                finish(tasks.next_result())

        for pairing in pairings:
            due.append(pairing.number)
            stored = self._stored(pairing)
            ruling, game = self._ruling, stored
            if ruling and ruling.number == pairing.number:
                game = ruling.apply(pairing, stored)
                self._listener.on_notice(f"Game {game.number}: {game}, {game.remark}")
            if game and game == stored:
                over[game.number] = game
            elif game:
                finish(game)
            else:
                if not {pairing.first.name, pairing.second.name} <= self._ready.keys():
                    yield from collect(0)  # a check must not take the processor from a game
                    self.get_ready((pairing.first, pairing.second))
                first, second = self._ready[pairing.first.name], self._ready[pairing.second.name]
                job = partial(play_game, replace(pairing, first=first, second=second))
                if tasks:
                    tasks.start(job)
                else:
                    finish(job())
            yield from collect(self._concurrency - 1)
        yield from collect(0)


@contextmanager
def open_event(
    entrants: Sequence[Entrant],
    conditions: Conditions,
    plan: Mapping[str, object],
    options: RunOptions,
    listener: Listener | None = None,
    *,
    ruling: Ruling | None = None,
    replay: Sequence[str] = (),
    note: str | None = None,
    tournament: bool = False,
) -> Iterator[Event]:
    """An event ready to start. `plan` holds whatever else decides who plays whom.

    In a `tournament`, entrants are tried before they play, and may be mended between runs.
    """
    listener = listener or Listener()
    at_home = options.concurrency == 1 and options.scheduler is None
    for entrant in entrants:
        if not (at_home or isinstance(entrant.kind, Described)):
            raise FastsearchError(
                f"{entrant.name} lives in this process, so it plays one game at a time"
            )
        if isinstance(entrant.kind, BuiltIn):
            entrant.create(conditions.rules)  # compile once, and refuse bad settings now
        elif isinstance(entrant.kind, Script) and not tournament:  # where the check would tell
            with blame(entrant.name):
                ScriptPlayer(entrant.kind, startup=entrant.startup).start()
    seed = random.getrandbits(31) if conditions.seed is None else conditions.seed
    with ExitStack() as stack:
        stack.callback(IDLE_PROGRAMS.close)
        executor = results = None
        if not at_home:
            executor = stack.enter_context(open_executor(options.concurrency, options.scheduler))
        if options.results is not None:
            settings = {**plan, **_settings(entrants, conditions)}
            if tournament:
                settings["clock"] = {"limits": conditions.limits, "grace": conditions.grace}
            mendable = [f"entrant {each.name}" for each in entrants if tournament]
            results = stack.enter_context(open_results(options.results, settings, seed, mendable))
            seed = results.settings["seed"]
            if ruling and ruling.by_hand is None and ruling.number not in results.offsets:
                raise FastsearchError(f"game {ruling.number} has no result to overrule yet")
            if void := games_to_replay(results, [each.name for each in entrants], replay, note):
                results.withdraw(void)
                listener.on_notice(
                    f"Games withdrawn to be played again: {len(void.games)} ({void.note})"
                )
        check = check_entrant if tournament else learn_dialogue
        yield Event(
            conditions, seed, results, executor, options.concurrency, listener, ruling, check
        )


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise FastsearchError(f"the number of games runs from 1 to {MAX_GAMES:,}, not {games}")


def _settings(entrants: Sequence[Entrant], conditions: Conditions) -> dict[str, object]:
    openings = "\n".join(map(str, conditions.openings)).encode()
    return {
        "rules": str(conditions.rules),
        "openings": hashlib.sha256(openings).hexdigest() if openings else None,
        "entrants": [entrant.name for entrant in entrants],
        **{f"entrant {entrant.name}": entrant.settings() for entrant in entrants},
        **({} if conditions.seed is None else {"seed": conditions.seed}),
    }


Venue = RunOptions
