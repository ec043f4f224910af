"""Typing what is no legal move, to see whether a program asks again."""

import re
from typing import NamedTuple

from ..core.errors import quoted
from ..core.move import Move
from ..core.position import Position
from ..core.rules import GRID
from ..programs.console.dialogue import Dialogue, words
from ..programs.console.guessing import complains
from ..programs.console.reply import Reply, excerpt, last_line
from ..programs.console.session import Session
from .endings import has_moved_on, how_it_exited
from .requirements import Assessment, Status, untested

OFF_BOARD, OCCUPIED, NONSENSE = "refuses-off-board", "refuses-occupied", "survives-nonsense"
_OTHER_QUESTION = re.compile(r"\by(es)? ?(/|or) ?no?\b", re.IGNORECASE)


class Probe(NamedTuple):
    """The bad input of one turn, for the requirement `key`. It spoils a move's row or column.

    A program that asks for them apart may keep the one that was right. So it gets only one of them
    spoilt in a turn, and the other is that of the legal move which follows.
    """

    key: str
    rows: bool = True
    columns: bool = True


class Probed(NamedTuple):
    """`typed` is how many lines of the legal move it has taken, or None if the game is off."""

    verdict: Assessment
    typed: int | None = None


def all_probes(dialogue: Dialogue) -> tuple[Probe, ...]:
    """Nonsense comes last, since some take an empty line for the wish to quit."""
    if "\n" not in dialogue.typing:
        return Probe(OFF_BOARD), Probe(OCCUPIED), Probe(NONSENSE)
    return (
        *(Probe(OFF_BOARD, columns=False), Probe(OFF_BOARD, rows=False), Probe(OCCUPIED)),
        *(Probe(NONSENSE, columns=False), Probe(NONSENSE, rows=False)),
    )


def try_probe(
    session: Session, probe: Probe, position: Position, legal: Move, before: Reply
) -> Probed:
    """Type its inputs in `position`, where the program's last reply was `before`."""
    replies: list[Reply] = []
    names: list[str] = []
    part = 0
    for text in _inputs(probe, session.dialogue, position, legal):
        lines = text.split("\n")
        names.append(quoted(" ".join(lines)) if all(lines) else "an empty line")
        answered, asked = _type(session, lines, part)
        replies += answered
        reply, exchange = answered[-1], excerpt(before, *answered)
        if not all(lines) and _quits_politely(reply):
            reason = f"it asked again after {', '.join(names[:-1])}; an empty line quits it"
            return Probed(Assessment(Status.PASS, reason, excerpt(*replies)))
        if fault := _fault(session, answered, position, before):
            return Probed(Assessment(Status.FAIL, f"given {names[-1]}, {fault}", exchange))
        if asked is None or (asked and probe.key == OCCUPIED):
            reason = f"given {names[-1]}, it asked something that was not understood"
            return Probed(untested(reason, exchange))
        part = asked
    spoke = any(reply.text.strip() for reply in replies)
    did = "asked again" if spoke else "waited for another move, though without a word,"
    reason = f"it {did} after {', '.join(names)}"
    return Probed(Assessment(Status.PASS, reason, excerpt(*replies)), part)


def _inputs(probe: Probe, dialogue: Dialogue, position: Position, legal: Move) -> list[str]:
    if probe.key == OCCUPIED:
        return [dialogue.typed(move) for move in position.history[::-1][:2]]
    row, column = dialogue.signs(legal.row, legal.column)
    if probe.key == OFF_BOARD:
        rows = [dialogue.signs(at, 0)[0] for at in (GRID, 25 if row.isalpha() else -1)]
        columns = [dialogue.signs(0, at)[1] for at in (GRID, -1)]
        # One that reads a single digit takes the last of these for the legal move, which is free.
        columns += ["10"] if column in ("0", "1") else ["10", f"{column}0"]
    elif "\n" in dialogue.typing:
        rows = columns = ["hello", "??", "x", ""]
    else:
        # As many words as a move has, or it would rightly wait for the rest.
        spaced = " " in dialogue.typed(legal)
        whole = [f"{word} {word}" if spaced else word for word in ("hello", "??")]
        halves = dict.fromkeys(("x", column, row))
        return [*whole, *halves, dialogue.spelled(row, "?"), dialogue.spelled("?", column), ""]
    spoilt_rows = [dialogue.spelled(sign, column) for sign in rows if probe.rows]
    return spoilt_rows + [dialogue.spelled(row, sign) for sign in columns if probe.columns]


def _type(session: Session, lines: list[str], part: int) -> tuple[list[Reply], int | None]:
    """Type `lines` from `part` on, for as long as it asks for them. And which it asks for then."""
    replies = [session.say(lines[part])]
    if len(lines) == 1:
        if len(lines[0]) == 1 and replies[0].waits and not replies[0].text.strip():
            replies.append(session.say("?"))  # it may be waiting for the other half of a move
        confused = _OTHER_QUESTION.search(last_line(replies[-1].text)) and not replies[-1].prompts
        return replies, None if confused else 0
    while (asked := _part_asked(session, replies[-1], part, lines[part])) == part + 1:
        part += 1
        replies.append(session.say(lines[part]))
    return replies, asked


def _part_asked(session: Session, reply: Reply, part: int, line: str) -> int | None:
    """Which line of a move it waits for, after it was given `line` for `part`."""
    asking = last_line(reply.text)
    if not reply.waits:
        return None
    if not asking:
        asks_silently = session.next_parts[part : part + 1] == [""]
        return part + 1 if line and asks_silently else part
    for number, question in enumerate(session.next_parts, 1):
        if question and words(question).search(asking):
            return number
    return 0 if reply.prompts or (part == 0 and complains(asking)) else None


def _quits_politely(reply: Reply) -> bool:
    said = reply.text.strip()
    return reply.exit_code == 0 and bool(said) and not (reply.crashed or complains(said))


def _fault(session: Session, replies: list[Reply], position: Position, before: Reply) -> str | None:
    for reply in replies:
        if has_moved_on(reply.text, position, session.dialogue.move, before.text):
            return "it played on instead of asking again"
        if reply.ended:
            return how_it_exited(reply)
        if reply.error:
            return "it hung" if reply.is_late else "it printed without end"
    return None
