"""A reviewed game in the terminal: a table, and a board for each move."""

from fastsearch.coach.judging import ReviewedMove
from fastsearch.coach.reasons import describe
from fastsearch.coach.review import Review
from fastsearch.core.position import Side
from fastsearch.core.values import Value

from .diagram import diagram, wrapped
from .labels import STYLES, long_value, short_value
from .terminal import defused, is_interactive, is_terminal, paint, step_through


def tell_review(review: Review) -> str:
    """Returns the move or command, if any, with which a person left the boards."""
    if not review.moves:
        print("No move was played.", *_notes(review), sep="\n")
        return ""
    rows = [_row(review, move) for move in review.moves]
    whole = "\n".join([f"{'Move':<13}{'Before':<14}After", *rows, "", *_notes(review)])
    if is_interactive():
        mistakes = [number for number, move in enumerate(review.moves, 1) if move.mark]
        return step_through([whole, *(_frame(review, m) for m in review.moves)], whole, mistakes)
    print(whole)
    return ""


def _row(review: Review, move: ReviewedMove) -> str:
    side = move.position.turn
    number = f"{move.round}." if side is Side.FIRST or move is review.moves[0] else ""
    played = f"{number:>3} {side.letter(review.record.x_side)} {move.move}{move.mark}"
    return f"{played:<13}{_cell(move.before)}{_cell(move.after)}{move.comment}".rstrip()


def _cell(value: Value) -> str:
    text = str(value).replace("at most ", "<=") if value.proven else short_value(value)
    return paint(f"{text:<14}", fg=STYLES[value.result])


def _notes(review: Review) -> list[str]:
    first, second = map(review.name, Side)
    sides = {("X", "O"): "X is whoever moved first.", ("O", "X"): "O moved first."}.get(
        (first, second), f"{first} moved first, against {second}."
    )
    lines = [defused(review.outcome), f"{defused(sides)} Values are for the side that moves."]
    if review.record.given:
        lines.append(f"The game began from {review.record.start}, which nobody chose.")
    if not all(move.before.proven and move.after.proven for move in review.moves):
        lines.append("~ marks an estimate: that value is not proven. A longer --time may prove it.")
    return [part for line in lines for part in wrapped(line)] if is_terminal() else lines


def _frame(review: Review, move: ReviewedMove) -> str:
    step = review.explained(move)
    words = [
        f"{move.round}. {defused(review.name(move.position.turn))}: {move.move}{move.mark}",
        f"It {step.reason}.",
        "",
        f"Before: {long_value(move.before)}",
        f"After: {long_value(move.after)}",
    ]
    marks = {}
    if move.verdict:
        words += ["", f"{move.move}: {move.comment}."]
        if move.best is not None and move.best != move.move:
            marks = {move.best: "*"}
            words.append(f"* {describe(move.position, move.best)}.")
    return diagram(step.after, review.record.x_side, marks, words)
