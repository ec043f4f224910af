"""What the page is sent: drawings and words, so that it needs no rule of the game."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from msgspec import Struct

from fastsearch.coach.hints import best_first
from fastsearch.coach.judging import ReviewedMove
from fastsearch.coach.reasons import ExplainedMove, describe, listed
from fastsearch.coach.review import Review
from fastsearch.coach.story import Frame, Story, outcome
from fastsearch.core.drawing import Mark
from fastsearch.core.move import Move, moves_in
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.core.values import Analysis, Result, Value
from fastsearch.game.state import GameInProgress
from fastsearch.records.record import Record

from ..display.labels import estimate, long_value

Json = dict[str, object]
_BEST_LISTED = 3
_MEANINGS = {  # of the styles of a frame's marks, for a screen reader
    "threat": "wins at once",
    "plan": "part of the attack",
    "later": "threatened by the last fork",
    "choice": "the move to find",
    "draw": "holds the draw",
    "unknown": "not proven",
    "pair": "pair {}",
    "first": "move {} of the line",
    "second": "move {} of the line",
}


class PageGame(Struct):
    """A game as the page and its address hold it. The stones of side `x` show as X."""

    rules: str = "four"
    start: str = "-"
    moves: list[str] = []
    first: str = ""
    second: str = ""
    ending: str = ""
    x: Side = Side.FIRST
    given: int = 0

    @staticmethod
    def of(record: Record) -> "PageGame":
        position, start = record.position, replace(record, given=0).start
        return PageGame(
            str(position.rules),
            start.board_string() if start.stones else "-",
            [str(move) for move in position.history],
            *(record.first, record.second, record.ending, record.x_side, record.given),
        )

    @property
    def record(self) -> Record:
        start = Position.parse(self.start, Rules.parse(self.rules))
        position = reduce(Position.play, self.moves, start)
        given = max(0, min(self.given, len(position.history)))
        return Record(position, self.first, self.second, self.ending, self.x, given=given)


def board_view(frame: Frame, x_side: Side, values: Mapping[Move, Value] | None = None) -> Json:
    """The drawing, and by rows the name of each cell with what a screen reader says of it."""
    position = frame.position

    def words(cell: Move) -> str:
        if stone := position.stone_at(cell):
            return stone.letter(x_side) + ", last move" * (position.history[-1:] == (cell,))
        if values:
            return outcome(values[cell]) if values[cell].proven else long_value(values[cell])
        mark = frame.marks.get(cell)
        return _MEANINGS[mark.style.split()[0]].format(mark.text) if mark else "empty"

    cells = moves_in(position.rules.board)
    return {
        "svg": frame.svg(x_side, styled=False),
        "rows": [
            [
                {"name": str(cell), "words": words(cell), "taken": bool(position.stone_at(cell))}
                for cell in cells
                if cell.row == row
            ]
            for row in range(position.rules.rows)
        ],
    }


def _heading(position: Position, x_side: Side, ending: str = "") -> Json:
    """The words above the board, and the side whose stone stands beside them."""
    side = position.winner or position.turn
    if position.winner:
        status = f"{side.letter(x_side)} wins with {listed(moves_in(position.winning_line))}"
    else:
        status = ending or ("Draw" if position.is_over else f"{side.letter(x_side)} to move")
    return {"status": status, "side": side.name.lower()}


def game_view(game: GameInProgress) -> Json:
    position, x_side, rules = game.position, game.x_side, game.position.rules
    return {
        "game": PageGame.of(game.record),
        "board": board_view(Frame(position, {}, []), x_side),
        **_heading(position, x_side, game.ending),
        "over": game.is_over,
        "winner": position.winner and position.winner.name.lower(),
        "personsTurn": position.turn in game.people,
        "letters": {side.name.lower(): side.letter(x_side) for side in Side},
        "setUp": position.stones - len(position.history),
        "rules": {
            **vars(rules),
            "words": f"{rules.rows}\u00d7{rules.columns}, {rules.k} in a row"
            + " or diagonal" * rules.diagonals,
        },
    }


def analysis_view(analysis: Analysis, x_side: Side) -> Json:
    position, values = analysis.position, analysis.moves
    mover, value = position.turn.letter(x_side), analysis.value
    best = best_first(analysis)[:_BEST_LISTED]
    marks = replace(analysis, line=(best[0],)).marks()
    proven = sum(each.proven for each in values.values())
    headline = f"{mover} {outcome(value)}" if value.moves else "A draw with best play"
    return {
        "board": board_view(Frame(position, marks, []), x_side, values),
        "headline": headline if value.proven else "Not proven yet",
        "progress": f"{proven} of {len(values)} moves proven",
        "exact": all(each.exact for each in values.values()),
        "best": [
            {
                "move": str(move),
                "mark": values[move].mark,
                "reason": describe(position, move).reason,
            }
            for move in best
        ],
    }


def story_view(story: Story) -> Json:
    frames = [
        {
            "board": board_view(frame, story.x_side),
            "words": [*filter(None, frame.words)],
            **_heading(frame.position, story.x_side),
        }
        for frame in story.frames()
    ]
    return {"frames": frames, "complete": story.found.is_complete}


def hint_view(step: ExplainedMove, x_side: Side) -> Json:
    frame = Frame(step.position, {step.move: Mark("\u2605", "choice")}, [])
    return {"idea": f"{step.hint}.", "answer": f"{step}.", "board": board_view(frame, x_side)}


def review_view(review: Review) -> Json:
    """The graph has a point before the first move that was chosen, and one after each."""
    x_side, first = review.record.x_side, review.moves[0]
    return {
        "outcome": review.outcome,
        "start": _point(first.before, first.position.turn, x_side),
        "moves": [_reviewed(move, x_side) for move in review.moves],
    }


def _reviewed(move: ReviewedMove, x_side: Side) -> Json:
    side = move.position.turn
    return {
        "mark": move.mark,
        "comment": move.comment,
        "harm": f"{move.move} {move.harm}." if move.verdict else "",
        "side": side.name.lower(),
        "point": _point(move.after, side, x_side),
    }


def _point(value: Value, side: Side, x_side: Side) -> Json:
    """From 1, where X has won, to -1. An estimate stays nearer to 0 than any proven win."""
    if value.moves:
        winner = side if value.result is Result.WIN else side.other
        height = (0.5 + 0.5 * 0.85 ** (value.moves - 1)) * (1 if winner is side else -1)
        words = f"{winner.letter(x_side)} {outcome(replace(value, result=Result.WIN))}"
    else:
        height = 0.35 * (score := estimate(value) or 0) / (abs(score) + 100)
        words = "a draw" if value.proven else "not proven"
    return {"height": height if side is x_side else -height, "proven": value.proven, "words": words}
