"""A console program in many dialects, which takes the first free cell, or wins if it can.

Usage: student.py [KEY=VALUE ...], with the keys of `style`.
"""

import random
import select
import sys
import time

style = {
    "who": "yes",  # a key of WHO, or never and always for one that does not ask
    "time": "any",  # any, hint, whole, 5to30, ms, with-who or none
    "board": "dashes",  # a key of ROWS, or none
    "prompt": "Your move:",  # or list, for a move list
    "typing": "e5",  # E5, 1 1, 0,0 or apart
    "says": "",  # how it announces {cell}, or {zero} with the column from 0
    "echo": "",  # how it repeats the opponent's {cell}
    "fault": "",
    "split": "",  # the seconds, at most, between pieces of its output
    "mode": "",  # asks first whether it is to play at all
    "again": "",  # offers another game when it has won
    "think": "0",
    "sleeps": "0",  # before its first question
    "reads": "plain",  # or select, as a program with line editing does
    "log": "",
}
style |= dict(word.split("=", 1) for word in sys.argv[1:])
WHO = {  # the question, and the answers that make it start and wait
    "yes": ("Do you want to go first? (y/n) ", "n", "y"),
    "reversed": ("Shall I start (y/n)?\n", "y", "n"),
    "menu": ("Who goes first?\n1. Player\n2. Opponent\n", "1", "2"),
    "letters": ("First hand ('C' for Computer, 'O' for Opponent): ", "C", "O"),
    "digits": ("Enter 1 to go first, 0 to go second: ", "0", "1"),
    "words": ("Who starts [me/you]? ", "you", "me"),
    "foreign": ("Wer beginnt? (m/c) ", "c", "m"),
}
ROWS = {
    "dashes": lambda label, marks: f"{label.upper()} {' '.join(marks).replace('.', '-')}",
    "grid": lambda label, marks: f"{label}|{'|'.join(marks).replace('.', ' ')}|\n +-+-+-+-+",
    "blanks": lambda label, marks: f"{label} {' '.join(marks).replace('.', ' ')}",
    "bare": lambda label, marks: " ".join(marks).replace(".", "_"),
    "colour": lambda label, marks: f"{label} \033[31m" + "\033[0m \033[31m".join(marks) + "\033[0m",
}
CELLS = [row + column for row in "abcdefgh" for column in "12345678"]
board = dict.fromkeys(CELLS, ".")
history = []


def say(text):
    while text:
        size = random.choice((1, 2, 5, 20, 80)) if style["split"] else len(text)
        sys.stdout.write(text[:size])
        sys.stdout.flush()
        text = text[size:]
        if style["split"]:
            time.sleep(random.random() ** 4 * float(style["split"]))


def ask(question):
    say(question)
    if style["reads"] == "select":
        select.select([0], [], [])
    return sys.stdin.readline().rstrip("\n")


def show():
    if style["board"] != "none":
        rows = [ROWS[style["board"]](r, [board[r + c] for c in "12345678"]) for r in "abcdefgh"]
        say("\n".join(["" if style["board"] == "bare" else "\n  1 2 3 4 5 6 7 8", *rows, ""]))


def makes_a_line(cell):
    steps = [(0, 1), (1, 0), *([(1, 1)] if style["fault"] == "diagonal" else [])]
    for down, right in steps:
        near = [chr(ord(cell[0]) + n * down) + chr(ord(cell[1]) + n * right) for n in range(-3, 4)]
        if "XXXX" in "".join("X" if each == cell else board.get(each, " ") for each in near):
            return True
    return False


def move():
    time.sleep(float(style["think"]))
    free = [cell for cell in CELLS if board[cell] == "."]
    liked = [c for c in CELLS[::9] if c in free and style["fault"] == "diagonal"]
    cell = [*filter(makes_a_line, free), *liked, *free][0]
    if style["fault"] in ("own", "theirs") and len(history) > 3:
        cell = history[-2 if style["fault"] == "own" else -1]
    won = makes_a_line(cell)
    board[cell] = "X"
    history.append(cell)
    if not (won and style["fault"] == "tells"):
        show()
    if style["says"] and not (style["fault"] == "shy" and (won or len(history) == 1)):
        say(style["says"].format(cell=cell, zero=f"{cell[0]}{int(cell[1]) - 1}") + "\n")
    if won:
        say("" if style["fault"] == "shy" else "Computer wins!\n")
        if style["again"]:
            ask("Play again? ")
        sys.exit()


def read_move():
    prompt = style["prompt"] + " "
    if style["prompt"] == "list":
        prompt = "".join(f"{n}. {cell}\n" for n, cell in enumerate(history, 1))
        prompt += f"{len(history) + 1}. "
    while True:
        text = ask(prompt) + (" " + ask("Column: ") if style["typing"] == "apart" else "")
        for at, cell in enumerate(CELLS):
            row, column = divmod(at, 8)
            numbers = f"{row + 1} {column + 1}"
            forms = {"e5": cell, "E5": cell.upper(), "0,0": f"{row},{column}"}
            if text == forms.get(style["typing"], numbers) and board[cell] == ".":
                return cell
        say("Invalid move.\n")


if style["log"]:
    with open(style["log"], "a") as log:
        print("started", file=log)
say("Four in a line: the first to make one wins.\n")
time.sleep(float(style["sleeps"]))
plays = not style["mode"] or ask("Mode\n1) Two people\n2) Against the computer\n> ") == "2"
if style["time"] == "5to30":
    say("Seconds for a move:\n")
    while ask("") not in map(str, range(5, 31)):
        pass
elif style["time"] == "hint":
    float(ask("Seconds to think (10-30 is usual): "))
elif style["time"] not in ("none", "with-who"):
    number = float if style["time"] == "any" else int
    number(ask("Time in ms: " if style["time"] == "ms" else "How many seconds may I think? "))
starts = style["who"] == "always"
if style["time"] == "with-who":
    _, who = ask("Enter the seconds and who starts (c/h), such as 5 h: ").split()
    starts = who == "c"
elif style["who"] in WHO:
    question, start, wait = WHO[style["who"]]
    while (answer := ask(question)) not in (start, wait):
        say("Wrong input.\n")
    starts = answer == start or style["fault"] == "starts"
move() if starts and plays else show()
while True:
    history.append(cell := read_move())
    board[cell] = "O"
    say(style["echo"].format(cell=cell) + "\n")
    show()
    if plays:
        move()
