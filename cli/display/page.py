"""One self-contained web page of an event's results and games, kept true while the event runs."""

import math
import os
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastsearch.arena.entrant import Conditions
from fastsearch.arena.match import MatchResult
from fastsearch.arena.standings import Standing, TieBreak
from fastsearch.arena.tournament import CLASSROOM, Round, TournamentResult
from fastsearch.core.drawing import STYLE, board_svg
from fastsearch.core.errors import FastsearchError
from fastsearch.core.move import moves_in
from fastsearch.records.resultsfile import PlayedGame
from fastsearch.system.cores import start_thread
from fastsearch.system.outputs import OutputKind
from fastsearch.system.textfile import write_atomically

if TYPE_CHECKING:
    from jinja2 import Template

MOST_GAMES = 20_000
_MOST_COLUMNS = 40  # of a crosstable
_SHARE_OF_TIME = 0.05  # that writing the page may take from a running event
_HEARTBEAT_SECONDS = 2
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
EventResult = MatchResult | TournamentResult


class _State(StrEnum):
    RUNNING = "running"
    STOPPED = "stopped"
    FINISHED = "finished"


def page_kind(command: str) -> OutputKind:
    """The pages that `command` writes. Older ones do not name it, so either command may have."""
    mark = rb'<!DOCTYPE html>.{0,300}img-src data:">\s*<(link|meta [^>]*"fastsearch %s">)'
    return OutputKind(f"a page from fastsearch {command}", mark % command.encode())


@dataclass(frozen=True)
class _ListedGame:
    """`cells` holds what the page's script needs to show the game."""

    game: PlayedGame
    cells: dict[str, str]


