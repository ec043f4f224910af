"""What the page is sent: drawings and words, so that it needs no rule of the game."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

from fastsearch.coach.hints import best_first, reasoned
from fastsearch.coach.judging import ReviewedMove
from fastsearch.coach.reasons import ExplainedMove, listed
from fastsearch.coach.review import Review, turning_point
from fastsearch.coach.story import Frame, Story, outcome
from fastsearch.core.drawing import Mark, board_svg
from fastsearch.core.move import Move, moves_in
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import Rules
from fastsearch.core.values import Analysis, Result, Value
from fastsearch.game.state import GameInProgress

from ..display.labels import estimate, long_value
from .study import Json, Study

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


def board_view(frame: Frame, x_side: Side, values: Mapping[Move, Value] | None = None) -> Json:
    position = frame.position

    def words(cell: Move) -> str:
        if stone := position.stone_at(cell):
            letter = stone.letter(x_side)
            return f"{letter}, last move" if position.history[-1:] == (cell,) else letter
        if values:
            return outcome(values[cell]) if values[cell].proven else long_value(values[cell])
        mark = frame.marks.get(cell)
        return _MEANINGS[mark.style.split()[0]].format(mark.text) if mark else "empty"

    rows = _rows(position.rules, words, position.x | position.o)
    return {"svg": frame.svg(x_side, styled=False), "rows": rows}


def arranged_view(rules: Rules, stones: Mapping[Move, str], x_side: Side) -> Json:
    """A board with a letter on some cells, which need be no position."""
    styles = {side.letter(x_side): side.name.lower() for side in Side}
    marks = {cell: Mark(letter, styles[letter]) for cell, letter in stones.items()}
    rows = _rows(rules, lambda cell: stones.get(cell, "empty"), taken=0)
    return {"svg": board_svg(rules, marks, styled=False), "rows": rows}


def _rows(rules: Rules, words: Callable[[Move], str], taken: int) -> list[list[Json]]:
    """The name of each cell, with what a screen reader says of it."""
    return [
        [
            {"name": str(cell), "words": words(cell), "taken": bool(taken >> cell & 1)}
            for cell in moves_in(rules.board)
            if cell.row == row
        ]
        for row in range(rules.rows)
    ]


def _heading(position: Position, x_side: Side, ending: str = "") -> Json:
    """The words above the board, and the side whose stone stands beside them."""
    side = position.winner or position.turn
    if position.winner:
        status = f"{side.letter(x_side)} wins with {listed(moves_in(position.winning_line))}"
    else:
        status = ending or ("Draw" if position.is_over else f"{side.letter(x_side)} to move")
    return {"status": status, "side": side.name.lower()}


def study_view(study: Study, notice: str = "") -> Json:
    record = study.here.record
    position, x_side = record.position, record.x_side
    return {
        "place": {"study": study.name, "line": study.shown, "at": study.at},
        "lines": [line.moves for line in study.lines],
        "isPlayed": study.is_played,
        "canRestore": bool(study.before_deletion),
        "isLatest": study.is_at_latest,
        "game": None if study.seconds is None else _game_view(study),
        "puzzle": study.puzzle and _puzzle_view(study, study.puzzle.solved),
        "review": study.review,
        "notice": notice,
        "board": board_view(Frame(position, {}, []), x_side),
        **_heading(position, x_side, record.ending),
        "over": position.is_over,
        "letters": {side.name.lower(): side.letter(x_side) for side in Side},
        "stones": {str(cell): mark.text for cell, mark in position.marks(x_side).items()},
        "setUp": position.stones - len(position.history),
        "rules": _rules_view(position.rules),
    }


def _rules_view(rules: Rules) -> Json:
    name, goal = f"{rules.rows}\u00d7{rules.columns}, {rules.k} in a row", f"Get {rules.k} in a row"
    if rules.diagonals:
        words = {"name": f"{name} or diagonal", "goal": f"{goal}, column or diagonal."}
    else:
        words = {"name": name, "goal": f"{goal} or column. Diagonals do not count."}
    return asdict(rules) | words


def _game_view(study: Study) -> Json:
    game = study.game
    opponents = (name for side, name in game.names.items() if side not in game.people)
    return {
        "opponent": next(opponents, ""),
        "person": next(iter(game.people), Side.FIRST),
        "seconds": study.seconds,
        "words": _game_words(game, study.is_at_latest),
        "remark": study.remark,
        "over": game.is_over,
        "isDue": not game.is_over and game.position.turn not in game.people,
        "isDead": game.is_dead,
    }


def _game_words(game: GameInProgress, is_at_latest: bool) -> str:
    if game.winner:
        if game.people == [game.winner]:
            return "You win!"
        if game.winner in game.people:
            return f"{game.winner.letter(game.x_side)} wins"
        return f"{game.names[game.winner]} wins"
    if game.is_over:
        return game.ending or "A draw"
    if not is_at_latest:
        return "The game goes on from its last move"
    turn = game.position.turn
    if turn in game.people:
        return f"Your move: you are {turn.letter(game.x_side)}"
    return f"{game.names[turn]} is thinking"


def _puzzle_view(study: Study, solved: bool) -> Json:
    rest = study.posed().rest_at(study.main.record.position)
    return {"task": "Solved!" if solved else rest.task, "solved": solved}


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
                "reason": reasoned(analysis, move, best[0]).reason,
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
    record, first = review.record, review.moves[0]
    return {
        "line": [str(move) for move in record.position.history],
        "given": record.given,
        "outcome": review.outcome,
        "start": _point(first.before, first.position.turn, record.x_side),
        "moves": [_reviewed(move, review) for move in review.moves],
    }


def _reviewed(move: ReviewedMove, review: Review) -> Json:
    """`retry` is what a person is told on trying it again, if that is offered."""
    side, comment, retry = move.position.turn, move.comment, ""
    turning = turning_point(reversed(review.moves), side)
    if move.mark or move is turning:
        retry = f"{move.move} {move.harm}. Find a better move."
    elif turning is None and move in review.moves[:2] and move.before.result is Result.LOSS:
        comment, retry = "was lost from the start", "Best play wins against you here. Try anyway."
    return {
        "mark": move.mark,
        "comment": comment,
        "retry": retry,
        "side": side,
        "letter": side.letter(review.record.x_side),
        "point": _point(move.after, side, review.record.x_side),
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
