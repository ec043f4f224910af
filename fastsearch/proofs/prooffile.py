"""The proof file of a win: a claim, and a strategy's steps. docs/proofs.md has the format."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from ..core.errors import FastsearchError, quoted
from ..core.move import Move
from ..core.position import Position, Side
from ..core.rules import Rules
from .checker import Checker, RefutationError, Step
from .drawfile import DrawClaim, ProofError
from .zonechecker import Zone, ZoneChecker

VERSION = 3
MAX_PROOF_BYTES = 50_000_000
_TITLE = re.compile(r"fastsearch proof ([0-9]{1,6})")
_CLAIM = re.compile(r"rules (.+)\nposition (.+)\nclaim ([xo]) wins in ([0-9]{1,2})")
_STEP = re.compile(r"([0-9]{1,9})\b ?(.*)")
_ANSWER = re.compile(r"([^=]+)=([0-9]{1,9})")


@dataclass(frozen=True)
class WinClaim:
    """From `position`, `winner` makes a line within `moves` moves of its own."""

    position: Position
    winner: Side
    moves: int

    def __str__(self) -> str:
        return f"{self.winner} wins in {self.moves}"


@dataclass(frozen=True)
class Verified:
    """A claim that holds, with the size of its proof."""

    claim: WinClaim | DrawClaim
    steps: int
    positions: int | None = None  # with every reply tried


def verify_proof(text: str, progress: Callable[[int], None] = lambda positions: None) -> Verified:
    """Check a proof, or raise ProofError or RefutationError."""
    lines = [
        (number, line)
        for number, raw in enumerate(text.splitlines(), 1)
        if (line := " ".join(raw.partition("#")[0].lower().split()))
    ]
    version, claim = _parse_claim([line for _, line in lines[:4]])
    steps, strays = _index_steps(lines[4:])
    total = len(steps)
    positions = None
    if version == VERSION:
        _check_zones(claim, steps, progress)
    else:
        positions = _check_replies(claim, steps, progress)
    if strays:
        raise ProofError(strays[0])
    if steps:
        raise ProofError(f"the proof was altered: no line of play reaches step {min(steps)}")
    return Verified(claim, total, positions)


def _check_zones(claim: WinClaim, unread: dict[int, str], progress: Callable[[int], None]) -> None:
    """From the last step to the first. It leaves in `unread` the steps that none leads to."""
    steps, number = _ZoneSteps(claim), 1
    try:
        for done, number in enumerate(sorted(unread, reverse=True), 1):
            steps.add(number, *unread[number].split(" "))
            if done % 4096 == 0:
                progress(done)
        number = 1
        steps.check_claim()
    except ValueError as error:
        raise ProofError(f"the proof fails at step {number}: {error}") from None
    for name in steps.reached:
        del unread[int(name)]


class _ZoneSteps:
    """The zones of the steps so far, by their numbers as written. A fault raises ValueError."""

    def __init__(self, claim: WinClaim) -> None:
        self.reached = {"1"}
        self._claim, self._rules = claim, claim.position.rules
        self._winner_starts = claim.winner is claim.position.turn
        self._checker = ZoneChecker(self._rules)
        self._zones: dict[str, Zone] = {}
        self._cells_in = cache(partial(_cells_in, self._rules))

    def add(self, number: int, move: str, *words: str) -> None:
        stone = 0 if move == "-" else self._cells_in(move)
        stones_due = 0 if number == 1 and not self._winner_starts else 1
        if stone.bit_count() != stones_due:
            raise ValueError(f"{quoted(move)} is not a move of the side to move")
        if len(words) == 2 and words[0] == "with":
            zone = self._checker.line(stone, self._cells_in(words[1]))
        else:
            zone = self._checker.step(stone, self._answers(words))
        self._zones[str(number)] = zone

    def check_claim(self) -> None:
        if (zone := self._zones.get("1")) is None:
            raise ValueError("it is missing")
        position = self._claim.position
        empty = position.empty.bit_count()
        if self._winner_starts:
            self._checker.fit(zone, position.mover, position.opponent)
            turns_left = (empty + 1) // 2
        else:
            self._checker.fit(zone, position.opponent, position.mover)
            turns_left = empty // 2
        if min(zone.moves, turns_left) > self._claim.moves:  # the board fills, whatever is said
            raise ValueError("it takes more moves than are claimed")

    def _answers(self, words: tuple[str, ...]) -> list[tuple[int, Zone]]:
        answers, unlisted = [], self._rules.board
        for word in words:
            cells, _, answer = word.partition("=")
            replies = unlisted if cells == "*" else self._cells_in(cells)
            if replies & ~unlisted:
                raise ValueError("a reply is answered twice")
            unlisted ^= replies
            if answer != "-":
                if answer not in self._zones:
                    raise ValueError(f"no later step has the number {quoted(answer)}")
                self.reached.add(answer)
                answers.append((replies, self._zones[answer]))
        return answers


def _cells_in(rules: Rules, text: str) -> int:
    cells = [1 << Move.parse(cell, rules) for cell in text.split(",")]
    if len(set(cells)) < len(cells):
        raise ValueError("a cell is given twice")
    return sum(cells)


def _check_replies(claim: WinClaim, unread: dict[int, str], progress: Callable[[int], None]) -> int:
    """Version 1, against every reply. Returns the number of positions tried."""
    position = claim.position

    # A step is read when play reaches it, so that damage is reported with its line of play.
    @cache
    def step(number: int) -> Step:
        if number not in unread:
            raise RefutationError(f"step {number} is missing")
        try:
            return _parse_step(unread.pop(number), position.rules)
        except FastsearchError as error:
            raise RefutationError(f"step {number} is damaged: {error}") from None

    checker = Checker(position.rules, step, progress)
    if claim.winner is position.turn:
        checker.winner_to_move(1, position.mover, position.opponent, claim.moves)
    elif step(1).move is None:
        checker.loser_to_move(step(1), position.opponent, position.mover, claim.moves)
    else:
        raise RefutationError(f"step 1 moves for {claim.winner}, but {position.turn} is to move")
    return checker.positions


def _parse_claim(header: list[str]) -> tuple[int, WinClaim]:
    if not (header and (title := _TITLE.fullmatch(header[0]))):
        raise ProofError(f"not a proof: the first line should be 'fastsearch proof {VERSION}'")
    if int(title[1]) not in (1, VERSION):
        raise ProofError(
            f"the proof has version {title[1]}; this program reads versions 1 and {VERSION} as "
            "text, and version 2 only as it was written: a text editor damages it"
        )
    if not (match := _CLAIM.fullmatch("\n".join(header[1:]))):
        raise ProofError("the proof should go on with a line each for rules, position and claim")
    position = Position.parse(match[2], Rules.parse(match[1]))
    position.require_unfinished()
    return int(title[1]), WinClaim(position, Side(match[3]), int(match[4]))


def _index_steps(lines: list[tuple[int, str]]) -> tuple[dict[int, str], list[str]]:
    """The text of each step, and a complaint about each other line."""
    steps: dict[int, str] = {}
    strays = []
    for number, line in lines:
        if not (match := _STEP.fullmatch(line)):
            strays.append(f"line {number}: {quoted(line)} is not a numbered step")
        elif int(match[1]) in steps:
            strays.append(f"line {number}: step {match[1]} is given twice")
        else:
            steps[int(match[1])] = match[2]
    return steps, strays


def _parse_step(text: str, rules: Rules) -> Step:
    move, *words = text.split(" ")
    answers: dict[Move | None, int] = {}
    for word in words:
        if not (match := _ANSWER.fullmatch(word)):
            raise ProofError(f"{quoted(word)} is not of the form REPLIES=STEP")
        for cell in match[1].split(","):
            reply = None if cell == "*" else Move.parse(cell, rules)
            if reply in answers:
                raise ProofError(f"{cell} is answered twice")
            answers[reply] = int(match[2])
    listed = {reply: answer for reply, answer in answers.items() if reply is not None}
    return Step(None if move == "-" else Move.parse(move, rules), listed, answers.get(None))