class ResultsPage:
    """The page at `path`, or else the one that an earlier run of the tournament wrote, if any.

    An error, Ctrl-C or a closed terminal within its block leaves a page that says so. After a kill
    the page finds out by itself, since its file's time is no longer renewed.
    """

    def __init__(
        self,
        command: str,
        title: str,
        conditions: Conditions,
        path: Path | None,
        results: Path | None = None,
    ) -> None:
        self._command, self._title, self._conditions = command, title, conditions
        self._path = path and path.expanduser()
        self._folder = (results or Path("-")).expanduser().absolute().parent
        self._result: EventResult | None = None
        self._games: defaultdict[tuple[int, str], list[_ListedGame]] = defaultdict(list)
        self._count, self._due, self._started = 0, 0.0, False
        self._undo = ExitStack()

    @property
    def address(self) -> str | None:
        """Its path from the results file, which holds when their folder is moved or copied."""
        if not (self._path and (self._path.is_file() or not self._path.exists())):
            return None
        try:
            return os.path.relpath(self._path, self._folder)
        except ValueError:  # it is on another drive
            return str(self._path.absolute())

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                if signal.getsignal(number) is signal.SIG_DFL:  # unlike under `nohup`
                    signal.signal(number, self._end_by_signal)
                    self._undo.callback(signal.signal, number, signal.SIG_DFL)

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._undo:
            if error:
                self._note_stop()

    def _end_by_signal(self, number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        try:
            self._note_stop()
        finally:
            signal.raise_signal(number)

    def _note_stop(self) -> None:
        if self._result and self._started:  # or the page is true as it is
            with suppress(OSError, FastsearchError):
                self._write(self._result, _State.STOPPED)

    def _start_heartbeat(self, path: Path) -> None:
        """One game may take many minutes, and the page is only written between games."""
        over = threading.Event()

        def beat() -> None:
            while not over.wait(_HEARTBEAT_SECONDS):
                with suppress(OSError):
                    os.utime(path)

        self._undo.callback(start_thread(beat).join)
        self._undo.callback(over.set)

    def add(self, game: PlayedGame, result: EventResult) -> None:
        self._follow(result)
        self._count += 1
        if self._path and self._count <= MOST_GAMES:
            number = len(result.rounds) if isinstance(result, TournamentResult) else 1
            self._games[number, game.first].append(_ListedGame(game, _cells(game)))

    def update(self, result: EventResult) -> None:
        self._follow(result)
        if self._path and not self._started:
            self._start_heartbeat(self._path)
        self._started = True
        if self._path and time.monotonic() >= self._due and self.address:  # not into a pipe
            _template()  # which is slow only once
            started = time.process_time()
            with suppress(OSError, FastsearchError):  # the games go on, and `finish` will tell
                self._write(result, _State.RUNNING)
            self._due = time.monotonic() + (time.process_time() - started) / _SHARE_OF_TIME

    def finish(self, result: EventResult) -> None:
        self._follow(result)
        self._write(result, _State.FINISHED)

    def _follow(self, result: EventResult) -> None:
        page = result.page if isinstance(result, TournamentResult) else None
        if page and not (self._result or self._path):
            own = OutputKind("", rb'.{0,500}<meta name="seed" content="%d">' % result.seed)
            if (earlier := self._folder / page).is_file():
                with suppress(FastsearchError):  # it has become another's
                    self._path = own.check(earlier)
        self._result = result

    def _write(self, result: EventResult, state: _State) -> None:
        if self._path:
            contents = _match(result) if isinstance(result, MatchResult) else _tournament(result)
            text = _template().render(
                {"title": self._title, **contents},
                command=self._command,
                state=state,
                now=time.strftime("%H:%M:%S"),
                stamp=time.time_ns(),
                seed=result.seed,
                conditions=self._conditions,
                board=board_svg(self._conditions.rules, {}, styled=False),
                games_of=self._games_of,
                played=self._count,
                left_out=max(0, self._count - MOST_GAMES),
            )
            write_atomically(page_kind(self._command).check(self._path), text)

    def _games_of(self, round_number: int, group: list[Standing]) -> list[_ListedGame]:
        games = (each for row in group for each in self._games[round_number, row.score.name])
        return sorted(games, key=lambda each: each.game.number)


def _match(result: MatchResult) -> dict[str, Any]:
    return {
        "title": " against ".join(score.name for score in result.scores),
        "headline": "\u2013".join(f"{score.total.points:.10g}" for score in result.scores),
        "notes": result.conclusion,
        "rounds": [{"groups": [("", result.standings)], "runners_up": [], "fates": {}}],
        "clocks": Counter(score.clock for score in result.scores),
        "names": [score.name for score in result.scores],
        "subject": result.scores[0].name,
        "total": None,
        "bracket": False,
        "withdrawn": [],
    }


def _tournament(result: TournamentResult) -> dict[str, Any]:
    rounds = [
        {
            "groups": [(result.title(n, at), group) for at, group in enumerate(each.groups, 1)],
            "runners_up": each.runners_up,
            "fates": _fates(each),
            "is_final": each.is_final,
            "is_over": each.is_over,
        }
        for n, each in enumerate(result.rounds, 1)
    ]
    scores = [score for each in result.rounds for group in each.scores for score in group]
    return {
        "headline": f"Champion: {result.champion}" if result.champion else "",
        "notes": [f"Seed {result.seed}"],
        "rounds": rounds,
        "clocks": Counter(score.clock for score in scores),
        "names": sorted({score.name for score in scores}, key=lambda name: (name.casefold(), name)),
        "subject": "",
        "total": result.games,
        "bracket": result.format == CLASSROOM,
        "withdrawn": result.withdrawn,
    }


def _fates(played: Round) -> dict[str, str]:
    """Why each of those who go on does."""
    fates = dict.fromkeys(played.advancing, "Champion" if played.is_final else "Goes on as winner")
    for each in played.runners_up:
        if each.score.name in fates:
            fates[each.score.name] = f"Goes on as runner-up {each.rank} of {len(played.runners_up)}"
    return fates


def _tie_break(above: Standing, below: Standing) -> str:
    """What parted two that are level, with its figures."""
    both = above.score, below.score
    if above.tie_break is TieBreak.FASTER_WINS:
        lengths = [score.win_length for score in both]
    elif above.tie_break is TieBreak.LONGER_DEFENCES:
        lengths = [score.defence_length for score in both]
    else:
        return str(above.tie_break)
    words = [f"{length:.4g} moves" if length < math.inf else "none" for length in lengths]
    return f"{above.tie_break} ({' against '.join(words)})"


def _cells(game: PlayedGame) -> dict[str, str]:
    try:
        start, end = game.start, game.position
    except FastsearchError:  # a results file may have been edited
        return {"moves": "", "x": "", "o": "", "line": "", "opening": ""}
    moves = end.history
    set_up = {"x": moves_in(end.x), "o": moves_in(end.o)}
    return {
        **{side: " ".join(str(c) for c in set_up[side] if c not in moves) for side in set_up},
        "moves": " ".join(map(str, moves)),
        "line": " ".join(map(str, moves_in(end.winning_line))),
        "opening": " ".join(map(str, moves_in(start.x | start.o))),
    }


@cache
def _template() -> "Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    known = {"board_style": STYLE, "tie_break": _tie_break, "most_columns": _MOST_COLUMNS}
    return environment.get_template("results.html", globals=known)
