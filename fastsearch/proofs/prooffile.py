"""The proof file of a win: a claim, and a strategy's steps. docs/proofs.md has the format."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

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
    positions = (_check_zones if version == VERSION else _check_replies)(claim, steps, progress)
    if strays:
        raise ProofError(strays[0])
    if steps:
        raise ProofError(f"the proof was altered: no line of play reaches step {min(steps)}")
    return Verified(claim, total, positions)


def _check_zones(claim: WinClaim, unread: dict[int, str], progress: Callable[[int], None]) -> None:
    """From the last step to the first. It leaves in `unread` the steps that none leads to."""
    position, rules = claim.position, claim.position.rules
    checker, zones, reached = ZoneChecker(rules), dict[str, Zone](), set[str]()

    @cache
    def cells_in(text: str) -> int:
        cells = [1 << Move.parse(cell, rules) for cell in text.split(",")]
        if len(set(cells)) < len(cells):
            raise ValueError("a cell is given twice")
        return sum(cells)

    def zone_of(move: str, *words: str) -> Zone:
        stone = 0 if move == "-" else cells_in(move)
        if stone & stone - 1 or (not stone) != (number == 1 and claim.winner is not position.turn):
            raise ValueError(f"{quoted(move)} is not a move of the side to move")
        if len(words) == 2 and words[0] == "with":
            return checker.line(stone, cells_in(words[1]))
        answers, left = [], rules.board
        for word in words:
            cells, _, answer = word.partition("=")
            if (replies := left if cells == "*" else cells_in(cells)) & ~left:
                raise ValueError("a reply is answered twice")
            left ^= replies
            if answer != "-":
                if answer not in zones:
                    raise ValueError(f"no later step has the number {quoted(answer)}")
                reached.add(answer)
                answers.append((replies, zones[answer]))
        return checker.step(stone, answers)

    try:
        for number in sorted(unread, reverse=True):
            zones[str(number)] = zone_of(*unread[number].split(" "))
            if len(zones) % 4096 == 0:
                progress(len(zones))
        number, sides = 1, (position.mover, position.opponent)
        if "1" not in zones:
            raise ValueError("it is missing")
        winning = claim.winner is position.turn
        checker.fit(zones["1"], *(sides if winning else reversed(sides)))
        # The board fills, whatever the steps say.
        if min(zones["1"].moves, (position.empty.bit_count() + winning) // 2) > claim.moves:
            raise ValueError("it takes more moves than are claimed")
    except ValueError as error:
        raise ProofError(f"the proof fails at step {number}: {error}") from None
    for name in reached | {"1"}:
        del unread[int(name)]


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
