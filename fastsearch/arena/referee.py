"""One game, with every move checked."""

import time
from dataclasses import replace
from typing import NamedTuple

from ..core.errors import FastsearchError, blame
from ..core.forfeit import Forfeit, ForfeitKind
from ..core.position import Position, Side
from ..core.rules import Rules
from ..game.state import GameInProgress
from ..game.turn import Turn
from ..programs.meter import Meter, thread_usage
from ..programs.process import TRANSCRIPT
from ..programs.program import Program
from ..programs.troubles import (
    PAUSES,
    ForfeitError,
    KilledError,
    ShortageError,
    after_answer,
    crash,
    shortage,
)
from ..records.record import RESULTS, Record
from ..records.resultsfile import PlayedGame
from .entrant import BuiltIn, Console, Entrant, ScheduledGame
from .idle import IDLE_PROGRAMS

MOST_REPLAYS = 10
BUSY_REPLAYS = 2  # after these, a move that only the machine made late is let stand


class BusyError(Exception):
    """A move was late, and would have been in time on an idle machine."""


class Seat:
    """One side of one game. A `lenient` one accepts a move that a busy machine made late."""

    def __init__(self, entrant: Entrant, rules: Rules, seed: int, lenient: bool = False) -> None:
        self.entrant = entrant
        self.player = IDLE_PROGRAMS.take(entrant) or entrant.create(rules, seed)
        self.program = self.player if isinstance(self.player, Program) else None
        self.slowest = 0.0
        self._lenient = lenient

    def begin(self, scheduled: ScheduledGame, side: Side) -> None:
        """Off the clock. An engine is new each game, so it is told the earlier ones."""
        if self.program:
            self.program.new_game(scheduled.opening, side, self.entrant.move_limits)
        elif isinstance(self.entrant.kind, BuiltIn) and hasattr(self.player, "learn"):
            for game in scheduled.earlier:
                self.player.learn(game, side)

    def move(self, position: Position) -> Turn:
        limits, allowed = self.entrant.move_limits, self.entrant.allowance
        if self.program:
            self.program.prepare(position, limits)
        (own := Meter(thread_usage)).look()
        started = time.perf_counter()
        try:
            move = self.player.choose(position, limits)
        finally:
            seconds = time.perf_counter() - started
            if self.program and self.program.thought is not None:
                seconds = self.program.thought
            meter = self.program.meter if self.program else own
            held_up = 0.0
            if seconds > allowed:
                own.look()
                meter.finish()
                held_up = sum(each.held_up for each in {own, meter})
            self.slowest = max(self.slowest, seconds - held_up)
        if seconds - held_up > allowed:
            detail = f"a move took {seconds - held_up:.3f} s of {allowed:g} s"
            raise ForfeitError(Forfeit(ForfeitKind.TOO_SLOW, detail, processor=meter.processor))
        if seconds > allowed and not self._lenient:
            raise BusyError
        return Turn(after_answer(position, move).history[-1], seconds)

    def leave(self, in_order: bool) -> None:
        if self.program and in_order and not isinstance(self.entrant.kind, Console):
            IDLE_PROGRAMS.keep(self.entrant, self.program)
        elif self.program:
            self.program.close()

    def forfeit(self, error: BaseException) -> tuple[Forfeit, str]:
        """The forfeit and the transcript. If `error` is nobody's loss, it is raised."""
        kind = self.entrant.kind
        if not isinstance(error, ForfeitError):
            ours = self.program or isinstance(kind, BuiltIn)
            if ours or isinstance(error, BusyError | ShortageError | EOFError):
                raise error  # the referee is in trouble, or a human has left
            error = crash(error)
        forfeit = error.forfeit
        if isinstance(kind, Console) and kind.obstacle not in (None, str(forfeit)):
            guessed = f"{forfeit.detail} (its dialogue is only a guess: {kind.obstacle})"
            forfeit = replace(forfeit, detail=guessed)
        return forfeit, self.program.transcript if self.program else error.traceback[-TRANSCRIPT:]


def preflight(entrant: Entrant, rules: Rules) -> None:
    """Start the player, so that wrong settings, or a bot that is none, are refused at once."""
    seat, started = Seat(entrant, rules, 0), False
    try:
        with blame(entrant.name):
            if seat.program:
                seat.program.start(rules)
            started = True
    finally:
        seat.leave(started)


class _Playing(NamedTuple):
    """`paused` says that the referee stood still during the step that ended in `error`."""

    game: PlayedGame
    error: BaseException | None
    paused: bool


def play_game(scheduled: ScheduledGame, stones: int = 64) -> PlayedGame:
    """Play the game out, or until it has `stones` stones.

    Whatever a player does wrong loses it the game, and no more. A game that the machine may have
    decided is played again, and if its troubles last, `ShortageError` tells the cause.
    """
    relieved, busy = False, 0
    for _ in range(MOST_REPLAYS):
        try:
            with PAUSES.watched():
                game, error, paused = _play(scheduled, stones, lenient=busy >= BUSY_REPLAYS)
        except BusyError:
            busy += 1
            continue
        except Exception as raised:
            if not (lack := raised if isinstance(raised, ShortageError) else shortage(raised)):
                raise
            if relieved:
                players = " against ".join(
                    filter(None, (scheduled.first.name, scheduled.second.name))
                )
                raise ShortageError(
                    f"{lack} in a game of {players}, which nobody has lost"
                ) from None
        else:
            if isinstance(error, ForfeitError) and error.forfeit.is_late and paused:
                continue
            if relieved or not (isinstance(error, KilledError) or (error and shortage(error))):
                return game
        IDLE_PROGRAMS.close()
        relieved = True
    raise FastsearchError(
        f"the referee was suspended or kept from running in {MOST_REPLAYS} tries at one game"
    )


def _play(scheduled: ScheduledGame, stones: int, lenient: bool) -> _Playing:
    opening, seats = scheduled.opening, dict[Side, Seat]()
    game = GameInProgress(Record(opening))
    sound: set[Side] = set()
    error = forfeit = transcript = None
    try:
        for side, entrant in zip(Side, (scheduled.first, scheduled.second), strict=True):
            seed = 2 * scheduled.seed + (side is Side.SECOND)
            seats[side] = Seat(entrant, opening.rules, seed, lenient)
        try:
            # A console program thinks as soon as it has its answers, so the mover starts last.
            for side in (opening.turn.other, opening.turn):
                pauses = PAUSES.count
                seats[side].begin(scheduled, side)
            pauses = PAUSES.count
            for _ in game.turns({side: seat.move for side, seat in seats.items()}):
                side, pauses = game.position.turn, PAUSES.count
                if game.position.stones >= stones:
                    break
            sound = set(Side)
        except (Exception, SystemExit) as raised:
            error, (forfeit, transcript) = raised, seats[side].forfeit(raised)
            game.concede(side, str(forfeit))
            sound = {side.other}
    finally:
        for side, seat in seats.items():
            seat.leave(side in sound)
    position = game.position
    played = PlayedGame(
        number=scheduled.number,
        first=scheduled.first.name,
        second=scheduled.second.name,
        rules=str(position.rules),
        opening=str(opening),
        moves=str(position),
        plies=position.stones,
        result=RESULTS[game.winner],
        slowest=(round(seats[Side.FIRST].slowest, 6), round(seats[Side.SECOND].slowest, 6)),
        forfeit=str(forfeit) if forfeit else None,
        forfeit_kind=forfeit.kind if forfeit else None,
        transcript=transcript,
        played=" ".join(map(str, position.history[len(opening.history) :])),
    )
    return _Playing(played, error, PAUSES.count != pauses)
