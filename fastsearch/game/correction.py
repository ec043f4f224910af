"""Mending one move of a game, and keeping all the others."""

from ..core.errors import FastsearchError
from ..core.move import Move
from ..core.position import Position, Side


def before_move(game: Position, side: Side, round: int) -> Position:
    """The position from which `side` moved in that round of the move list."""
    position = game
    while position.history:
        position = position.undo()
        if position.turn is side and _round_after(position) == round:
            return position
    raise FastsearchError(f"there is no move of yours in round {round}")


def corrected(game: Position, side: Side, round: int, move: Move) -> Position:
    """The game with `move` as that side's move of the round. It must still be a legal game."""
    position = before_move(game, side, round)
    for cell in (move, *game.history[len(position.history) + 1 :]):
        if position.winner:
            raise FastsearchError(
                f"the game would have ended with {position.history[-1]} in round "
                f"{(len(position.history) + 1) // 2}, before the moves that followed"
            )
        if position.stone_at(cell):
            raise FastsearchError(_clash(game, cell))
        position = position.play(cell)
    return position


def _round_after(position: Position) -> int:
    return len(position.history) // 2 + 1


def _clash(game: Position, cell: Move) -> str:
    if cell not in game.history:
        return f"{cell} was taken from the start"
    return f"{cell} is played in round {game.history.index(cell) // 2 + 1}"
