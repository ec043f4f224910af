"""What an event has saved, and whether that is of today's settings, entries and programs."""

import hashlib
import os
import random
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from ..core.errors import FastsearchError
from ..records.resultsfile import PlayedGame, Withdrawal, as_stored, entry_key
from ..records.resultswriter import ResultsWriter, open_results
from .entrant import Conditions, Entrant
from .score import clock_of
from .upgrading import Upgrade, upgrade

WAY_OUT = "move it away to start again, or name another results file"
_NUMBERS_NAMED = 12


class SavedEvent:
    """`settings` are those of the results file, and `entries` what it would say of the entrants.

    Without a `path` there are no `results`, and nothing is stored.
    """

    def __init__(
        self,
        entrants: Sequence[Entrant],
        conditions: Conditions,
        plan: Mapping[str, object],
        path: str | os.PathLike[str] | None,
        notify: Callable[[str], None],
        stack: ExitStack,
    ) -> None:
        self._entrants, self._notify = {entrant.name: entrant for entrant in entrants}, notify
        self.entries = as_stored({each.name: _entry(each) for each in entrants})
        self._fingerprinted = dict.fromkeys(self._entrants, time.monotonic())
        fixed = as_stored({**plan, **_settings(conditions)})
        self.settings: dict[str, Any] = {
            "seed": random.getrandbits(31),
            **fixed,
            "entrants": list(self._entrants),
            **{entry_key(name): entry for name, entry in self.entries.items()},
            "clocks": {each.name: clock_of(each) for each in entrants},
        }
        self.results: ResultsWriter | None = None
        if path is not None:
            self.results = stack.enter_context(open_results(path, self.settings))
            self._resume(self.results, fixed, os.fspath(path))

    def _resume(self, results: ResultsWriter, fixed: dict[str, Any], name: str) -> None:
        today, self.settings = self.settings, results.settings
        upgraded = upgrade(self.settings, today, list(self._entrants.values()))
        self.settings |= upgraded.settings
        differing = [key for key, value in fixed.items() if self.settings.get(key) != value]
        if not results.begun:
            other_entrants = self.changed() or self.settings.get("entrants") != today["entrants"]
            if differing or other_entrants or upgraded.settings:
                results.restart(today)
                self.settings = results.settings
        elif differing:
            raise FastsearchError(
                f"{name} was begun with other settings ({', '.join(differing)}): {WAY_OUT}"
            )
        elif upgraded.programs:
            self._adopt(results, upgraded)
        if not isinstance(self.settings.get("seed"), int):
            raise FastsearchError(f"{name} has lost its seed: {WAY_OUT}")

    def _adopt(self, results: ResultsWriter, upgraded: Upgrade) -> None:
        """Record today's fingerprints, so that later changes are noticed."""
        if upgraded.unrecorded:
            self._notify(
                "An earlier fastsearch began these results, and did not record the code of "
                f"{', '.join(upgraded.unrecorded)}: its games count as those of today's"
            )
        entries = {entry_key(name): self.entries[name] for name in upgraded.programs}
        results.withdraw(Withdrawal([], "fingerprints are recorded", entries))

    @property
    def stored(self) -> Collection[int]:
        """The numbers of the games that stand from earlier runs, or by a ruling."""
        return self.results.offsets.keys() if self.results else ()

    def game(self, number: int) -> PlayedGame | None:
        """The game of that number, if it is `stored`."""
        return self.results.game(number) if self.results and number in self.stored else None

    def changed(self) -> list[str]:
        """The entrants whose entry or program is not the one in the results file."""
        stored = self.settings
        return [
            name for name, entry in self.entries.items() if stored.get(entry_key(name)) != entry
        ]

    def amend(self, note: str, games: Collection[int] = (), **settings: Any) -> None:
        """Withdraw `games`, naming them and any ruling that goes too, and note new `settings`."""
        settings = {k: v for k, v in as_stored(settings).items() if self.settings.get(k) != v}
        self.settings |= settings
        if not (self.results and (games or settings)):
            return
        numbers = sorted(games)
        ruled = [game for game in map(self.results.game, numbers) if game.ruling]
        self.results.withdraw(Withdrawal(numbers, note, settings))
        self.settings = self.results.settings
        if numbers:
            named = ", ".join(map(str, numbers[:_NUMBERS_NAMED]))
            if len(numbers) > _NUMBERS_NAMED:
                named += ", ..."
            self._notify(f"Games withdrawn: {len(games)} ({note}): {named}")
        for game in ruled:
            self._notify(
                f"The ruling on game {game.number} is withdrawn with it: {game}, {game.remark}"
            )

    def require_unchanged(self, names: Iterable[str], older_than: float = 0) -> None:
        """Stop before the games of two versions of a program become one score."""
        for name in names:
            if time.monotonic() - self._fingerprinted[name] >= older_than:
                if self._entrants[name].fingerprint() != self.entries[name]["fingerprint"]:
                    raise FastsearchError(
                        f"the program of {name} changed during the run, so its games may be of "
                        "two versions: run the command again"
                    )
                self._fingerprinted[name] = time.monotonic()


def _settings(conditions: Conditions) -> dict[str, object]:
    openings = "\n".join(map(str, conditions.openings)).encode()
    return {
        "rules": str(conditions.rules),
        "openings": hashlib.sha256(openings).hexdigest() if openings else None,
        **({} if conditions.seed is None else {"seed": conditions.seed}),
    }


def _entry(entrant: Entrant) -> dict[str, object]:
    return {"limits": entrant.limits, "grace": entrant.grace, "fingerprint": entrant.fingerprint()}
