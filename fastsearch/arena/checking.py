"""Trying an entrant before its first game: learning its dialogue, and a few moves on each side."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from ..core.forfeit import Forfeit, ForfeitKind
from ..core.position import Position, Side
from ..core.rules import FOUR
from ..programs.bot import Script
from ..programs.console.dialogue import STANDARD_TYPING
from ..programs.console.learning import PATIENCE, learn
from ..programs.console.lessons import Lesson
from ..programs.program import GRACE
from ..programs.troubles import ForfeitError
from .entrant import BuiltIn, Console, Entrant, ScheduledGame, Ugi
from .referee import play_game, preflight

_TRIAL_STONES = 3
_PARTNER = Entrant("", BuiltIn("random"))


@dataclass(frozen=True)
class Trouble:
    """What keeps an entrant from playing `sides`, and the end of its dialogue."""

    sides: tuple[Side, ...]
    reason: str
    transcript: str = ""
    kind: ForfeitKind | None = None

    def __str__(self) -> str:
        side = self.sides[0].name.lower() if len(self.sides) == 1 else "first or second"
        return f"cannot move {side}: {self.reason}"


@dataclass(frozen=True)
class Checked:
    """`entrant` has its dialogue, from the `lesson` if it needed one.

    `seconds` is its slowest move, if that was late. Its lateness is then the last of `troubles`.
    """

    entrant: Entrant
    troubles: tuple[Trouble, ...] = ()
    notes: tuple[str, ...] = ()
    seconds: float | None = None
    lesson: Lesson | None = None

    @property
    def can_play(self) -> bool:
        """Whether it plays at least one side, if given its time."""
        return bool(self.seconds) or len({s for each in self.troubles for s in each.sides}) < 2

    @property
    def grace(self) -> float | None:
        """For one that was late, or must be told more time than it has: a grace that may do.

        It is twice that time, since later moves are often slower than the first.
        """
        needed = max(self.seconds or 0, (self.lesson and self.lesson.seconds) or 0)
        return math.ceil(2 * needed + GRACE) if needed > self.entrant.allowance else None


def learn_dialogue(entrant: Entrant, opening: Position, afresh: bool = False) -> Checked:
    """`entrant`, which `Conditions` have admitted, with nothing left to work out.

    It raises an error for an option that a UGI program would not take.
    """
    kind, limits, notes = entrant.kind, entrant.move_limits, []
    if isinstance(kind, Ugi) and (kind.options or opening.rules != FOUR):
        with suppress(ForfeitError):  # which its games will show
            preflight(entrant, opening.rules)
    if isinstance(kind, Ugi) and len(given := [n for n, v in vars(limits).items() if v]) > 1:
        notes += [
            f"is sent {' and '.join(given)} in one go, but UGI promises only one kind of limit "
            "there: it may heed just one"
        ]
    if not (isinstance(kind, Console) and kind.unknown):
        return Checked(entrant, notes=tuple(notes))
    times = limits, entrant.move_grace, entrant.startup
    lesson = learn(kind.command, kind.dialogue, kind.unknown, opening.rules, *times, afresh=afresh)
    learned = replace(
        entrant, kind=Console(kind.command, lesson.dialogue, obstacle=lesson.obstacle)
    )
    if lesson.obstacle:
        return Checked(learned, (Trouble(tuple(Side), lesson.obstacle, lesson.transcript),))
    if lesson.seconds:
        notes += [
            f"is told {lesson.seconds:g} s, the least time with which it was seen to play, but "
            "the limit stays"
        ]
    if lesson.thought > entrant.allowance:
        notes += [f"thought for {lesson.thought:.1f} s, and forfeits after {entrant.allowance:g} s"]
    return Checked(learned, notes=tuple(notes), lesson=lesson)


def check_entrant(entrant: Entrant, opening: Position) -> Checked:
    """Learn its dialogue, and play the start of a game on each side."""
    checked = _trial(learn_dialogue(entrant, opening), opening)
    if checked.lesson and checked.lesson.recalled and not checked.can_play:
        # It may have changed in a way that its files do not show.
        return _trial(learn_dialogue(entrant, opening, afresh=True), opening)
    return checked


def _trial(checked: Checked, opening: Position) -> Checked:
    entrant = checked.entrant
    if checked.troubles or not isinstance(entrant.kind, Ugi | Console | Script):
        return checked
    # A slow program is heard out, so as to tell how much time it needs.
    thought = checked.lesson.thought if checked.lesson else 0.0
    patient = replace(entrant, grace=max(entrant.move_grace, PATIENCE, 2 * thought))
    troubles: list[Trouble] = []
    late: dict[Side, float] = {}
    for side in Side:
        players = (patient, _PARTNER) if side is Side.FIRST else (_PARTNER, patient)
        game = play_game(ScheduledGame(0, *players, opening, 1), opening.stones + _TRIAL_STONES)
        if not game.forfeit:
            if (seconds := game.slowest[side is Side.SECOND]) > entrant.allowance:
                late[side] = seconds
        elif troubles and troubles[0].kind is game.forfeit_kind:
            troubles[0] = replace(troubles[0], sides=tuple(Side))
        else:
            troubles.append(
                Trouble((side,), game.forfeit, game.transcript or "", game.forfeit_kind)
            )
            if game.slowest[side is Side.SECOND] > patient.allowance:
                patient = entrant  # it hangs, so another long wait would tell nothing
    if slowest := max(late.values(), default=None):
        detail = f"a move took {slowest:.1f} s of {entrant.allowance:g} s"
        slow = Forfeit(ForfeitKind.TOO_SLOW, detail)
        troubles.append(Trouble(tuple(late), str(slow), kind=slow.kind))
    return replace(checked, troubles=tuple(troubles), seconds=slowest)


def entry(checked: Checked, own: Entrant) -> str:
    """The entry of `own` in its tournament file, with what the check has found."""
    import tomli_w

    keys = {"name": own.name, **own.written}
    if isinstance(kind := checked.entrant.kind, Console):
        dialogue = kind.dialogue
        keys |= {"prompt": dialogue.prompt, "move": dialogue.move}
        keys["typing"] = None if dialogue.typing == STANDARD_TYPING else dialogue.typing
        keys["questions"] = [
            {"ask": q.ask, "answer": q.first} if q.first == q.second else vars(q)
            for q in dialogue.questions
        ]
    # More grace, since more time might make it think longer still.
    keys["grace"] = checked.grace or own.grace
    text = tomli_w.dumps({"entrant": {k: v for k, v in keys.items() if v is not None}})
    text = text.replace("[entrant]", "[[entrant]]", 1).rstrip()
    # A program's words must not reach the terminal as control codes.
    return "".join(c if c.isprintable() or c == "\n" else f"\\U{ord(c):08x}" for c in text)
