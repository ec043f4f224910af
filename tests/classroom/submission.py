"""A program that meets the assignment, in several dialogues, with a switch for each breach.

Usage: submission.py DIALOGUE [SWITCH ...]. It wins or blocks if it can, and else takes the first
free cell.
"""

import os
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
    "insists": ("Limit: ", "Who goes first, (h)uman or (c)omputer? ", "c", "Row (A-H): ",
                "I chose {LETTER}-{column}"),
    "tokens": ("Think for how many seconds?\n", "Enter 1 to go first, 0 to go second: ", "0",
               "Your row and column:\n", "AI move: {cell}"),
}  # fmt: skip
HOW_LONG, WHO, STARTS, PROMPT, SAYS = DIALOGUES[dialogue]
CELLS = [(row, column) for row in range(8) for column in range(8)]
board = {}
tokens = []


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
    if not (mark == "X" and has("late-board")):
        show()
    print("searching...\n" * 50 if has("logs") else "", end="")
    print("Exceptional! But I win in the end.\n" if has("taunts") else "", end="")
    if mark == "X" and not has("mute"):
        row, column = cell[0] + 1 - has("from-0"), cell[1] + 1 - has("misnames") - has("from-0")
        name = f"{'abcdefgh'[cell[0]]}{column}"
        print(
            SAYS.format(
                cell=name, CELL=name.upper(), LETTER=name[0].upper(), row=row, column=column
            )
        )
    steps = [(0, 1)] + [(1, 0)] * (not has("no-columns"))
    steps += [(1, 1)] * has("diagonals") + [(1, -1)] * (has("diagonals") or has("one-diagonal"))
    won = makes_four(cell, mark, steps) and not has(f"no-end-{mark}")
    if won or (len(board) == 64 and not has("no-draw")):
        print(result(won or has("draw-is-won"), (mark == "X") != has("wrong-winner")))
        if dialogue == "menu":
            input("Play again? ")
        sys.exit()


def result(won, own):
    if not won:
        return "A draw."
    if has("player-wins"):
        return "Game over... Player wins!"
    return "I win!" if own else "You win!"


def move():
    if has("killed") and len(board) > 3 and not os.path.exists("killed"):
        if not has("always"):
            open("killed", "w").close()
        os.kill(os.getpid(), 15)
    if has("crashes-first") and starts and len(board) > 11:
        raise IndexError("no move")
    if has("tires") and not starts and len(board) > 6:
        sys.exit("Game over.")
    until = time.monotonic() + seconds * has("thinks") + 5 * has("thinks-long")
    while (left := until - time.monotonic()) > 0:
        if not has("busy"):
            time.sleep(left)
    free = [cell for cell in CELLS if cell not in board]
    urgent = [cell for mark in "XO" for cell in free if makes_four(cell, mark)]
    place((free if has("careless") else urgent or free)[0], "X")


def ask_until(question, answers):
    while (answer := input(question).lower()) not in list(answers):
        print("There is no such place.")
    return answer


def read_token():
    while not tokens:
        tokens.extend(input().split())
    return tokens.pop(0)


def read_text():
    if dialogue == "insists":
        return ask_until(PROMPT, "abcdefgh") + ask_until("Column (1-8): ", "12345678")
    if dialogue == "tokens":
        print(PROMPT, end="")
        return f"{read_token()} {read_token()}"
    return input(PROMPT) + (" " + input("Column: ") if dialogue == "apart" else "")


def read_cell():
    if has("edits-lines"):  # it then waits for keys, which looks unlike its earlier reads
        import readline  # noqa: F401
    text = read_text()[: 2 if has("two-signs") else None]
    if has("blank-quits") and not text:
        print("Goodbye.")
        sys.exit()
    if has("one-letter") and len(text) == 1:
        raise IndexError
    if dialogue in ("numbers", "apart", "tokens"):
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
        elif has("pauses"):
            input("Illegal move. Press Enter to try again...")
        else:
            print("Invalid move.")


seconds = 0 if has("no-time") else float(input(HOW_LONG)) / (1000 if "ms" in HOW_LONG else 1)
starts = has("always-first") or (not has("never-first") and input(WHO) == STARTS) or has("rude")
move() if starts else show()
while True:
    place(read_move(), "O")
    move()
