import pytest

from fastsearch import THREE
from fastsearch.core.move import Move, moves_in
from fastsearch.records.screen import Board, boards

STYLES = {
    "move list": "  1 2 3 4 Moves\nA - - - -  1. b2 d4\nB - X - -\nC - - - -\nD - - - O\n",
    "blank cells": "  1 2 3 4\nA\nB   X\nC    \nD       O\n",
    "no header": "a ____\nb _x__\nc ____\nd ___o\n",
    "numbered rows": " 1: . . . .\n 2: . X . .\n 3: . . . .\n 4: . . . O\n",
    "tabs": "\t1\t2\t3\t4\nA\t\t\t\t\nB\t\tX\nC\nD\t\t\t\tO\n",
    "grid": "    1   2   3   4\nA |   |   |   |   |\n  +---+\nB |   | X |   |   |\n  +---+\n"
    "C |   |   |   |   |\n  +---+\nD |   |   |   | O |\n",
    "bars after": "   1   2   3   4\na    |   |   |   |\nb    | X |   |   |\nc    |   |   |   |\n"
    "d    |   |   | O |\n",
    "letters": "  1 2 3 4\nA - - - -\nB - P - -\nC - - - -\nD - - - C\n",
    "digits": "  1 2 3 4\nA 0 0 0 0\nB 0 2 0 0\nC 0 0 0 0\nD 0 0 0 1\n",
    "zero for O": "  1 2 3 4\nA - - - -\nB - X - -\nC - - - -\nD - - - 0\n",
    "no labels": "_ _ _ _\n_ X _ _\n_ _ _ _\n_ _ _ O\n",
    "no labels or gaps": "....\n.x..\n....\n...o\n",
    "no labels, in a grid": "| | | | |\n---------\n| |X| | |\n---------\n| | | | |\n---------\n"
    "| | | |O|\n",
    "brackets": "a [ ][ ][ ][ ]\nb [ ][X][ ][ ]\nc [ ][ ][ ][ ]\nd [ ][ ][ ][O]\n",
    "lists": "['-', '-', '-', '-']\n['-', 'X', '-', '-']\n['-', '-', '-', '-']\n"
    "['-', '-', '-', 'O']\n",
    "from 0": "  0 1 2 3\n0 - - - -\n1 - X - -\n2 - - - -\n3 - - - O\n",
    "upside down": "4 . . . O\n3 . . . .\n2 . X . .\n1 . . . .\n",
    "a note beside": "A - - - -   X is you\nB - X - -   O is me\nC - - - -\nD - - - O\n",
    "dashes between": "A - - - -\n--------\nB - X - -\n--------\nC - - - -\n--------\nD - - - O\n",
}


@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
def test_boards_are_read_as_programs_print_them(text):
    (board,) = boards(f"A fine move!\n{text}Your move: ")
    assert list(map(str, moves_in(board.stones))) == ["b2", "d4"]
    assert (board.end, board.fits(THREE)) == (len(f"A fine move!\n{text}"), True)


@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("between", ["\n\n", "Your move: c1\nThinking...\n", "\n=====\n"])
def test_each_board_has_its_size_its_stones_and_its_place(text, between):
    x, o = 1 << Move.parse("b2"), 1 << Move.parse("d4")
    second = len(text + between)
    assert list(boards(text + between + text.rstrip("\n"))) == [
        Board(4, 4, x, o, 0, len(text)),
        Board(4, 4, x, o, second, second + len(text) - 1),
    ]


def test_a_letter_above_a_column_is_the_letter_of_a_move():
    (board,) = boards("  A B C D\n1 - - - X\n2 - - - -\n3 O - - -\n")
    assert (board.rows, board.columns) == (4, 3)
    assert list(map(str, moves_in(board.x) + moves_in(board.o))) == ["d1", "a3"]


@pytest.mark.parametrize(
    "text",
    ["1. d4 c3\n2. d5 d6\n3. d3 h8\n", "1 2 3 4\nA game\nB side\nC you\n", "-----\nhi\n-----\n"],
)
def test_other_text_is_no_board(text):
    assert not list(boards(text))
