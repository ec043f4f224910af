"""What the person in charge of a tournament changes: rulings, and games to be played again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import FastsearchError, quoted
from ..move import plain
from ..position import Position
from ..records.resultsfile import ENTERED, OVERRULED, RESULTS, GameResult, PlayedGame, Withdrawal
from .game import ScheduledGame
from .results import ResultsFile

_SPELLINGS: dict[str, GameResult] = {
    **dict.fromkeys(("1-0", "1:0"), "1-0"),
    **dict.fromkeys(("0-1", "0:1"), "0-1"),
    **dict.fromkeys(("1/2-1/2", "1/2", "0.5-0.5", "draw"), "1/2-1/2"),
}


@dataclass(frozen=True)
class Ruling:
    """A new result for game `number`, or with `by_hand` the game as it was played elsewhere.

    `result` is as in a results file, `draw`, or the winner's name.
    """

    number: int
    result: str | None
    note: str | None = None
    by_hand: Position | None = None

    def __post_init__(self) -> None:
        if self.by_hand is None and not (self.result and (self.note or "").strip()):
            raise FastsearchError("overruling a game needs its new result, and a note of why")
        if self.by_hand is not None and not (self.result or self.by_hand.is_over):
            raise FastsearchError("an entered game needs its result, or its moves to the end")

    def apply(self, pairing: ScheduledGame, stored: PlayedGame | None) -> PlayedGame:
        names = pairing.first.name, pairing.second.name
        if (position := self.by_hand) is None:
            if stored is None:
                raise FastsearchError(f"game {self.number} has no result to overrule yet")
            ruled = replace(stored, result=self._result(*names), ruling=OVERRULED, note=self.note)
            return replace(ruled, forfeit=None, transcript=None)
        result = self._result(*names) if self.result else RESULTS[position.winner]
        if position.is_over and result != RESULTS[position.winner]:
            raise FastsearchError(
                f"the moves of game {self.number}, with {names[0]} first, give "
                f"{RESULTS[position.winner]} and not {result}"
            )
        played = " ".join(map(str, position.history))
        return PlayedGame(
            *(self.number, *names, str(position.rules), "-", str(position), position.stones),
            result=result,
            slowest=(0.0, 0.0),
            played=played if len(position.history) == position.stones else None,
            ruling=ENTERED,
            note=self.note,
        )

    def _result(self, first: str, second: str) -> GameResult:
        text = plain(self.result or "").replace("\u2013", "-").replace("\u2044", "/")
        winners = {plain(first): _SPELLINGS["1-0"], plain(second): _SPELLINGS["0-1"]}
        if not (result := _SPELLINGS.get(text.replace(" ", "")) or winners.get(text)):
            raise FastsearchError(
                f"the result of game {self.number} is 1-0, 0-1, draw, {first} "
                f"or {second}, not {quoted(self.result or '')}"
            )
        return result


def games_to_replay(
    results: ResultsFile, known: Sequence[str], replay: Sequence[str], note: str | None
) -> Withdrawal | None:
    """Those that `replay` names by number or entrant, and those of each changed entrant."""
    changed = [name for name in known if f"entrant {name}" in results.changed]
    names, numbers = set(changed), set()
    for text in map(str.strip, replay):
        if text in known:
            names.add(text)
        elif text.isdecimal() and len(text) < 10 and int(text) in results.offsets:
            numbers.add(int(text))
        else:
            raise FastsearchError(f"{quoted(text)} is neither an entrant nor a game with a result")
    for game in results.games() if names else ():
        if names & {game.first, game.second} and game.ruling != ENTERED:  # no work of the entry's
            numbers.add(game.number)
    causes = [f"the entry of {name} has changed" for name in changed]
    causes += [f"a replay of {text} was asked for" for text in replay]
    reason = "; ".join([*causes, *filter(None, [note])])
    return Withdrawal(sorted(numbers), reason, results.changed) if causes else None
