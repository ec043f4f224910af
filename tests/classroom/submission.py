"""A program that meets the assignment, in several dialogues, with a switch for each breach.

Usage: submission.py DIALOGUE [SWITCH ...]. It wins or blocks if it can, and else takes the first
free cell.
"""

import re
import sys
import time

dialogue, *switches = sys.argv[1:]
DIALOGUES = {  # the two questions, the answer that lets it start, its prompt and its announcement
    "standard": ("How long should the computer think about its moves (in seconds)? : ",
                 "Would you like to go first? (y/n): ", "n", "Choose your next move: ",
                 "My current move is: {cell}"),
    "menu": ("Time limit in ms:\n", "Who starts?\n1. You\n2. Computer\n> ", "2",
             "Your turn (e.g. E5):\n", "Computer plays {CELL}."),
    "numbers": ("Seconds per move: ", "Shall I start (y/n)? ", "y", "Row and column: ",
                "I take row {row}, column {column}"),
    "apart": ("Seconds per move: ", "Shall I start (y/n)? ", "y", "Row: ",
              "I take ({row}, {column})"),
}  # fmt: skip
HOW_LONG, WHO, STARTS, PROMPT, SAYS = DIALOGUES[dialogue]
CELLS = [(row, column) for row in range(8) for column in range(8)]
board = {}


def has(switch):
    return switch in switches


def show():
    if has("no-board"):
        return
    signs = {"X": "O", "O": "X"} if has("swapped") else {"X": "X", "O": "O"}
    print("\n  1 2 3 4 5 6 7 8")
    for row in range(8):
        marks = (signs.get(board.get((row, c)), "." if has("dots") else "-") for c in range(8))
        print(row + 1 if has("numbered") else "ABCDEFGH"[row], *marks)


def makes_four(cell, mark, steps=((0, 1), (1, 0))):
    for down, right in steps:
        near = [(cell[0] + n * down, cell[1] + n * right) for n in range(-3, 4)]
        if mark * 4 in "".join(mark if each == cell else board.get(each, " ") for each in near):
            return True
    return False


def place(cell, mark):
    board[cell] = mark
    show()
    if mark == "X" and not has("mute"):
        row, column = cell[0] + 1, cell[1] + 1 - has("misnames")
        name = f"{'abcdefgh'[cell[0]]}{column}"
        print(SAYS.format(cell=name, CELL=name.upper(), row=row, column=column))
    steps = [(0, 1)] + [(1, 0)] * (not has("no-columns"))
    steps += [(1, 1)] * has("diagonals") + [(1, -1)] * (has("diagonals") or has("one-diagonal"))
    won = makes_four(cell, mark, steps) and not has(f"no-end-{mark}")
    if won or len(board) == 64:
        print("A draw." if not won else "I win!" if mark == "X" else "You win!")
        if dialogue == "menu":
            input("Play again? ")
        sys.exit()


def move():
    if has("crashes-first") and starts and len(board) > 11:
        raise IndexError("no move")
    if has("tires") and not starts and len(board) > 6:
        sys.exit("Game over.")
    time.sleep(seconds * has("thinks") + 5 * has("thinks-long"))
    time.sleep(seconds + 0.8 if has("slow") and len(board) == 0 else 0)
    free = [cell for cell in CELLS if cell not in board]
    urgent = [cell for mark in "XO" for cell in free if makes_four(cell, mark)]
    place((free if has("careless") else urgent or free)[0], "X")


def read_cell():
    if has("edits-lines"):  # it then waits for keys, which looks unlike its earlier reads
        import readline  # noqa: F401
    text = input(PROMPT) + (" " + input("Column: ") if dialogue == "apart" else "")
    if dialogue in ("numbers", "apart"):
        match = re.fullmatch(r"(-?\d+) (-?\d+)", text)
        return match and (int(match[1]) - 1, int(match[2]) - 1)
    match = re.fullmatch(r"([a-z])(\d+)", text.lower())
    return match and (ord(match[1]) - ord("a"), int(match[2]) - 1)


def read_move():
    while True:
        cell = read_cell()
        if not cell and has("chokes"):
            raise ValueError("<b>no move</b>")
        while not cell and has("floods"):
            print("Invalid move." * 50)
        if cell and cell not in CELLS and has("wraps"):
            return cell[0] % 8, cell[1] % 8
        if cell in board and has("overwrites"):
            return cell
        if cell in board and has("skips"):
            print("That is taken.")
            move()
        elif cell in CELLS and cell not in board:
            return cell
        else:
            print("Invalid move.")


seconds = 0 if has("no-time") else float(input(HOW_LONG)) / (1000 if "ms" in HOW_LONG else 1)
starts = has("always-first") or (not has("never-first") and input(WHO) == STARTS) or has("rude")
move() if starts else show()
while True:
    place(read_move(), "O")
    move()
