"""What a console program's output shows: its boards, its move, and the result that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from ...core.errors import FastsearchError
from ...core.move import Move, moves_in
from ...core.position import Position
from ...core.rules import Rules
from ...records.screen import Board, boards
from .dialogue import FROM_BOARD, STANDARD_MOVE

# Two signs and what is between them: e5, E-5, (4, 5), 5e, or `E, column 5`.
_CELL = re.compile(
    r"(?=\b([a-h0-8])([^\w\n]{0,3}|\W{0,4}(?:and )?col\w*\W{0,3})([a-h0-8])\b)", re.IGNORECASE
)
_HEADING = re.compile(r"\d(?:[^\w\n]+\d){3,}")
_TELLS_A_MOVE = re.compile(r"(mov|cho|play|select|place|pick|take|put)\D{0,24}\Z", re.IGNORECASE)
_EXAMPLE = re.compile(r"e\.g|\bex\b|example|format|such as|like", re.IGNORECASE)


class Shown(NamedTuple):
    """A move, and how much of the output it takes to see it."""

    move: Move
    end: int


@lru_cache(maxsize=8)  # a silent program's output is looked at again and again
def read_move(text: str, position: Position, pattern: str) -> Shown | None:
    """The legal move that a program has made in `position`, if `text` shows one.

    It is read where `pattern` says, or else from a board, or else from words that leave no doubt.
    """
    if position.is_over:
        return None
    return (
        announced_move(text, position, pattern)
        or _move_on_board(text, position)
        or announced_move(text, position, STANDARD_MOVE)
        or _last_move(text, position)
    )


def announcements(text: str, pattern: str) -> Iterator[tuple[str, int]]:
    """All that `pattern` takes for a move, which need not be one, and where each ends."""
    if pattern == FROM_BOARD:
        return
    for match in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE):
        named = {name: sign for name, sign in match.groupdict().items() if sign}
        for name in "row", "column":
            if named.get(f"{name}0", "").isdecimal():
                named[name] = str(int(named[f"{name}0"][:6]) + 1)
        signs = [named["row"], named["column"]] if {"row", "column"} <= named.keys() else None
        yield " ".join(signs or filter(None, match.groups())).strip(".!"), match.end()


def announced_move(text: str, position: Position, pattern: str) -> Shown | None:
    for said, end in announcements(text, pattern):
        move = _as_move(said, position.rules)
        if move and position.empty >> move & 1:
            return Shown(move, end)
    return None


def _as_move(text: str, rules: Rules) -> Move | None:
    try:
        return Move.parse(text, rules)
    except FastsearchError:
        return None


def _move_on_board(text: str, position: Position) -> Shown | None:
    """The last board with one more stone counts, since earlier ones may be those of its search."""
    seen: dict[Move, Shown] = {}
    last = None
    for board in shown_boards(text, position.rules):
        new = moves_in(board.stones & position.empty)
        if len(new) == 1 and fits(board, position.play(new[0])):
            last = seen.setdefault(new[0], Shown(new[0], board.end))
    return last


def _last_move(text: str, position: Position) -> Shown | None:
    """Many programs end the game without printing its last board."""
    if position.empty.bit_count() == 1 and Winner.NOBODY in named_winners(text):
        return Shown(moves_in(position.empty)[0], len(text))
    told = [cell.move for cell in named_cells(text, position.rules) if cell.is_plain]
    if told and position.empty >> told[-1] & 1 and position.play(told[-1]).is_over:
        return Shown(told[-1], len(text))
    return None


@lru_cache(maxsize=32)
def shown_boards(text: str, rules: Rules) -> tuple[Board, ...]:
    return tuple(board for board in boards(text) if board.fits(rules))


def last_board(text: str, rules: Rules) -> Board | None:
    shown = shown_boards(text, rules)
    return shown[-1] if shown else None


def shows(board: Board, position: Position) -> bool:
    """Whether `board` is `position`, whichever side it calls X."""
    return {board.x, board.o} == {position.x, position.o}


def fits(board: Board, position: Position) -> bool:
    """Whether `board` is `position`, as far as it tells the sides apart."""
    one_mark_for_both = not (board.x and board.o) and board.stones == position.x | position.o
    return one_mark_for_both or shows(board, position)


@dataclass(frozen=True)
class NamedCell:
    """One way to read two signs as a cell. `pattern` reads others that are written like it.

    It is `told` if its sentence is about a move that was made, and `usual` unless it counts in a
    way that no player would expect. `numbers` may count from 0 or from 1.
    """

    move: Move
    pattern: str
    told: bool
    usual: bool
    numbers: bool

    @property
    def is_plain(self) -> bool:
        """Whether it tells of a move, and can be read in only one way."""
        return self.told and self.usual and not self.numbers


def named_cells(text: str, rules: Rules) -> Iterator[NamedCell]:
    """Every reading of every cell that `text` may name, in order."""
    text = _HEADING.sub("", text)
    for match in _CELL.finditer(text):
        one, gap, other = match.groups()
        before = text[max(0, match.start() - 80) : match.start()]
        line = before.rpartition("\n")[2] + text[match.start() :][:80].partition("\n")[0]
        told = bool(_TELLS_A_MOVE.search(before)) and not _EXAMPLE.search(line)
        lead = r"\s*".join(map(re.escape, _own_words(before)))
        for first, second, usual in _readings(one, gap, other):
            form = rf"(?P<{first}>\w){re.escape(gap)}(?P<{second}>\w)\b"
            for said, _ in announcements(one + gap + other, form):
                if move := _as_move(said, rules):
                    numbers = (one + other).isdigit()
                    yield NamedCell(move, rf"{lead}\s*{form}", told, usual, numbers)


def _own_words(before: str) -> list[str]:
    """The last words of `before` that will be the same at the next move."""
    sentence = re.split(r"\d", before)[-1]
    verb = _TELLS_A_MOVE.search(sentence)
    line_start = sentence.rfind("\n", 0, verb.start() if verb else len(sentence)) + 1
    return sentence[line_start:].split()[-4:]


def _readings(one: str, gap: str, other: str) -> list[tuple[str, str, bool]]:
    """What each of two signs may stand for, and whether that is usual."""
    if one.isalpha():
        return [("row", "column", True), ("row", "column0", False)] if other.isdigit() else []
    if other.isalpha():
        return [("column", "row", True)]
    if not gap:
        return []
    return [
        ("row", "column", True),
        ("row0", "column0", True),
        ("column", "row", False),
        ("column0", "row0", False),
    ]


class Winner(Enum):
    """Whom a program may name. Students use `PLAYER` and `OPPONENT` for either side."""

    PROGRAM = r"I|computer|AI|CPU|bot|machine|program|agent"
    PERSON = r"you|human|user"
    X = r"X"
    O = r"O"  # noqa: E741
    PLAYER = r"(?<!first )(?<!second )(?<!computer )(?<!AI )(?<!human )player(?! ?[\dXO]\b)"
    OPPONENT = r"opponent"
    NOBODY = r"nobody|no one"


_OTHER = {Winner.PROGRAM: Winner.PERSON, Winner.PERSON: Winner.PROGRAM}
_HELPING = r"""['")\]]?(?: player)?(?:'ve| has| have| is| are)?"""
_NO_SCORE = r"\b(?! *[:=] *\d|\W{1,3}0\b)"  # as in `wins: 1` and `won 0 games`
_WINS = rf" (?:wins?|won(?!\St)|the winner){_NO_SCORE}"  # and not `won't`
_LOSES = rf" (?:loses?|lost){_NO_SCORE}"
_DRAW = re.compile(
    rf"(?<!\bno )(?<!not a )(?<!\b0 )\b(?:draw|drawn|tied?|stalemate){_NO_SCORE}", re.IGNORECASE
)
# These speak of the players only to say that they have not won.
_NO_WINNER = re.compile(
    r"\b(?:neither|none of|no (?:player|side|winner)s?)\b"
    r"|\bboth (?:of \w+|\w+ and \w+) (?:win|won|lose|lost)\b",
    re.IGNORECASE,
)
_RESULT = re.compile(
    r"\b(?:wins?|won|winners?|loses?|lost|drawn?|tied?|stalemate|game over)\b", re.IGNORECASE
)
_NOT_YET = re.compile(r"\b(?:if|unless|when|next|will|can|first to|thought|hope)\b", re.IGNORECASE)


def result_lines(text: str) -> list[str]:
    """The lines that may give a result."""
    return [line.strip() for line in text.splitlines() if _RESULT.search(line)]


def named_winners(text: str) -> set[Winner]:
    """Those who have won by what `text` says. A draw names `NOBODY`."""
    named = set()
    for sentence in re.split(r"[.!\n]", "\n".join(result_lines(text))):
        if _NOT_YET.search(sentence):
            continue
        if _NO_WINNER.search(sentence):
            named.add(Winner.NOBODY)
            continue
        if _DRAW.search(sentence):
            named.add(Winner.NOBODY)
        for who in Winner:
            name = rf"\b(?:{who.value})\b"
            wins = rf"{name}{_HELPING}{_WINS}|winner(?: is)?\W+(?:the )?{name}"
            if re.search(wins, sentence, re.IGNORECASE):
                named.add(who)
            if who in _OTHER and re.search(name + _HELPING + _LOSES, sentence, re.IGNORECASE):
                named.add(_OTHER[who])
    return named
