"""Where studies are stored, so that every tab, and the next run of the server, finds the same.

A game against a player is also a kept game of the study's name. That file is the last word on its
moves, since the game may have gone on at the terminal.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from fastsearch.core.errors import FastsearchError
from fastsearch.game.kept import file_named, keep_game
from fastsearch.records.gamefile import load_game
from fastsearch.records.record import Record
from fastsearch.system.store import Store

from .study import Line, Study

USUAL_SECONDS = 1.0


class Place(Struct):
    """What a tab's address holds: a study, a line of it, and how far along that line it stands.

    The line is enough to begin with where the study is not known, as on another person's board.
    """

    study: Annotated[str, Meta(pattern=r"\A([0-9]{8}-[0-9]{6}-\w{4})?\Z")] = ""
    line: Line = Line()
    at: Annotated[int, Meta(ge=0)] | None = None

    @property
    def here(self) -> Record:
        return self.line.until(self.at).record


@dataclass
class _Stored:
    study: Study | None = None


class Studies:
    def __init__(self, folder: Path, keeps_games: bool) -> None:
        self._folder, self.keeps_games = folder, keeps_games

    def read(self, place: Place) -> Study:
        stored = self._store(place.study).read().study if place.study else None
        return _visited(stored, place)

    def analyses(self) -> Iterator[tuple[Path, Study]]:
        """Those with work in them that no kept game leads to, the last changed first."""
        paths = self._folder.glob("[0-9]*.json")
        for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
            if _kept_file(path.stem):
                continue
            with suppress(FastsearchError):  # one that is damaged hides no other
                study = self._store(path.stem).read().study
                if study and study.has_analysis:
                    yield path, study

    def add(self, study: Study) -> Study:
        with self._store(study.name).edit() as stored:
            stored.study = study
            self._keep(study)
        return study

    @contextmanager
    def edit(self, place: Place) -> Iterator[Study]:
        """The study, to be changed while other tabs wait. It is saved if the block ends well."""
        name = self.read(place).name
        with self._store(name).edit() as stored:
            study = _visited(deepcopy(stored.study), Place(name, place.line, place.at))
            before = study.main, study.seconds
            yield study
            if study.name == name:
                stored.study = study
                if (study.main, study.seconds) != before:
                    self._keep(study)
        if study.name != name:
            self.add(study)

    def _keep(self, study: Study) -> None:
        """A game is kept from the person's first move on."""
        path, game = file_named(study.name), study.game
        if not (path and self.keeps_games and study.seconds):
            return
        record = game.record
        opponents_first = 0 if record.start.turn in game.people else 1
        if len(record.position.history) > record.given + opponents_first or path.exists():
            keep_game(path, replace(record, seconds=study.seconds))

    def _store(self, name: str) -> Store[_Stored]:
        return Store(self._folder / f"{name}.json", "fastsearch study", _Stored)


def _visited(study: Study | None, place: Place) -> Study:
    """The study as it now is, with the tab at its place."""
    line = Line.of(place.line.record)
    if path := _kept_file(place.study):
        kept = load_game(path)
        study = study or Study(place.study)
        study.seconds = kept.seconds or study.seconds or USUAL_SECONDS
        study.set_main(Line.of(kept))
    if study is None:
        study = Study(place.study) if place.study else Study()
    elif (study.main.rules, study.main.start) != (line.rules, line.start):
        study = Study()  # someone has typed another board into the address
    study.visit(line, place.at)
    return study


def _kept_file(name: str) -> Path | None:
    path = file_named(name)
    return path if path and path.is_file() else None
