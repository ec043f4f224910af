"""An explanation as words and marked boards, for any front to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..drawing import Mark
from ..move import Move, moves_in
from ..position import Position, Side
from ..values import Result, Value
from .reasons import ExplainedMove, Idea, listed
from .threats import Pair, forks, threats

if TYPE_CHECKING:
    from .explain import Defences, Explanation, FailedDefence, Holds, PairingStrategy

_PAIR_LETTERS = "abcdefghijklmnpqrstuvwyz23456789"  # no o or x, which are stones
_THREAT, _FORK, _RUN = Mark("!", "threat"), Mark("F", "plan"), Mark("R", "plan")
_MARKS = {
    **dict.fromkeys([Idea.FORKS, Idea.FORCES, Idea.LEAVES_THREAT], _THREAT),
    **dict.fromkeys([Idea.PREPARES_FORK, Idea.LEAVES_FORK], _FORK),
    **dict.fromkeys([Idea.PREPARES_RUN, Idea.LEAVES_RUN], _RUN),
}
_LEGEND = {_THREAT: "a cell that wins", _FORK: "a fork", _RUN: "the run"}
_MOST_LISTED = 12


@dataclass(frozen=True)
class Frame:
    """A board with `marks` on empty cells and `links` between them, and the paragraphs for it."""

    position: Position
    marks: dict[Move, Mark]
    words: list[str]
    links: tuple[Pair, ...] = ()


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
        words = [self.headline(), *self._danger()]
        if found.line:
            words += ["", self.sentence(found.line[0])]
        if len(found.line) > 1:
            words += ["", f"{self.kind_of_line()}, numbered on the board: {_moves(found.line)}"]
        return Frame(found.position, _numbered(found.line), words)

    def headline(self) -> str:
        found, mover = self.found, self._mover(self.found.position)
        best, value = found.solution.best, found.solution.value
        if found.move is None:
            if not value.proven:
                return f"{mover} to move: nothing is proven. A longer search may prove it."
            return f"{mover} to move {outcome(value)}."
        text = f"{found.move} {outcome(found.value)} for {mover}."
        better = value.rank > found.value.rank or not found.value.proven
        if self.spoilers and value.proven and better and best != found.move:
            text += f" {best} {outcome(value)}."
        return text

    def steps(self) -> list[str]:
        return [f"{n:>2}. {self.sentence(step)}" for n, step in enumerate(self.found.line, 1)]

    def sentence(self, step: ExplainedMove) -> str:
        return f"{self._mover(step.position)} {step}."

    def kind_of_line(self) -> str:
        found = self.found
        if not found.value.moves:
            return "The line"
        if not found.line[-1].after.is_over:
            return "The line, as far as time allowed"
        if found.is_best_play:
            return "Best play by both sides" + f" after {found.move}" * (found.move is not None)
        return "One line, not proven to be the best play"

    def only_defences(self, defences: "Defences") -> str:
        start = self._when(defences.position) + self._mover(defences.position)
        rest = f"loses in at most {defences.others}."
        if not defences.tried:
            return f"{start} has no defence: every move {rest}"
        moves = listed([defence.line[0].move for defence in defences.tried], "or")
        return f"{start} can put up a fight only with {moves}: every other move {rest}"

    def failure(self, defence: "FailedDefence") -> str:
        tried, *line = defence.line
        how = f" to {line[0].move}, which {line[0].reason} ({_moves(line)})." if line else "."
        return f"{tried.move} {outcome(defence.value)}{how}"

    def draw_frames(self) -> Iterator[Frame]:
        if holds := self.found.holds:
            marks = dict.fromkeys(holds.draw, Mark("=", "draw"))
            marks |= dict.fromkeys(holds.unproven, Mark("?", "unknown"))
            legend = "= holds the draw" + (", ? is not proven" if holds.unproven else "")
            yield Frame(holds.position, marks, [self.holding(holds), "", legend])
        for pairing in self.found.pairings:
            pairs = zip(pairing.pairs, _PAIR_LETTERS, strict=False)
            marks = {cell: Mark(name, "pair") for pair, name in pairs for cell in pair}
            yield Frame(pairing.position, marks, [self.paired(pairing)], pairing.pairs)

    def holding(self, holds: "Holds") -> str:
        start = self._when(holds.position) + self._mover(holds.position)
        if not (holds.lose or holds.unproven):
            return f"{start} holds the draw with any move."
        count = len(holds.draw)
        moves = listed(holds.draw, "or") if count <= _MOST_LISTED else f"any of {count} moves"
        rest = f"Of the others, {len(holds.lose)} lose and {len(holds.unproven)} are not proven"
        rest = rest if holds.unproven else "Every other move loses"
        return f"{start} holds the draw with {moves}. {rest}."

    def paired(self, pairing: "PairingStrategy") -> str:
        defender, attacker = (s.letter(self.x_side) for s in (pairing.side, pairing.side.other))
        when = self._when(pairing.position)
        if not pairing.pairs:
            return f"{when}{attacker} cannot win: no line is left open."
        pairs = ", ".join(f"{a}-{b}" for a, b in pairing.pairs)
        return (
            f"{when}{attacker} cannot win against this pairing. Each line that is open to "
            f"{attacker} holds a whole pair, and {defender} answers one cell of a pair with the "
            f"other: {pairs}."
        )

    def _mover(self, position: Position) -> str:
        return position.turn.letter(self.x_side)

    def _when(self, position: Position) -> str:
        played = position.history[len(self.found.position.history) :]
        return f"After {' '.join(map(str, played))}, " if played else ""

    def _danger(self) -> list[str]:
        """What the side to move is up against."""
        position = self.found.position
        sides = position.rules, position.opponent, position.mover
        wins, enemy = threats(*sides), position.turn.other.letter(self.x_side)
        if not (cells := moves_in(wins or forks(*sides))):
            return []
        return [f"{enemy} threatens {'to win' if wins else 'a fork'} at {listed(cells, 'or')}."]

    def _step_frame(self, number: int, step: ExplainedMove) -> Frame:
        marks = {cell: _MARKS[f.idea] for f in step.facts if f.idea in _MARKS for cell in f.cells}
        legend = [f"{m.text} marks {text}" for m, text in _LEGEND.items() if m in marks.values()]
        return Frame(step.after, marks, [f"{number}. {self.sentence(step)}", "", *legend])

    def _defence_frames(self, defences: "Defences") -> Iterator[Frame]:
        marks = {defence.line[0].move: Mark("*", "choice") for defence in defences.tried}
        yield Frame(defences.position, marks, [self.only_defences(defences)])
        for defence in defences.tried:
            tried, *line = defence.line
            yield Frame(tried.after, _numbered(line), [f"The defence {self.failure(defence)}"])


def _numbered(line: Sequence[ExplainedMove]) -> dict[Move, Mark]:
    return {
        step.move: Mark(str(number), step.position.turn.name.lower())
        for number, step in enumerate(line, 1)
    }


def _moves(line: Sequence[ExplainedMove]) -> str:
    return " ".join(str(step.move) for step in line)
