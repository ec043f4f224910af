"""A person at the move prompt."""

from dataclasses import dataclass

from fastsearch.core.errors import FastsearchError, IllegalMoveError, MalformedMoveError
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.values import Limits

from ..display.render import print_screen
from ..display.terminal import ask

MOVE_PROMPT = "Choose your next move: "
ANNOUNCEMENT = "My current move is: "


def parse_typed_move(text: str, position: Position) -> Move:
    """The legal move in `e5`, `(5,5)`, `e5 (5,5)` or another copy's whole announcement."""
    try:
        move = Move.parse(text.removeprefix(ANNOUNCEMENT), position.rules)
        position.play(move)
    except MalformedMoveError as error:
        raise FastsearchError(f"Not a legal move! {error}") from None
    except IllegalMoveError:
        raise FastsearchError(f"Move already taken! There is a stone on {move}") from None
    return move


@dataclass
class HumanPlayer:
    """Asks for each move, with no clock. The end of input, or `quit`, raises EOFError."""

    show_board: bool = True
    x_side: Side | None = None  # by default the person is O

    def choose(self, position: Position, limits: Limits) -> Move:
        position.require_unfinished()
        if self.show_board:
            print_screen(position, self.x_side or position.turn.other)
        return ask(MOVE_PROMPT, lambda text: parse_typed_move(text, position))
