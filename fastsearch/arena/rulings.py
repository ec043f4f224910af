"""What the person in charge of a tournament changes: rulings, and games to be played again."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ..core.errors import FastsearchError, quoted
from ..core.move import plain
from ..records.record import RESULTS, GameResult, Record
from ..records.resultsfile import PlayedGame, RulingKind

_SPELLINGS: dict[str, GameResult] = {
    **dict.fromkeys(("1-0", "1:0"), "1-0"),
    **dict.fromkeys(("0-1", "0:1"), "0-1"),
    **dict.fromkeys(("1/2-1/2", "1/2", "0.5-0.5", "draw"), "1/2-1/2"),
}


def find_name(text: str, names: Collection[str]) -> str | None:
    """The name that `text` spells exactly, or else the only one that it spells in another case."""
    for spelling in (lambda name: unicodedata.normalize("NFC", name), plain):
        found = [name for name in names if spelling(name) == spelling(text.strip())]
        if len(found) > 1:
            raise FastsearchError(f"{quoted(text)} is ambiguous: it may be {' or '.join(found)}")
        if found:
            return found[0]
    return None


@dataclass(frozen=True)
class Ruling:
    """A new result for game `number`, or with `by_hand` the game as it was played elsewhere.

    `result` is as in a results file, `draw`, or the winner's name.
    """

    number: int
    result: str | None
    note: str | None = None
    by_hand: Record | None = None

    def __post_init__(self) -> None:
        if self.by_hand is None and not (self.result and (self.note or "").strip()):
            raise FastsearchError("overruling a game needs its new result, and a note of why")
        game = self.by_hand
        if game is not None and not (self.result or game.stated_result or game.position.is_over):
            raise FastsearchError("an entered game needs its result, or its moves to the end")

    def apply(self, first: str, second: str, stored: PlayedGame | None) -> PlayedGame:
        if self.by_hand is None:
            if stored is None:
                raise FastsearchError(f"game {self.number} has no result to overrule yet")
            ruled = replace(stored, result=self._result(first, second), ruling=RulingKind.OVERRULED)
            return replace(ruled, note=self.note, forfeit=None, forfeit_kind=None, transcript=None)
        self._check_sides(self.by_hand, first, second)
        position = self.by_hand.position
        if self.result:
            result = self._result(first, second)
        elif self.by_hand.stated_result and not position.is_over:
            result = self.by_hand.stated_result
        else:
            result = RESULTS[position.winner]
        if position.is_over and result != RESULTS[position.winner]:
            raise FastsearchError(
                f"the moves of game {self.number}, with {first} first, give "
                f"{RESULTS[position.winner]} and not {result}"
            )
        played = " ".join(map(str, position.history))
        return PlayedGame(
            *(self.number, first, second, str(position.rules), "-", str(position), position.stones),
            result=result,
            slowest=(0.0, 0.0),
            played=played if len(position.history) == position.stones else None,
            ruling=RulingKind.ENTERED,
            note=self.note,
        )

    def _check_sides(self, record: Record, first: str, second: str) -> None:
        """The return game's moves would give the win to the loser."""
        named = [find_name(name, (first, second)) for name in (record.first, record.second)]
        if named[0] == second or named[1] == first:
            raise FastsearchError(
                f"{first} moves first in game {self.number}, but the file has the players the "
                "other way round: enter it under the number of their other game"
            )

    def _result(self, first: str, second: str) -> GameResult:
        text = self.result or ""
        score = plain(text).replace("\u2013", "-").replace("\u2044", "/").replace(" ", "")
        winners: dict[str | None, GameResult] = {first: "1-0", second: "0-1"}
        winner = find_name(text, (first, second))
        results = [each for each in (_SPELLINGS.get(score), winners.get(winner)) if each]
        if not results:
            raise FastsearchError(
                f"the result of game {self.number} is 1-0, 0-1, draw, {first} or {second}, "
                f"not {quoted(text)}"
            )
        if results[0] != results[-1]:
            raise FastsearchError(
                f"{quoted(text)} is ambiguous, as a result and a name: write 1:0, 0:1 or 0.5-0.5"
            )
        return results[0]


def to_replay(
    texts: Sequence[str], entrants: Collection[str], games: Collection[int]
) -> tuple[set[str], set[int]]:
    """The entrants and games that `texts` name. `name:` or `game:` in front says which."""
    names, numbers = set(), set()
    for text in map(str.strip, texts):
        name = find_name(text, entrants) or find_name(text.removeprefix("name:"), entrants)
        digits = re.fullmatch(r"(?:game[: ]*|#)?([0-9]{1,9})", plain(text))
        number = int(digits[1]) if digits and int(digits[1]) in games else None
        if name and number:
            raise FastsearchError(
                f"{quoted(text)} is ambiguous, as an entrant and a game: write name:{name} or "
                f"game:{number}"
            )
        if name:
            names.add(name)
        elif number:
            numbers.add(number)
        else:
            raise FastsearchError(f"{quoted(text)} is neither an entrant nor a game with a result")
    return names, numbers
