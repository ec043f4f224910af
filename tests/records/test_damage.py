"""Random games are written in each form and damaged. None may become another game in silence.

Damage that leaves a faultless file of another game cannot be seen, and is not tried: a move
replaced by an empty cell, the end cut off, or a move deleted from a list without numbers or names.
"""

import json
import random
import re

import pytest

from fastsearch import FOUR, THREE, FastsearchError, Move, Position
from fastsearch.records.gamefile import format_record, parse_record, rounds
from fastsearch.records.record import Record
from fastsearch_cli.display.render import screen

GAMES, DAMAGES = 4, 12  # of each form, and to each game
CELL = re.compile(r"[a-h][1-8]")


def random_game(dice, rules):
    game = Position(rules)
    for _ in range(dice.randint(5, 11)):
        if not game.is_over:
            game = game.play(dice.choice(game.legal_moves()))
    return game


def by_move(head, row):
    def write(game):
        rows = (
            row.format(n=n + 1, m=m, s="XO"[n % 2], who=("Red Bot", "Bo")[n % 2])
            for n, m in enumerate(game.history)
        )
        return head + "".join(rows)

    return write


def by_round(head, row):
    def write(game):
        cells = [*map(str, game.history), ""]
        pairs = enumerate(zip(cells[::2], cells[1::2], strict=False), 1)
        return head + "".join(row.format(n=n, a=a, b=b) for n, (a, b) in pairs)

    return write


def positions(game):
    start = Position(game.rules)
    return [start := start.play(move) for move in game.history]


def by_board(row, empty="-", header=False, between="", prompt="Next turn\n"):
    def board(position):
        size, rows = position.rules.rows, []
        for r in range(size):
            stones = [position.stone_at(Move.at(r, c)) for c in range(size)]
            rows.append(row("ABCDEFGH"[r], [s.letter() if s else empty for s in stones]) + "\n")
        top = "  " + " ".join("12345678"[:size]) + "\n" if header else ""
        return top + (between and "+".join(["---"] * size) + "\n").join(rows)

    return lambda game: "".join(
        prompt.format(position.history[-1]) + board(position) + "\n" for position in positions(game)
    )


def labelled(label, cells):
    return " ".join([label, *cells])


PLAIN_LISTS = {
    "spaces": by_move("", "{m} "),
    "commas": by_move("Moves: ", "{m}, "),
    "joined": by_move("", "{m}"),
    "a line each": by_move("", "{m}\n"),
    "startpos": by_move("startpos moves", " {m}"),
    "JSON": lambda game: json.dumps({"moves": str(game).split()}),
    "whole games": lambda game: f"first,second,moves\nAnn,Tom,{game}\n",
}
CHECKED_LISTS = {
    "saved": lambda game: format_record(Record(game, "Ann", "Tom")),
    "PGN": lambda game: '[White "Ann"]\n\n' + " {good} (1... {no} ) ".join(rounds(game)) + " *",
    "numbered moves": by_move("", "{n}) {m}\n"),
    "numbered labels": by_move("", "Move {n}: {m}\n"),
    "letters": by_move("", "{s}: {m}\n"),
    "names": by_move("", "{who}: {m}\n"),
    "sentences": by_move("", "{who} played {m}.\n"),
    "table of moves": by_move("ply,side,move,seconds\n", "{n},{s},{m},0.5\n"),
    "CSV": by_round("Round,First,Second\n", "{n},{a},{b}\n"),
    "reversed CSV": by_round("O;X;#\n", "{b};{a};{n}\n"),
    "bare numbers": by_round("", "{n}\t{a}\t{b}\n"),
    "Markdown": by_round("| # | White | Black |\n|---|---|---|\n", "| {n} | {a} | {b} |\n"),
    "lined up": by_round("Round  First  Second\n", "{n}.     {a}     {b}\n"),
}
BOARDS = {
    "screen": lambda game: screen(game) + "\n",
    "dialogue": lambda game: "".join(
        f"My current move is: {each.history[-1]}\n\n{screen(each)}\n\n" for each in positions(game)
    ),
    "labelled": by_board(labelled, header=True),
    "prompts": by_board(labelled, ".", header=True, prompt="Enter a cell: {}\n"),
    "blanks": by_board(labelled, " ", header=True),
    "no labels": by_board(lambda _, cells: " ".join(cells), "_"),
    "no gaps": by_board(lambda _, cells: "".join(cells), "."),
    "boxes": by_board(lambda _, cells: f"| {' | '.join(cells)} |", " "),
    "inner grid": by_board(lambda _, cells: f" {' | '.join(cells)} ", " ", between=True),
}
FORMS = PLAIN_LISTS | CHECKED_LISTS | BOARDS


def splice(dice, text, pattern, change):
    found = dice.choice(list(re.finditer(pattern, text, re.MULTILINE)))
    return text[: found.start()] + change(found[0]) + text[found.end() :]


def mistype_a_move(dice, text):
    def slip(cell):
        row, column = cell
        key = dice.choice("sjqz09")
        return dice.choice([row + key, key + column, row + cell, cell + column, cell[::-1], *cell])

    return splice(dice, text, CELL.pattern, slip)


def repeat_a_move(dice, text):
    return splice(dice, text, CELL.pattern, lambda cell: f"{cell} {cell}")


def drop_a_move(dice, text):
    """Any but the first two and the last three, without which a shorter game would be left."""
    inner = CELL.findall(text)[2:-3] or ["none"]
    return re.sub(dice.choice(inner), "", text)


def drop_an_inner_line(dice, text):
    lines = text.splitlines(keepends=True)
    moves = [at for at, line in enumerate(lines) if CELL.search(line)]
    at = dice.choice(moves[1:-1] or [len(lines)])
    return "".join(lines[:at] + lines[at + 1 :])


def repeat_a_line(dice, text):
    return splice(dice, text, r"^.+\n?", lambda line: f"{line.rstrip(chr(10))}\n{line}")


def drop_any_line(dice, text):
    return splice(dice, text, r"^.+\n", lambda line: "")


def change_a_stone(dice, text):
    return splice(dice, text, r"[XO](?![a-z])", lambda _: dice.choice([*"0Q#*?XO- ", "", "XX"]))


def change_every_stone_of_a_side(dice, text):
    return re.sub(dice.choice("XO") + "(?![a-z])", dice.choice("0Q#@"), text)


def damages(form):
    if form in BOARDS:
        of_boards = [change_a_stone, change_every_stone_of_a_side, drop_any_line, repeat_a_line]
        has_moves = form in ("screen", "dialogue", "prompts")
        return [*of_boards, mistype_a_move] if has_moves else of_boards
    if form in CHECKED_LISTS:
        return [mistype_a_move, repeat_a_move, repeat_a_line, drop_a_move, drop_an_inner_line]
    return [mistype_a_move, repeat_a_move, repeat_a_line]


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_game_is_never_another_in_silence(form):
    dice, caught = random.Random(form), 0
    for _ in range(GAMES):
        rules = dice.choice([FOUR, THREE])
        game = random_game(dice, rules)
        text = FORMS[form](game)
        asked = None if form in BOARDS else rules
        assert parse_record(text, asked).position.history == game.history, text
        for _ in range(DAMAGES):
            damaged = dice.choice(damages(form))(dice, text)
            try:
                record = parse_record(damaged, asked)
            except FastsearchError:
                caught += 1
            else:
                assert record.notices or record.position.history == game.history, damaged
                caught += bool(record.notices)
    assert caught
