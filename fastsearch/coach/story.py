"""An explanation as words and marked boards, for any front to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.drawing import Mark, board_svg
from ..core.move import Move, moves_in
from ..core.position import Position, Side
from ..core.values import Result, Value
from .judging import is_worse
from .reasons import ExplainedMove, Idea, listed
from .threats import Pair, forks, threats

if TYPE_CHECKING:
    from .attack import PairingStrategy
    from .explain import Defences, Explanation, FailedDefence, Holds

_PAIR_LETTERS = "abcdefghijklmnpqrstuvwyz23456789"  # no o or x, which are stones
_THREAT, _FORK, _RUN = Mark("!", "threat"), Mark("F", "plan"), Mark("R", "plan")
_LATER = Mark("+", "later")
_MARKS = {
    **dict.fromkeys([Idea.FORKS, Idea.FORCES, Idea.LEAVES_THREAT], _THREAT),
    **dict.fromkeys([Idea.PREPARES_FORK, Idea.LEAVES_FORK], _FORK),
    **dict.fromkeys([Idea.PREPARES_RUN, Idea.LEAVES_RUN], _RUN),
}
_LEGEND = {
    _THREAT: "a cell that wins",
    _FORK: "a fork",
    _RUN: "a run",
    _LATER: "its fork's threats",
}
_MOST_LISTED = 12


@dataclass(frozen=True)
class Frame:
    """A board with `marks` on cells and `links` between them, and the paragraphs for it."""

    position: Position
    marks: dict[Move, Mark]
    words: list[str]
    links: tuple[Pair, ...] = ()

    def svg(self, x_side: Side, caption: Sequence[str] = (), *, styled: bool = True) -> str:
        marks = self.position.marks(x_side) | self.marks
        return board_svg(self.position.rules, marks, self.links, caption, styled=styled)


def outcome(value: Value) -> str:
    """`wins in 5`, `loses in at most 9`, `draws` or `is not proven`."""
    if not value.moves:
        return "draws" if value.proven else "is not proven"
    verb = "wins" if value.result is Result.WIN else "loses"
    return f"{verb} in {'' if value.exact else 'at most '}{value.moves}"


@dataclass(frozen=True)
class Story:
    """The stones of `x_side` show as X. Without `spoilers`, a better move is not named."""

    found: "Explanation"
    x_side: Side = Side.FIRST
    spoilers: bool = True

    def frames(self) -> Iterator[Frame]:
        found = self.found
        yield self.overview()
        for number, step in enumerate(found.line if len(found.line) > 1 else (), 1):
            if found.defences and found.defences.position == step.position:
                yield from self._defence_frames(found.defences)
            yield self._step_frame(number, step)
        yield from self.draw_frames()

    def overview(self) -> Frame:
        found = self.found
        cells, mark, danger = self._danger()
        words = [self.headline(), *danger]
        if found.line:
            words += ["", self.sentence(found.line[0])]
        if len(found.line) > 1:
            words += ["", f"{self.kind_of_line()}, numbered on the board: {_moves(found.line)}"]
        marks = dict.fromkeys(cells, mark) | self._numbered(found.line)
        return Frame(found.position, marks, words + self.gaps())

    def summary(self) -> Frame:
        """The most that one board can show: a pairing, the moves that hold, or the whole line."""
        found = self.found
        if frame := next(self.draw_frames(), None):
            return replace(frame, words=[self.headline(), "", *frame.words, *self.gaps()])
        if len(found.line) < 2:
            return self.overview()
        words = [self.headline(), "", *(step.strip() for step in self.steps()), *self.gaps()]
        return replace(self.overview(), words=words)

    def headline(self) -> str:
        found, mover = self.found, self._mover(self.found.position)
        best, value, own = found.solution.best, found.solution.value, found.value
        if found.move is None:
            return f"{mover} to move{f' {outcome(value)}' if value.proven else ': not proven'}."
        text = f"{found.move} {outcome(own)} for {mover}."
        if self.spoilers and is_worse(own, value) and best not in (None, found.move):
            text += f" {best} {outcome(value)}."
        return text

    def gaps(self) -> list[str]:
        """Paragraphs that say what the explanation lacks, if anything."""
        found = self.found
        if found.is_complete:
            return []
        if not found.value.proven:
            missing = "anything was proven"
        elif found.pairings:
            missing = "every other move was proven"
        elif found.line and found.line[-1].after.is_over:
            missing = "the other defences were proven"
        else:
            missing = "the rest of the line was found, though the value is proven"
        return ["", f"Time ran out before {missing}. A longer search may get there."]

    def steps(self) -> list[str]:
        return [f"{n:>2}. {self.sentence(step)}" for n, step in enumerate(self.found.line, 1)]

    def sentence(self, step: ExplainedMove) -> str:
        return f"{self._mover(step.position)} {step}."

    def kind_of_line(self) -> str:
        found = self.found
        if found.attacker:
            attacker, defender = self._letters(found.attacker)
            return f"The most dangerous attack by {attacker}, and how {defender} holds it"
        if not found.line[-1].after.is_over:
            return "The line, as far as time allowed"
        if not found.is_best_play:
            return "One line, not proven to be the best play"
        after = "" if found.move is None else f" after {found.move}"
        return f"Best play by both sides{after}"

    def only_defences(self, defences: "Defences") -> str:
        start = self._when(defences.position) + self._mover(defences.position)
        rest = f"loses in at most {defences.others}."
        if not defences.tried:
            return f"{start} has no defence: every move {rest}"
        moves = listed([defence.line[0].move for defence in defences.tried], "or")
        return f"{start} can put up a fight only with {moves}: every other move {rest}"

    def failure(self, defence: "FailedDefence") -> str:
        tried, *line = defence.line
        loses = f"{tried.move} {outcome(defence.value)}"
        if not line:
            return f"{loses}."
        return f"{loses} to {line[0].move}, which {line[0].reason}. The line: {_moves(line)}."

    def draw_frames(self) -> Iterator[Frame]:
        """The pairings that end the line, the way to go wrong in it, and the moves that hold."""
        for pairing in self.found.pairings:
            pairs = zip(pairing.pairs, _PAIR_LETTERS, strict=False)
            marks = {cell: Mark(name, "pair") for pair, name in pairs for cell in pair}
            yield Frame(pairing.position, marks, self.paired(pairing), pairing.pairs)
        if tempting := self.found.tempting:
            wrong = tempting.line[0]
            who = self._when(wrong.position) + self._mover(wrong.position)
            words = [f"{who} is most tempted by {wrong.move}, which {wrong.reason}."]
            words += ["", f"But {self.failure(tempting)}"]
            yield Frame(wrong.position, self._numbered(tempting.line), words)
        if holds := self.found.holds:
            marks = dict.fromkeys(holds.draw, Mark("=", "draw"))
            marks |= dict.fromkeys(holds.unproven, Mark("?", "unknown"))
            legend = "= holds the draw" + (", ? is not proven" if holds.unproven else "")
            yield Frame(holds.position, marks, [self.holding(holds), "", legend])

    def holding(self, holds: "Holds") -> str:
        start = self._when(holds.position) + self._mover(holds.position)
        if not (holds.lose or holds.unproven):
            return f"{start} holds the draw with any move."
        count = len(holds.draw)
        moves = listed(holds.draw, "or") if count <= _MOST_LISTED else f"any of {count} moves"
        rest = f"Of the others, {len(holds.lose)} lose and {len(holds.unproven)} are not proven"
        rest = rest if holds.unproven else "Every other move loses"
        return f"{start} holds the draw with {moves}. {rest}."

    def paired(self, pairing: "PairingStrategy") -> list[str]:
        defender, attacker = self._letters(pairing.side)
        when = self._when(pairing.position)
        if not pairing.pairs:
            return [f"{when}{attacker} cannot win: no line is left open."]
        pairs = ", ".join(f"{a}-{b}" for a, b in pairing.pairs)
        return [
            f"{attacker} cannot win against this pairing.",
            f"{when}each line that is open to {attacker} holds a whole pair, and {defender} "
            f"answers one cell of a pair with the other: {pairs}.",
        ]

    def _letters(self, side: Side) -> tuple[str, str]:
        return side.letter(self.x_side), side.other.letter(self.x_side)

    def _mover(self, position: Position) -> str:
        return position.turn.letter(self.x_side)

    def _when(self, position: Position) -> str:
        played = position.history[len(self.found.position.history) :]
        return f"After {' '.join(map(str, played))}, " if played else ""

    def _danger(self) -> tuple[list[Move], Mark, list[str]]:
        """What the side to move is up against: its cells, their mark and the words."""
        position = self.found.position
        sides = position.rules, position.opponent, position.mover
        wins, enemy = threats(*sides), position.turn.other.letter(self.x_side)
        cells = moves_in(wins or forks(*sides))
        what = f"to win at {listed(cells)}" if wins else f"a fork at {listed(cells, 'or')}"
        return cells, _THREAT if wins else _FORK, [f"{enemy} threatens {what}."] if cells else []

    def _step_frame(self, number: int, step: ExplainedMove) -> Frame:
        marks = {cell: _LATER for fact in step.facts for cell in fact.threats}
        marks |= {cell: _MARKS[f.idea] for f in step.facts if f.idea in _MARKS for cell in f.cells}
        legend = [f"{m.text} marks {text}" for m, text in _LEGEND.items() if m in marks.values()]
        return Frame(step.after, marks, [f"{number}. {self.sentence(step)}", "", *legend])

    def _defence_frames(self, defences: "Defences") -> Iterator[Frame]:
        marks = {defence.line[0].move: Mark("*", "choice") for defence in defences.tried}
        yield Frame(defences.position, marks, [self.only_defences(defences)])
        for defence in defences.tried:
            tried, *line = defence.line
            yield Frame(tried.after, self._numbered(line), [f"The defence {self.failure(defence)}"])

    def _numbered(self, line: Sequence[ExplainedMove]) -> dict[Move, Mark]:
        """The moves as numbered stones, and every stone of the line that they finish."""
        if not line:
            return {}
        end, numbers = line[-1].after, {step.move: str(n) for n, step in enumerate(line, 1)}
        return {
            cell: Mark(numbers.get(cell, mark.text), mark.style.replace(" last", ""))
            for cell, mark in end.marks(self.x_side).items()
            if cell in numbers or end.winning_line >> cell & 1
        }


def _moves(line: Sequence[ExplainedMove]) -> str:
    return " ".join(str(step.move) for step in line)
