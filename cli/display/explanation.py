"""An explanation as words and boards: all at once, or frame by frame for a person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fastsearch.coach.explain import Defence, Defences, Explanation, Holds, Pairing
from fastsearch.coach.reasons import Idea, Step, listed
from fastsearch.coach.threats import forks, threats
from fastsearch.move import Move, moves_in
from fastsearch.position import Position, Side
from fastsearch.values import Result, Value

from .diagram import diagram, wrapped
from .labels import letter
from .terminal import is_interactive, step_through

PAIR_LETTERS = "abcdefghijklmnpqrstuvwyz23456789"  # no o or x, which are stones
_MARKS = {
    **dict.fromkeys([Idea.FORKS, Idea.FORCES, Idea.LEAVES_THREAT], "!"),
    **dict.fromkeys([Idea.PREPARES_FORK, Idea.LEAVES_FORK], "F"),
    **dict.fromkeys([Idea.PREPARES_RUN, Idea.LEAVES_RUN], "R"),
}
_LEGEND = {"!": "a cell that wins", "F": "a fork", "R": "the run"}
_MOST_LISTED = 12


def outcome(value: Value) -> str:
    """`wins in 5`, `loses in at most 9`, `draws` or `is not proven`."""
    if not value.moves:
        return "draws" if value.proven else "is not proven"
    verb = "wins" if value.result is Result.WIN else "loses"
    return f"{verb} in {'' if value.exact else 'at most '}{value.moves}"


@dataclass(frozen=True)
class Story:
    """The stones of `x_side` show as X. Without `spoilers`, a better move is not named."""

    found: Explanation
    x_side: Side = Side.FIRST
    spoilers: bool = True

    def tell(self) -> str:
        """Returns the move or command, if any, with which a person left the boards."""
        if is_interactive():
            return step_through(list(self.frames()), self.text())
        print(self.text())
        return ""

    def text(self) -> str:
        found = self.found
        parts = [self.overview()]
        if len(found.line) > 1:
            steps = [f"{n:>2}. {self.sentence(step)}" for n, step in enumerate(found.line, 1)]
            parts.append(_lines([f"{self._kind_of_line()}:", *steps], indent=9))
        if found.defences:
            tried = [f"  {self._failure(defence)}" for defence in found.defences.tried]
            parts.append(_lines([self.only_defences(found.defences), *tried], indent=5))
        return "\n\n".join([*parts, *self._draw_frames()])

    def frames(self) -> Iterator[str]:
        found = self.found
        yield self.overview()
        for number, step in enumerate(found.line if len(found.line) > 1 else (), 1):
            if found.defences and found.defences.position == step.position:
                yield from self._defence_frames(found.defences)
            yield self._step_frame(number, step)
        yield from self._draw_frames()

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

    def sentence(self, step: Step) -> str:
        return f"{self._mover(step.position)} {step.move} {step.reason}."

    def _mover(self, position: Position) -> str:
        return letter(position.turn, self.x_side)

    def _kind_of_line(self) -> str:
        found = self.found
        if not found.value.moves:
            return "The line"
        if not found.line[-1].after.is_over:
            return "The line, as far as time allowed"
        if found.is_best_play:
            return "Best play by both sides" + (
                f" after {found.move}" if found.move is not None else ""
            )
        return "One line, not proven to be the best play"

    def _danger(self) -> list[str]:
        """What the side to move is up against."""
        position = self.found.position
        sides = position.rules, position.opponent, position.mover
        wins, enemy = threats(*sides), letter(position.turn.other, self.x_side)
        if not (cells := moves_in(wins or forks(*sides))):
            return []
        return [f"{enemy} threatens {'to win' if wins else 'a fork'} at {listed(cells, 'or')}."]

    def overview(self) -> str:
        found = self.found
        words = [self.headline(), *self._danger()]
        if found.line:
            words += ["", self.sentence(found.line[0])]
        if len(found.line) > 1:
            words += ["", f"{self._kind_of_line()}, numbered on the board: {_moves(found.line)}"]
        return diagram(found.position, self.x_side, _numbered(found.line), words)

    def _step_frame(self, number: int, step: Step) -> str:
        marks = {
            cell: _MARKS[fact.idea]
            for fact in step.facts
            for cell in fact.cells
            if fact.idea in _MARKS
        }
        legend = [
            f"{mark} marks {text}" for mark, text in _LEGEND.items() if mark in marks.values()
        ]
        words = [f"{number}. {self.sentence(step)}", "", *legend]
        return diagram(step.after, self.x_side, marks, words)

    def _when(self, position: Position) -> str:
        played = position.history[len(self.found.position.history) :]
        return f"After {' '.join(map(str, played))}, " if played else ""

    def only_defences(self, defences: Defences) -> str:
        start = self._when(defences.position) + self._mover(defences.position)
        rest = f"loses in at most {defences.others}."
        if not defences.tried:
            return f"{start} has no defence: every move {rest}"
        moves = listed([defence.line[0].move for defence in defences.tried], "or")
        return f"{start} can put up a fight only with {moves}: every other move {rest}"

    def _failure(self, defence: Defence) -> str:
        tried, *line = defence.line
        text = f"{tried.move} {outcome(defence.value)}"
        return (
            f"{text} to {line[0].move}, which {line[0].reason} ({_moves(line)})." if line else text
        )

    def _defence_frames(self, defences: Defences) -> Iterator[str]:
        marks = {defence.line[0].move: "*" for defence in defences.tried}
        yield diagram(defences.position, self.x_side, marks, [self.only_defences(defences)])
        for defence in defences.tried:
            tried, *line = defence.line
            words = [f"The defence {self._failure(defence)}"]
            yield diagram(tried.after, self.x_side, _numbered(line), words)

    def _draw_frames(self) -> Iterator[str]:
        if holds := self.found.holds:
            marks = dict.fromkeys(holds.draw, "=") | dict.fromkeys(holds.unproven, "?")
            legend = "= holds the draw" + (", ? is not proven" if holds.unproven else "")
            yield diagram(holds.position, self.x_side, marks, [self.holding(holds), "", legend])
        for pairing in self.found.pairings:
            pairs = zip(pairing.pairs, PAIR_LETTERS, strict=False)
            marks = {cell: name for pair, name in pairs for cell in pair}
            yield diagram(pairing.position, self.x_side, marks, [self.paired(pairing)])

    def holding(self, holds: Holds) -> str:
        start = self._when(holds.position) + self._mover(holds.position)
        if not (holds.lose or holds.unproven):
            return f"{start} holds the draw with any move."
        count = len(holds.draw)
        moves = listed(holds.draw, "or") if count <= _MOST_LISTED else f"any of {count} moves"
        if holds.unproven:
            rest = (
                f"Of the others, {len(holds.lose)} lose and {len(holds.unproven)} are not proven."
            )
        else:
            rest = "Every other move loses."
        return f"{start} holds the draw with {moves}. {rest}"

    def paired(self, pairing: Pairing) -> str:
        defender, attacker = (letter(s, self.x_side) for s in (pairing.side, pairing.side.other))
        when = self._when(pairing.position)
        if not pairing.pairs:
            return f"{when}{attacker} cannot win: no line is left open."
        pairs = ", ".join(f"{a}-{b}" for a, b in pairing.pairs)
        return (
            f"{when}{attacker} cannot win against this pairing. Each line that is open to "
            f"{attacker} holds a whole pair, and {defender} answers one cell of a pair with the "
            f"other: {pairs}."
        )


def _numbered(line: Sequence[Step]) -> dict[Move, str]:
    return {step.move: str(number) for number, step in enumerate(line, 1)}


def _moves(line: Sequence[Step]) -> str:
    return " ".join(str(step.move) for step in line)


def _lines(paragraphs: list[str], indent: int) -> str:
    head, *items = paragraphs
    return "\n".join(wrapped(head) + [line for i in items for line in wrapped(i, indent=indent)])
