"""Moves and results, in the many ways that console programs print them."""

import pytest

from fastsearch import FOUR, Position
from fastsearch.programs.console.reading import Winner, named_cells, named_winners, read_move


def board(moves):
    position = Position.parse(moves)
    marks = {"x": "X", "o": "O", None: "-"}
    rows = (
        " ".join([row, *(marks[position.stone_at(8 * at + n)] for n in range(8))])
        for at, row in enumerate("ABCDEFGH")
    )
    return "\n".join(["  1 2 3 4 5 6 7 8", *rows, ""])


@pytest.mark.parametrize(
    "form",
    [
        "AI move: {letter}{column}",
        "The computer chose position {LETTER}{column}!",
        "Selected {LETTER}-{column} with depth 4",
        "I play ({LETTER}, {column})",
        "I take row {row}, column {column}.",
        "Computer placed at [{row0}][{column0}]",
        "My move is:\nRow: {LETTER}\nColumn: {column}",
        "After 1234 nodes I pick {column}{letter}",
    ],
)
def test_a_way_to_name_one_cell_reads_the_next(form):
    def said(letter, row, column):
        numbers = {"row": row, "column": column, "row0": row - 1, "column0": column - 1}
        return form.format(letter=letter, LETTER=letter.upper(), **numbers) + "\n"

    cells = named_cells(said("c", 3, 6), FOUR)
    [cell] = [cell for cell in cells if str(cell.move) == "c6" and cell.told and cell.usual]
    assert str(read_move(said("g", 7, 2), Position(), cell.pattern).move) == "g2"


@pytest.mark.parametrize(
    ("text", "move"),
    [
        (board("e5") + board("e5 d4"), "d4"),
        (board("e5 a1") + board("e5 a2") + board("e5 d4"), "d4"),  # boards of its search
        (board("e5 d4") + "Again!\n" + board("-"), "d4"),
        (board("e5") + "My current move is: d4\n", "d4"),
        (board("e5") + "Choose a move, such as d4: ", None),
        (board("e5 d4 a1"), None),
        (board("e6 d4"), None),
    ],
)
def test_a_move_is_read_only_where_it_is_shown(text, move):
    shown = read_move(text, Position.parse("e5"), "board")
    assert (shown and str(shown.move)) == move


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Computer Wins :(", "PROGRAM"),
        ("You lose.", "PROGRAM"),
        ("Game Over... AI wins!", "PROGRAM"),
        ("The computer player has won", "PROGRAM"),
        ("Congratulations, you've won!", "PERSON"),
        ("I lost", "PERSON"),
        ("Winner: O", "O"),
        ("Player X wins", "X"),
        ("PLAYER WINS", "PLAYER"),
        ("It's a Draw! Nobody Wins!", "NOBODY"),
        ("Board is completely full, no winner", "NOBODY"),
        ("You tied!", "NOBODY"),
        ("Neither X nor O is the winner.", "NOBODY"),
        ("Neither you nor I won", "NOBODY"),
        ("No player wins", "NOBODY"),
        ("None of you won", "NOBODY"),
        ("No winner, you played well", "NOBODY"),
        ("A tie, so both of you lose", "NOBODY"),
        ("A draw. You won't beat me", "NOBODY"),
        ("Draw. You have won 0 games, computer wins = 0", "NOBODY"),
        ("No draw this time, I win", "PROGRAM"),
        ("You thought you won? Game over", ""),
        ("You win!\nComputer wins: 0, draw: 0", "PERSON"),
        ("Careful: I win next turn unless you block!", ""),
        ("The first player wins", ""),
        ("Player 2 wins", ""),
        ("Game over. We have a winner!", ""),
    ],
)
def test_the_winner_that_is_named(text, named):
    assert named_winners(text) == {Winner[name] for name in named.split()}
